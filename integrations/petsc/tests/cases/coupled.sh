# The coupled methods.
# shellcheck shell=bash disable=SC2154 # run.sh sets $output

# coupled RANKS OPTION...: both solves give the known x, and the second after an update.
coupled() {
    run "$1" coupled -pc_type rapamg -ksp_rtol 1e-10 -ksp_max_it 50 -ksp_view "${@:2}"
    expect "setups 1, updates 1"
}

coupled_methods() {
    coupled "$1"
    expect "method schur" "Schur complement: diagonal" "part first-field"
    coupled "$1" -pc_rapamg_schur_approximation cahouet-chabard
    expect "Schur complement: cahouet-chabard" "part schur"
    coupled "$1" -schur_matrix
    expect "Schur complement: given"
    coupled "$1" -reservoir -pc_rapamg_method cpr -ksp_max_it 12
    expect "method cpr" "part pressure"
    coupled "$1" -reservoir -weights -ksp_max_it 12
    expect "method cpr"
    coupled "$1" -edges -ksp_type cg -ksp_max_it 20
    expect "method ams" "part gradient" "part vector-y"
    coupled "$1" -edges -interpolations -ksp_type cg -ksp_max_it 20
    expect "method ams"
}

# other_types RANKS: each gives the levels and iterations of AIJ.
other_types() {
    local as_aij type types=(is)
    if petsc_defines PETSC_HAVE_HYPRE; then types+=(hypre); fi
    coupled "$1"
    as_aij=$(levels_and_iterations)
    for type in "${types[@]}"; do
        coupled "$1" -type "$type"
        [[ $(levels_and_iterations) == "$as_aij" ]] || fail "AIJ gave: $as_aij"
    done
}

# given_fields RANKS: each way to give them has the same result.
given_fields() {
    local as_nest form options=(-pc_rapamg_method schur)
    coupled "$1" -type nest -blocks_only
    expect "method schur"
    is_complex || expect "2 fields"
    coupled "$1" -type nest "${options[@]}"
    as_nest=$(levels_and_iterations)
    for form in both velocity dm; do
        coupled "$1" -fields $form "${options[@]}"
        expect "2 fields"
        [[ $(levels_and_iterations) == "$as_nest" ]] || fail "the nest gave: $as_nest"
    done
}

# hypre_calls RANKS
hypre_calls() {
    local composed form options=(-edges -ksp_type cg -ksp_max_it 20)
    petsc_defines PETSC_HAVE_HYPRE || return 0
    coupled "$1" "${options[@]}" -interpolations
    composed=$(grep -oE 'iterations [0-9]+' <<<"$output")
    for form in vectors whole parts; do
        coupled "$1" "${options[@]}" -hypre_calls $form
        expect "method ams"
        [[ $(grep -oE 'iterations [0-9]+' <<<"$output") == "$composed" ]] || fail "not $composed"
    done
    coupled "$1" -edges -hypre_calls whole -pc_rapamg_method aggregation -ksp_type cg -ksp_max_it 999
    expect "method aggregation"
}

structures() {
    other_types "$1"
    given_fields "$1"
    hypre_calls "$1"
}

test_structures() { structures 1; }
test_parallel_structures() { structures 2; }

test_coupled() {
    coupled_methods 1
}

test_parallel_coupled() {
    coupled_methods 3
}
