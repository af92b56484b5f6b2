#!/usr/bin/env bash
# layouts.sh SOURCE CC FC LIBRARY: compares what a C and a Fortran program print of every constant,
# struct size, field offset and field size. It reads the headers without the generator.
set -euo pipefail
source=$1 cc=$2 fc=$3 library=$4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

echo '#include <rapamg/rapamg.h>' >program.c
"$cc" -E -P -I"$source/include" program.c >declared
constants=$(grep -Po '\bRAP_\w+(?= = )' declared && printf '%s\n' RAP_NONE RAP_VERSION_{MAJOR,MINOR,PATCH})
functions=$(grep -Po '\brap_\w+(?=\()' declared)
# A line for each struct, and one with its name for each field.
awk '/^typedef struct rap_[a-z_]+ \{/ { name = $3; print name; next }
     /^\}/ { name = "" }
     name { for (i = split($0, parts, ","); i > 0; i--) {
                sub(/(\[[0-9]+\])?;.*/, "", parts[i]); sub(/.*[ *]/, "", parts[i]); print name, parts[i] } }
    ' declared >fields

write_c() {
    printf '#include <stdio.h>\nint main(void) {\n'
    local name field newline='\n'
    for name in $constants; do echo "printf(\"$name %d$newline\", $name);"; done
    while read -r name field; do
        if [[ -z $field ]]; then
            echo "printf(\"$name %zu %zu$newline\", sizeof($name), sizeof($name));"
        else
            echo "printf(\"$field %zu %zu$newline\", offsetof($name, $field), sizeof(($name *)0)->$field);"
        fi
    done <fields
    echo '}'
}

write_fortran() {
    local name field
    echo 'use rapamg'
    for name in $functions; do echo "use rapamg, only: $name"; done
    awk 'NF == 1 { print "type(" $1 "), target :: a_" $1 }' fields
    echo "character(*), parameter :: form = '(a, *(1x, i0))'"
    for name in $constants; do echo "print form, '$name', $name"; done
    while read -r name field; do
        if [[ -z $field ]]; then
            echo "print form, '$name', c_sizeof(a_$name), a_$name%struct_size"
        else
            echo "print form, '$field', transfer(c_loc(a_$name%$field), 0_c_intptr_t) &"
            echo "    - transfer(c_loc(a_$name), 0_c_intptr_t), c_sizeof(a_$name%$field)"
        fi
    done <fields
    echo end
}

write_c >>program.c
write_fortran >program.f90
"$cc" -I"$source/include" program.c -o in_c
"$fc" -c "$source/fortran/rapamg.f90"
"$fc" program.f90 rapamg.o "$library" -Wl,-rpath,"$(dirname "$library")" -o in_fortran
./in_c >expected
grep -qx 'RAP_ERROR_CALLBACK 23' expected
grep -qx 'nnz 24 8' expected
./in_fortran | sed 's/ *$//' | diff expected -
