/* Runs a generator: count each row, scan, fill. */
#include "core/dense.h"
#include "core/host_loops.h"
#include "core/ranks.h"
#include "io/problems/problem.h"

#include <rapamg/problems.h>
#include <rapamg/ranks.h>

#include <stdio.h>

/* This rank's part of an even split of `count` rows or columns, in groups of `group`. */
static rap_range own_range(const rap_context *ctx, int64_t count, int64_t group)
{
    const int64_t rank = ctx->ranks.transport.rank;
    const int64_t ranks = ctx->ranks.transport.ranks;
    const int64_t each = count / group / ranks;
    const int64_t spare = count / group % ranks;
    return (rap_range){group * (rank * each + (rank < spare ? rank : spare)),
                       group * (each + (rank < spare)) + (rank == ranks - 1 ? count % group : 0)};
}

static rap_range wanted_nodes(const rap_problem *problem)
{
    const int block = problem->generator->block_size;
    return (rap_range){problem->wanted.first / block, problem->wanted.count / block};
}

static rap_range nearby_nodes(const rap_problem *problem)
{
    const rap_generator *generator = problem->generator;
    const rap_range own = wanted_nodes(problem);
    if (!generator->make_node || own.count == 0)
        return (rap_range){0};
    const int64_t reach = generator->node_reach;
    const int64_t margin =
        rap_grid_number(problem->size, reach, reach, generator->directions == 3 ? reach : 0);
    const int64_t nodes = problem->rows / generator->block_size;
    const int64_t first = own.first > margin ? own.first - margin : 0;
    const int64_t end = own.first + own.count + margin;
    return (rap_range){first, (end < nodes ? end : nodes) - first};
}

static void count_row(const rap_problem *problem, int64_t row, const rap_local_csr *a)
{
    rap_row_cursor counter = {0};
    problem->generator->make_row(problem, problem->wanted.first + row, &counter);
    rap_set_integer(a->offsets, row, rap_offset_size(a->index_type), counter.next);
}

static void fill_row(const rap_problem *problem, int64_t row, const rap_local_csr *a)
{
    rap_row_cursor cursor = {.columns = a->columns,
                             .values = a->values,
                             .column_size = rap_column_size(a->index_type),
                             .value_type = a->value_type,
                             .next = rap_offset_at(a, row)};
    problem->generator->make_row(problem, problem->wanted.first + row, &cursor);
}

typedef struct generation {
    rap_problem *problem;
    const rap_local_csr *a;
} generation;

static void make_nodes(const void *job, int64_t begin, int64_t end)
{
    const generation *work = job;
    for (int64_t node = begin; node < end; node++)
        work->problem->generator->make_node(work->problem, work->problem->nearby.first + node);
}

static void count_rows(const void *job, int64_t begin, int64_t end)
{
    const generation *work = job;
    for (int64_t row = begin; row < end; row++)
        count_row(work->problem, row, work->a);
}

static void fill_rows(const void *job, int64_t begin, int64_t end)
{
    const generation *work = job;
    for (int64_t row = begin; row < end; row++)
        fill_row(work->problem, row, work->a);
}

static rap_status make_by_rows(rap_arena *arena, rap_problem *problem, rap_local_csr *a)
{
    const rap_generator *generator = problem->generator;
    rap_context *ctx = arena->ctx;
    problem->nearby = nearby_nodes(problem);
    const double node_bytes = (double)problem->nearby.count * (double)generator->node_bytes;
    RAP_TRY(rap_check_room(ctx, problem->spec, rap_matrix_bytes(*a) + node_bytes));
    problem->nodes = rap_allocate_host(arena, problem->nearby.count, generator->node_bytes);
    RAP_TRY(rap_allocate_host_offsets(arena, a));
    const generation job = {problem, a};
    rap_host_loop(ctx, problem->nearby.count, make_nodes, &job);
    rap_host_loop(ctx, a->rows, count_rows, &job);
    RAP_TRY(rap_allocate_counted_entries(arena, problem->spec, a));
    rap_host_loop(ctx, a->rows, fill_rows, &job);
    return RAP_SUCCESS;
}

static rap_status make_wanted_rows(rap_arena *arena, rap_problem *problem, rap_local_csr *a)
{
    rap_log(arena->ctx, RAP_LOG_PROGRESS, "generating %s", problem->spec);
    return problem->generator->make_row ? make_by_rows(arena, problem, a)
                                        : problem->generator->make_matrix(arena, problem, a);
}

static rap_status generate(rap_arena *arena, rap_problem *problem,
                           const rap_problem_options *options, rap_matrix **matrix)
{
    rap_local_csr a = {.rows = problem->rows,
                       .cols = problem->cols,
                       .nnz = (int64_t)problem->entries,
                       .value_type = options->value_type,
                       .index_type = options->index_type};
    RAP_TRY(rap_check_matrix_types(arena->ctx, a.value_type, a.index_type));
    RAP_TRY(rap_check_fits(arena->ctx, problem->spec, a, 0));
    RAP_TRY(make_wanted_rows(arena, problem, &a));
    return rap_matrix_from_host(arena, a, matrix);
}

/* `result` is the call's last argument, which has the name `name`. All rows are wanted. */
static rap_status read_call(rap_context *ctx, const char *name, const void *result,
                            const char *spec, const rap_problem_options *options,
                            rap_problem_options *chosen, rap_problem *problem)
{
    RAP_TRY(rap_check_pointer(ctx, name, result));
    RAP_TRY(rap_read_options(ctx, options, chosen, sizeof *chosen));
    RAP_TRY(rap_parse_spec(ctx, spec, problem));
    problem->wanted = (rap_range){0, problem->rows};
    const int block = problem->generator->block_size;
    if (chosen->group_rows < 0 || chosen->group_rows % block != 0)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "group_rows is %" PRId64 "; for %s it must be a positive multiple of %d",
                        chosen->group_rows, spec, block);
    chosen->group_rows = chosen->group_rows ? chosen->group_rows : block;
    return RAP_SUCCESS;
}

rap_status rap_problem_generate(rap_context *ctx, const char *spec,
                                const rap_problem_options *options, rap_matrix **matrix)
{
    if (matrix)
        *matrix = NULL;
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    rap_problem_options chosen;
    rap_problem problem;
    RAP_TRY(read_call(ctx, "matrix", matrix, spec, options, &chosen, &problem));
    rap_arena arena = {.ctx = ctx};
    const rap_status status = generate(&arena, &problem, &chosen, matrix);
    rap_release_all(&arena);
    return status;
}

/* Collective: from here on, only this rank's rows are wanted. */
static rap_status want_own_rows(rap_context *ctx, rap_problem *problem, int64_t group)
{
    uint64_t hash = (uint64_t)group;
    for (const char *c = problem->spec; *c; c++)
        hash = rap_fold(hash, *c);
    problem->wanted = own_range(ctx, problem->rows, group);
    return rap_check_same(ctx, "their problems' specs or group_rows", hash);
}

static rap_status check_own_rows_fit(rap_context *ctx, const char *spec, rap_local_csr own)
{
    char name[RAP_MESSAGE_BYTES];
    (void)snprintf(name, sizeof name, "one rank's part of %s", spec);
    return rap_check_fits(ctx, name, own, 0);
}

/* The rows are made with 64-bit indices, which any global column fits. */
static rap_status describe_own_rows(rap_arena *arena, const char *spec, rap_local_csr own,
                                    rap_local_csr wide, rap_rows *rows)
{
    own.nnz = wide.nnz;
    RAP_TRY(check_own_rows_fit(arena->ctx, spec, own));
    RAP_TRY(rap_allocate_host_offsets(arena, &own));
    for (int64_t row = 0; row <= own.rows; row++)
        rap_set_integer(own.offsets, row, rap_offset_size(own.index_type),
                        rap_offset_at(&wide, row));
    *rows = (rap_rows){.struct_size = sizeof *rows,
                       .rows = own.rows,
                       .cols = own.cols ? own.cols : RAP_NONE,
                       .nnz = own.nnz,
                       .row_offsets = own.offsets,
                       .columns = wide.columns,
                       .values = wide.values,
                       .value_type = own.value_type,
                       .index_type = own.index_type,
                       .wide_columns = 1};
    return RAP_SUCCESS;
}

static rap_status generate_own_rows(rap_arena *arena, const char *spec,
                                    const rap_problem_options *options, rap_matrix **matrix,
                                    rap_rows *rows)
{
    rap_context *ctx = arena->ctx;
    rap_problem_options chosen;
    rap_problem problem;
    RAP_TRY(read_call(ctx, "matrix", matrix, spec, options, &chosen, &problem));
    RAP_TRY(want_own_rows(ctx, &problem, chosen.group_rows));
    const double part = problem.rows ? (double)problem.wanted.count / (double)problem.rows : 0;
    const rap_local_csr own = {.rows = problem.wanted.count,
                               .cols = own_range(ctx, problem.cols, chosen.group_rows).count,
                               .nnz = (int64_t)(part * problem.entries),
                               .value_type = chosen.value_type,
                               .index_type = chosen.index_type};
    RAP_TRY(rap_check_matrix_types(ctx, own.value_type, own.index_type));
    RAP_TRY(check_own_rows_fit(ctx, spec, own));
    rap_local_csr wide = own;
    wide.cols = problem.cols;
    wide.index_type = RAP_INDEX_64;
    RAP_TRY(make_wanted_rows(arena, &problem, &wide));
    return describe_own_rows(arena, spec, own, wide, rows);
}

rap_status rap_problem_generate_rows(rap_context *ctx, const char *spec,
                                     const rap_problem_options *options, rap_matrix **matrix)
{
    if (!ctx || rap_is_alone(ctx))
        return rap_problem_generate(ctx, spec, options, matrix);
    if (matrix)
        *matrix = NULL;
    rap_arena arena = {.ctx = ctx};
    rap_rows rows = {0};
    rap_status status = rap_conclude(ctx, generate_own_rows(&arena, spec, options, matrix, &rows));
    if (status == RAP_SUCCESS)
        status = rap_matrix_copy_rows(ctx, &rows, matrix);
    rap_release_all(&arena);
    return status;
}

static void locate_node(const rap_problem *problem, int64_t node, rap_value_type type, void *values)
{
    double position[3];
    const rap_range nodes = wanted_nodes(problem);
    problem->generator->locate(problem, nodes.first + node, position);
    for (int d = 0; d < problem->generator->dimensions; d++)
        rap_set_real(values, node + d * nodes.count, type, position[d]);
}

typedef struct node_positions {
    const rap_problem *problem;
    rap_value_type type;
    void *values;
} node_positions;

static void fill_positions(const void *job, int64_t begin, int64_t end)
{
    const node_positions *work = job;
    for (int64_t node = begin; node < end; node++)
        locate_node(work->problem, node, work->type, work->values);
}

static rap_status locate_nodes(rap_arena *arena, const rap_problem *problem, rap_value_type type,
                               rap_dense **coordinates)
{
    rap_context *ctx = arena->ctx;
    const int dimensions = problem->generator->dimensions;
    if (dimensions == 0)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT, "%s has no coordinates", problem->spec);
    const int64_t nodes = wanted_nodes(problem).count;
    const int64_t count = nodes * dimensions;
    RAP_TRY(rap_check_room(ctx, problem->spec, 2 * (double)count * (double)rap_value_size(type)));
    void *values = rap_allocate_host(arena, count, rap_value_size(type));
    RAP_TRY(arena->status);
    const node_positions job = {problem, type, values};
    rap_host_loop(ctx, nodes, fill_positions, &job);
    return rap_dense_from_host(ctx, type, nodes, dimensions, values, coordinates);
}

static rap_status make_coordinates(rap_context *ctx, const char *spec,
                                   const rap_problem_options *options, bool only_own,
                                   rap_dense **coordinates)
{
    rap_problem_options chosen;
    rap_problem problem;
    RAP_TRY(read_call(ctx, "coordinates", coordinates, spec, options, &chosen, &problem));
    RAP_TRY(rap_check_enum(ctx, "value_type", (int)chosen.value_type, RAP_VALUE_COMPLEX_FLOAT));
    if (only_own)
        RAP_TRY(want_own_rows(ctx, &problem, chosen.group_rows));
    const rap_value_type type =
        rap_is_single(chosen.value_type) ? RAP_VALUE_FLOAT : RAP_VALUE_DOUBLE;
    rap_arena arena = {.ctx = ctx};
    const rap_status status = locate_nodes(&arena, &problem, type, coordinates);
    rap_release_all(&arena);
    return status;
}

rap_status rap_problem_coordinates(rap_context *ctx, const char *spec,
                                   const rap_problem_options *options, rap_dense **coordinates)
{
    if (coordinates)
        *coordinates = NULL;
    return ctx ? make_coordinates(ctx, spec, options, false, coordinates) : RAP_ERROR_NULL_HANDLE;
}

rap_status rap_problem_coordinates_of_rows(rap_context *ctx, const char *spec,
                                           const rap_problem_options *options,
                                           rap_dense **coordinates)
{
    if (coordinates)
        *coordinates = NULL;
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    const rap_status status = make_coordinates(ctx, spec, options, true, coordinates);
    return rap_conclude_with_dense(ctx, status, coordinates);
}

rap_status rap_problem_get_report(rap_context *ctx, const char *spec, rap_problem_report *report)
{
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    rap_problem problem;
    RAP_TRY(rap_parse_spec(ctx, spec, &problem));
    const rap_problem_report filled = {.rows = problem.rows,
                                       .cols = problem.cols,
                                       .block_size = problem.generator->block_size,
                                       .dimensions = problem.generator->dimensions};
    return rap_write_struct(ctx, "report", &filled, sizeof filled, report);
}
