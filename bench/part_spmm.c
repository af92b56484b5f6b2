/* The part that multiplies A by dense matrices. */
#include "libraries.h"
#include "parts.h"
#include "record.h"

#include <stdio.h>

static rap_status make_operands(const bench_run *run, int32_t columns, rap_layout layout,
                                bench_spmm *spmm, rap_dense **b)
{
    rap_array shape = {
        .struct_size = sizeof shape, .rows = run->a.cols, .cols = columns, .layout = layout};
    BENCH_TRY(rap_dense_copy(run->ctx, &shape, b));
    shape.rows = run->a.rows;
    BENCH_TRY(rap_dense_copy(run->ctx, &shape, &spmm->result));
    spmm->b = bench_array_of(*b);
    spmm->c = bench_array_of(spmm->result);
    return bench_fill_dense(run->ctx, *b);
}

static void time_spmm(bench_run *run, const char *part, const bench_spmm *spmm)
{
    const rap_csr *a = &run->a;
    const int64_t columns = spmm->b.cols;
    const bench_work work = {2 * (double)(a->nnz * columns),
                             (double)(12 * a->nnz + 8 * (a->rows + a->cols) * columns)};
    bench_begin_part(run, part, work);
    for (const bench_library *const *library = bench_libraries; *library; library++)
        if ((*library)->spmm && bench_takes_part(run, *library))
            (*library)->spmm(run, spmm);
}

static void run_shape(bench_run *run, bench_dense_check check, int32_t columns, rap_layout layout)
{
    char part[BENCH_NAME_BYTES];
    (void)snprintf(part, sizeof part, "spmm %d %s", columns,
                   layout == RAP_LAYOUT_ROW_MAJOR ? "row-major" : "column-major");
    bench_spmm spmm = {.check = check};
    rap_dense *b = NULL;
    const rap_status status = make_operands(run, columns, layout, &spmm, &b);
    bench_record_unprepared(run, part, run->ctx, status);
    if (status == RAP_SUCCESS)
        time_spmm(run, part, &spmm);
    rap_dense_destroy(spmm.result);
    rap_dense_destroy(b);
}

void bench_run_spmm(bench_run *run)
{
    if (!(run->options->parts & BENCH_PART_SPMM))
        return;
    const bench_list *columns = &run->options->columns;
    bench_dense_check check;
    const rap_status status = bench_dense_check_open(&check, &run->verifier, &run->a);
    bench_record_unprepared(run, "spmm", run->ctx, status);
    for (int i = 0; status == RAP_SUCCESS && i < columns->count; i++) {
        run_shape(run, check, columns->items[i], RAP_LAYOUT_ROW_MAJOR);
        run_shape(run, check, columns->items[i], RAP_LAYOUT_COLUMN_MAJOR);
    }
    bench_dense_check_close(&check);
}
