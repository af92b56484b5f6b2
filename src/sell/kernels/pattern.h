/* Plans a SELL copy; exports the pattern table. */
#ifdef __cplusplus
#include "sell/kernels/gpu_shapes.hip"
#else
#include "sell/kernels/cpu_shapes.h"
#endif
#include "sell/kernels/restore.h"

RAP_FN int64_t longest_row_of(rap_sell_plan plan, int64_t panel)
{
    return panel * RAP_PANEL_ROWS + plan.surveys[panel].longest_row;
}

/* Whether row i has only diagonals that the row `model` has, in the same order. */
RAP_FN bool follows(csr a, int64_t model, int64_t i)
{
    const rap_offset end = a.offsets[i + 1];
    const rap_offset model_end = a.offsets[model + 1];
    rap_offset k = a.offsets[i];
    if (end - k == model_end - a.offsets[model]) {
        rap_index differences = 0;
        for (rap_offset m = a.offsets[model]; k < end; k++, m++)
            differences |= (a.columns[k] - a.columns[m]) ^ (rap_index)(i - model);
        return differences == 0;
    }
    for (rap_offset m = a.offsets[model]; k < end && end - k <= model_end - m; m++)
        if (a.columns[k] - i == a.columns[m] - model)
            k++;
    return k == end;
}

RAP_FN void check_diagonals(rap_sell_plan plan, int64_t i)
{
    const int64_t panel = i / RAP_PANEL_ROWS;
    uint32_t *is_off = &plan.surveys[panel].is_off_diagonals;
    if (!atomic_read(is_off) && !follows(typed(plan.a), longest_row_of(plan, panel), i))
        atomic_write(is_off, 1);
}

RAP_FN void note_reach(rap_sell_plan plan, int64_t i)
{
    const csr a = typed(plan.a);
    const row_entries row = entries_of(a, i);
    const rap_offset last = row.begin + row.count - 1;
    int64_t reach = 0;
    for (rap_offset k = row.begin; k <= last; k = plan.a.sorted && k < last ? last : k + 1)
        reach = max64(reach, max64(a.columns[k] - i, i - a.columns[k]));
    atomic_raise(plan.reach, (uint64_t)reach);
}

/* A sorted row needs only a look at its ends, unless those are far apart. */
RAP_FN bool has_wide_stride(rap_local_csr local, int64_t base, int64_t i)
{
    const csr a = typed(local);
    const rap_offset end = a.offsets[i + 1];
    if (a.offsets[i] == end || (local.sorted && a.columns[end - 1] - base <= UINT16_MAX))
        return false;
    uint64_t strides = 0;
    for (rap_offset k = a.offsets[i]; k < end; k++) {
        strides |= (uint64_t)(a.columns[k] - base);
        base = a.columns[k];
    }
    return strides > UINT16_MAX;
}

RAP_FN void check_strides(rap_sell_plan plan, int64_t i)
{
    const int64_t number = i / RAP_PANEL_ROWS;
    const rap_panel *panel = &plan.arrays.panels[number];
    const bool has_diagonals = panel->kind == RAP_PANEL_DIAGONALS;
    if (!has_diagonals && has_wide_stride(plan.a, panel->base, i))
        atomic_set(&plan.surveys[number].is_wide, 1);
    if (plan.reach && (!has_diagonals || i == longest_row_of(plan, number)))
        note_reach(plan, i);
}

/* A slot on a diagonal takes 4 bytes and one with a stride 6. So diagonals are smaller even with up
 * to half as many padded slots as entries. */
RAP_FN bool suits_diagonals(rap_sell_plan plan, int64_t panel)
{
    const csr a = typed(plan.a);
    const int64_t first = panel * RAP_PANEL_ROWS;
    const int64_t model = longest_row_of(plan, panel);
    const int64_t entries = a.offsets[min64(a.rows, first + RAP_PANEL_ROWS)] - a.offsets[first];
    bool suits = !plan.surveys[panel].is_off_diagonals &&
                 4 * (int64_t)RAP_PANEL_ROWS * row_length(a, model) <= 6 * entries;
    for (rap_offset k = a.offsets[model]; suits && k < a.offsets[model + 1]; k++) {
        const int64_t column = first + a.columns[k] - model;
        suits = column >= plan.safe_begin && column + RAP_PANEL_ROWS <= plan.safe_end;
    }
    return suits;
}

/* Those that hold the panel's columns. They fill whole sectors, so later ones stay aligned. */
RAP_FN int32_t column_words_of(rap_panel panel)
{
    if (panel.kind == RAP_PANEL_DIAGONALS)
        return (2 * panel.diagonals + 31) / 32 * 32;
    return panel.kind == RAP_PANEL_WIDE ? 2 * panel.slots : panel.slots;
}

RAP_FN void shape_panel(rap_sell_plan plan, int64_t panel)
{
    rap_panel *shaped = &plan.arrays.panels[panel];
    if (shaped->kind == RAP_PANEL_DIAGONALS) {
        shaped->slots = RAP_PANEL_ROWS * shaped->diagonals;
    } else {
        shaped->kind = plan.surveys[panel].is_wide ? RAP_PANEL_WIDE : RAP_PANEL_NARROW;
        shaped->slots = STRIDED_LANES * plan.arrays.ends[(panel + 1) * SLICES_IN_PANEL - 1];
    }
    const int32_t words = column_words_of(*shaped);
    shaped->first_short_word = shaped->kind == RAP_PANEL_NARROW ? 0 : words;
    plan.slots[panel] = shaped->slots;
    plan.column_words[panel] = words + (plan.arrays.has_short_words ? shaped->slots : 0);
}

static void shape_panels(rap_queue *queue, rap_sell_plan plan)
{
    const int64_t panels = panel_count(plan.a.rows);
    start_panels(queue, plan);
    RAP_FOR_EACH(queue, i, plan.a.rows, check_diagonals(plan, i));
    RAP_FOR_EACH(queue, panel, panels,
                 plan.arrays.panels[panel].kind =
                     suits_diagonals(plan, panel) ? RAP_PANEL_DIAGONALS : RAP_PANEL_NARROW);
    RAP_FOR_EACH(queue, i, plan.a.rows, check_strides(plan, i));
    sort_panels(queue, plan);
    RAP_FOR_EACH(queue, panel, panels, shape_panel(plan, panel));
}

RAP_FN void place_panel(rap_sell_plan plan, int64_t panel)
{
    const csr a = typed(plan.a);
    const int64_t model = longest_row_of(plan, panel);
    rap_panel *placed = &plan.arrays.panels[panel];
    placed->first_slot = plan.slots[panel];
    placed->first_column_word = plan.column_words[panel];
    for (int k = 0; placed->kind == RAP_PANEL_DIAGONALS && k < placed->diagonals; k++)
        wide_words(plan.arrays, placed)[k] = (int32_t)(a.columns[a.offsets[model] + k] - model);
}

/* A stride that is to be packed is written with a short word of 0. */
RAP_FN void fill_strides(csr a, rap_sell_arrays arrays, int64_t place)
{
    const int64_t number = place / RAP_PANEL_ROWS;
    const rap_panel panel = arrays.panels[number];
    if (panel.kind == RAP_PANEL_DIAGONALS)
        return;
    const row_slots slots = strided_slots(arrays, number, (int)(place % RAP_PANEL_ROWS));
    const row_entries row = entries_of(a, number * RAP_PANEL_ROWS + arrays.order[place].row);
    const bool is_wide = panel.kind == RAP_PANEL_WIDE || arrays.has_short_words;
    uint16_t *narrow = arrays.column_words + panel.first_column_word + slots.first;
    int32_t *wide = is_wide ? wide_words(arrays, &panel) + slots.first : NULL;
    int64_t before = panel.base;
    for (int k = 0, slot = 0; k < slots.count; k++, slot += slots.pitch) {
        const int64_t column = k < row.count ? a.columns[row.begin + k] : before;
        if (is_wide)
            wide[slot] = (int32_t)(column - before);
        else
            narrow[slot] = (uint16_t)(column - before);
        before = column;
    }
}

static void fill_columns(rap_queue *queue, rap_sell_plan plan)
{
    const int64_t panels = panel_count(plan.a.rows);
    RAP_FOR_EACH(queue, panel, panels, place_panel(plan, panel));
    RAP_FOR_EACH(queue, place, panels * RAP_PANEL_ROWS,
                 fill_strides(typed(plan.a), plan.arrays, place));
}

RAP_KERNEL_TABLE(rap_sell_pattern_kernels) = {
    .slices_in_panel = SLICES_IN_PANEL,
    .shape_panels = shape_panels,
    .fill_columns = fill_columns,
    .restore_rows = restore_rows,
};
