# Where the preconditioner runs: on one rank, on several, inside another preconditioner, on a GPU.
# shellcheck shell=bash disable=SC2154 # run.sh sets $output

# compare RANKS PREFIX OPTION...: the same solution as with gamg and hypre in rapamg's place, in at
# most twice the iterations of the better, and with one setup.
compare() {
    local ranks=$1 prefix=$2 norm iterations peer peers=(gamg)
    if petsc_defines PETSC_HAVE_HYPRE; then peers+=(hypre); fi
    newton "$ranks" "${@:3}" "-${prefix}pc_type" rapamg
    expect "setups 1, updates $(($(value_of steps) - 1))" "matrix borrowed" "level 2: "
    norm=$(value_of norm)
    iterations=$(value_of iterations)
    for peer in "${peers[@]}"; do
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
    # The ranks are not bound, and a subdomain's context knows only its own.
    unset OMP_NUM_THREADS
    newton 2 -pc_type bjacobi -sub_pc_type rapamg -sub_pc_rapamg_reuse galerkin
    expect "reuse galerkin" "CPU, $(($(nproc) > 1 ? $(nproc) / 2 : 1)) thread"
    OMP_NUM_THREADS=3 newton 2 -pc_type bjacobi -sub_pc_type rapamg
    expect "CPU, 3 threads"
}

test_parallel_refusal() {
    refused "-pc_type bjacobi -sub_pc_type rapamg" 2 newton -pc_type rapamg
    expect "RAP_MPI=OFF"
}

test_parallel() {
    local norm most=7
    if is_complex; then most=8; fi
    newton 1 -pc_type rapamg
    norm=$(value_of norm)
    newton 4 -pc_type rapamg
    expect "norm $norm" "setups 1, updates $(($(value_of steps) - 1))" "on each of 4 ranks" \
        "level 0: 4096 rows, 20224 nonzeros, on 4 ranks" "nonzeros, on 1 rank"
    (($(value_of iterations) <= most * $(value_of steps))) || fail "it took too many iterations"
    as_on_one_rank 3 -steps values -pc_rapamg_rank_rows -1
    grep -q "level 1: .*, on 3 ranks" <<<"$output" || fail "level 1 was merged"
    as_on_one_rank 4 -steps values -idle_ranks
    expect "level 0: 576 rows, 2784 nonzeros, on 2 ranks" "setups 1, updates 1"
    grep -q "level 1: .*, on 1 rank" <<<"$output" || fail "level 1 was not merged"
}

test_parallel_nesting() {
    newton 3 -da_grid_x 65 -da_grid_y 65 -pc_type mg -pc_mg_levels 2 -pc_mg_galerkin \
        -mg_coarse_pc_type rapamg
    expect "level 0: 1089 rows" "on each of 3 ranks" "setups 1, updates $(($(value_of steps) - 1))"
    (($(value_of iterations) <= 8 * $(value_of steps))) || fail "it took too many iterations"
    steps_on 3 -block_size 2 -pc_type fieldsplit -fieldsplit_pc_type rapamg -steps values
    expect_times 2 "level 0: 576 rows, 2784 nonzeros, on 3 ranks"
    expect_times 2 "setups 1, updates 1"
    run 4 steps -pc_type bjacobi -pc_bjacobi_blocks 2 -sub_ksp_type preonly -sub_pc_type rapamg \
        -steps values,nan,mend
    expect "on each of 2 ranks" $'values CONVERGED_RTOL\nnan DIVERGED_NANORINF\nmend CONVERGED'
}

need_gpu() {
    launch 1 steps -pc_type rapamg -pc_rapamg_backend gpu || true
    if [[ $output == *"no usable GPU"* ]]; then
        echo "skipped: there is no usable GPU"
        exit 77
    fi
}

# on_gpu RANKS
on_gpu() {
    local options=(-da_grid_x 16 -da_grid_y 16 -pc_type rapamg) norm
    need_gpu
    newton "$1" "${options[@]}"
    norm=$(value_of norm)
    newton "$1" "${options[@]}" -pc_rapamg_backend gpu
    expect "norm $norm" "setups 1, "
    [[ $output != *"on CPU"* ]] || fail "it ran on the CPU"
}

test_gpu() {
    on_gpu 1
}

test_parallel_gpu() {
    on_gpu 3
}
