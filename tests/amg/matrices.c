#include "amg/matrices.h"

#include "support/random.h"
#include "support/reference.h"

#include <math.h>
#include <stdio.h>

int usual_rows(void)
{
    return test_size(1600, 324);
}

host_matrix grid(int rows)
{
    return generated("poisson5:%d", (int)sqrt(rows));
}

/* Paths of `length` rows each, held fixed at both ends. */
static host_matrix paths(int rows, int length)
{
    host_matrix a = start_matrix(rows, rows, 3 * rows);
    for (int i = 0; i < rows; i++) {
        if (i % length > 0)
            add_entry(&a, i - 1, -1);
        add_entry(&a, i, 2);
        if ((i + 1) % length > 0 && i + 1 < rows)
            add_entry(&a, i + 1, -1);
        end_row(&a);
    }
    return a;
}

host_matrix chain(int rows)
{
    return paths(rows, rows);
}

host_matrix disconnected_triples(int rows)
{
    return paths(rows, 3);
}

host_matrix star(int rows)
{
    const int hub = rows / 2;
    host_matrix a = start_matrix(rows, rows, 3 * rows);
    for (int i = 0; i < rows; i++) {
        for (int j = 0; i == hub && j < rows; j++)
            add_entry(&a, j, j == hub ? rows + 100 : -1);
        if (i != hub) {
            add_entry(&a, i, 1.01);
            add_entry(&a, hub, -1);
        }
        end_row(&a);
    }
    return a;
}

/* Adds to the entries left of, on and right of the diagonal. */
static host_matrix perturbed_grid(int rows, number left, number diagonal, number right)
{
    const host_matrix a = grid(rows);
    const number changes[] = {left, diagonal, right};
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            if (a.columns[k] >= i - 1 && a.columns[k] <= i + 1)
                a.values[k] += changes[a.columns[k] - i + 1];
    return a;
}

host_matrix shifted_grid(int rows, number shift)
{
    return perturbed_grid(rows, 0, shift, 0);
}

host_matrix convection_grid(int rows)
{
    return perturbed_grid(rows, -0.5, 0.5, 0);
}

host_matrix anisotropic_grid(int rows)
{
    return perturbed_grid(rows, -4, 8, -4);
}

host_matrix hermitian_grid(int rows)
{
    /* |-1 + i/16| is below 1 + 1/256, so the rows stay diagonally dominant. */
    const number twist = make_number(0, 0x1p-4);
    return perturbed_grid(rows, twist, 0x1p-7, -twist);
}

host_matrix neumann_grid(int rows)
{
    const host_matrix a = grid(rows);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            if (a.columns[k] == i)
                a.values[k] = (double)(a.offsets[i + 1] - a.offsets[i] - 1);
    return a;
}

host_matrix dirichlet_grid(int rows)
{
    const host_matrix a = neumann_grid(rows);
    for (int64_t i = 0; i < a.rows; i++) {
        const bool on_boundary = a.offsets[i + 1] - a.offsets[i] < 5;
        for (int64_t k = a.offsets[i]; on_boundary && k < a.offsets[i + 1]; k++)
            a.values[k] = a.columns[k] == i;
    }
    return a;
}

host_matrix without_zeros(host_matrix a)
{
    host_matrix b = start_matrix(a.rows, a.cols, a.nnz);
    for (int64_t i = 0; i < a.rows; i++) {
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            if (a.values[k] != 0)
                add_entry(&b, a.columns[k], a.values[k]);
        end_row(&b);
    }
    return b;
}

host_matrix with_rows_reversed(host_matrix a)
{
    host_matrix reversed = start_matrix(a.rows, a.cols, a.nnz);
    for (int64_t i = 0; i < a.rows; i++) {
        for (int64_t k = a.offsets[i + 1] - 1; k >= a.offsets[i]; k--)
            add_entry(&reversed, a.columns[k], a.values[k]);
        end_row(&reversed);
    }
    return reversed;
}

host_matrix disordered(host_matrix a)
{
    host_matrix b = start_matrix(a.rows, a.cols, 2 * a.nnz + a.rows);
    for (int64_t i = 0; i < a.rows; i++) {
        for (int64_t k = a.offsets[i + 1] - 1; k >= a.offsets[i]; k--)
            add_entry(&b, a.columns[k], -a.values[k]);
        add_entry(&b, (i + a.cols / 3) % a.cols, 0);
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            add_entry(&b, a.columns[k], 2 * a.values[k]);
        end_row(&b);
    }
    return b;
}

host_matrix with_entry(host_matrix a, int64_t row, int64_t col, number value)
{
    a = scaled_matrix(a, 1);
    for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; k++)
        if (a.columns[k] == col)
            a.values[k] = value;
    return a;
}

hierarchy elasticity_hierarchy(rap_context *ctx, test_type type, int cells, rap_amg_options options)
{
    const rap_problem_options types = {
        .struct_size = sizeof types, .value_type = type.value, .index_type = type.index};
    char spec[32];
    (void)snprintf(spec, sizeof spec, "elasticity:%d", cells);
    rap_dense *coordinates = NULL;
    rap_dense *modes = NULL;
    ASSERT_OK(ctx, rap_problem_coordinates(ctx, spec, &types, &coordinates));
    ASSERT_OK(ctx, rap_rigid_body_modes(keep_dense(coordinates), &modes));
    options.block_size = 3;
    options.near_nullspace = keep_dense(modes);
    return new_hierarchy(ctx, generated("%s", spec), (matrix_form){.type = type}, options);
}

host_matrix shuffled(host_matrix a, int64_t run)
{
    generator random = {.state = 11};
    host_matrix order = identity_matrix(a.rows);
    for (int64_t i = 1; i < a.rows; i++) {
        const int64_t other = i - i % run + random_below(&random, i % run + 1);
        order.columns[i] = order.columns[other];
        order.columns[other] = i;
    }
    return reference_galerkin(RAP_VALUE_COMPLEX_DOUBLE, order, a,
                              reference_op(order, RAP_OP_TRANSPOSE));
}
