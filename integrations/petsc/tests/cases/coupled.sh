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
}

test_coupled() {
    coupled_methods 1
}

test_parallel_coupled() {
    coupled_methods 3
}
