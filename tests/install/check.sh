#!/usr/bin/env bash
# check.sh CASE SOURCE BUILD LIBDIR: uses rapamg as a user would, in a folder outside the checkout.
set -euxo pipefail
case=$1 source=$2 build=$3 libdir=$4

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$source/tests/install/consumer" .
prefix=$work/prefix

skip_without() {
    command -v "$1" || exit 77
}

# Every case runs from a prefix that was moved after installation. Arguments are further components.
install_and_move() {
    local component
    for component in rapamg "$@"; do
        cmake --install "$build" --prefix "$work/installed" --component "$component"
    done
    mv installed "$prefix"
}

build_consumer() {
    cmake -S consumer -B out -DCMAKE_PREFIX_PATH="$prefix" "$@"
    cmake --build out
}

use_prefix() {
    build_consumer
    out/consumer
    "$prefix/bin/rapamg" solve poisson7:10
}

check_find_package() {
    install_and_move
    # The shared library must need no other development package.
    build_consumer -DCMAKE_DISABLE_FIND_PACKAGE_{OpenMP,LAPACK,KLU,ZLIB,CUDAToolkit,MPI}=ON
    out/consumer
    rm -r out
    build_consumer -DRAPAMG_COMPONENTS=static
    rm -r "$prefix"
    out/consumer_static
}

check_pkg_config() {
    install_and_move
    export PKG_CONFIG_PATH=$prefix/$libdir/pkgconfig
    pkg-config --cflags --libs rapamg | xargs "$CC" -o shared consumer/consumer.c
    LD_LIBRARY_PATH=$prefix/$libdir ./shared
    rm "$prefix/$libdir"/librapamg.so*
    pkg-config --static --cflags --libs rapamg | xargs "$CC" -o static consumer/consumer.c
    ./static
}

# The header's, as major.minor.patch.
version() {
    sed -n 's/^#define RAP_VERSION_[A-Z]* //p' "$source/include/rapamg/base.h" | paste -sd .
}

# Arguments follow the name in find_package.
is_found() {
    rm -rf asking
    mkdir asking
    printf '%s\n' 'cmake_minimum_required(VERSION 3.22)' 'project(asking C)' \
        "find_package(rapamg $* REQUIRED PATHS \"$prefix\" NO_DEFAULT_PATH)" >asking/CMakeLists.txt
    cmake -S asking -B asking/out
}

# Everything states one version, and a project that asks for an earlier release gets this one.
check_version() {
    install_and_move
    local version major minor
    version=$(version)
    IFS=. read -r major minor _ <<<"$version"
    is_found 0.1
    is_found "$version" EXACT
    if is_found "$major.$((minor + 1))"; then exit 1; fi
    export PKG_CONFIG_PATH=$prefix/$libdir/pkgconfig
    pkg-config --exact-version="$version" rapamg
    pkg-config --exists 'rapamg >= 0.1'
    test "$(readlink "$prefix/$libdir/librapamg.so.0")" = "librapamg.so.$version"
    "$prefix/bin/rapamg" --version | grep -Fw "$version"
    grep -Fx "version = \"$version\"" "$source/pyproject.toml"
}

check_deb() {
    skip_without dpkg-shlibdeps
    cpack --config "$build/CPackConfig.cmake" -G DEB -B "$work"
    test "$(dpkg-deb --field rapamg_*.deb Version)" = "$(version)"
    dpkg-deb --field rapamg_*.deb Depends >depends
    grep libc6 depends
    grep libklu depends
    if grep -Ei 'hypre|mpi|petsc|check|subunit' depends; then exit 1; fi
    dpkg-deb --extract rapamg_*.deb root
    mv root/usr "$prefix"
    use_prefix
}

check_tarball() {
    cpack --config "$build/CPackConfig.cmake" -G TGZ -B "$work"
    mkdir "$prefix"
    tar -xf rapamg-"$(version)"-*.tar.gz -C "$prefix" --strip-components=1
    use_prefix
}

# The repository is made from the working tree, so that uncommitted changes are tested too.
check_fetch_content() {
    git init --quiet --initial-branch=main repository
    cp -r "$source"/{CMakeLists.txt,LICENSE,cmake,fortran,include,src,tools} repository
    git -C repository add .
    git -C repository -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet -m copy
    build_consumer -DRAPAMG_URL="file://$work/repository" -DRAP_GPU=off -DRAP_TYPES=d_32
    out/consumer
    out/consumer_static
    test -x out/_deps/rapamg-build/bin/rapamg
}

check_without_jansson() {
    local options=(-DRAP_GPU=off -DRAP_TYPES=d_32 -DCMAKE_DISABLE_FIND_PACKAGE_Jansson=ON)
    cmake -S "$source" -B alone "${options[@]}" 2>&1 | tee log
    grep 'The rapamg command is left out' log
    if cmake -S "$source" -B alone -DRAP_BUILD_COMMAND=ON 2>log; then exit 1; fi
    grep 'need Jansson' log
    build_consumer -DRAPAMG_URL=unused -DFETCHCONTENT_SOURCE_DIR_RAPAMG="$source" "${options[@]}"
    out/consumer
}

# Each header stands alone and can be included twice, and C++ reaches the functions by their C names.
check_headers() {
    install_and_move
    local header flags=(-Wall -Wextra -Werror -pedantic-errors -I"$prefix/include")
    for header in "$prefix"/include/rapamg/*.h; do
        printf '#include <rapamg/%s>\n' "${header##*/}"{,} >unit
        "$CC" -x c -std=c11 -Wstrict-prototypes "${flags[@]}" -fsyntax-only unit
        c++ -x c++ -std=c++11 "${flags[@]}" -fsyntax-only unit
    done
    {
        printf '#include <rapamg/%s.h>\n' rapamg transport
        declared_functions | sed 's/.*/auto *use_& = \&&;/'
        echo 'int main() {}'
    } >all.cpp
    c++ -std=c++17 "${flags[@]}" all.cpp -L"$prefix/$libdir" -lrapamg
}

declared_functions() {
    cat "$prefix"/include/rapamg/*.h | grep -Pzo '\nRAP_API [^(]*\b\Krap_\w+(?=\()' |
        tr '\0' '\n' | sort
}

# The shared library exports what the headers declare, and the static one's C symbols are prefixed.
check_symbols() {
    install_and_move
    local library=$prefix/$libdir/librapamg
    readelf --dynamic "$library.so" | grep -F 'soname: [librapamg.so.0]'
    if readelf --dynamic --syms "$library.so" "$library.a" | grep -E 'jansson| json_'; then exit 1; fi
    nm --dynamic --defined-only --format=just-symbols "$library.so" | sort >exported
    declared_functions | diff - exported
    nm --extern-only --defined-only --demangle "$library.a" | awk '$2 ~ /^[BDRT]$/ {print $3}' >strong
    grep -q '^rap_' strong
    if grep -v '^rap_' strong; then exit 1; fi
}

check_without_gpu() {
    install_and_move
    build_consumer
    export CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1
    out/consumer | grep 'using the CPU, as there is no usable GPU: .'
    if out/consumer gpu >log; then exit 1; fi
    grep '^no usable GPU: .' log
}

# configure_mpi_consumer [CMAKE OPTION]...: CMake folds its messages, so the log is made one line.
configure_mpi_consumer() {
    rm -rf out
    cmake -S "$source/tests/install/mpi_consumer" -B out -DCMAKE_PREFIX_PATH="$prefix" "$@" 2>&1 |
        tr -s ' \n' ' ' | tee log
}

run_on_two_ranks() {
    timeout 120 "$MPIEXEC" -n 2 "$1" 8 2 | grep -F 'on 2 ranks'
}

check_without_mpi() {
    install_and_move
    if find "$prefix" -iname '*mpi*' -printf '%f\n' | grep .; then exit 1; fi
    if readelf --dynamic "$prefix/$libdir/librapamg.so" | grep 'NEEDED.*mpi'; then exit 1; fi
    if configure_mpi_consumer; then exit 1; fi
    grep -F 'installed without it; build with -DRAP_MPI=ON' log
    rm -r out
    build_consumer '-DRAPAMG_COMPONENTS=OPTIONAL_COMPONENTS;mpi'
    out/consumer
}

check_mpi_find_package() {
    install_and_move mpi
    timeout 120 "$MPIEXEC" -n 2 "$prefix/bin/rapamg-mpi" solve poisson7:10
    configure_mpi_consumer -DMPI_C_COMPILER="$MPICC"
    cmake --build out
    run_on_two_ranks out/consumer
    configure_mpi_consumer -DLANGUAGE=CXX -DMPI_CXX_COMPILER="${MPICC/mpicc/mpicxx}"
    cmake --build out
    if configure_mpi_consumer -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON; then exit 1; fi
    grep -F 'MPI for C was not found' log
    rm -r out
    build_consumer '-DRAPAMG_COMPONENTS=OPTIONAL_COMPONENTS;mpi' -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
    out/consumer
}

check_mpi_pkg_config() {
    install_and_move mpi
    local library=$prefix/$libdir/librapamg_mpi.so
    readelf --dynamic "$library" | grep -F 'soname: [librapamg_mpi.so.0]'
    nm --dynamic --defined-only --format=just-symbols "$library" |
        diff - <(printf '%s\n' rap_mpi_context_create{,_fortran})
    PKG_CONFIG_PATH=$prefix/$libdir/pkgconfig pkg-config --cflags --libs rapamg-mpi |
        xargs "$MPICC" -o program "$source/examples/time_stepping_mpi.c" -lm \
            -Wl,-rpath,"$prefix/$libdir"
    run_on_two_ranks ./program
}

# Arguments are further components.
use_fortran() {
    skip_without gfortran
    install_and_move "$@"
    cmake -S "$source/tests/install/fortran_consumer" -B out -DCMAKE_PREFIX_PATH="$prefix"
    cmake --build out
    out/consumer
}

check_fortran() {
    use_fortran
    gfortran "$prefix/include/rapamg/rapamg.f90" "$source/examples/time_stepping.f90" \
        -L"$prefix/$libdir" -lrapamg -o by_hand
    LD_LIBRARY_PATH=$prefix/$libdir ./by_hand
}

check_mpi_fortran() {
    use_fortran mpi
    timeout 120 "$MPIEXEC" -n 2 out/on_ranks
}

"check_$case"
