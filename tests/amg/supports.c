#include "amg/supports.h"

#include "amg/system_matrices.h"
#include "support/harness.h"
#include "support/random.h"

static void write_modes(plate shape, int64_t row, number *modes)
{
    const int64_t axis = row % 3;
    const int64_t next = (axis + 1) % 3;
    const int64_t last = (axis + 2) % 3;
    for (int mode = 0; mode < SOLID_MODES; mode++)
        modes[mode] = mode == axis;
    modes[3 + next] = shape.coordinates[last * shape.nodes + row / 3];
    modes[3 + last] = -shape.coordinates[next * shape.nodes + row / 3];
}

supported with_fixed_rows(supported floating, const bool *is_fixed, bool eliminates)
{
    const host_matrix k = floating.a;
    const int count = floating.mode_count;
    int64_t *numbers = new_array(k.rows, sizeof *numbers);
    int64_t rows = 0;
    for (int64_t i = 0; i < k.rows; i++)
        numbers[i] = eliminates && is_fixed[i] ? -1 : rows++;
    supported made = {start_matrix(rows, rows, k.nnz), count,
                      new_array(rows * count, sizeof(number))};
    for (int64_t i = 0; i < k.rows; i++) {
        if (numbers[i] < 0)
            continue;
        for (int64_t at = k.offsets[i]; at < k.offsets[i + 1]; at++) {
            const int64_t j = k.columns[at];
            if (numbers[j] >= 0)
                add_entry(&made.a, numbers[j], is_fixed[i] || is_fixed[j] ? i == j : k.values[at]);
        }
        end_row(&made.a);
        for (int mode = 0; mode < count; mode++)
            made.modes[numbers[i] * count + mode] = floating.modes[i * count + mode];
    }
    return made;
}

static supported support(int side, int one_in, bool eliminates)
{
    const plate shape = thin_plate(side, 3.0 / side);
    const int64_t rows = shape.a.rows;
    const supported floating = {shape.a, SOLID_MODES,
                                new_array(rows * SOLID_MODES, sizeof(number))};
    generator random = {.state = 7};
    bool *is_fixed = new_array(rows, sizeof *is_fixed);
    for (int64_t i = 0; i < rows; i++) {
        is_fixed[i] = random_below(&random, one_in) == 0;
        write_modes(shape, i, floating.modes + i * SOLID_MODES);
    }
    return with_fixed_rows(floating, is_fixed, eliminates);
}

supported solid_without_fixed_rows(int side, int one_in)
{
    return support(side, one_in, true);
}

supported solid_with_identity_rows(int side, int one_in)
{
    return support(side, one_in, false);
}

const rap_dense *modes_of(rap_context *ctx, rap_value_type type, supported solid, int64_t first,
                          int64_t count)
{
    const rap_array array = {.rows = count,
                             .cols = solid.mode_count,
                             .value_type = type,
                             .layout = RAP_LAYOUT_ROW_MAJOR};
    return new_dense(ctx, array, solid.modes + first * solid.mode_count, WRAP_NATIVE);
}
