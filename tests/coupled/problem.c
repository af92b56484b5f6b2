#include "coupled/problem.h"

#include "coupled/edges.h"
#include "coupled/flows.h"
#include "coupled/reservoirs.h"
#include "support/problems.h"
#include "support/triplets.h"

entry_list new_entry_list(int64_t room)
{
    return (entry_list){0, room, new_array(room, sizeof(int64_t)), new_array(room, sizeof(int64_t)),
                        new_array(room, sizeof(number))};
}

void put_entry(entry_list *list, int64_t row, int64_t column, number value)
{
    if (row < 0 || column < 0)
        return;
    if (list->count == list->room)
        ck_abort_msg("the list of entries is full");
    list->rows[list->count] = row;
    list->columns[list->count] = column;
    list->values[list->count++] = value;
}

host_matrix matrix_of_entries(entry_list list, int64_t rows, int64_t cols)
{
    return reference_assembly(
        (triplets){rows, cols, list.count, list.rows, list.columns, list.values},
        RAP_VALUE_COMPLEX_DOUBLE);
}

static rap_matrix *whole_matrix(const operand_maker *self, host_matrix a, bool is_like_a)
{
    (void)is_like_a;
    return new_matrix(self->ctx, a, self->form);
}

static rap_dense *whole_dense(const operand_maker *self, rap_array shape, const number *values,
                              bool is_like_a)
{
    (void)is_like_a;
    return new_dense(self->ctx, shape, values, self->form.place);
}

operand_maker whole_operands(rap_context *ctx, matrix_form form)
{
    return (operand_maker){.ctx = ctx, .form = form, .matrix = whole_matrix, .dense = whole_dense};
}

static rap_dense *by_rows(const operand_maker *maker, coupled_problem problem, rap_array shape,
                          const number *values)
{
    shape.layout = RAP_LAYOUT_ROW_MAJOR;
    return values ? maker->dense(maker, shape, values, shape.rows == problem.a.rows) : NULL;
}

static void add_edges(const operand_maker *maker, coupled_problem problem, rap_amg_options *options)
{
    const rap_array points = {.rows = problem.gradient.cols, .cols = problem.dimensions};
    const rap_matrix **interpolations = new_array(problem.dimensions, sizeof(rap_matrix *));
    options->gradient = maker->matrix(maker, problem.gradient, true);
    options->vertex_coordinates = by_rows(maker, problem, points, problem.vertices);
    options->edge_interpolations = interpolations;
    options->edge_interpolation_count = problem.interpolations ? problem.dimensions : 0;
    for (int k = 0; problem.interpolations && k < problem.dimensions; k++)
        interpolations[k] = maker->matrix(maker, problem.interpolations[k], true);
}

rap_amg_options options_for(const operand_maker *maker, coupled_problem problem)
{
    const rap_value_type type = maker->form.type.value;
    rap_amg_options options = problem.options;
    options.struct_size = sizeof options;
    if (options.row_kinds)
        options.row_kinds += maker->first_row;
    if (problem.schur_matrix.rows > 0)
        options.schur_matrix = maker->matrix(maker, problem.schur_matrix, false);
    options.near_nullspace = by_rows(
        maker, problem,
        (rap_array){.rows = problem.mode_rows, .cols = problem.mode_count, .value_type = type},
        problem.modes);
    options.pressure_weights =
        by_rows(maker, problem, (rap_array){.rows = problem.a.rows, .cols = 1, .value_type = type},
                problem.pressure_weights);
    if (problem.gradient.rows > 0)
        add_edges(maker, problem, &options);
    return options;
}

hierarchy new_coupled_hierarchy(rap_context *ctx, coupled_problem problem, matrix_form form)
{
    const operand_maker maker = whole_operands(ctx, form);
    return new_hierarchy(ctx, problem.a, form, options_for(&maker, problem));
}

hierarchy new_plain_coupled_hierarchy(coupled_problem problem)
{
    return new_coupled_hierarchy(new_context(), problem, (matrix_form){.type = DOUBLE_32});
}

void assert_refused(coupled_problem problem, rap_status status, const char *cause)
{
    rap_context *ctx = new_context();
    const operand_maker maker = whole_operands(ctx, (matrix_form){.type = DOUBLE_32});
    const rap_amg_options options = options_for(&maker, problem);
    rap_amg *amg = NULL;
    ASSERT_STATUS(ctx, rap_amg_setup(ctx, new_plain_matrix(ctx, problem.a), &options, &amg), status,
                  cause);
    ck_assert_ptr_null(amg);
}

enum { FLOW_VARIETIES = 8, RESERVOIR_VARIETIES = 3, EDGE_VARIETIES = 3 };

static coupled_problem flow_variety(int i, double time)
{
    const flow flows[FLOW_VARIETIES] = {{.mass = 0},
                                        {.diffusion = 3},
                                        {.mass = 0.2},
                                        {.wind = 8},
                                        {.mass = 0.2, .is_closed = true, .fixes_mean = true},
                                        {.mass = 0},
                                        {.mass = 0},
                                        {.diffusion = 0.1}};
    flow shape = flows[i];
    shape.side = test_size(12, 6);
    shape.time = time;
    coupled_problem problem = staggered_flow(shape);
    if (i == FIRST_WITH_OPERANDS)
        problem.schur_matrix = pressure_mass(shape);
    if (i > FIRST_WITH_OPERANDS)
        problem = with_translations(problem, i == 7);
    return problem;
}

static coupled_problem reservoir_variety(int i, double time)
{
    const reservoir shape = {.side = test_size(12, 6),
                             .step = 2,
                             .time = time,
                             .has_volume_balance = i == 0,
                             .wells = i == 1 ? 2 : 0};
    coupled_problem problem = reservoir_jacobian(shape);
    if (i == 1)
        problem.options.mixed_precision = RAP_MIXED_ON;
    if (i == 2)
        problem.pressure_weights = ones(problem.a.rows);
    return problem;
}

static coupled_problem edge_variety(int i, double time)
{
    const edge_grid shape = {.dimensions = i ? 2 : 3,
                             .side = i ? test_size(12, 7) : test_size(6, 4),
                             .conductor = 1 + time / 4,
                             .air = 0.1};
    const coupled_problem problem = eddy_currents(shape);
    const int64_t fixed = 40; /* by a penalty, in one variety */
    for (int64_t at = problem.a.offsets[fixed]; i == 1 && at < problem.a.offsets[fixed + 1]; at++)
        problem.a.values[at] += problem.a.columns[at] == fixed ? 1e9 : 0;
    return i == 2 ? with_interpolations(problem) : problem;
}

int coupled_count(void)
{
    return FLOW_VARIETIES + RESERVOIR_VARIETIES + EDGE_VARIETIES;
}

coupled_problem coupled_variety(int i, double time)
{
    const int first_edges = FLOW_VARIETIES + RESERVOIR_VARIETIES;
    coupled_problem problem = i < FLOW_VARIETIES ? flow_variety(i, time)
                              : i < first_edges  ? reservoir_variety(i - FLOW_VARIETIES, time)
                                                 : edge_variety(i - first_edges, time);
    problem.options.coarse_rows = 8;
    return problem;
}
