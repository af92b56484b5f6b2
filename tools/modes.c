#include "modes.h"
#include "ranks.h"
#include "values.h"

#include <stdlib.h>
#include <string.h>

/* Moves `count` packed values of `size` bytes apart, each to the start of `stride` zeroed bytes. */
static void widen(char *values, int64_t count, size_t size, size_t stride)
{
    for (int64_t i = count - 1; i >= 0; i--) {
        memmove(values + (size_t)i * stride, values + (size_t)i * size, size);
        memset(values + (size_t)i * stride + size, 0, stride - size);
    }
}

static rap_status fill_and_copy(session *s, const rap_array *array, int32_t count,
                                const rap_dense *more, rap_value_type more_type, rap_dense **result)
{
    const size_t size = rap_value_size(array->value_type);
    for (int64_t row = 0; count > 0 && row < array->rows; row++)
        set_part(array->values, array->value_type, row % count * array->rows + row, 0, 1);
    if (more) {
        char *rest = (char *)array->values + (size_t)(count * array->rows) * size;
        TRY(rap_dense_get_values(more, rest, RAP_MEMORY_HOST));
        widen(rest, (array->cols - count) * array->rows, rap_value_size(more_type), size);
    }
    return rap_dense_copy(s->ctx, array, result);
}

rap_status make_constants(session *s, int64_t rows, int32_t count, const rap_dense *more,
                          rap_dense **result)
{
    rap_array others = {.struct_size = sizeof others};
    if (more)
        TRY(rap_dense_get_array(more, &others));
    rows = more ? others.rows : rows;
    rap_array array = {.struct_size = sizeof array,
                       .rows = rows,
                       .cols = count + others.cols,
                       .value_type = value_type(s)};
    array.values = calloc((size_t)rows + 1, (size_t)array.cols * rap_value_size(array.value_type));
    if (!array.values)
        return FAIL(s, RAP_ERROR_OUT_OF_MEMORY, "out of memory for %" PRId64 " vectors",
                    array.cols);
    const rap_status status = fill_and_copy(s, &array, count, more, others.value_type, result);
    free(array.values);
    return status;
}

/* Of all ranks together. */
typedef struct node_table {
    const char *name;
    int64_t nodes, dimensions;
} node_table;

static bool has_fields(const session *s)
{
    const settings *given = &s->given;
    return given->amg.method == RAP_METHOD_SCHUR || given->row_kinds || given->schur_matrix ||
           given->amg.schur_approximation;
}

/* Whether the nodes are those of a saddle point's first field. */
static bool is_of_first_field(const session *s, node_table table, int64_t rows)
{
    return (has_fields(s) || s->given.amg.block_size == table.dimensions + 1) &&
           table.nodes * table.dimensions < rows;
}

/* Whether they are those of shells or beams, with three displacements and three rotations. */
static bool has_rotations(const session *s, node_table table, int64_t rows)
{
    const int64_t unknowns = 6;
    return s->given.amg.block_size == unknowns && table.dimensions == 3 &&
           table.nodes * unknowns == rows && !has_fields(s);
}

/* A file that does not fit the matrix gives no rank any nodes, and is refused later. */
static rap_status read_coordinates(session *s, input *file, row_counts rows, node_table *table,
                                   rap_dense **coordinates)
{
    rap_array array = {.struct_size = sizeof array};
    TRY(load_dense(file, s->given.precision, coordinates));
    if (is_leader(s))
        TRY(rap_dense_get_array(*coordinates, &array));
    int64_t shape[] = {array.rows, array.cols};
    TRY(greatest_over_ranks(s, shape, COUNT(shape)));
    *table = (node_table){file->name, shape[0], shape[1]};
    if (is_of_first_field(s, *table, rows.all))
        return scatter_dense(s, is_leader(s) ? table->nodes : 0, coordinates);
    if (has_rotations(s, *table, rows.all))
        return scatter_dense(s, rows.own / s->given.amg.block_size, coordinates);
    const bool fits = rows.all > 0 && table->nodes * table->dimensions == rows.all;
    return scatter_dense(s, fits ? rows.own / table->dimensions : 0, coordinates);
}

static rap_status modes_of_coordinates(session *s, const rap_dense *coordinates, node_table table,
                                       int64_t rows, int32_t *block_size, rap_dense **modes)
{
    TRY(agree(s, RAP_SUCCESS));
    if (has_rotations(s, table, rows))
        return about(s, table.name, rap_rigid_body_modes_with_rotations(coordinates, modes));
    TRY(about(s, table.name, rap_rigid_body_modes(coordinates, modes)));
    if (is_of_first_field(s, table, rows))
        return RAP_SUCCESS;
    if (table.nodes * table.dimensions != rows)
        return FAIL(s, RAP_ERROR_SHAPE_MISMATCH,
                    "%s has %" PRId64 " nodes with %" PRId64
                    " coordinates each, but the matrix has %" PRId64 " rows",
                    table.name, table.nodes, table.dimensions, rows);
    if (*block_size == 0)
        *block_size = (int32_t)table.dimensions;
    return RAP_SUCCESS;
}

static node_table nodes_of_problem(const input *matrix)
{
    const rap_problem_report *problem = &matrix->problem;
    return (node_table){matrix->name, problem->rows / problem->block_size, problem->dimensions};
}

static rap_status load_rigid_body_modes(session *s, input *file, const input *matrix,
                                        row_counts rows, int32_t *block_size, rap_dense **modes)
{
    rap_dense *coordinates = NULL;
    node_table table = file->name ? (node_table){0} : nodes_of_problem(matrix);
    rap_status status = file->name ? read_coordinates(s, file, rows, &table, &coordinates)
                                   : load_coordinates_of(s, matrix->name, &coordinates);
    if (status == RAP_SUCCESS)
        status = modes_of_coordinates(s, coordinates, table, rows.all, block_size, modes);
    rap_dense_destroy(coordinates);
    return status;
}

void keep_nodes_together(session *s)
{
    keep_together(s, s->given.amg.block_size);
    /* How many coordinates a node has is known only once they are read. */
    if (s->given.coordinates && !has_edges(&s->given)) {
        keep_together(s, 2);
        keep_together(s, 3);
    }
}

rap_status load_modes(session *s, mode_inputs *inputs, const input *matrix, row_counts rows,
                      int32_t *block_size, rap_dense **modes)
{
    const rap_method method = s->given.amg.method;
    const bool is_elasticity = matrix->problem.block_size > 1 && !s->given.row_kinds &&
                               method != RAP_METHOD_CLASSICAL && method != RAP_METHOD_AIR &&
                               method != RAP_METHOD_CPR;
    if (is_elasticity && *block_size == 0)
        *block_size = matrix->problem.block_size;
    if (s->given.add_translations && (*block_size == 0 || rows.all % *block_size != 0))
        return BAD_USAGE(s, "--add-translations needs a --block-size that divides %" PRId64 " rows",
                         rows.all);
    rap_dense *loaded = NULL;
    rap_status status = RAP_SUCCESS;
    if (inputs->near_nullspace.name && has_fields(s))
        status = load_on_leader(s, &inputs->near_nullspace, value_type(s), &loaded);
    else if (inputs->near_nullspace.name)
        status = load_columns(s, &inputs->near_nullspace, "the near-nullspace", rows, &loaded);
    else if (inputs->coordinates.name || is_elasticity)
        status = load_rigid_body_modes(s, &inputs->coordinates, matrix, rows, block_size, &loaded);
    /* This also makes real modes complex. */
    if (status == RAP_SUCCESS && loaded)
        status =
            make_constants(s, rows.own, s->given.add_translations ? *block_size : 0, loaded, modes);
    rap_dense_destroy(loaded);
    return status;
}
