# What the plug-in takes from the program: options, matrix formats, modes, coordinates and vectors.
# shellcheck shell=bash disable=SC2154 # run.sh sets $output

test_options() {
    newton 1 -pc_type rapamg -pc_rapamg_method aggregation -pc_rapamg_reuse weights \
        -pc_rapamg_smoother gauss-seidel -pc_rapamg_cycle w -pc_rapamg_threads 2
    expect "method aggregation, smoother gauss-seidel, cycle w" "reuse weights" "2 threads"
    steps -pc_rapamg_max_levels 2 -pc_rapamg_sweeps 3 -pc_rapamg_plan_budget -1 \
        -pc_rapamg_aggressive_levels 1 -pc_rapamg_mixed_precision on
    expect "level 1: "
    [[ $output != *"level 2: "* ]] || fail "there are more than two levels"
    steps -steps values,options
    expect "method aggregation"
    steps -help
    expect "-pc_rapamg_strength_threshold"
}

test_refusals() {
    refused "or SELL matrix, and this one is seqdense" 1 steps -pc_type rapamg -mat_type dense
    refused "rapamg: sweeps" 1 steps -pc_type rapamg -pc_rapamg_sweeps 99
    refused "rapamg: aggressive_levels" 1 steps -pc_type rapamg -pc_rapamg_aggressive_levels 99
    refused "rapamg: threads" 1 steps -pc_type rapamg -pc_rapamg_threads 5000
    refused "Unknown option" 1 steps -pc_type rapamg -pc_rapamg_method best
    if is_complex; then
        refused "needs a real matrix" 1 steps -pc_type rapamg -pc_rapamg_method classical
    else
        refused "aggregation" 1 steps -pc_type rapamg -pc_rapamg_reuse weights -steps values
    fi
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

# formats_on RANKS: each gives AIJ's levels and iterations, and follows new values and patterns.
formats_on() {
    local format as_aij options=(-ksp_converged_reason -mat_ignore_lower_triangular)
    steps_on "$1" "${options[@]}" -steps values,values
    as_aij=$(levels_and_iterations)
    for format in baij sbaij sell; do
        steps_on "$1" "${options[@]}" -mat_type $format -steps values,values
        expect "setups 1, updates 2"
        [[ $(levels_and_iterations) == "$as_aij" ]] || fail "AIJ gave: $as_aij"
        steps_on "$1" "${options[@]}" -mat_type $format -steps pattern,values,matrix,lag,values
        expect "setups 3, updates 1"
        run "$1" steps -pc_type rapamg "${options[@]}" -mat_type $format -steps nan,mend
        expect $'nan DIVERGED_PC_FAILED\n' "mend CONVERGED"
    done
    for format in baij sbaij; do
        steps_on "$1" "${options[@]}" -mat_type $format -block_size 2 -steps values
        expect "method aggregation" "block size 2" "setups 1, updates 1"
    done
}

test_formats() { formats_on 1; }
test_parallel_formats() { formats_on 3; }

# hints_on RANKS
hints_on() {
    local with_modes points
    steps_on "$1" -block_size 2 -steps modes
    with_modes=$(levels_and_iterations)
    steps_on "$1" -block_size 2 -steps points,points
    expect "vectors 3 from the coordinates" "setups 2, updates 1"
    [[ $(levels_and_iterations) == "$with_modes" ]] || fail "the modes gave: $with_modes"
    steps_on "$1" -block_size 2 -steps rows,rows -idle_ranks $(($1 > 1))
    expect "vectors 3 from the coordinates" "setups 2, updates 1"
    [[ $(levels_and_iterations) == "$with_modes" ]] || fail "the modes gave: $with_modes"
    run "$1" steps -pc_type rapamg -ksp_type preonly -block_size 2 -steps null
    expect "vectors 3 from the null space"
    steps_on "$1" -block_size 2 -steps points,options
    expect "from the coordinates"
    run "$1" steps -pc_type rapamg -block_size 2 -steps few -catch
    expect_times "$1" "one point for each of the rank's nodes"
    for points in 1 6; do
        run "$1" beam -pc_type rapamg -ksp_type cg -ksp_rtol 1e-10 -ksp_max_it 30 -points $points
        expect "block size 6, near-nullspace vectors 6 from the coordinates"
    done
    if is_complex; then return; fi
    steps_on "$1" -block_size 2 -steps points -pc_rapamg_method classical
    expect "the coordinates are not used"
    steps_on "$1" -block_size 2 -steps kinds,values
    expect "method classical" "kinds of rows" "setups 2, updates 1"
}

test_hints() { hints_on 1; }
test_parallel_hints() { hints_on 3; }

# fields_on RANKS: the displacements get rigid-body modes, without which the truss takes far more
# iterations than are allowed here. The temperatures get none.
fields_on() {
    local dimensions blocked
    local options=(-fieldsplit_pc_type rapamg -ksp_rtol 1e-9 -ksp_max_it 30)
    for dimensions in 2 3; do
        for blocked in 0 1; do
            run "$1" fields "${options[@]}" -dimensions $dimensions -blocked_field $blocked
            expect "block size $dimensions, near-nullspace vectors $((3 * dimensions - 3)) from the" \
                "block size 1, near-nullspace vectors 0"
            expect_times 1 "the coordinates are not used"
            expect_times 2 "setups 1, updates 1"
        done
    done
    run "$1" fields "${options[@]}" -pc_fieldsplit_type schur -fieldsplit_ksp_type preonly
    expect "vectors 3 from the coordinates"
}

test_fields() { fields_on 1; }
test_parallel_fields() { fields_on 2; }

# applications_on RANKS
applications_on() {
    local method methods=(aggregation)
    is_complex || methods+=(classical air)
    for method in "${methods[@]}"; do
        run "$1" applications -pc_type rapamg -pc_rapamg_method "$method" -wind 0.5 \
            -ksp_rtol 1e-10
        expect "transpose right" "columns right" "solution right"
    done
    run "$1" applications -pc_type rapamg -ksp_type cg -ksp_rtol 1e-10 -ksp_max_it 20
    expect "singular right" "columns right"
}

test_applications() { applications_on 1; }
test_parallel_applications() { applications_on 3; }

test_parallel_near_nullspace() {
    as_on_one_rank 3 -block_size 2 -steps modes,values -pc_rapamg_reuse weights
    expect "block size 2, near-nullspace vectors 3" "setups 2, updates 1"
    as_on_one_rank 4 -block_size 2 -steps modes -idle_ranks -pc_rapamg_rank_rows -1
}
