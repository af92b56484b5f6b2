# The coupled methods.
# shellcheck shell=bash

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

test_coupled() {
    coupled_methods 1
}

test_parallel_coupled() {
    coupled_methods 3
}
