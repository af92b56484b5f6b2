# When a hierarchy is updated, lagged or rebuilt, and what RAP_REUSE_AUTO is told of each solve.
# shellcheck shell=bash disable=SC2154 # run.sh sets $output

test_reuse() {
    steps -steps values,values -pc_rapamg_reuse galerkin
    expect "setups 1, updates 2"
    steps -steps pattern,values,matrix,values
    expect "setups 3, updates 2"
    steps -steps values,reset,values -pc_rapamg_reuse auto
    expect "setups 1, updates 1"
}

# subsets_on RANKS: a pattern that loses entries, and gets them back, keeps its hierarchy.
subsets_on() {
    local reuse norms options=(-steps "drop,values,restore,values" -norms -ksp_rtol 1e-10)
    run 1 steps -pc_type lu "${options[@]}"
    norms=$(value_of norm)
    for reuse in auto galerkin; do
        steps_on "$1" "${options[@]}" -pc_rapamg_reuse $reuse
        expect "setups 1, updates 4, of which rebuilds 0"
        [[ $(value_of norm) == "$norms" ]] || fail "a direct solve gave: $norms"
    done
}

test_subsets() { subsets_on 1; }
test_parallel_subsets() { subsets_on 2; }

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

# The first matrix is nearly the identity, and needs no coarse level; the last is a Laplacian.
test_growing_step() {
    run 1 growing_step -pc_type rapamg -ksp_max_it 30 -ksp_error_if_not_converged -ksp_view
    expect "reuse auto" "level 2: "
}

# tolerances RANKS OPTION...
tolerances() {
    run "$1" tolerances -pc_type rapamg -info :pc "${@:2}"
}

# expect_reductions COUNT: the plug-in has recorded so many, which are the first that a monitor saw.
expect_reductions() {
    local recorded
    recorded=$(sed -n 's/^\[0\].*Recording a reduction/a reduction/p' <<<"$output")
    [[ $recorded == "$(value_of seen | sed -n "1,$1p")" ]] || fail "it recorded: $recorded"
}

# tolerances_on RANKS
tolerances_on() {
    local drift guess
    for drift in 0 0.005; do
        for guess in 0 1; do
            tolerances "$1" -drift $drift -ksp_initial_guess_nonzero $guess
            expect "setups 1, updates 39, of which rebuilds 0"
            expect_reductions 40
            expect_times 40 "history 0"
        done
    done
    # Only the first rank has a history, and the second solve fills it.
    tolerances "$1" -solves 4 -history_length 6
    expect_reductions 2
    expect "history 6" " applications"
}

# Loose solves, and conductivities that move by under a percent a step. Only real levels lag.
test_coarse_lag() {
    tolerances 1 -solves 5 -drift 0.005 -tight 1e-2
    expect "of which rebuilds 0"
    if is_complex; then
        expect_times 0 "the coarse levels lag"
    else
        expect "the coarse levels lag by 3 updates"
    fi
}

test_tolerances() { tolerances_on 1; }
test_parallel_tolerances() { tolerances_on 2; }

test_reductions() {
    local krylov norm
    for krylov in fgmres lgmres gcr bcgs cr minres pipecg richardson; do
        tolerances 1 -solves 2 -ksp_type $krylov -ksp_initial_guess_nonzero
        expect_reductions 2
    done
    for norm in preconditioned unpreconditioned natural; do
        tolerances 1 -solves 2 -ksp_type cg -ksp_norm_type $norm -ksp_initial_guess_nonzero
        expect_reductions 2
    done
    steps -info :pc -steps values -ksp_type richardson -ksp_norm_type none -ksp_max_it 3
    expect_times 2 "Recording 3 applications"
    steps -info :pc -steps values -pc_type bjacobi -sub_pc_type rapamg
    expect_times 1 "Recording"
    expect " applications"
}

test_failed_solves() {
    local slow=(-ksp_type richardson -ksp_richardson_scale 0.1)
    run 1 steps -pc_type rapamg -steps values -ksp_type richardson -ksp_richardson_scale 10
    expect "first DIVERGED_DTOL" "updates 1, of which rebuilds 1"
    run 1 steps -pc_type rapamg -steps values "${slow[@]}" -ksp_max_it 30
    expect "first DIVERGED_ITS" "updates 1, of which rebuilds 1"
    run 1 steps -pc_type rapamg -steps values,values -ksp_max_it 2
    expect "first DIVERGED_ITS" "updates 2, of which rebuilds 0"
    run 1 steps -pc_type rapamg -steps values -ksp_atol 1e30 -info :pc
    expect_times 0 "Recording"
}

test_parallel_reuse() {
    steps_on 3 -steps values,values -pc_rapamg_reuse galerkin -pc_rapamg_rank_rows 50 -info :pc
    expect "setups 1, updates 2"
    expect_times 2 "The update made 0 allocations and 0 symbolic passes"
    as_on_one_rank 3 -steps pattern,values,far,values,matrix,values
    expect "setups 4, updates 3"
    steps_on 3 -steps values,reset,options,lag,values,far,matrix
    expect "setups 1, updates 0" "method aggregation"
}
