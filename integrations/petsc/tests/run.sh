#!/usr/bin/env bash
# Runs one test of the PETSc plug-in: run.sh CASE PLUGIN PROGRAM_FOLDER MPIEXEC PETSCCONF_H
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
    local with_modes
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

# right_by_default RANKS MOST_ITERATIONS PROGRAM OPTION...: no option is PETSc's but the type, and the
# program checks x.
right_by_default() {
    local iterations
    run "$1" "${@:3}" -pc_type rapamg
    echo "$output"
    iterations=$(sed -n 's/.*, iterations \([0-9]*\),.*/\1/p' <<<"$output" | tail -n 1)
    ((${iterations:?} <= $2)) || fail "it took more than $2 iterations"
}

# barriers_on RANKS
barriers_on() {
    right_by_default "$1" 60 layers -m 300 -contrast 1e10 -limit 0.01
    right_by_default "$1" 60 layers -m 10000 -width 10 -contrast 3e6 -limit 0.01
    right_by_default "$1" 60 layers -m 100 -contrast 1e6 -unit_diagonal -limit 0.01
    right_by_default "$1" 60 layers -m 100 -contrast 1e9 -unit_diagonal -limit 0.01
}

test_barriers() { barriers_on 1; }
test_parallel_barriers() { barriers_on 2; }

# moving_barriers_on RANKS
moving_barriers_on() {
    right_by_default "$1" 60 layers -m 200 -before 1 -contrast 1e6 -limit 1e-3
    right_by_default "$1" 60 layers -m 200 -before 1e8 -contrast 1e8 -shift 2 -limit 1e-3
    run "$1" layers -m 100 -before 1 -contrast 1e6 -limit 0.01 -pc_type rapamg -pc_rapamg_reuse galerkin
}

test_moving_barriers() { moving_barriers_on 1; }
test_parallel_moving_barriers() { moving_barriers_on 2; }

# scaled_columns_on RANKS
scaled_columns_on() {
    right_by_default "$1" 40 layers -m 150 -sources -column_factor 1e4 -limit 1e-3
}

test_scaled_columns() { scaled_columns_on 1; }
test_parallel_scaled_columns() { scaled_columns_on 2; }

# scaled_rows_on RANKS
scaled_rows_on() {
    right_by_default "$1" 30 layers -m 150 -sources -row_spread 100 -limit 1e-3
}

test_scaled_rows() { scaled_rows_on 1; }
test_parallel_scaled_rows() { scaled_rows_on 2; }

# hanging_nodes_on RANKS
hanging_nodes_on() {
    right_by_default "$1" 30 hanging_nodes -m 24 -dimensions 3 -limit 1e-3
    right_by_default "$1" 30 hanging_nodes -m 128 -dimensions 2 -scale 10 -limit 1e-3
}

test_hanging_nodes() { hanging_nodes_on 1; }
test_parallel_hanging_nodes() { hanging_nodes_on 2; }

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

test_parallel_reuse() {
    steps_on 3 -steps values,values -pc_rapamg_reuse galerkin -pc_rapamg_rank_rows 50 -info :pc
    expect "setups 1, updates 2"
    expect_times 2 "The update made 0 allocations and 0 symbolic passes"
    as_on_one_rank 3 -steps pattern,values,far,values,matrix,values
    expect "setups 4, updates 3"
    steps_on 3 -steps values,reset,options,lag,values,far,matrix
    expect "setups 1, updates 0" "method aggregation"
}

test_parallel_near_nullspace() {
    as_on_one_rank 3 -block_size 2 -steps modes,values -pc_rapamg_reuse weights
    expect "block size 2, near-nullspace vectors 3" "setups 2, updates 1"
    as_on_one_rank 4 -block_size 2 -steps modes -idle_ranks -pc_rapamg_rank_rows -1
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
    expect_times 3 "is not spread over the ranks as the matrix is"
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

# on_gpu RANKS
on_gpu() {
    local options=(-da_grid_x 16 -da_grid_y 16 -pc_type rapamg) norm
    launch 1 steps -pc_type rapamg -pc_rapamg_backend gpu || true
    if [[ $output == *"no usable GPU"* ]]; then
        echo "skipped: there is no usable GPU"
        exit 77
    fi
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

"test_$case"
