#include "support/reference.h"

#include <math.h>
#include <stdlib.h>

typedef struct summand {
    int64_t column;
    int64_t position; /* in the order of summation */
    bool from_d;
    number value;
} summand;

static double round_real(rap_value_type type, double value)
{
    return creal(round_to(type, value));
}

static number multiply(rap_value_type type, number x, number y)
{
    const double real = round_real(type, creal(x) * creal(y));
    if (!is_complex(type))
        return real;
    return round_to(type, make_number(real - round_real(type, cimag(x) * cimag(y)),
                                      round_real(type, creal(x) * cimag(y)) +
                                          round_real(type, cimag(x) * creal(y))));
}

static int compare_summands(const void *left, const void *right)
{
    const summand *x = left;
    const summand *y = right;
    const int64_t difference =
        x->column != y->column ? x->column - y->column : x->position - y->position;
    return (difference > 0) - (difference < 0);
}

static int64_t list_summands(const reference_terms *terms, int64_t row, summand *list)
{
    const host_matrix a = terms->a;
    const host_matrix b = terms->b;
    const host_matrix d = terms->d;
    int64_t n = 0;
    if (terms->alpha)
        for (int64_t j = a.offsets[row]; j < a.offsets[row + 1]; j++)
            for (int64_t k = b.offsets[a.columns[j]]; k < b.offsets[a.columns[j] + 1]; k++, n++)
                list[n] = (summand){b.columns[k], n, false,
                                    multiply(terms->type, a.values[j], b.values[k])};
    if (terms->beta)
        for (int64_t k = d.offsets[row]; k < d.offsets[row + 1]; k++, n++)
            list[n] =
                (summand){d.columns[k], n, true, multiply(terms->type, *terms->beta, d.values[k])};
    qsort(list, (size_t)n, sizeof *list, compare_summands);
    return n;
}

static void add_row_of_sums(const reference_terms *terms, const summand *list, int64_t n,
                            host_matrix *c)
{
    for (int64_t k = 0; k < n;) {
        const int64_t column = list[k].column;
        number sum = 0;
        for (; k < n && list[k].column == column && !list[k].from_d; k++)
            sum = round_to(terms->type, sum + list[k].value);
        if (terms->alpha)
            sum = multiply(terms->type, *terms->alpha, sum);
        for (; k < n && list[k].column == column; k++)
            sum = round_to(terms->type, sum + list[k].value);
        add_entry(c, column, sum);
    }
    end_row(c);
}

int64_t count_products(host_matrix a, host_matrix b)
{
    int64_t products = 0;
    for (int64_t j = 0; j < a.nnz; j++)
        products += b.offsets[a.columns[j] + 1] - b.offsets[a.columns[j]];
    return products;
}

host_matrix reference_csrgemm(reference_terms terms)
{
    const int64_t summands =
        (terms.alpha ? count_products(terms.a, terms.b) : 0) + (terms.beta ? terms.d.nnz : 0);
    host_matrix c = start_matrix(terms.d.rows, terms.d.cols, summands);
    const size_t mark = keep_mark();
    summand *list = new_array(summands, sizeof *list);
    for (int64_t row = 0; row < terms.d.rows; row++)
        add_row_of_sums(&terms, list, list_summands(&terms, row, list), &c);
    release_to(mark);
    return c;
}

host_matrix reference_product(rap_value_type type, host_matrix a, host_matrix b)
{
    const number one = 1;
    return reference_csrgemm((reference_terms){
        .type = type, .alpha = &one, .a = a, .b = b, .d = {.rows = a.rows, .cols = b.cols}});
}

host_matrix reference_galerkin(rap_value_type type, host_matrix r, host_matrix a, host_matrix p)
{
    return reference_product(type, r, reference_product(type, a, p));
}

host_matrix reference_op(host_matrix a, rap_op op)
{
    if (op == RAP_OP_NONE)
        return a;
    summand *list = new_array(a.nnz, sizeof *list);
    int64_t *row_of = new_array(a.nnz, sizeof *row_of);
    for (int64_t row = 0; row < a.rows; row++)
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; k++) {
            list[k] = (summand){.column = a.columns[k], .position = k, .value = a.values[k]};
            row_of[k] = row;
        }
    qsort(list, (size_t)a.nnz, sizeof *list, compare_summands);
    host_matrix t = start_matrix(a.cols, a.rows, a.nnz);
    for (int64_t k = 0; t.rows < a.cols; end_row(&t))
        for (; k < a.nnz && list[k].column == t.rows; k++)
            add_entry(&t, row_of[list[k].position],
                      op == RAP_OP_TRANSPOSE ? list[k].value : conj(list[k].value));
    return t;
}

number *reference_spmv(host_matrix a, const number *x)
{
    number *y = new_array(a.rows, sizeof *y);
    for (int64_t row = 0; row < a.rows; row++)
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; k++)
            y[row] += a.values[k] * x[a.columns[k]];
    return y;
}

number reference_dot(const number *x, const number *y, int64_t length)
{
    number sum = 0;
    for (int64_t i = 0; i < length; i++)
        sum += conj(x[i]) * y[i];
    return sum;
}

double reference_residual(host_matrix a, const number *x, const number *b)
{
    number *r = new_array(a.rows, sizeof *r);
    for (int64_t i = 0; i < a.rows; i++) {
        long double complex sum = b[i];
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            sum -= (long double complex)a.values[k] * x[a.columns[k]];
        r[i] = (number)sum;
    }
    return sqrt(creal(reference_dot(r, r, a.rows)) / creal(reference_dot(b, b, a.rows)));
}

bool is_positive_definite(number *m, int n)
{
    for (int k = 0; k < n; k++) {
        if (!(creal(m[k * n + k]) > 0))
            return false;
        for (int i = k + 1; i < n; i++)
            for (int j = k + 1; j < n; j++)
                m[i * n + j] -= m[i * n + k] * m[k * n + j] / m[k * n + k];
    }
    return true;
}
