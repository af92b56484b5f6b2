/* Blocks, systems by unknown and AIR, each beside its twin without MPI. */
#include "amg/element_matrices.h"
#include "amg/system_matrices.h"
#include "mpi/matrices.h"
#include "mpi/suite.h"
#include "mpi/twins.h"
#include "support/blocks.h"
#include "support/columns.h"
#include "support/reference.h"

static rap_amg_options merging(int variant)
{
    const int64_t rank_rows[] = {RAP_NONE, FEW_RANK_ROWS, 0};
    return (rap_amg_options){.rank_rows = rank_rows[variant % COUNT(rank_rows)]};
}

static void follow_updates(twins *t, rap_reuse deeper)
{
    const host_matrix first = t->whole.a;
    update_twins(t, drifted(first, 1), RAP_REUSE_GALERKIN);
    update_twins(t, drifted(first, 2), deeper);
    assert_same_cycle(t);
    assert_same_solve(t, (rap_solve_options){0});
}

START_TEST(air_has_the_same_bits)
{
    if (!join_team(team_size_at(_i)))
        return;
    const host_matrix problems[] = {generated("supg:%d", test_size(20, 10)),
                                    with_one_way_links(generated("upwind:%d", test_size(20, 10)))};
    for (int k = 0; k < COUNT(problems); k++) {
        rap_amg_options options = merging(_i + k);
        options.method = RAP_METHOD_AIR;
        describe("problem %d", k);
        twins t = new_twins(new_team_context(), problems[k],
                            plain_form((dealing)((_i + 2 * k) % DEALINGS)), options);
        follow_updates(&t, RAP_REUSE_WEIGHTS);
    }
}

START_TEST(a_system_by_unknown_has_the_same_bits)
{
    if (!join_team(team_size_at(_i)))
        return;
    const host_matrix a = driven_system(test_size(225, 81));
    const dist_form form = plain_form((dealing)(_i % DEALINGS));
    rap_amg_options whole = merging(_i);
    whole.block_size = 2;
    twins t = new_twins(new_team_context(), a, form, whole);
    ck_assert_int_eq(amg_report(t.distributed.amg).method, RAP_METHOD_CLASSICAL);
    follow_updates(&t, RAP_REUSE_REBUILD);

    whole = merging(_i + 1);
    t = start_twins(new_team_context(), by_kind(a, 2, &whole.row_kinds), form, 1);
    rap_amg_options distributed = whole;
    distributed.row_kinds += t.rows.first;
    set_up_twins(&t, whole, distributed);
    follow_updates(&t, RAP_REUSE_REBUILD);
}

/* Its blocks are incomplete, its aggregates lack a mode, and P leaves neighbours out. */
START_TEST(a_thin_plate_has_the_same_bits)
{
    if (!join_team(team_size_at(_i)))
        return;
    const plate shape = thin_plate(test_size(6, 3), test_size(1, 2) * 0.15);
    const dist_form form = plain_form((dealing)(_i % DEALINGS));
    twins t = start_twins(new_team_context(), without_zeros(shape.a), form, 3);
    rap_amg_options whole = merging(_i);
    whole.block_size = 3;
    whole.mixed_precision = (rap_mixed_precision)(_i % 2);
    rap_amg_options distributed = whole;
    whole.near_nullspace = plate_modes(t.whole.ctx, shape, 0, shape.nodes);
    distributed.near_nullspace =
        plate_modes(t.distributed.ctx, shape, t.rows.first / 3, t.rows.count / 3);
    set_up_twins(&t, whole, distributed);
    follow_updates(&t, RAP_REUSE_WEIGHTS);
}

START_TEST(a_quadratic_solid_gets_the_same_levels)
{
    if (!join_team(USUAL_TEAM))
        return;
    const element_box boxes[] = {
        {.dimensions = 2, .order = 2, .cells = LARGE_SOLID_SQUARE, .flat_layers = 1},
        {.dimensions = 3, .order = 2, .cells = LARGE_SOLID_CUBE}};
    const element_box box = boxes[_i % 2];
    const bool is_aggregated = _i == DEALINGS + 1;
    const supported solid = box_solid((solid_box){.box = box, .poisson = 0.3});
    twins t = start_twins(new_team_context(), solid.a, plain_form((dealing)(_i % DEALINGS)),
                          box.dimensions);
    rap_amg_options whole = {.block_size = box.dimensions,
                             .coarse_rows = FEW_COARSE_ROWS,
                             .aggressive_levels = is_aggregated ? RAP_NONE : 0,
                             .rank_rows = _i == 1 ? RAP_NONE : solid.a.rows / 16};
    rap_amg_options distributed = whole;
    whole.near_nullspace = modes_of(t.whole.ctx, RAP_VALUE_DOUBLE, solid, 0, solid.a.rows);
    distributed.near_nullspace =
        modes_of(t.distributed.ctx, RAP_VALUE_DOUBLE, solid, t.rows.first, t.rows.count);
    set_up_twins(&t, whole, distributed);
    ck_assert_int_eq(level_report(t.distributed.amg, 0).is_low_order, !is_aggregated);
    update_twins(&t, box_solid((solid_box){.box = box}).a, RAP_REUSE_WEIGHTS);
    assert_same_cycle(&t);
}

/* A phase field goes on to nodal AMG, and a frame stays with classical AMG. */
START_TEST(trials_choose_as_on_one_rank)
{
    if (!join_team(team_size_at(_i / 2)))
        return;
    const bool is_frame = _i % 2;
    const lattice frame = beam_lattice(6, 6);
    const int size = is_frame ? 6 : 2;
    twins t = start_twins(new_team_context(), is_frame ? frame.a : phase_field(48 * 48, 1),
                          plain_form((dealing)(_i / 2 % DEALINGS)), size);
    rap_amg_options whole = {.block_size = size, .rank_rows = FEW_RANK_ROWS};
    rap_amg_options distributed = whole;
    if (is_frame) {
        whole.near_nullspace = lattice_modes(t.whole.ctx, frame, 0, frame.nodes);
        distributed.near_nullspace =
            lattice_modes(t.distributed.ctx, frame, t.rows.first / size, t.rows.count / size);
    }
    set_up_twins(&t, whole, distributed);
    ck_assert_int_eq(amg_report(t.distributed.amg).method,
                     is_frame ? RAP_METHOD_CLASSICAL : RAP_METHOD_NODAL);
    assert_same_cycle(&t);
}

START_TEST(block_rows_give_the_same_levels)
{
    if (!join_team(team_size_at(_i)))
        return;
    const dist_form form = plain_form((dealing)(_i % DEALINGS));
    twins t = start_twins(new_team_context(), mixed_system(shuffled_mesh(), 2), form, 2);
    rap_bsr bsr = new_bsr(t.distributed.a, (block_shape){2, 2}, form.local, (rap_layout)(_i % 2));
    bsr.cols = 0;
    ASSERT_OK(t.distributed.ctx,
              rap_matrix_wrap_bsr_rows(t.distributed.ctx, &bsr, &t.distributed.matrix));
    keep_matrix(t.distributed.matrix);
    rap_amg_options whole = merging(_i);
    const rap_amg_options distributed = whole;
    whole.block_size = 2;
    set_up_twins(&t, whole, distributed);
    assert_same_solve(&t, (rap_solve_options){0});

    rap_matrix *refused = NULL;
    bsr.block_height = team_rank() == team_size() - 1 ? 0 : 2;
    ASSERT_SHARED_STATUS(t.distributed.ctx,
                         rap_matrix_wrap_bsr_rows(t.distributed.ctx, &bsr, &refused),
                         RAP_ERROR_INVALID_ARGUMENT, "block_height");
}

/* The rows are dealt without regard to the nodes, so that some of those lie on several ranks. */
START_TEST(found_nodes_do_not_depend_on_the_ranks)
{
    if (!join_team(team_size_at(_i / 2)))
        return;
    supported solid =
        (_i % 2 ? solid_with_identity_rows : solid_without_fixed_rows)(test_size(5, 3), 8);
    solid.a = _i % 3 ? solid.a : without_zeros(solid.a);
    const int64_t rows = solid.a.rows;
    twins t = start_twins(new_team_context(), solid.a, plain_form((dealing)(_i % DEALINGS)), 1);
    rap_amg_options whole = merging(_i);
    rap_amg_options distributed = whole;
    whole.near_nullspace = modes_of(t.whole.ctx, RAP_VALUE_DOUBLE, solid, 0, rows);
    distributed.near_nullspace =
        modes_of(t.distributed.ctx, RAP_VALUE_DOUBLE, solid, t.rows.first, t.rows.count);
    set_up_twins(&t, whole, distributed);
    follow_updates(&t, RAP_REUSE_WEIGHTS);
    const number *x = random_vector(&t);
    const rap_solve_options options = {.op = RAP_OP_TRANSPOSE};
    assert_values_near(solve_twins(&t, reference_spmv(t.whole.a, x), options, options), x, rows,
                       1e-5);

    enum { WIDTH = 3 };
    number *r = new_array(WIDTH * t.rows.count, sizeof *r);
    for (int64_t k = 0; k < WIDTH * t.rows.count; k++)
        r[k] = x[t.rows.first + k % t.rows.count];
    const number *z =
        apply_to_columns(&t.distributed, RAP_OP_NONE, (columns){.count = WIDTH, .values = r});
    assert_values_near(gather_values(z + t.rows.count, t.rows.count), apply(&t.whole, x), rows,
                       1e-11);

    write_values(t.distributed.matrix, rows_of(with_entry(t.whole.a, 100, 100, 0), t.rows).values);
    ASSERT_SHARED_STATUS(
        t.distributed.ctx,
        rap_amg_update(t.distributed.amg, t.distributed.matrix, RAP_REUSE_GALERKIN),
        RAP_ERROR_ZERO_DIAGONAL, "row 100 ");
}

void add_system_tests(TCase *tests)
{
    tcase_add_loop_test(tests, air_has_the_same_bits, 0, team_count());
    tcase_add_loop_test(tests, a_system_by_unknown_has_the_same_bits, 0, team_count());
    tcase_add_loop_test(tests, a_thin_plate_has_the_same_bits, 0, team_count());
    tcase_add_loop_test(tests, a_quadratic_solid_gets_the_same_levels, 0,
                        test_size(DEALINGS + 2, 1));
    tcase_add_loop_test(tests, found_nodes_do_not_depend_on_the_ranks, 0, 2 * team_count());
    tcase_add_loop_test(tests, trials_choose_as_on_one_rank, 0, 2 * team_count());
    tcase_add_loop_test(tests, block_rows_give_the_same_levels, 0, team_count());
}
