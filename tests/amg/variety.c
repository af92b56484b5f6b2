#include "amg/variety.h"

#include "amg/contrast_matrices.h"
#include "amg/system_matrices.h"

static variety real_variety(int i, int rows)
{
    const int side = test_size(36, 9);
    switch (i) {
    case 0: /* enough rows for panels that list their diagonals */
        return (variety){diffusion(test_size(40, 29), 0), {.mixed_precision = RAP_MIXED_ON}};
    case 1:
        return (variety){generated("mesh:%d", test_size(9, 5)),
                         {.mixed_precision = RAP_MIXED_ON, .aggressive_levels = 1}};
    case 2:
        return (variety){convection_grid(rows),
                         {.cycle = RAP_CYCLE_F, .smoother = RAP_SMOOTHER_L1_JACOBI}};
    case 3:
        return (variety){convection_grid(rows),
                         {.cycle = RAP_CYCLE_W, .smoother = RAP_SMOOTHER_GAUSS_SEIDEL}};
    case 4:
        return (variety){disordered(convection_grid(rows)), {.method = RAP_METHOD_AGGREGATION}};
    case 5:
        return (variety){generated("upwind:%d", side), {.method = RAP_METHOD_AIR}};
    case 6:
        return (variety){
            generated("supg:%d", side),
            {.method = RAP_METHOD_AIR, .sweeps = 3, .cycle = RAP_CYCLE_F, .max_levels = 4}};
    case 7:
        return (variety){mixed_system(grid(rows / 2), 3), {.block_size = 3, .cycle = RAP_CYCLE_F}};
    case 8:
        return (variety){mixed_system(grid(rows / 2), 5),
                         {.block_size = 5, .mixed_precision = RAP_MIXED_ON}};
    case 9:
        return (variety){driven_system(rows / 2), {.block_size = 2}};
    case 10:
        return (variety){dirichlet_grid(rows), {.max_levels = 2}};
    case 11:
        return (variety){
            with_scales(manufactured(convection_grid(rows)), RANDOM_SCALES, UNSCALED).a, {0}};
    case 12:
        return (variety){with_scales(manufactured(grid(rows)), UNSCALED, TWO_ROOTS).a, {0}};
    case 13:
        return (variety){diffusion(test_size(40, 29), 0), {.mixed_precision = RAP_MIXED_SHORT}};
    case 14:
        return (variety){disordered(convection_grid(rows)), {.mixed_precision = RAP_MIXED_SHORT}};
    case 15:
        return (variety){convection_grid(rows),
                         {.plan_budget = RAP_NONE, .mixed_precision = RAP_MIXED_SHORT}};
    case 16:
        return (variety){phase_field(rows / 2, 1), {.method = RAP_METHOD_NODAL, .block_size = 2}};
    default:
        return (variety){convection_grid(rows),
                         {.plan_budget = RAP_NONE, .mixed_precision = RAP_MIXED_ON}};
    }
}

static variety complex_variety(int i, int rows)
{
    const rap_amg_options options = {.smoother = (rap_smoother)(1 + i % 3),
                                     .cycle = (rap_cycle)(i / 4 % 3),
                                     .block_size = i % 6 == 4 ? 2 : 1,
                                     .mixed_precision = (rap_mixed_precision)(i / 2 % 2)};
    const host_matrix a = i % 2 ? shifted_grid(rows, make_number(0, 0.25)) : hermitian_grid(rows);
    return (variety){options.block_size > 1 ? mixed_system(a, 2) : a, options};
}

variety variety_at(int i, rap_value_type type)
{
    variety chosen = (is_complex(type) ? complex_variety : real_variety)(i, usual_rows());
    chosen.options.coarse_rows = FEW_COARSE_ROWS;
    return chosen;
}
