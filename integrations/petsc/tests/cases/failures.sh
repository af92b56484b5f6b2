# Bad values: how the failure is reported, and that the next good matrix recovers.
# shellcheck shell=bash disable=SC2154 # run.sh sets $output

test_recovery() {
    run 1 steps -pc_type rapamg -steps nan,mend,zero,mend,zero
    expect $'nan DIVERGED_PC_FAILED\nmend CONVERGED_RTOL\nzero DIVERGED_PC_FAILED\nmend CONVERGED' \
        "setup failed: "
    run 1 steps -pc_type rapamg -steps nan,mend -operators_once
    expect $'nan DIVERGED_PC_FAILED\nmend CONVERGED'
    run 1 steps -pc_type rapamg -block_size 2 -steps misfit,same,bare -catch
    expect_times 2 "a near-nullspace vector has length"
    expect "bare CONVERGED"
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

# The bad entry is on one rank alone, and an error must reach all.
test_parallel_failures() {
    run 3 steps -pc_type rapamg -steps nan,mend,zero,mend,last
    expect $'nan DIVERGED_PC_FAILED\nmend CONVERGED_RTOL\nzero DIVERGED_PC_FAILED\nmend CONVERGED' \
        "last DIVERGED_PC_FAILED" "setup failed: " "row 575"
    run 3 steps -pc_type rapamg -steps nan,lag,mend
    expect $'lag DIVERGED_PC_FAILED\nmend CONVERGED'
    run 3 steps -pc_type rapamg -steps last -ksp_error_if_not_converged -catch
    [[ $(grep '^error' <<<"$output" | uniq -c) == *" 3 error "*"row 575"* ]] ||
        fail "the ranks do not have the same error"
    run 3 steps -pc_type rapamg -pc_rapamg_sweeps 99 -catch
    expect_times 3 "rapamg: sweeps"
    run 3 steps -pc_type rapamg -mat_type dense -catch
    expect_times 3 "or SELL matrix, and this one is mpidense"
    run 3 steps -pc_type rapamg -idle_ranks -steps misfit -catch
    expect_times 3 "is not distributed over the ranks as the matrix is"
}
