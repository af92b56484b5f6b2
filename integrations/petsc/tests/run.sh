#!/usr/bin/env bash
# Runs one test of the PETSc plug-in: run.sh CASE PLUGIN PROGRAM_FOLDER MPIEXEC PETSCCONF_H
# The cases are in cases/. This file has what they share.
set -euo pipefail
readonly case=$1 plugin=$2 programs=$3 mpiexec=$4 configuration=$5
output=""

petsc_defines() {
    grep -q "^#define $1 " "$configuration"
}

# Classical AMG and AIR need a real matrix, so a complex one gets aggregation by default.
is_complex() {
    petsc_defines PETSC_USE_COMPLEX
}

# Open MPI programs that start and end at the same time race for a shared folder.
OMPI_MCA_orte_tmpdir_base=$(mktemp -d)
export OMPI_MCA_orte_tmpdir_base
trap 'rm -rf "$OMPI_MCA_orte_tmpdir_base"' EXIT

fail() {
    printf '%s\nFAILED: %s\n' "$output" "$1" >&2
    exit 1
}

# launch RANKS PROGRAM OPTION...
launch() {
    local launcher=()
    [[ $1 == 1 ]] || launcher=("$mpiexec" -n "$1")
    echo "+ $*"
    output=$("${launcher[@]}" "$programs/petsc_$2" -dll_append "$plugin" -malloc_dump "${@:3}" 2>&1)
}

run() {
    launch "$@" || fail "it did not end well"
    # PETSc itself never frees the coordinates that fieldsplit has copied.
    [[ $(grep -v PCSetCoordinates_FieldSplit <<<"$output") != *" bytes "*"() "* ]] ||
        fail "PETSc lists memory that was not freed"
}

expect() {
    local text
    for text; do
        [[ $output == *"$text"* ]] || fail "the output lacks '$text'"
    done
}

# refused MESSAGE RANKS PROGRAM OPTION...
refused() {
    if launch "${@:2}"; then fail "it was not refused"; fi
    expect "$1"
}

value_of() {
    sed -n "s/^$1 //p" <<<"$output"
}

newton() {
    run "$1" newton -snes_view -snes_rtol 1e-10 -ksp_rtol 1e-8 "${@:2}"
    echo "  $(value_of steps) Newton steps, $(value_of iterations) linear iterations"
}

# Every solve converges, and quickly.
steps_on() {
    run "$1" steps -pc_type rapamg -ksp_max_it 30 -ksp_error_if_not_converged "${@:2}"
}

steps() {
    steps_on 1 "$@"
}

# expect_times COUNT TEXT
expect_times() {
    [[ $(grep -cF -- "$2" <<<"$output") == "$1" ]] || fail "'$2' is not there $1 times"
}

levels_and_iterations() {
    grep -oE 'level [0-9]+: [0-9]+ rows, [0-9]+ nonzeros|iterations [0-9]+' <<<"$output"
}

# as_on_one_rank RANKS OPTION...: the same levels, and the same iterations in each solve.
as_on_one_rank() {
    local alone
    steps -ksp_converged_reason "${@:2}" -idle_ranks 0
    alone=$(levels_and_iterations)
    steps_on "$1" -ksp_converged_reason "${@:2}"
    [[ $(levels_and_iterations) == "$alone" ]] || fail "one rank gave: $alone"
}

for file in "$(dirname "$0")"/cases/*.sh; do
    # shellcheck source=/dev/null
    source "$file"
done
"test_$case"
