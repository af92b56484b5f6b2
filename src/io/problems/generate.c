/* Runs a generator: count each row, scan, fill. */
#include "core/host_loops.h"
#include "io/problems/problem.h"

#include <rapamg/problems.h>

static int64_t node_count(const rap_problem *problem)
{
    return problem->rows / problem->generator->block_size;
}

static void count_row(const rap_problem *problem, int64_t row, const rap_view *a)
{
    rap_row_cursor counter = {0};
    problem->generator->make_row(problem, row, &counter);
    rap_set_integer(a->offsets, row, rap_offset_size(a->index_type), counter.next);
}

static void fill_row(const rap_problem *problem, int64_t row, const rap_view *a)
{
    rap_row_cursor cursor = {.columns = a->columns,
                             .values = a->values,
                             .column_size = rap_column_size(a->index_type),
                             .value_type = a->value_type,
                             .next = rap_offset_at(a, row)};
    problem->generator->make_row(problem, row, &cursor);
}

typedef struct generation {
    rap_problem *problem;
    const rap_view *a;
} generation;

static void make_nodes(const void *job, int64_t begin, int64_t end)
{
    const generation *work = job;
    for (int64_t node = begin; node < end; node++)
        work->problem->generator->make_node(work->problem, node);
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

static rap_status make_by_rows(rap_arena *arena, rap_problem *problem, rap_view *a)
{
    const rap_generator *generator = problem->generator;
    rap_context *ctx = arena->ctx;
    const double node_bytes = (double)node_count(problem) * (double)generator->node_bytes;
    RAP_TRY(rap_check_room(ctx, problem->spec, rap_matrix_bytes(*a) + node_bytes));
    problem->nodes = rap_allocate_host(arena, node_count(problem), generator->node_bytes);
    RAP_TRY(rap_allocate_host_offsets(arena, a));
    const generation job = {problem, a};
    if (generator->make_node)
        rap_host_loop(ctx, node_count(problem), make_nodes, &job);
    rap_host_loop(ctx, a->rows, count_rows, &job);
    RAP_TRY(rap_allocate_counted_entries(arena, problem->spec, a));
    rap_host_loop(ctx, a->rows, fill_rows, &job);
    return RAP_SUCCESS;
}

static rap_status generate(rap_arena *arena, rap_problem *problem,
                           const rap_problem_options *options, rap_matrix **matrix)
{
    rap_view a = {.rows = problem->rows,
                  .cols = problem->cols,
                  .nnz = (int64_t)problem->entries,
                  .value_type = options->value_type,
                  .index_type = options->index_type};
    RAP_TRY(rap_check_matrix_types(arena->ctx, a.value_type, a.index_type));
    RAP_TRY(rap_check_fits(arena->ctx, problem->spec, a, 0));
    rap_log(arena->ctx, RAP_LOG_PROGRESS, "generating %s", problem->spec);
    RAP_TRY(problem->generator->make_row ? make_by_rows(arena, problem, &a)
                                         : problem->generator->make_matrix(arena, problem, &a));
    return rap_matrix_from_host(arena, a, matrix);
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
    RAP_TRY(rap_check_pointer(ctx, "matrix", matrix));
    RAP_TRY(rap_read_options(ctx, options, &chosen, sizeof chosen));
    RAP_TRY(rap_parse_spec(ctx, spec, &problem));
    rap_arena arena = {.ctx = ctx};
    const rap_status status = generate(&arena, &problem, &chosen, matrix);
    rap_release_all(&arena);
    return status;
}

static void locate_node(const rap_problem *problem, int64_t node, rap_value_type type, void *values)
{
    double position[3];
    problem->generator->locate(problem, node, position);
    for (int d = 0; d < problem->generator->dimensions; d++)
        rap_set_real(values, node + d * node_count(problem), type, position[d]);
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
    const int64_t count = node_count(problem) * dimensions;
    RAP_TRY(rap_check_room(ctx, problem->spec, 2 * (double)count * (double)rap_value_size(type)));
    void *values = rap_allocate_host(arena, count, rap_value_size(type));
    RAP_TRY(arena->status);
    const node_positions job = {problem, type, values};
    rap_host_loop(ctx, node_count(problem), fill_positions, &job);
    return rap_dense_from_host(ctx, type, node_count(problem), dimensions, values, coordinates);
}

rap_status rap_problem_coordinates(rap_context *ctx, const char *spec,
                                   const rap_problem_options *options, rap_dense **coordinates)
{
    if (coordinates)
        *coordinates = NULL;
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    rap_problem_options chosen;
    rap_problem problem;
    RAP_TRY(rap_check_pointer(ctx, "coordinates", coordinates));
    RAP_TRY(rap_read_options(ctx, options, &chosen, sizeof chosen));
    RAP_TRY(rap_check_enum(ctx, "value_type", (int)chosen.value_type, RAP_VALUE_COMPLEX_FLOAT));
    RAP_TRY(rap_parse_spec(ctx, spec, &problem));
    const rap_value_type type =
        rap_is_single(chosen.value_type) ? RAP_VALUE_FLOAT : RAP_VALUE_DOUBLE;
    rap_arena arena = {.ctx = ctx};
    const rap_status status = locate_nodes(&arena, &problem, type, coordinates);
    rap_release_all(&arena);
    return status;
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
