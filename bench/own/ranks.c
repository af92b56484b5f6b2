#include "own/ranks.h"
#include "own/distributed_error.h"
#include "own/hierarchy.h"
#include "record.h"
#include "team/slab.h"

#include <rapamg/mpi.h>
#include <rapamg/ranks.h>
#include <stdlib.h>

/* What the other ranks must know of the run. */
typedef struct ranks_order {
    rap_amg_options amg;
    double tolerance;
    int32_t repeats;
    int32_t block_size;
    bench_physics physics;
    bool has_near_nullspace;
} ranks_order;
_Static_assert(sizeof(ranks_order) <= TEAM_ORDER_BYTES, "the options must fit into an order");

/* A rank's part in the run. */
typedef struct rank_state {
    bench_team team;
    bench_run *whole; /* NULL but on rank 0 */
    slab rows;
    double scale; /* of the values, over the whole run's; a power of two */
    bench_options options;
    bench_run run;
} rank_state;

/* After a local call, so that no rank goes on alone into a collective one. */
static rap_status agree(const solver *own, rap_status status)
{
    int worst = (int)status;
    MPI_Allreduce(MPI_IN_PLACE, &worst, 1, MPI_INT, MPI_MAX, own->rank_state->team);
    return (rap_status)worst;
}

static double now(const solver *own)
{
    return team_now_when_done(own->rank_state->team);
}

static rap_status make_vectors(solver *own)
{
    return agree(own, solver_make_vectors(own));
}

static rap_status double_values(const solver *own)
{
    const rap_csr *a = &own->rank_state->rows.csr;
    double *values = a->values;
    for (int64_t i = 0; i < a->nnz; i++)
        values[i] *= 2;
    own->rank_state->scale *= 2;
    return agree(own, rap_matrix_set_values(own->a, values, RAP_MEMORY_HOST));
}

static double level_error(const solver *own, const rap_level_report *fine, const rap_matrix *coarse)
{
    return distributed_level_error(own->rank_state->team, own->ctx, fine, coarse);
}

/* Rank 0 checks the joined x against its whole matrix, so that no exchange of rapamg's is trusted.
 */
static double residual(const solver *own)
{
    const rank_state *mine = own->rank_state;
    const bench_run *whole = mine->whole;
    rap_array x = bench_array_of(own->x);
    double *joined = slab_allocate(whole ? whole->a.rows : 0, sizeof *joined), error = 0;
    slab_gather(&mine->rows, x.values, joined);
    if (whole) {
        for (int64_t i = 0; i < whole->a.rows; i++)
            joined[i] *= mine->scale;
        x.rows = whole->a.rows;
        x.values = joined;
        error = bench_residual(&whole->verifier, &whole->a, &x);
        team_end_threads();
    }
    free(joined);
    return team_sum(mine->team, error);
}

static void record(const solver *own, rap_status status, bench_measurement measured)
{
    const rank_state *mine = own->rank_state;
    measured.library = BENCH_ON_RANKS;
    measured.failure = bench_failure(own->ctx, status);
    measured.peak_bytes = (int64_t)team_sum(mine->team, (double)bench_peak_bytes(own->ctx));
    measured.held_bytes = (int64_t)team_sum(mine->team, (double)bench_held_bytes(own->ctx));
    measured.plan_bytes = (int64_t)team_sum(mine->team, (double)measured.plan_bytes);
    if (mine->whole)
        bench_record(mine->whole, measured);
}

static const solver_kind on_ranks = {.figure_prefix = "ranks: ",
                                     .now = now,
                                     .make_vectors = make_vectors,
                                     .double_values = double_values,
                                     .level_error = level_error,
                                     .residual = residual,
                                     .record = record};

static rank_state *make_rank_state(bench_team team, const ranks_order *order, bench_run *whole)
{
    rank_state *mine = slab_allocate(1, sizeof *mine);
    mine->team = team;
    mine->whole = whole;
    mine->rows = slab_scatter(team, whole ? &whole->a : NULL, order->block_size);
    mine->scale = 1;
    mine->options = (bench_options){
        .repeats = order->repeats, .tolerance = order->tolerance, .amg = order->amg};
    mine->run.options = &mine->options;
    mine->run.a = mine->rows.csr;
    mine->run.block_size = order->block_size;
    mine->run.physics = order->physics;
    mine->run.verifier.host = slab_allocate(mine->run.a.rows, sizeof(double));
    if (order->has_near_nullspace)
        mine->run.near_nullspace =
            slab_scatter_array(&mine->rows, whole ? &whole->near_nullspace : NULL);
    return mine;
}

static void destroy_rank_state(rank_state *mine)
{
    free(mine->run.near_nullspace.values);
    free(mine->run.verifier.host);
    slab_destroy(&mine->rows);
    free(mine);
}

static rap_status open_distributed(solver *own)
{
    const rap_csr *a = &own->run->a;
    const rap_context_options options = {
        .struct_size = sizeof options, .backend = RAP_BACKEND_CPU, .threads = 1};
    const rap_rows rows = {.struct_size = sizeof rows,
                           .rows = a->rows,
                           .nnz = a->nnz,
                           .row_offsets = a->row_offsets,
                           .columns = a->columns,
                           .values = a->values,
                           .value_type = a->value_type,
                           .index_type = a->index_type,
                           .memory = a->memory};
    BENCH_TRY(rap_mpi_context_create(own->rank_state->team, &options, &own->ctx));
    return rap_matrix_copy_rows(own->ctx, &rows, &own->a);
}

/* `data` is the run. */
void ranks_work(bench_team team, const void *order, void *data)
{
    rank_state *mine = make_rank_state(team, order, data);
    solver own = {.kind = &on_ranks,
                  .rank_state = mine,
                  .run = &mine->run,
                  .results = mine->whole ? &mine->whole->results : NULL};
    (void)solver_measure(&own, open_distributed(&own));
    solver_close(&own);
    destroy_rank_state(mine);
}

static void hierarchy(bench_run *run)
{
    const ranks_order order = {.amg = run->options->amg,
                               .tolerance = run->options->tolerance,
                               .repeats = run->options->repeats,
                               .block_size = run->block_size,
                               .physics = run->physics,
                               .has_near_nullspace = run->near_nullspace.values != NULL};
    team_run((team_job){.worker = TEAM_RAPAMG,
                        .ranks = run->context.threads,
                        .order = &order,
                        .order_bytes = sizeof order},
             run);
}

static const char *obstacle(const bench_run *run)
{
    if (run->context.backend != RAP_BACKEND_CPU || run->context.threads == 1)
        return "it is compared with two or more CPU threads only";
    if (run->physics == BENCH_EDGES)
        return "the benchmark does not distribute the gradient";
    return team_lack_of_ranks(run->context.threads);
}

const bench_library bench_ranks = {.name = "ranks", .obstacle = obstacle, .hierarchy = hierarchy};
