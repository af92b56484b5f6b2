/* Gives a SELL copy its values on OpenMP. */
#ifndef RAP_SELL_KERNELS_CPU_FILL_H
#define RAP_SELL_KERNELS_CPU_FILL_H

#include "sell/kernels/cpu_quads.h"
#include "sell/kernels/fill.h"

typedef struct fill_job {
    csr a;
    rap_sell_arrays arrays;
    rap_row_totals totals;
    int64_t number;
    rap_panel panel;
} fill_job;

enum { PLACES_AT_ONCE = 4 };

/* These return whether any value has a nonzero low word. */
RAP_FN bool fill_one_by_one(const fill_job *job, int first)
{
    bool has_low_words = false;
    for (int place = first; place < first + PLACES_AT_ONCE; place++)
        has_low_words |=
            fill_place(job->a, job->arrays, job->totals, job->number, job->panel, place)
                .low_words != 0;
    return has_low_words;
}

#if HAS_QUADS
typedef struct quad_tally {
    quad sums, lumps, sizes;
    quad_bits bits; /* all of them, ORed */
} quad_tally;

/* As put_value. It also gives the values that the short words stand for. */
RAP_FN void put_quad(const quad_bits *bits, slot_words words, rap_panel_kind kind, int slot,
                     quad *rough)
{
    const uint64_t added = ((uint64_t)SHORT_ROUNDING << LOW_WORD_BITS) + (1U << 31);
    const quad_bits raised = *bits + added;
    const quad_words halves = __builtin_convertvector(raised >> LOW_WORD_BITS, quad_words);
    quad_words *packed = (quad_words *)(packed_words(words) + slot);
    if (is_packed(kind))
        *packed = (halves & SHORT_WORD_MASK) | (*packed & ~SHORT_WORD_MASK);
    else
        *(quad_halves *)(words.short_words + slot) =
            __builtin_convertvector(halves >> SHORT_WORD_BITS, quad_halves);
    if (words.middle_words)
        *(quad_halves *)(words.middle_words + slot) = __builtin_convertvector(halves, quad_halves);
    if (words.low_words)
        *(quad_words *)(words.low_words + slot) = __builtin_convertvector(*bits, quad_words);
    *rough = (quad)(raised & (uint64_t)SHORT_WORD_MASK << LOW_WORD_BITS);
}

/* Reads on past a row's end, and masks that out. */
RAP_FN void fill_quad(const double *const rows[QUAD], const quad_counts *counts, row_target to,
                      quad_tally *tally)
{
    for (int k = 0, slot = to.slots.first; k < to.slots.count; k++, slot += to.slots.pitch) {
        const quad loaded = {rows[0][k], rows[1][k], rows[2][k], rows[3][k]};
        const quad_bits bits = (quad_bits)(loaded + 0) & (quad_bits)(*counts > k); /* as_entry */
        quad rough;
        put_quad(&bits, to.words, to.kind, slot, &rough);
        tally->lumps += (quad)bits - rough;
        tally->bits |= bits;
        tally->sums += (quad)bits;
        tally->sizes += (quad)(bits & INT64_MAX);
    }
}

RAP_FN bool fill_places(const fill_job *job, int first)
{
    const row_target to = target_at(job->arrays, job->totals, job->number, job->panel, first);
    const double *values[QUAD];
    int64_t rows[QUAD];
    quad_counts counts = {0};
    bool is_usual = true;
    for (int n = 0; n < QUAD; n++) {
        rows[n] = row_at(job->a, job->arrays, job->number, job->panel, first + n);
        const row_entries row = entries_of(job->a, rows[n]);
        values[n] = job->a.values + row.begin;
        counts[n] = row.count;
        is_usual &= rows[n] < job->a.rows && row.begin <= job->a.nnz - to.slots.count &&
                    (job->panel.kind != RAP_PANEL_DIAGONALS || row.count == to.slots.count);
    }
    if (!is_usual)
        return fill_one_by_one(job, first);
    quad_tally tally = {0};
    fill_quad(values, &counts, to, &tally);
    for (int n = 0; n < QUAD; n++)
        write_totals(job->totals, (row_tally){tally.sums[n], tally.lumps[n], tally.sizes[n], 0, 0},
                     rows[n]);
    return low_word_of(tally.bits[0] | tally.bits[1] | tally.bits[2] | tally.bits[3]) != 0;
}
#else
#define fill_places fill_one_by_one
#endif

/* Rows that are sorted by length read a panel's values out of order, which the processor cannot
 * predict. Nor can it predict the few rows with gaps, which read their columns too. */
RAP_FN void prefetch_next_panel(const fill_job *job, int place)
{
    const int64_t first = (job->number + 1) * RAP_PANEL_ROWS + place;
    const int64_t begin = job->a.offsets[min64(job->a.rows, first)];
    const int64_t end = job->a.offsets[min64(job->a.rows, first + PLACES_AT_ONCE)];
    const bool may_have_gaps = job->panel.kind == RAP_PANEL_DIAGONALS &&
                               end - begin < (int64_t)PLACES_AT_ONCE * job->panel.diagonals;
    for (int64_t k = begin; k < end; k += 64 / (int)sizeof(rap_value)) {
        __builtin_prefetch(job->a.values + k);
        if (may_have_gaps)
            __builtin_prefetch(job->a.columns + k);
    }
}

RAP_FN uint64_t hash_of_panel(csr a, int64_t number)
{
    const int64_t end = a.offsets[min64(a.rows, (number + 1) * RAP_PANEL_ROWS)];
    uint64_t hash = 0;
    for (int64_t k = a.offsets[number * RAP_PANEL_ROWS]; k < end; k++)
        hash += hash_of(a.values[k], k);
    return hash;
}

RAP_VECTORISED static void fill_panels(fill_job job, span panels)
{
    uint64_t hash = 0;
    for (job.number = panels.begin; job.number < panels.end; job.number++) {
        bool has_low_words = false;
        job.panel = job.arrays.panels[job.number];
        for (int place = 0; place < RAP_PANEL_ROWS; place += PLACES_AT_ONCE) {
            prefetch_next_panel(&job, place);
            has_low_words |= fill_places(&job, place);
        }
        job.arrays.panels[job.number].has_low_words = has_low_words;
        hash += job.totals.hash ? hash_of_panel(job.a, job.number) : 0;
    }
    if (job.totals.hash)
        atomic_add(job.totals.hash, hash);
}

static void fill_values(rap_queue *queue, rap_local_csr a, rap_sell_arrays arrays,
                        rap_row_totals totals)
{
    const fill_job job = {.a = typed(a), .arrays = arrays, .totals = totals};
#pragma omp parallel num_threads(threads_for_entries(queue, a))
    fill_panels(job, panels_of_this_thread(a));
}

#endif
