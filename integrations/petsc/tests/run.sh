#!/usr/bin/env bash
# Runs one test of the PETSc plug-in: run.sh CASE PLUGIN PROGRAM_FOLDER MPIEXEC
set -euo pipefail
readonly case=$1 plugin=$2 programs=$3 mpiexec=$4
output=""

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
    [[ $output != *" bytes "*"() "* ]] || fail "PETSc lists memory that was not freed"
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
steps() {
    run 1 steps -pc_type rapamg -ksp_max_it 30 -ksp_error_if_not_converged "$@"
}

# compare RANKS PREFIX OPTION...: the same solution as with gamg and hypre in rapamg's place, in at
# most twice the iterations of the better, and with one setup.
compare() {
    local ranks=$1 prefix=$2 norm iterations peer
    newton "$ranks" "${@:3}" "-${prefix}pc_type" rapamg
    expect "setups 1, updates $(($(value_of steps) - 1))" "matrix borrowed" "level 2: "
    norm=$(value_of norm)
    iterations=$(value_of iterations)
    for peer in gamg hypre; do
        newton "$ranks" "${@:3}" "-${prefix}pc_type" "$peer"
        [[ $(value_of norm) == "$norm" ]] || fail "rapamg's solution has norm $norm"
        ((iterations <= 2 * $(value_of iterations))) || fail "rapamg took $iterations iterations"
    done
}

test_one_rank() {
    compare 1 ""
    newton 1 -pc_type rapamg -dm_mat_type mpiaij
    expect "level 0: 4096 rows, 20224 nonzeros" "reuse auto"
}

test_two_ranks() {
    compare 2 sub_ -pc_type bjacobi
    compare 2 sub_ -pc_type asm
    newton 2 -pc_type bjacobi -sub_pc_type rapamg -sub_pc_rapamg_reuse galerkin
    expect "reuse galerkin" "CPU, 1 thread"
}

test_options() {
    newton 1 -pc_type rapamg -pc_rapamg_method aggregation -pc_rapamg_reuse weights \
        -pc_rapamg_smoother gauss-seidel -pc_rapamg_cycle w -pc_rapamg_threads 2
    expect "method aggregation, smoother gauss-seidel, cycle w" "reuse weights" "2 threads"
    steps -pc_rapamg_max_levels 2 -pc_rapamg_sweeps 3 -pc_rapamg_plan_budget -1
    expect "level 1: "
    [[ $output != *"level 2: "* ]] || fail "there are more than two levels"
    steps -steps values,options
    expect "method aggregation"
    steps -help
    expect "-pc_rapamg_strength_threshold"
}

test_refusals() {
    refused "-pc_type bjacobi -sub_pc_type rapamg" 2 newton -pc_type rapamg
    refused "needs an AIJ matrix, and this one is seqbaij" 1 steps -pc_type rapamg -mat_type baij
    refused "rapamg: sweeps" 1 steps -pc_type rapamg -pc_rapamg_sweeps 99
    refused "rapamg: threads" 1 steps -pc_type rapamg -pc_rapamg_threads 5000
    refused "Unknown option" 1 steps -pc_type rapamg -pc_rapamg_method best
    refused "aggregation" 1 steps -pc_type rapamg -pc_rapamg_reuse weights -steps values
}

test_reuse() {
    steps -steps values,values -pc_rapamg_reuse galerkin
    expect "setups 1, updates 2"
    steps -steps pattern,values,matrix,values
    expect "setups 3, updates 2"
    steps -steps values,reset,values -pc_rapamg_reuse auto
    expect "setups 1, updates 1"
}

test_lagging() {
    steps -steps lag,values,values,pattern,matrix
    expect "setups 1, updates 1" "matrix copied"
    steps -steps lag,matrix
    expect "setups 2, updates 0"
    steps -steps values,matrix -ksp_reuse_preconditioner
    expect "setups 1, updates 0"
    newton 1 -pc_type rapamg -snes_lag_preconditioner 3
    expect "setups 1" "matrix copied"
}

test_near_nullspace() {
    local without with
    steps -block_size 2
    expect "method aggregation" "block size 2, near-nullspace vectors 0"
    without=$(sed -n 's/.*level 1: \([0-9]*\) rows.*/\1/p' <<<"$output")
    steps -block_size 2 -steps modes
    expect "block size 2, near-nullspace vectors 3" "setups 2, updates 0"
    with=$(sed -n 's/.*level 1: \([0-9]*\) rows.*/\1/p' <<<"$output")
    ((with > without)) || fail "three modes gave $with coarse rows, and two gave $without"
}

test_recovery() {
    run 1 steps -pc_type rapamg -steps nan,mend,zero,mend,zero
    expect $'nan DIVERGED_PC_FAILED\nmend CONVERGED_RTOL\nzero DIVERGED_PC_FAILED\nmend CONVERGED' \
        "setup failed: "
    run 1 steps -pc_type rapamg -steps nan,mend -operators_once
    expect $'nan DIVERGED_PC_FAILED\nmend CONVERGED'
    refused "diagonal" 1 steps -pc_type rapamg -steps zero -ksp_error_if_not_converged
}

# The bad entry is in one subdomain alone.
test_subdomain_recovery() {
    local outer ranks
    for outer in bjacobi asm; do
        for ranks in 1 2; do
            run $ranks steps -pc_type $outer -sub_pc_type rapamg -steps nan,mend,zero,mend
            expect $'nan DIVERGED_NANORINF\nmend CONVERGED_RTOL\nzero DIVERGED_NANORINF\nmend CONVERGED'
        done
    done
    refused "diagonal" 1 steps -pc_type asm -sub_pc_type rapamg -steps zero -ksp_error_if_not_converged
}

# The first change of a lagged matrix is a setup, which here fails.
test_lagged_recovery() {
    local krylov
    for krylov in gmres fgmres cg bcgs richardson preonly; do
        run 1 steps -pc_type rapamg -ksp_type $krylov -steps lag,nan,nan,mend,values
        expect $'nan DIVERGED_PC_FAILED\nmend CONVERGED' "values CONVERGED" "updates 3"
    done
    run 1 steps -pc_type rapamg -steps lag,nan,mend -operators_once
    expect $'nan DIVERGED_PC_FAILED\nmend CONVERGED'
    run 1 steps -pc_type rapamg -steps nan,lag,mend
    expect $'lag DIVERGED_PC_FAILED\nmend CONVERGED'
    run 2 steps -pc_type bjacobi -sub_pc_type rapamg -steps lag,nan,mend
    expect $'nan DIVERGED_NANORINF\nmend CONVERGED'
}

# The first matrix is nearly the identity, and needs no coarse level; the last is a Laplacian.
test_growing_step() {
    run 1 growing_step -pc_type rapamg -ksp_max_it 30 -ksp_error_if_not_converged -ksp_view
    expect "reuse auto" "level 2: "
}

test_gpu() {
    local options=(-da_grid_x 16 -da_grid_y 16 -pc_type rapamg) norm
    launch 1 steps -pc_type rapamg -pc_rapamg_backend gpu || true
    if [[ $output == *"no usable GPU"* ]]; then
        echo "skipped: there is no usable GPU"
        exit 77
    fi
    newton 1 "${options[@]}"
    norm=$(value_of norm)
    newton 1 "${options[@]}" -pc_rapamg_backend gpu
    expect "norm $norm" "setups 1, "
    [[ $output != *"on CPU"* ]] || fail "it ran on the CPU"
}

"test_$case"
