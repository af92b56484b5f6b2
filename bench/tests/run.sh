#!/usr/bin/env bash
# Runs one test of the benchmark, which looks at no time: run.sh CASE BENCH PEERS [MPIEXEC]
set -euo pipefail
readonly case=$1 bench=$2 peers=$3 mpiexec=${4:-}
chart=$(dirname "$0")/../chart.sh
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
readonly json=$folder/results.json
readonly quick=(--backend cpu --repeats 1 --json "$json")

fail() {
    echo "FAILED: $1" >&2
    exit 1
}

skip() {
    echo "skipped: $1"
    exit 77
}

holds() {
    jq --exit-status "$@" "$json" >/dev/null || fail "not true of the JSON: ${*: -1}"
}

has_ratios() {
    local name
    for name; do
        holds ".runs[-1].ratios[\"$name\"] > 0"
    done
}

all_verified() {
    holds '[.runs[].measurements[]] | length > 0 and all(.seconds > 0 and .error < 2e-8)'
}

# ends_with STATUS TEXT OPTION...
ends_with() {
    local output status=0
    output=$("$bench" "${@:3}" 2>&1) || status=$?
    [[ $status == "$1" && $output == *"$2"* ]] || fail "${*:3} ended with $status and: $output"
}

test_results() {
    "$bench" "${quick[@]}" --threads 1 --parts hierarchy,rap,levels,square,spmm --columns 3 \
        --method aggregation elasticity:4 poisson5:30
    all_verified
    holds '.runs[1] | .rows == 900 and .figures["peak bytes over the bytes of A"] > 1'
    holds '["rap", "level 0 R*AP", "hierarchy", "square", "spmm 3 column-major"]
        - [.runs[1].measurements[].part] == []'
    has_ratios "hierarchy weights vs rebuild"
    [[ $peers != *petsc* ]] || has_ratios "rap numeric vs PETSc rap" "rap numeric vs PETSc scalable"
    [[ $peers != *hypre* ]] || has_ratios "rap scratch vs hypre" "hierarchy solve vs hypre matched"
    [[ $("$chart" weights "$json" | grep -c 'weights vs rebuild') == 2 ]] || fail "the chart's bars"
}

test_ranks() {
    [[ $mpiexec && $(nproc) -gt 1 ]] || skip "this needs hypre with MPI, and two processors"
    "$mpiexec" -n 2 "$bench" "${quick[@]}" --threads 2,1 --parts hierarchy,rap poisson7:12
    all_verified
    holds '[.runs[].threads] == [1, 2]'
    has_ratios "hierarchy update vs hypre default setup" "hierarchy update vs one thread" \
        "hierarchy setup+solve vs hypre default" "rap scratch vs hypre"
}

test_refusals() {
    ends_with 2 "'all' is not one of hierarchy" --parts rap,all poisson5:9
    ends_with 2 "'0' is not an integer from 1" --repeats 0 poisson5:9
    ends_with 2 "no matrix"
    ends_with 2 "cannot write" --json "$folder" poisson5:9
    ends_with 2 "absent.mtx" "${quick[@]}" --threads 1 "$folder/absent.mtx"
    # It has no diagonal, so the hierarchy fails and the run goes on.
    local file=$folder/$'a "quoted"\tname.mtx'
    printf '%s\n' '%%MatrixMarket matrix coordinate real general' '2 2 2' '1 2 1' '2 1 3' >"$file"
    ends_with 1 "diagonal" "${quick[@]}" --threads 1 --parts hierarchy,square "$file"
    [[ $(jq --raw-output '.runs[0].problem' "$json") == "$file" ]] || fail "the file's name changed"
    holds '.runs[0].measurements | (.[0].failure | test("diagonal")) and .[-1].error < 1e-9'
}

command -v jq >/dev/null || skip "this needs jq"
"test_$case"
