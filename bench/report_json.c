#include "report.h"

#include <inttypes.h>
#include <math.h>

static void write_string(FILE *file, const char *text)
{
    (void)fputc('"', file);
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte < ' ' || *byte == '"' || *byte == '\\')
            (void)fprintf(file, "\\u%04x", *byte);
        else
            (void)fputc(*byte, file);
    }
    (void)fputc('"', file);
}

static void write_text(FILE *file, const char *before, const char *key, const char *text)
{
    (void)fprintf(file, "%s\"%s\": ", before, key);
    write_string(file, text);
}

static void write_number(FILE *file, double value)
{
    if (isfinite(value))
        (void)fprintf(file, "%.15g", value);
    else
        (void)fputs("null", file);
}

/* Zero stands for "not known", and is left out. */
static void write_if_known(FILE *file, const char *key, double value)
{
    if (value == 0)
        return;
    (void)fprintf(file, ", \"%s\": ", key);
    write_number(file, value);
}

static void write_lag(FILE *file, bench_lag lag)
{
    write_if_known(file, "lag", lag.steps);
    if (lag.keeps_old_matrix)
        (void)fputs(", \"keeps_old_matrix\": true", file);
}

static void write_row(FILE *file, const bench_row *row)
{
    const bench_measurement *measured = &row->measured;
    write_text(file, "\n    {", "part", row->part);
    write_text(file, ", ", "task", bench_task_name(measured->task));
    write_text(file, ", ", "library", measured->library);
    if (*row->failure) {
        write_text(file, ", ", "failure", row->failure);
        (void)fputc('}', file);
        return;
    }
    write_if_known(file, "seconds", measured->seconds);
    write_if_known(file, "ratio", row->ratio);
    write_if_known(file, "gflops", row->gflops);
    write_if_known(file, "gbytes_per_second", row->gbytes_per_second);
    write_if_known(file, "floor_share", row->floor_share);
    write_if_known(file, "peak_bytes", (double)measured->peak_bytes);
    write_if_known(file, "plan_bytes", (double)measured->plan_bytes);
    write_if_known(file, "iterations", (double)measured->iterations);
    write_lag(file, measured->lag);
    (void)fprintf(file, ", \"error\": %.3g}", measured->error);
}

static void write_figures(FILE *file, const bench_results *results, bool of_ratios)
{
    const char *separator = "";
    (void)fprintf(file, ",\n   \"%s\": {", of_ratios ? "ratios" : "figures");
    for (int i = 0; i < results->figure_count; i++) {
        if (results->figures[i].is_ratio != of_ratios)
            continue;
        (void)fprintf(file, "%s\n    \"%s\": ", separator, results->figures[i].name);
        write_number(file, results->figures[i].value);
        separator = ",";
    }
    (void)fputc('}', file);
}

static void write_best(FILE *file, const bench_results *results)
{
    const char *separator = "";
    (void)fputs(",\n   \"best\": {", file);
    for (int i = 0; i < results->figure_count; i++) {
        const bench_best *best = &results->figures[i].best;
        if (!best->setting)
            continue;
        (void)fprintf(file, "%s\n    \"%s\": ", separator, results->figures[i].name);
        write_text(file, "{", "setting", best->setting);
        write_lag(file, best->lag);
        write_if_known(file, "peer", best->theirs);
        write_if_known(file, "rapamg", best->ours);
        (void)fputc('}', file);
        separator = ",";
    }
    (void)fputc('}', file);
}

void bench_json_begin(FILE *file)
{
    write_text(file, "{", "version", rap_version());
    (void)fputs(", \"runs\": [", file);
}

void bench_json_add_run(FILE *file, const bench_run *run, bool is_first)
{
    write_text(file, is_first ? "\n  {" : ",\n  {", "problem", run->problem);
    write_text(file, ", ", "backend", rap_backend_name(run->context.backend));
    write_text(file, ", ", "device", run->context.device_name);
    (void)fprintf(file,
                  ", \"threads\": %d,\n   \"rows\": %" PRId64 ", \"cols\": %" PRId64
                  ", \"nnz\": %" PRId64,
                  run->context.threads, run->a.rows, run->a.cols, run->a.nnz);
    write_if_known(file, "copy_gbytes_per_second", 1e-9 * run->bandwidth);
    (void)fputs(",\n   \"measurements\": [", file);
    for (int i = 0; i < run->results.row_count; i++) {
        (void)fputs(i ? "," : "", file);
        write_row(file, &run->results.rows[i]);
    }
    (void)fputc(']', file);
    write_figures(file, &run->results, false);
    write_figures(file, &run->results, true);
    write_best(file, &run->results);
    (void)fputc('}', file);
    (void)fflush(file);
}

void bench_json_end(FILE *file)
{
    (void)fputs("]}\n", file);
}
