#!/usr/bin/env bash
# Runs one test of the benchmark, which looks at no time: run.sh CASE BENCH PEERS [MPIEXEC]
set -euo pipefail
readonly case=$1 bench=$2 peers=$3 mpiexec=${4:-}
readonly python=${RAP_PYTHON:-python3}
scripts=$(dirname "$0")/..
chart=$scripts/chart.sh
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

need_modules() {
    local module
    for module; do
        "$python" -c "import $module" 2>/dev/null || skip "this needs Python with $module"
    done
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
        | map(select(.library | startswith("hypre"))) | (map(.[$member] // empty) | min) as $least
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
    "$bench" "${quick[@]}" --threads 1 --parts depths,rap,levels,square,spmm,sides --columns 3 \
        --peers cusparse,hypre,petsc,ranks \
        --settings 'default,matched,multipass,PMIS multipass,two-stage,two-stage 4' \
        --method aggregation elasticity:4 poisson5:30
    all_verified
    holds '.runs[1] | .rows == 900 and .figures["peak bytes over the bytes of A"] > 1'
    holds '["rap", "level 0 R*AP", "hierarchy", "square", "spmm 3 column-major"]
        - [.runs[1].measurements[].part] == []'
    has_ratios "hierarchy weights vs rebuild"
    [[ $peers != *petsc* ]] || has_ratios "rap numeric vs PETSc rap" "rap numeric vs PETSc scalable"
    [[ $peers != *hypre* ]] || has_ratios "rap scratch vs hypre" "hierarchy solve vs hypre matched"
    [[ $("$chart" weights "$json" | grep -c '<title>hierarchy weights vs rebuild') == 2 ]] || fail "the chart's bars"
}

test_best() {
    [[ $peers == *hypre* ]] || skip "this needs hypre"
    "$bench" "${quick[@]}" --threads 1 --parts hierarchy --settings all poisson7:20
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
    "$bench" "${quick[@]}" --threads 1 --parts hierarchy --peers hypre \
        --settings 'two-stage,PMIS multipass' poisson5:9
    holds '[.runs[0].measurements[].library] | unique
        == ["hypre PMIS multipass", "hypre two-stage", "rapamg"]'
    ends_with 0 "hypre is left out: --settings" "${quick[@]}" --threads 1 --parts hierarchy \
        --settings default,fastest poisson5:9
}

test_amgcl() {
    [[ $peers == *amgcl* ]] || skip "this needs AMGCL"
    "$bench" "${quick[@]}" --threads 1 --parts hierarchy --settings default \
        upwind:80 poisson7:20 elasticity:10
    all_verified
    has_ratios "hierarchy "{step,solve,setup+solve,setup}" vs AMGCL best"
    # Its step is its own, and a rebuild for the same values leaves the hierarchy as it was.
    holds 'all(.runs[]; .measurements | map(select(.library == "AMGCL all links")) | INDEX(.task)
        | keys == ["setup", "setup+solve", "solve", "step", "update"]
        and .step.seconds != .["setup+solve"].seconds and .step.iterations == .solve.iterations)'
    holds '[.runs[] | any(.measurements[]; .library == "AMGCL blocks")] == [false, false, true]'
    [[ $peers == *hypre* ]] || return 0
    holds 'all(.runs[].ratios; .["hierarchy step vs overall best"]
        == ([.["hierarchy step vs \("hypre", "AMGCL") best"]] | min))'
    has_row "$("$python" "$scripts/tables.py" "$json" | tr '|' :)" ": Ratio to the peers' best : Step :"
}

# With two processors, the cells of each problem split unevenly between the ranks.
test_coupled() {
    local launch=()
    [[ ! $mpiexec || $(nproc) == 1 ]] || launch=("$mpiexec" -n 2)
    OMP_NUM_THREADS=1 "${launch[@]}" "$bench" "${quick[@]}" --parts hierarchy \
        stokes:9 reservoir:11 edges:9,time=0.2
    all_verified
    holds '[.runs[].measurements[] | select(.task == "step").iterations] | all(. < 60)'
    [[ $peers != *hypre* ]] || holds 'all(.runs[]; .ratios["hierarchy step vs hypre best"] > 0)'
    [[ $peers != *fieldsplit* ]] ||
        holds '[.runs[].ratios["hierarchy step vs PETSc best"] > 0] == [true, true, false]'
}

# No setting reaches the tolerance on a singular matrix whose range lacks b.
test_unsolved() {
    [[ $peers == *hypre* ]] || skip "this needs hypre"
    printf '%s\n' '%%MatrixMarket matrix coordinate real symmetric' '2 2 3' \
        '1 1 1' '2 1 -1' '2 2 1' >"$folder/singular.mtx"
    ends_with 1 FAILED "${quick[@]}" --threads 1 --parts hierarchy --settings default \
        "$folder/singular.mtx"
    holds '.runs[0] | .best == {} and any(.measurements[]; .library == "hypre default")
        and all(.measurements[] | select(.task == "solve" or .task == "step"); .failure)'
}

test_sequence() {
    "$bench" "${quick[@]}" --threads 1 --parts sequence --steps 4 --time-steps 0,0.2 --settings all \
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
    "$mpiexec" -n 2 "$bench" "${quick[@]}" --threads 2,1 --parts hierarchy,rap --settings all \
        poisson7:12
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
            | map(.task) == ["setup", "solve", "update", "step", "setup+solve"]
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
    "$mpiexec" -n 2 "$bench" "${quick[@]}" --parts hierarchy --peers hypre,ranks poisson7:10
    all_verified
    has_ratios "hierarchy "{setup,solve,step}" on ranks vs hypre best" \
        "hierarchy update on ranks vs hypre best setup"
    # shellcheck disable=SC2016
    holds '.runs[0] | .best["hierarchy step on ranks vs hypre best"] as $best
        | $best.peer == .best["hierarchy step vs hypre best"].peer
        and any(.measurements[];
            .library == "rapamg ranks" and .task == "step" and .seconds == $best.rapamg)'
}

test_generators() {
    need_modules scipy pytest
    PYTHONPATH=$scripts "$python" -m pytest -q -p no:cacheprovider "$scripts/tests/test_corpus.py"
}

# has_row TEXT ROW: the text has a line that matches ROW, in which N stands for any number.
has_row() {
    grep -qE "^${2//N/[*]*[0-9][0-9.,]*[*]*}" <<<"$1" || fail "no '$2' in: $1"
}

# summarises OUTPUT: its last lines, and the tables, have the extremes and the mean of the steps.
summarises() {
    local worst mean best tables
    read -r worst mean best < <(jq --raw-output '[.runs[].ratios["hierarchy step vs hypre best"]]
        | [min, (map(log) | add / length | exp), max] | @tsv' "$json")
    has_row "$1" "$(printf '  hierarchy step vs hypre best +%.2f +%.2f +%.2f  ' "$worst" "$mean" "$best")"
    jq '.runs |= [to_entries[] | .value.ratios["hierarchy step vs hypre best"] = pow(2; .key - 1)
        | .value]' "$json" >"$folder/powers.json"
    tables=$("$python" "$scripts/tables.py" "$folder/powers.json" | tr '|' :)
    has_row "$tables" ': .Worst. : [*][*]0.50[*][*] : N : N : '
    has_row "$tables" ': .Geometric mean. : 16.0 : '
    has_row "$tables" ': .Best. : 512 : '
    has_row "$tables" ": solid-p1 : .$(jq --raw-output '.runs[] | select(.problem | test("solid-p1"))
        | .best["hierarchy step vs hypre best"].setting[6:] | gsub("[+]"; "[+]")' "$json"). : "
    [[ $("$chart" 'step vs hypre best' "$json" | grep -c '<title>') == 11 ]] || fail "the chart's bars"
}

test_corpus() {
    need_modules scipy gmsh
    local output make=("$python" "$scripts/make_corpus.py" --size tiny --meshes "$folder/meshes")
    "${make[@]}" --only-meshes "$folder/corpus"
    [[ ! -e $folder/corpus ]] || fail "--only-meshes made more"
    # The kept meshes are enough.
    echo 'raise ImportError' >"$folder/gmsh.py"
    PYTHONPATH=$folder "${make[@]}" --jobs 2 "$folder/corpus"
    output=$("$bench" "${quick[@]}" --threads 1 --parts hierarchy --peers hypre --tol 1e-5 \
        "$folder"/corpus/*.petsc)
    holds '[.runs[] | .measurements[] | select(.library == "rapamg" and .task == "step").error]
        | length == 11 and all(. > 1e-8 and . <= 1e-5)'
    holds 'all(.runs[]; .block_size == (if .problem | test("solid-p..petsc") then 3 else 1 end))'
    # shellcheck disable=SC2016
    holds 'all(.runs[]; .figures["held bytes over the bytes of A"] as $held | (12 * .nnz + 4 * .rows + 4) as $a
        | .measurements[] | select(.library == "rapamg" and .task == "step")
        | .held_bytes / $a == $held and .held_bytes > $a and .held_bytes <= .peak_bytes)'
    has_row "$("$python" "$scripts/tables.py" "$json" | tr '|' :)" ': q2 : 1,210( : N){8} :$'
    if [[ $peers == *hypre* ]]; then
        holds '[.runs[].measurements[] | select(.library != "rapamg" and .task == "step").error]
            | all(. < 2e-5) and any(. > 2e-6)'
        # A setting that diverges has no setup that could count.
        holds '.runs[] | select(.problem | test("solid-p2")).measurements
            | map(select(.library == "hypre Jacobi ext+e 0.7"))
            | map(.task) == ["solve"] and .[0].failure'
        # Each kind of problem has five settings.
        holds 'all(.runs[]; [.measurements[].library] | unique | length == 6)'
        summarises "$output"
    fi
    # Without its coordinates a solid takes more iterations, and another's are refused.
    local with_modes solid=$folder/corpus/solid-p1
    with_modes=$(jq '.runs[] | select(.problem | test("solid-p1")).measurements[1].iterations' "$json")
    rm "$solid.xyz.mtx"
    "$bench" "${quick[@]}" --threads 1 --parts hierarchy --peers none --tol 1e-5 --block-size 3 "$solid.petsc"
    holds ".runs[0].measurements[1].iterations > 1.5 * $with_modes"
    mv "$folder/corpus/solid-p2.xyz.mtx" "$solid.xyz.mtx"
    ends_with 2 "x 3 coordinates, but the matrix has" "${quick[@]}" --threads 1 "$solid.petsc"
}

test_interfaces() {
    "$bench" "${quick[@]}" --threads 1 --parts interfaces poisson7:12 elasticity:5
    all_verified
    has_ratios "interfaces "{step,cycle}" vs C on host arrays"
    [[ $peers != *fortran* ]] || has_ratios "interfaces step vs Fortran"
    [[ $peers != *plugin* ]] || has_ratios "interfaces step vs PETSc"
    holds 'all(.runs[]; [.measurements[] | select(.task == "step").iterations] | max - min <= 1)'
}

test_python() {
    need_modules scipy rapamg
    "$python" "$scripts/make_corpus.py" --size tiny "$folder" channel
    OMP_NUM_THREADS=1 "$python" "$scripts/python_step.py" --repeats 1 --json "$json" \
        "$folder/channel.petsc" elasticity:4
    all_verified
    has_row "$("$python" "$scripts/tables.py" "$json" | tr '|' :)" ': channel : Python with SciPy : N : N : N :$'
}

test_refusals() {
    ends_with 2 "'all' is not one of hierarchy" --parts rap,all poisson5:9
    ends_with 2 "'0' is not an integer from 1" --repeats 0 poisson5:9
    ends_with 2 "'0' is not an integer from 1" --steps 0 diffusion2d:9
    ends_with 2 "'nan' is not a number from 0 to 1" --time-steps 0.1,nan diffusion2d:9
    ends_with 2 "'1' is not a number above 0 and below 1" --tol 1 poisson5:9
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
