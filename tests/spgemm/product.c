#include "spgemm/product.h"

#include "support/buffers.h"

static number random_scalar(generator *random)
{
    const number value = random_number(random);
    return value == 0 ? 1 : value;
}

product product_of(generator *random, test_type type, host_matrix a, host_matrix b)
{
    return (product){.type = type,
                     .a = a,
                     .b = b,
                     .d = {.rows = a.rows, .cols = b.cols},
                     .has_product = true,
                     .alpha = random_scalar(random)};
}

product with_d(generator *random, product p, host_matrix d)
{
    p.d = d;
    p.has_d = true;
    p.beta = random_scalar(random);
    return p;
}

host_matrix expected_c(const product *p)
{
    return reference_csrgemm((reference_terms){.type = p->type.value,
                                               .alpha = p->has_product ? &p->alpha : NULL,
                                               .a = reference_op(p->a, p->op_a),
                                               .b = reference_op(p->b, p->op_b),
                                               .beta = p->has_d ? &p->beta : NULL,
                                               .d = p->d});
}

rap_csrgemm_terms new_terms(rap_context *ctx, generator *random, const product *p)
{
    rap_csrgemm_terms terms = {.struct_size = sizeof terms,
                               .op_a = p->op_a,
                               .op_b = p->op_b,
                               .scalar_memory = memory_of(random_placement(random))};
    if (p->has_product) {
        terms.alpha = new_scalar(p->alpha, p->type.value, terms.scalar_memory);
        terms.a = new_matrix(ctx, p->a, random_form(random, p->type));
        terms.b = new_matrix(ctx, p->b, random_form(random, p->type));
    }
    if (p->has_d)
        terms.beta = new_scalar(p->beta, p->type.value, terms.scalar_memory);
    if (p->has_d || !p->has_product)
        terms.d = new_matrix(ctx, p->d, random_form(random, p->type));
    return terms;
}

/* Runs the nnz stage, and returns C's arrays as the next stage takes them. */
static rap_csr count_entries(rap_context *ctx, rap_csrgemm_info *info,
                             const rap_csrgemm_terms *terms, void *workspace, rap_csr csr)
{
    int64_t *nnz = new_buffer(NULL, sizeof *nnz, terms->scalar_memory);
    csr.row_offsets =
        new_buffer(NULL, (size_t)(csr.rows + 1) * rap_offset_size(csr.index_type), csr.memory);
    ASSERT_OK(ctx, rap_csrgemm_nnz(info, terms, workspace, &csr, nnz));
    csr.nnz = *(const int64_t *)read_buffer(nnz, sizeof *nnz, terms->scalar_memory);
    ck_assert_int_eq(plan_report(info).nnz, csr.nnz);
    csr.columns = new_buffer(NULL, (size_t)csr.nnz * rap_column_size(csr.index_type), csr.memory);
    csr.values = new_buffer(NULL, (size_t)csr.nnz * rap_value_size(csr.value_type), csr.memory);
    return csr;
}

static rap_csr random_description(generator *random, const product *p)
{
    const matrix_form form = random_form(random, p->type);
    return (rap_csr){.struct_size = sizeof(rap_csr),
                     .rows = p->d.rows,
                     .cols = p->d.cols,
                     .value_type = p->type.value,
                     .index_type = p->type.index,
                     .memory = memory_of(form.place),
                     .base = form.base};
}

rap_matrix *take_route(rap_context *ctx, generator *random, const product *p,
                       rap_csrgemm_info *info, route way)
{
    const rap_csrgemm_terms terms = new_terms(ctx, random, p);
    rap_matrix *c = NULL;
    if (way == ROUTE_ONE_CALL) {
        ASSERT_OK(ctx, rap_csrgemm(ctx, &terms, info, &c));
        return keep_matrix(c);
    }
    int64_t bytes = 0;
    void *workspace = NULL;
    if (random_below(random, 2)) {
        ASSERT_OK(ctx, rap_csrgemm_buffer_size(info, &terms, &bytes));
        workspace = new_buffer(NULL, (size_t)bytes, test_memory());
    }
    const rap_csr csr = count_entries(ctx, info, &terms, workspace, random_description(random, p));
    /* A workspace holds nothing between calls. */
    scramble_buffer(workspace, (size_t)bytes, test_memory());
    ASSERT_OK(ctx, way == ROUTE_STAGES
                       ? rap_csrgemm_symbolic(info, &terms, workspace, &csr, &c)
                       : rap_csrgemm_symbolic_numeric(info, &terms, workspace, &csr, &c));
    keep_matrix(c);
    scramble_buffer(workspace, (size_t)bytes, test_memory());
    if (way == ROUTE_STAGES)
        ASSERT_OK(ctx, rap_csrgemm_numeric(info, &terms, c));
    ck_assert_ptr_eq(csr_of(c).columns, csr.columns);
    return c;
}

static product with_new_values(generator *random, product p)
{
    p.a = with_random_values(random, p.a);
    p.b = with_random_values(random, p.b);
    p.d = with_random_values(random, p.d);
    p.alpha = random_number(random);
    p.beta = random_number(random);
    return p;
}

static void assert_both_equal(const rap_matrix *one, const rap_matrix *other, host_matrix expected)
{
    const host_matrix first = read_matrix(one);
    const host_matrix second = read_matrix(other);
    assert_matrix_near(first, expected, 0);
    assert_matrix_near(second, expected, 0);
    assert_same_bits(second.values, first.values, expected.nnz);
}

void check_product(rap_context *ctx, generator *random, product p)
{
    const size_t mark = keep_mark();
    const int64_t products =
        p.has_product ? count_products(reference_op(p.a, p.op_a), reference_op(p.b, p.op_b)) : 0;
    rap_csrgemm_info *plans[COUNT(BUDGETS)];
    rap_matrix *c[COUNT(BUDGETS)];
    for (int i = 0; i < COUNT(BUDGETS); i++) {
        plans[i] = new_plan(ctx, BUDGETS[i]);
        c[i] = take_route(ctx, random, &p, plans[i], (route)random_below(random, ROUTES));
        ck_assert_int_eq(plan_report(plans[i]).products, products);
    }
    const host_matrix expected = expected_c(&p);
    assert_both_equal(c[0], c[1], expected);
    assert_both_equal(c[0], take_route(ctx, random, &p, NULL, ROUTE_ONE_CALL), expected);

    p = with_new_values(random, p);
    const rap_csrgemm_terms terms = new_terms(ctx, random, &p);
    const rap_context_report before = context_report(ctx);
    for (int i = 0; i < COUNT(BUDGETS); i++)
        ASSERT_OK(ctx, rap_csrgemm_numeric(plans[i], &terms, c[i]));
    assert_only_numeric_work(ctx, before);
    assert_both_equal(c[0], c[1], expected_c(&p));
    release_to(mark);
}
