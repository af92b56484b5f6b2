/* The libraries of this build, and which of them take part in a run. */
#include "bench.h"

extern const bench_library bench_rapamg, bench_cusparse, bench_hypre, bench_petsc;

const bench_library *const bench_libraries[] = {&bench_rapamg,
#ifdef BENCH_WITH_CUSPARSE
                                                &bench_cusparse,
#endif
#ifdef BENCH_WITH_HYPRE
                                                &bench_hypre,
#endif
#ifdef BENCH_WITH_PETSC
                                                &bench_petsc,
#endif
                                                NULL};

static bool is_selected(const bench_run *run, const bench_library *library)
{
    return library == &bench_rapamg || bench_wants_peer(run->options, library->name);
}

const char *bench_obstacle(const bench_run *run, const bench_library *library)
{
    return is_selected(run, library) && library->obstacle ? library->obstacle(run) : NULL;
}

bool bench_takes_part(const bench_run *run, const bench_library *library)
{
    return is_selected(run, library) && !bench_obstacle(run, library);
}
