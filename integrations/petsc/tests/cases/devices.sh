# Matrices and vectors that PETSc keeps on a GPU.
# shellcheck shell=bash disable=SC2154 # run.sh sets $output

# Sets $vendor, its $sparse type and the options $on_device, or skips the test.
need_petsc_on_gpu() {
    if petsc_defines PETSC_HAVE_CUDA; then
        vendor=cuda sparse=aijcusparse
    elif petsc_defines PETSC_HAVE_HIP; then
        vendor=hip sparse=aijhipsparse
    else
        echo "skipped: this PETSc has no GPU types"
        exit 77
    fi
    need_gpu
    on_device=(-mat_type "$sparse" -use_gpu_aware_mpi 0)
}

results() {
    levels_and_iterations
    grep -E '^(norm|[a-z]+ (CON|DI)VERGED)|setups' <<<"$output"
}

# as_through_the_host RANKS OPTION...: the device's arrays give what the host's do on the same GPU.
as_through_the_host() {
    local expected options=(-pc_type rapamg -ksp_converged_reason -norms -use_gpu_aware_mpi 0 "${@:2}")
    run "$1" steps "${options[@]}" -pc_rapamg_backend gpu
    expected=$(results)
    run "$1" steps "${options[@]}" "${on_device[@]}"
    expect " on the GPU"
    [[ $(results) == "$expected" ]] || fail "host arrays gave: $expected"
}

# downloads EVENT: how often PETSc has copied from the GPU in it, by -log_view.
downloads() {
    awk -v event="$1" '$1 == event { print $(NF - 2) }' <<<"$output"
}

changes_on_gpu() {
    need_petsc_on_gpu
    as_through_the_host "$1" -steps values,far,values,drop,restore,nan,mend,matrix,values,lag,values
}

modes_on_gpu() {
    need_petsc_on_gpu
    as_through_the_host "$1" -block_size 2 -steps modes,values,values "${@:2}"
}

arrays_on_gpu() {
    need_petsc_on_gpu
    run "$1" applications -pc_type rapamg -wind 0.5 -ksp_rtol 1e-10 -use_gpu_aware_mpi 0 \
        -sparse_type "$sparse" -dense_type "dense$vendor"
    expect "transpose right" "columns right" "solution right"
    steps_on "$1" "${on_device[@]}" -steps values,values -log_view
    [[ $(downloads PCApply) == 0 && $(downloads PCSetUp) == 0 ]] || fail "data has left the GPU"
}

test_changes_on_gpu() { changes_on_gpu 1; }
# On two ranks, PETSc 3.25 itself races with such a stream.
test_own_stream_on_gpu() { modes_on_gpu 1 -root_device_context_stream_type nonblocking; }
test_arrays_on_gpu() { arrays_on_gpu 1; }
test_parallel_changes_on_gpu() { changes_on_gpu 2; }
test_parallel_idle_ranks_on_gpu() { modes_on_gpu 2 -idle_ranks 1; }
test_parallel_arrays_on_gpu() { arrays_on_gpu 2; }

test_other_stream_on_gpu() {
    need_petsc_on_gpu
    as_through_the_host 1 -steps values,values -other_stream
}

test_cpu_for_arrays_on_gpu() {
    need_petsc_on_gpu
    steps "${on_device[@]}" -steps values -pc_rapamg_backend cpu
    expect "on CPU"
}
