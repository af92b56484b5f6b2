/* What splitting and aggregation promise, checked from the ranks' A and P alone. */
#include "mpi/matrices.h"
#include "mpi/suite.h"
#include "mpi/twins.h"
#include "support/reference.h"

#include <math.h>

static const double THRESHOLD = 0.25;

static int64_t row_length(host_matrix a, int64_t row)
{
    return a.offsets[row + 1] - a.offsets[row];
}

static bool has_entry(host_matrix a, int64_t row, int64_t col)
{
    for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; k++)
        if (a.columns[k] == col)
            return true;
    return false;
}

/* Row i has the points that i depends on strongly, for a positive diagonal. */
static host_matrix strength_graph(host_matrix a)
{
    host_matrix graph = start_matrix(a.rows, a.cols, a.nnz);
    for (int64_t i = 0; i < a.rows; i++) {
        double strongest = 0;
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            strongest = fmax(strongest, -creal(a.values[k]));
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            if (-creal(a.values[k]) > THRESHOLD * strongest)
                add_entry(&graph, a.columns[k], 1);
        end_row(&graph);
    }
    return graph;
}

/* A coarse point's row of P is the next unit vector. Where rows of A have positive sums, no fine
 * point has a weight of 1. */
static bool *find_coarse_points(host_matrix p)
{
    bool *is_coarse = new_array(p.rows, sizeof *is_coarse);
    int64_t count = 0;
    for (int64_t i = 0; i < p.rows; i++) {
        is_coarse[i] = row_length(p, i) == 1 && p.values[p.offsets[i]] == 1;
        if (is_coarse[i])
            ck_assert_int_eq(p.columns[p.offsets[i]], count++);
    }
    ck_assert_int_eq(count, p.cols);
    return is_coarse;
}

/* No two coarse points depend on each other. A fine point depends on a coarse one, unless it needs
 * no point or none needs it. */
static void assert_pmis_splitting(host_matrix a, host_matrix p)
{
    const host_matrix graph = strength_graph(a);
    const host_matrix dependants = reference_op(graph, RAP_OP_TRANSPOSE);
    const bool *is_coarse = find_coarse_points(p);
    for (int64_t i = 0; i < a.rows; i++) {
        bool is_served = is_coarse[i] || !row_length(graph, i) || !row_length(dependants, i);
        for (int64_t k = graph.offsets[i]; k < graph.offsets[i + 1]; k++) {
            const int64_t j = graph.columns[k];
            is_served = is_served || is_coarse[j];
            if (is_coarse[i] && is_coarse[j] && has_entry(graph, j, i))
                ck_abort_msg("coarse points %d and %d depend on each other", (int)i, (int)j);
        }
        ck_assert_msg(is_served, "fine point %d depends on no coarse one", (int)i);
    }
}

static host_matrix with_positive_row_sums(host_matrix a)
{
    a = scaled_matrix(a, 1);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            a.values[k] *= a.columns[k] == i ? 1.001 : 1;
    return a;
}

START_TEST(the_splitting_is_independent_and_maximal)
{
    if (!join_team(team_size_at(_i)))
        return;
    const host_matrix a = _i < team_count() ? shuffled_mesh() : with_one_way_links(rough_grid());
    const rap_amg_options options = {.method = RAP_METHOD_CLASSICAL,
                                     .strength_threshold = THRESHOLD,
                                     .max_row_sum = 1,
                                     .rank_rows = RAP_NONE};
    const twins t =
        new_twins(new_team_context(), with_positive_row_sums(a), plain_form(UNEVEN), options);
    for (int level = 0; level < 2; level++) {
        const rap_level_report report = level_report(t.distributed.amg, level);
        const host_matrix p = gather_matrix(report.p);
        assert_pmis_splitting(gather_matrix(report.a), p);
    }
}

/* Whether every member is within two edges of the root, by way of members. */
static bool is_root(host_matrix a, const int64_t *members, int64_t count, int64_t root)
{
    for (int64_t m = 0; m < count; m++) {
        bool is_near = false;
        for (int64_t via = 0; via < count && !is_near; via++)
            is_near = has_entry(a, members[m], members[via]) && has_entry(a, members[via], root);
        if (!is_near)
            return false;
    }
    return true;
}

static void assert_compact_aggregate(host_matrix a, const int64_t *members, int64_t count)
{
    ck_assert_int_ge(count, 2);
    bool has_root = false;
    for (int64_t m = 0; m < count && !has_root; m++)
        has_root = is_root(a, members, count, members[m]);
    ck_assert_msg(has_root, "the aggregate of row %d has no root", (int)members[0]);
}

/* Every edge is strong here, so every row must be in exactly one aggregate. */
START_TEST(aggregates_cover_the_rows_and_are_compact)
{
    if (!join_team(team_size_at(_i)))
        return;
    const rap_amg_options options = {.method = RAP_METHOD_PLAIN_AGGREGATION,
                                     .strength_threshold = RAP_NONE,
                                     .rank_rows = RAP_NONE};
    const twins t = new_twins(new_team_context(), shuffled_mesh(), plain_form(UNEVEN), options);
    const host_matrix p = gather_matrix(level_report(t.distributed.amg, 0).p);
    for (int64_t i = 0; i < p.rows; i++)
        ck_assert_int_eq(row_length(p, i), 1);

    const host_matrix members = reference_op(p, RAP_OP_TRANSPOSE);
    int64_t crossing = 0;
    for (int64_t c = 0; c < members.rows; c++) {
        const int64_t *rows = members.columns + members.offsets[c];
        const int64_t count = row_length(members, c);
        assert_compact_aggregate(t.whole.a, rows, count);
        crossing += rows[0] < t.rows.first && rows[count - 1] >= t.rows.first;
    }
    ck_assert_msg(team_rank() == 0 || crossing > 0, "no aggregate crosses ranks");
}

START_TEST(a_given_splitting_interpolates_as_on_one_rank)
{
    if (!join_team(team_size_at(_i)))
        return;
    rap_context *ctx = new_team_context();
    const twins t = start_twins(ctx, shuffled_mesh(), plain_form((dealing)(_i % DEALINGS)), 1);
    uint8_t *is_coarse = new_array(t.whole.a.rows, sizeof *is_coarse);
    for (int64_t i = 0; i < t.whole.a.rows; i += 3)
        is_coarse[i] = 1;
    rap_matrix *whole = NULL;
    rap_matrix *distributed = NULL;
    ASSERT_OK(t.whole.ctx, rap_classical_prolongator(t.whole.matrix, is_coarse, NULL, &whole));
    ASSERT_OK(ctx, rap_classical_prolongator(t.distributed.matrix, is_coarse + t.rows.first, NULL,
                                             &distributed));
    assert_same_rows(keep_matrix(distributed), read_matrix(keep_matrix(whole)));
}

void add_coarsening_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_splitting_is_independent_and_maximal, 0, 2 * team_count());
    tcase_add_loop_test(tests, aggregates_cover_the_rows_and_are_compact, 0, team_count());
    tcase_add_loop_test(tests, a_given_splitting_interpolates_as_on_one_rank, 0, team_count());
}
