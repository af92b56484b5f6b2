#include "libraries.h"
#include "fieldsplit.h"
#include "hypre/peer.h"
#include "own/ranks.h"

extern const bench_library bench_rapamg, bench_amgcl, bench_cusparse, bench_petsc;

const bench_library *const bench_libraries[] = {&bench_rapamg,
#ifdef BENCH_WITH_RANKS
                                                &bench_ranks,
#endif
#ifdef BENCH_WITH_AMGCL
                                                &bench_amgcl,
#endif
#ifdef BENCH_WITH_CUSPARSE
                                                &bench_cusparse,
#endif
#ifdef BENCH_WITH_HYPRE
                                                &bench_hypre,
#endif
#ifdef BENCH_WITH_PETSC
                                                &bench_petsc,
#endif
#ifdef BENCH_WITH_FIELDSPLIT
                                                &bench_fieldsplit,
#endif
                                                NULL};

team_work *const bench_workers[] = {
#ifdef BENCH_WITH_HYPRE
    [TEAM_HYPRE] = hypre_work,
#endif
#ifdef BENCH_WITH_FIELDSPLIT
    [TEAM_PETSC] = fieldsplit_work,
#endif
#ifdef BENCH_WITH_RANKS
    [TEAM_RAPAMG] = ranks_work,
#endif
    [TEAM_NOBODY] = NULL};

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
