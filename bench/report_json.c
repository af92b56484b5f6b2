#include "report_json.h"
#include "json_values.h"

/* Zero stands for "not known", and is left out. */
static void put_known_real(json_t **object, const char *key, double number)
{
    if (number != 0)
        put_member(object, key, real_value(number));
}

static void put_known_count(json_t **object, const char *key, int64_t count)
{
    if (count != 0)
        put_member(object, key, json_integer(count));
}

static void put_lag(json_t **object, bench_lag lag)
{
    put_known_count(object, "lag", lag.steps);
    if (lag.keeps_old_matrix)
        put_member(object, "keeps_old_matrix", json_true());
}

static json_t *row_value(const bench_row *row)
{
    const bench_measurement *measured = &row->measured;
    json_t *object = json_object();
    put_member(&object, "part", text_value(row->part));
    put_member(&object, "task", text_value(bench_task_name(measured->task)));
    put_member(&object, "library", text_value(measured->library));
    if (*row->failure) {
        put_member(&object, "failure", text_value(row->failure));
        return object;
    }
    put_known_real(&object, "seconds", measured->seconds);
    put_known_real(&object, "ratio", row->ratio);
    put_known_real(&object, "gflops", row->gflops);
    put_known_real(&object, "gbytes_per_second", row->gbytes_per_second);
    put_known_real(&object, "floor_share", row->floor_fraction);
    put_known_count(&object, "peak_bytes", measured->peak_bytes);
    put_known_count(&object, "held_bytes", measured->held_bytes);
    put_known_count(&object, "plan_bytes", measured->plan_bytes);
    put_known_count(&object, "iterations", measured->iterations);
    put_lag(&object, measured->lag);
    put_member(&object, "error", real_value(measured->error));
    return object;
}

static json_t *rows_value(const bench_results *results)
{
    json_t *array = json_array();
    for (int i = 0; i < results->row_count; i++)
        put_element(&array, row_value(&results->rows[i]));
    return array;
}

static json_t *figures_value(const bench_results *results, bool of_ratios)
{
    json_t *object = json_object();
    for (int i = 0; i < results->figure_count; i++)
        if (results->figures[i].is_ratio == of_ratios)
            put_member(&object, results->figures[i].name, real_value(results->figures[i].value));
    return object;
}

static json_t *best_value(const bench_best *best)
{
    json_t *object = json_object();
    put_member(&object, "setting", text_value(best->setting));
    put_lag(&object, best->lag);
    put_known_real(&object, "peer", best->theirs);
    put_known_real(&object, "rapamg", best->ours);
    return object;
}

static json_t *best_by_figure(const bench_results *results)
{
    json_t *object = json_object();
    for (int i = 0; i < results->figure_count; i++)
        if (results->figures[i].best.setting)
            put_member(&object, results->figures[i].name, best_value(&results->figures[i].best));
    return object;
}

static json_t *run_value(const bench_run *run)
{
    json_t *object = json_object();
    put_member(&object, "problem", text_value(run->problem));
    put_member(&object, "backend", text_value(rap_backend_name(run->context.backend)));
    put_member(&object, "device", text_value(run->context.device_name));
    put_member(&object, "threads", json_integer(run->context.threads));
    put_member(&object, "rows", json_integer(run->a.rows));
    put_member(&object, "cols", json_integer(run->a.cols));
    put_member(&object, "nnz", json_integer(run->a.nnz));
    put_member(&object, "block_size", json_integer(run->block_size));
    put_member(&object, "tolerance", real_value(run->options->tolerance));
    put_known_real(&object, "copy_gbytes_per_second", 1e-9 * run->bandwidth);
    put_member(&object, "measurements", rows_value(&run->results));
    put_member(&object, "figures", figures_value(&run->results, false));
    put_member(&object, "ratios", figures_value(&run->results, true));
    put_member(&object, "best", best_by_figure(&run->results));
    return object;
}

/* The runs go out one by one, so that a peer that aborts does not take the earlier ones along. */
void bench_json_begin(FILE *file)
{
    (void)fprintf(file, "{\"version\": \"%s\", \"runs\": [\n", rap_version());
}

bool bench_json_add_run(FILE *file, const bench_run *run, bool is_first)
{
    json_t *value = run_value(run);
    (void)fputs(is_first ? "" : ",\n", file);
    const bool is_whole = write_json(file, value, JSON_INDENT(1));
    json_decref(value);
    (void)fflush(file);
    return is_whole;
}

void bench_json_end(FILE *file)
{
    (void)fputs("]}\n", file);
}
