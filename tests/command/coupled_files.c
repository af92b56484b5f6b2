#include "command/coupled_files.h"

#include "io/scratch.h"

static const char *matrix_flag(rap_context *ctx, const char *flag, const rap_matrix *matrix)
{
    if (!matrix)
        return "";
    ASSERT_OK(ctx, rap_matrix_write(matrix, scratch_path(text_of("%s.mtx", flag))));
    return text_of(" --%s %s.mtx", flag, flag);
}

static const char *dense_flag(rap_context *ctx, const char *flag, const rap_dense *dense)
{
    if (!dense)
        return "";
    ASSERT_OK(ctx, rap_dense_write(dense, scratch_path(text_of("%s.mtx", flag))));
    return text_of(" --%s %s.mtx", flag, flag);
}

static const rap_dense *kinds_of(rap_context *ctx, coupled_problem problem)
{
    if (!problem.options.row_kinds)
        return NULL;
    number *kinds = new_array(problem.a.rows, sizeof *kinds);
    for (int64_t i = 0; i < problem.a.rows; i++)
        kinds[i] = problem.options.row_kinds[i];
    return new_vector(ctx, RAP_VALUE_DOUBLE, problem.a.rows, kinds, WRAP_HOST);
}

const char *write_problem(coupled_problem problem)
{
    rap_context *ctx = new_context();
    const operand_maker maker = whole_operands(ctx, (matrix_form){.type = DOUBLE_32});
    const rap_amg_options o = options_for(&maker, problem);
    ASSERT_OK(ctx, rap_matrix_write(new_plain_matrix(ctx, problem.a), scratch_path("a.mtx")));
    const char *flags[] = {problem.node_rows > 1 ? text_of(" --block-size %d", problem.node_rows)
                                                 : "",
                           dense_flag(ctx, "row-kinds", kinds_of(ctx, problem)),
                           dense_flag(ctx, "near-nullspace", o.near_nullspace),
                           matrix_flag(ctx, "schur-matrix", o.schur_matrix),
                           dense_flag(ctx, "pressure-weights", o.pressure_weights),
                           matrix_flag(ctx, "gradient", o.gradient),
                           dense_flag(ctx, "coordinates", o.vertex_coordinates)};
    const char *line = text_of("a.mtx --method %s --coarse-rows %d", rap_method_name(o.method),
                               (int)o.coarse_rows);
    for (int k = 0; k < COUNT(flags); k++)
        line = text_of("%s%s", line, flags[k]);
    for (int k = 0; k < o.edge_interpolation_count; k++) {
        ASSERT_OK(ctx,
                  rap_matrix_write(o.edge_interpolations[k], scratch_path(text_of("pi%d.mtx", k))));
        line = text_of("%s --edge-interpolation pi%d.mtx", line, k);
    }
    return line;
}
