# Hard problems under PETSc's default options, on which the program checks x itself.
# shellcheck shell=bash disable=SC2154 # run.sh sets $output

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
