/* Ac = P^T * A * P with the caller's own P, and again for new values of A. For linear elements on a
 * line and linear interpolation, Ac is the matrix of the elements that are twice as long. */
#include "example.h"

enum { COARSE = 100, FINE = 2 * COARSE + 1 };

typedef struct sparse {
    int32_t offsets[FINE + 1], columns[3 * FINE];
    double values[3 * FINE];
    int32_t rows, cols, nnz;
} sparse;

static void add(sparse *m, int32_t row, int32_t column, double value)
{
    if (column >= 0 && column < m->cols) {
        m->columns[m->nnz] = column;
        m->values[m->nnz++] = value;
    }
    m->offsets[row + 1] = m->nnz;
}

static void make_laplacian(sparse *m, int32_t n, double scale)
{
    *m = (sparse){.rows = n, .cols = n};
    for (int32_t i = 0; i < n; i++)
        for (int32_t j = i - 1; j <= i + 1; j++)
            add(m, i, j, i == j ? 2 * scale : -scale);
}

/* Odd points are coarse. An even one gets half of each neighbour; for an odd one the halves are
 * duplicates, which add up. */
static void make_interpolation(sparse *m)
{
    *m = (sparse){.rows = FINE, .cols = COARSE};
    for (int32_t i = 0; i < FINE; i++) {
        add(m, i, (i + 1) / 2 - 1, 0.5);
        add(m, i, i / 2, 0.5);
    }
}

static rap_matrix *wrap(rap_context *ctx, sparse *m)
{
    const rap_csr csr = {.struct_size = sizeof csr,
                         .rows = m->rows,
                         .cols = m->cols,
                         .nnz = m->nnz,
                         .row_offsets = m->offsets,
                         .columns = m->columns,
                         .values = m->values};
    rap_matrix *matrix = NULL;
    check(ctx, rap_matrix_wrap(ctx, &csr, &matrix));
    return matrix;
}

static void verify(rap_context *ctx, const rap_matrix *ac, double scale)
{
    static sparse arrays;
    make_laplacian(&arrays, COARSE, scale / 2);
    rap_matrix *expected = wrap(ctx, &arrays);
    rap_compare_report report = {.struct_size = sizeof report};
    check(ctx, rap_matrix_compare(ac, expected, NULL, &report));
    require(report.differences == 0, report.description);
    printf("coefficient %g: Ac is the coarse Laplacian\n", scale);
    rap_matrix_destroy(expected);
}

int main(void)
{
    rap_context *ctx = NULL;
    check(NULL, rap_context_create(RAP_BACKEND_AUTO, &ctx));
    static sparse a_arrays;
    static sparse p_arrays;
    make_laplacian(&a_arrays, FINE, 1);
    make_interpolation(&p_arrays);
    rap_matrix *a = wrap(ctx, &a_arrays);
    rap_matrix *p = wrap(ctx, &p_arrays);

    /* With no R given, R is the transpose of P. */
    rap_galerkin *galerkin = NULL;
    rap_matrix *ac = NULL;
    check(ctx, rap_galerkin_create(ctx, NULL, &galerkin));
    check(ctx, rap_galerkin_setup(galerkin, NULL, a, p, &ac));
    verify(ctx, ac, 1);

    for (int32_t k = 0; k < a_arrays.nnz; k++)
        a_arrays.values[k] *= 3;
    check(ctx, rap_galerkin_numeric(galerkin, NULL, a, p, ac));
    verify(ctx, ac, 3);

    rap_matrix_destroy(ac);
    rap_galerkin_destroy(galerkin);
    rap_matrix_destroy(p);
    rap_matrix_destroy(a);
    rap_context_destroy(ctx);
    return 0;
}
