#!/usr/bin/env bash
# check.sh CASE SOURCE: configures rapamg for a machine whose cards and tools are mocks.
set -euo pipefail
readonly case=$1 source=$2

mocks=$(mktemp -d)
trap 'rm -rf "$mocks"' EXIT
mkdir "$mocks/bin"
cd "$mocks"
PATH=$mocks/bin:$PATH:/usr/local/cuda/bin
unset CUDAARCHS CUDACXX CUDA_PATH ROCM_PATH PETSC_ARCH

# mock PROGRAM SCRIPT
mock() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# An installation of ROCm whose files are empty.
mock_rocm() {
    mkdir -p include/{hip,rocprim} lib
    touch include/hip/hip_runtime_api.h include/rocprim/rocprim.hpp lib/libamdhip64.so
}

mock_hipcc_without() {
    mock hipcc "case \"\$*\" in *--offload-arch=$1*) exit 1 ;; esac"
}

# mock_lapack INTEGER_TYPE
mock_lapack() {
    echo "void ilaver_($1 *a, $1 *b, $1 *c) { *a = 3; *b = *c = 0; }" |
        "${CC:-cc}" -x c -shared -fPIC -o liblapack.so -
}

# CMake folds its messages, so the log is made one line.
configure() {
    rm -rf build
    cmake -S "$source" -B build -DRAP_TYPES=d_32 -DROCM_PATH="$mocks" "$@" 2>&1 | tee folded
    tr -s ' \n' ' ' <folded >log
}

# expect FILE TEXT...
expect() {
    local text
    for text in "${@:2}"; do
        grep -qF -- "$text" "$1" || {
            echo "FAILED: $1 lacks '$text'"
            exit 1
        }
    done
}

check_old_nvidia_card() {
    mock nvidia-smi 'echo 6.1'
    mock nvcc 'echo sm_75 sm_90'
    configure
    expect log "nvcc cannot compile for this machine's GPU (sm_61), so rapamg is built for the CPU" \
        "back end: off"
}

check_mixed_nvidia_cards() {
    command -v nvcc || exit 77
    mock nvidia-smi 'printf "2.0\n8.0\n"'
    configure
    expect log "(sm_20), which is left out" "back end: cuda 80 --"
}

check_unknown_amd_card() {
    mock_rocm
    mock rocm_agent_enumerator 'printf "gfx000\ngfx1201\n"'
    mock_hipcc_without gfx1201
    configure
    expect log "hipcc cannot compile for this machine's GPU (gfx1201)" "back end: off"
    configure -DRAP_HIP_ARCHITECTURES=gfx1200
    expect log "back end: hip gfx1200 --"
}

check_amd_defaults() {
    mock_rocm
    mock_hipcc_without gfx1201
    configure -DRAP_GPU=hip
    expect log "back end: hip gfx90a;gfx1030;gfx942;gfx1100 --"
    mock_hipcc_without gfx942
    configure -DRAP_GPU=hip
    expect log "back end: hip gfx90a;gfx1030;gfx1100 --"
}

# The real hipcc must read ROCM_PATH's header, and not the one that was installed with it.
check_rocm_headers() {
    command -v hipcc || exit 77
    mock_rocm
    echo '#include <is_from_rocm_path>' >include/hip/hip_runtime.h
    configure -DRAP_GPU=hip -DRAP_HIP_ARCHITECTURES=gfx90a
    cmake --build build --parallel 1 --target rapamg_objects_hip >log 2>&1 || true
    expect log "'is_from_rocm_path' file not found"
}

check_petsc_mpi() {
    command -v pkg-config || exit 77
    mkdir -p lib/pkgconfig own_mpi
    printf '%s\n' "prefix=$mocks" ccompiler=own_mpicc "Name: PETSc" "Description: a mock" \
        "Version: 3.20.0" >lib/pkgconfig/PETSc.pc
    mock own_mpicc "echo cc -I$mocks/own_mpi -L$mocks/own_mpi -lown_mpi"
    PETSC_DIR=$mocks PKG_CONFIG_PATH='' configure -DRAP_GPU=off -DRAP_BUILD_PETSC=ON \
        -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
    expect build/compile_commands.json "-isystem $mocks/own_mpi"
    expect build/CMakeCache.txt "RAP_PETSC_MPIEXEC:INTERNAL=$mocks/bin/mpiexec"
}

check_lapack_integers() {
    local options=(-DRAP_GPU=off -DLAPACK_LIBRARIES="$mocks/liblapack.so")
    mock_lapack int
    configure "${options[@]}"
    expect log "Found LAPACK: $mocks/liblapack.so" "Build files have been written"
    mock_lapack 'long long'
    configure "${options[@]}" || true
    expect log "This LAPACK has 64-bit integers (ILP64): $mocks/liblapack.so" "Configuring incomplete"
}

# The machine's own cards must not count.
mock nvidia-smi 'exit 1'
mock rocm_agent_enumerator 'echo gfx000'
"check_$case"
