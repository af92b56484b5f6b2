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

# is_best PART FIGURE TASK MEMBER: the ratio is to the least MEMBER of any setting, and names it.
is_best() {
    # shellcheck disable=SC2016
    holds --arg part "$1" --arg name "$1 $2 vs hypre best" --arg task "$3" --arg member "$4" '
        .runs[-1] | .best[$name] as $best | .ratios[$name] as $ratio
        | [.measurements[] | select(.part == $part and .task == $task)]
        | (.[] | select(.library == "rapamg")[$member]) as $ours
        | map(select(.library != "rapamg")) | (map(.[$member] // empty) | min) as $least
        | length >= 5 and $best.peer == $least and $best.rapamg == $ours
            and any(.library == $best.setting and .[$member] == $least and .lag == $best.lag)
            and ($ratio * $ours / $least - 1 | fabs) < 1e-12'
}

# ends_with STATUS TEXT OPTION...
ends_with() {
    local output status=0
    output=$("$bench" "${@:3}" 2>&1) || status=$?
    [[ $status == "$1" && $output == *"$2"* ]] || fail "${*:3} ended with $status and: $output"
}

test_results() {
    "$bench" "${quick[@]}" --threads 1 --parts hierarchy,rap,levels,square,spmm,sides --columns 3 \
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

test_best() {
    [[ $peers == *hypre* ]] || skip "this needs hypre"
    "$bench" "${quick[@]}" --threads 1 --parts hierarchy poisson7:20
    all_verified
    local task
    for task in step solve setup+solve setup; do
        is_best hierarchy $task $task seconds
    done
    # Not every kernel lets a process reset its peak.
    [[ ! -w /proc/self/clear_refs ]] || is_best hierarchy "peak bytes" step peak_bytes
    has_ratios "hierarchy update vs hypre best setup"
    holds '.runs[0].best | keys_unsorted[0] == "hierarchy step vs hypre best"'
    # The settings reach hypre.
    holds '.runs[0].figures
        | .["operator complexity of hypre multipass"] < .["operator complexity of hypre default"] / 2'
    local setting
    setting=$(jq --raw-output '.runs[0].best["hierarchy step vs hypre best"].setting' "$json")
    [[ $("$chart" 'hypre best' "$json") == *"step vs hypre best (${setting#hypre })"* ]] ||
        fail "the chart does not name the setting"
    "$bench" "${quick[@]}" --threads 1 --parts hierarchy --settings 'two-stage,PMIS multipass' poisson5:9
    holds '[.runs[0].measurements[].library] | unique
        == ["hypre PMIS multipass", "hypre two-stage", "rapamg"]'
    ends_with 0 "hypre is left out: --settings" "${quick[@]}" --threads 1 --parts hierarchy \
        --settings default,fastest poisson5:9
}

# No setting reaches the tolerance on a singular matrix whose range lacks b.
test_unsolved() {
    [[ $peers == *hypre* ]] || skip "this needs hypre"
    printf '%s\n' '%%MatrixMarket matrix coordinate real symmetric' '2 2 3' \
        '1 1 1' '2 1 -1' '2 2 1' >"$folder/singular.mtx"
    ends_with 1 FAILED "${quick[@]}" --threads 1 --parts hierarchy "$folder/singular.mtx"
    holds '.runs[0] | .best == {} and any(.measurements[]; .library == "hypre default")
        and all(.measurements[] | select(.task == "solve" or .task == "step"); .failure)'
}

test_sequence() {
    "$bench" "${quick[@]}" --threads 1 --parts sequence --steps 4 --time-steps 0,0.2 \
        poisson5:9 diffusion3d:10,time=0.5
    all_verified
    holds '.runs[0].measurements == []'
    holds '[.runs[1].measurements[] | select(.library == "rapamg")]
        | map(.part) == ["sequence 0", "sequence 0.2"] and .[1].iterations > .[0].iterations'
    holds '.runs[1].figures["sequence 0 setups"] == 1'
    [[ $peers == *hypre* ]] || return 0
    is_best "sequence 0" step step seconds
    is_best "sequence 0.2" step step seconds
    holds 'all(.runs[1].measurements[] | select(.library != "rapamg"); .lag | IN(1, 2, 4))'
}

test_ranks() {
    [[ $mpiexec && $peers == *hypre* && $(nproc) -gt 1 ]] ||
        skip "this needs hypre with MPI, and two processors"
    "$mpiexec" -n 2 "$bench" "${quick[@]}" --threads 2,1 --parts hierarchy,rap poisson7:12
    all_verified
    holds '[.runs[].threads] == [1, 2]'
    has_ratios "hierarchy update vs hypre default setup" "hierarchy update vs one thread" \
        "hierarchy setup+solve vs hypre default" "rap scratch vs hypre" "hierarchy step vs hypre best"
    "$mpiexec" -n 2 "$bench" "${quick[@]}" --parts sequence --steps 3 diffusion2d:20
    all_verified
    has_ratios "sequence 0.002 step vs hypre best" "sequence 0.02 step vs hypre best"
}

# as_on_threads: each run has the tasks of rapamg's ranks, which solve and scale as its threads do.
as_on_threads() {
    # shellcheck disable=SC2016
    holds 'all(.runs[]; .ratios as $ratios
        | (.measurements | map(select(.library == "rapamg")) | INDEX(.task)) as $threads
        | .figures["ranks: levels"] == .figures.levels and .figures.levels > 1
        and (.measurements | map(select(.library == "rapamg ranks"))
            | map(.task) == ["setup", "solve", "setup+solve", "update", "step"]
            and all($threads[.task] as $ours
                | ((.iterations // 0) - ($ours.iterations // 0) | fabs) <= 1
                and .ratio == .seconds / $ours.seconds
                and .ratio == $ratios["hierarchy \(.task) vs rapamg ranks"])))'
}

test_own_ranks() {
    [[ $peers == *ranks* && $(nproc) -gt 1 ]] || skip "this needs librapamg_mpi, and two processors"
    # Neither the rows of the first nor the nodes of the second split evenly.
    "$mpiexec" -n 2 "$bench" "${quick[@]}" --parts hierarchy --peers ranks poisson7:15 elasticity:6
    all_verified
    as_on_threads
    holds '[.runs[].measurements[].library] | unique == ["rapamg", "rapamg ranks"]'
    # Two ranks hold all that the threads do, which one of them alone does not.
    holds '.runs[0].ratios["hierarchy peak bytes vs rapamg ranks"] > 0.9'
    ends_with 0 "ranks is left out" "${quick[@]}" --threads 2 --parts hierarchy --peers ranks poisson5:9
    [[ $peers == *hypre* ]] || return 0
    "$mpiexec" -n 2 "$bench" "${quick[@]}" --parts hierarchy poisson7:10
    all_verified
    has_ratios "hierarchy "{setup,solve,step}" on ranks vs hypre best" \
        "hierarchy update on ranks vs hypre best setup"
    # shellcheck disable=SC2016
    holds '.runs[0] | .best["hierarchy step on ranks vs hypre best"] as $best
        | $best.peer == .best["hierarchy step vs hypre best"].peer
        and any(.measurements[];
            .library == "rapamg ranks" and .task == "step" and .seconds == $best.rapamg)'
}

test_refusals() {
    ends_with 2 "'all' is not one of hierarchy" --parts rap,all poisson5:9
    ends_with 2 "'0' is not an integer from 1" --repeats 0 poisson5:9
    ends_with 2 "'0' is not an integer from 1" --steps 0 diffusion2d:9
    ends_with 2 "'nan' is not a number from 0 to 1" --time-steps 0.1,nan diffusion2d:9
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
