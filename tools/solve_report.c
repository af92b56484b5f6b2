#include "solve_report.h"
#include "descriptors.h"
#include "names.h"
#include "outputs.h"
#include "overwrites.h"
#include "program.h"
#include "ranks.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const double MIB = 1024.0 * 1024.0;
static const double PROGRESS_SECONDS = 0.1;
static const mode_t NEW_FOLDER_MODE = 0777;

rap_status print_levels(session *s, const rap_amg *amg)
{
    rap_amg_report report = {.struct_size = sizeof report};
    TRY(rap_amg_get_report(amg, &report));
    TRY(sum_over_ranks(s, &report.bytes, 1));
    say(s, "method: %s; smoother: %s", rap_method_name((int)report.method),
        rap_smoother_name((int)report.smoother));
    if (report.method == RAP_METHOD_SCHUR)
        say(s, "Schur complement: %s",
            rap_schur_approximation_name((int)report.schur_approximation));
    say(s, "%s", "");
    say(s, "%5s %12s %14s %8s%s", "level", "rows", "entries", "per row",
        report.parts ? "  part" : "");
    for (int32_t i = 0; i < report.levels; i++) {
        rap_level_report level = {.struct_size = sizeof level};
        TRY(rap_amg_get_level(amg, i, &level));
        const bool is_named = report.parts > 0 && level.level_in_part == 0;
        say(s, "%5" PRId32 " %12" PRId64 " %14" PRId64 " %8.1f%s%s", i, level.rows, level.nnz,
            level.rows ? (double)level.nnz / (double)level.rows : 0, is_named ? "  " : "",
            is_named ? rap_part_name((int)level.part) : "");
    }
    say(s, "operator complexity %.2f, grid complexity %.2f, %.1f MiB", report.operator_complexity,
        report.grid_complexity, (double)report.bytes / MIB);
    say(s, "%s", "");
    say(s, "%4s  %-8s %10s %10s  %-8s %10s %9s %9s", "step", "kind", "prepare s", "solve s",
        "krylov", "iterations", "residual", "scaled");
    return RAP_SUCCESS;
}

/* A note is said when it first applies. That a rebuild is due is said for as long as it is. */
static void print_notes(session *s, int number, const step *done)
{
    const uint32_t known = number > 0 ? done[-1].notes & ~(uint32_t)RAP_NOTE_REBUILD_DUE : 0;
    for (int bit = 0; note_name(bit); bit++)
        if (done->notes & ~known & 1U << bit)
            say(s, "      note: %s", rap_note_string((rap_note)(1U << bit)));
}

void print_step(session *s, int number, const step *done)
{
    const rap_solve_report *solve = &done->solve;
    say(s, "%4d  %-8s %10.4f %10.4f  %-8s %10" PRId64 " %9.2e %9.2e  %s", number, done->kind,
        done->prepare_seconds, done->solve_seconds, krylov_name((int)solve->krylov),
        solve->iterations, solve->residual, solve->scaled_residual,
        solve->stop == RAP_STOP_CONVERGED ? "converged" : "not converged");
    if (s->given.null_space)
        say(s, "      the null space removed %.2e of the right side", solve->removed_share);
    if (solve->guess_solutions > 0)
        say(s,
            "      the guess from %" PRId64
            " earlier solutions left %.2e of the residual, and saved about %.1f iterations",
            solve->guess_solutions, solve->guess_reduction, solve->saved_iterations);
    if (solve->stop == RAP_STOP_CONVERGED && *solve->advice &&
        (number == 0 || done[-1].solve.advice != solve->advice))
        say(s, "      that was slow: %s", solve->advice);
    print_notes(s, number, done);
}

/* The most that the library has held on a rank: summed over the ranks, and the greatest. */
static rap_status find_peaks(session *s, int64_t *sum, int64_t *greatest)
{
    rap_context_report context = {.struct_size = sizeof context};
    TRY(rap_context_get_report(s->ctx, &context));
    *sum = *greatest = context.peak_bytes;
    TRY(sum_over_ranks(s, sum, 1));
    return greatest_over_ranks(s, greatest, 1);
}

rap_status print_ranks(session *s, const rap_amg *amg, const step *last)
{
    if (!program.uses_mpi)
        return RAP_SUCCESS;
    int64_t sum = 0;
    int64_t greatest = 0;
    TRY(find_peaks(s, &sum, &greatest));
    TRY(print_traffic(s, amg, &last->prepare_traffic, &last->solve_traffic));
    say(s, "peak memory: %.1f MiB on all ranks, at most %.1f MiB on one", (double)sum / MIB,
        (double)greatest / MIB);
    return RAP_SUCCESS;
}

static json_t *levels_value(const rap_amg *amg, int32_t count)
{
    json_t *levels = json_array();
    rap_level_report level = {.struct_size = sizeof level};
    for (int32_t i = 0; i < count && rap_amg_get_level(amg, i, &level) == RAP_SUCCESS; i++) {
        json_t *sizes = json_object();
        put_member(&sizes, "part", text_value(rap_part_name((int)level.part)));
        put_member(&sizes, "rows", json_integer(level.rows));
        put_member(&sizes, "nnz", json_integer(level.nnz));
        put_member(&sizes, "aggressive", json_boolean(level.is_aggressive));
        put_member(&sizes, "low_order", json_boolean(level.is_low_order));
        put_member(&sizes, "mixed_precision", json_boolean(level.is_mixed));
        put_member(&sizes, "entry_bits", json_integer(level.entry_bits));
        put_member(&sizes, "sweeps", json_integer(level.sweeps));
        put_member(&sizes, "interpolation_entries", json_integer(level.interpolation_entries));
        put_member(&sizes, "correction_weight", json_real(level.correction_weight));
        if (program.uses_mpi)
            put_member(&sizes, "ranks", json_integer(level.ranks));
        put_element(&levels, sizes);
    }
    return levels;
}

rap_status put_levels(session *s, const rap_amg *amg)
{
    json_t **out = &s->json;
    rap_amg_report report = {.struct_size = sizeof report};
    TRY(rap_amg_get_report(amg, &report));
    TRY(sum_over_ranks(s, &report.bytes, 1));
    put_member(out, "method", text_value(rap_method_name((int)report.method)));
    put_member(out, "smoother", text_value(rap_smoother_name((int)report.smoother)));
    if (report.method == RAP_METHOD_SCHUR)
        put_member(out, "schur_approximation",
                   text_value(rap_schur_approximation_name((int)report.schur_approximation)));
    put_member(out, "levels", levels_value(amg, report.levels));
    put_member(out, "operator_complexity", real_value(report.operator_complexity));
    put_member(out, "grid_complexity", real_value(report.grid_complexity));
    put_member(out, "hierarchy_bytes", json_integer(report.bytes));
    int64_t sum = 0;
    int64_t greatest = 0;
    TRY(find_peaks(s, &sum, &greatest));
    put_member(out, "peak_bytes", json_integer(sum));
    if (program.uses_mpi)
        put_member(out, "rank_peak_bytes", json_integer(greatest));
    return RAP_SUCCESS;
}

static json_t *notes_value(uint32_t notes)
{
    json_t *names = json_array();
    for (int bit = 0; note_name(bit); bit++)
        if (notes & 1U << bit)
            put_element(&names, text_value(note_name(bit)));
    return names;
}

static json_t *step_value(const step *done)
{
    json_t *object = json_object();
    put_member(&object, "kind", text_value(done->kind));
    put_member(&object, "coarse_lag", json_integer(done->coarse_lag));
    put_member(&object, "prepare_seconds", real_value(done->prepare_seconds));
    put_member(&object, "solve_seconds", real_value(done->solve_seconds));
    put_member(&object, "iterations", json_integer(done->solve.iterations));
    put_member(&object, "residual", real_value(done->solve.residual));
    put_member(&object, "scaled_residual", real_value(done->solve.scaled_residual));
    put_member(&object, "tested_residual", real_value(done->solve.tested_residual));
    put_member(&object, "estimated_error", real_value(done->solve.estimated_error));
    put_member(&object, "removed_share", real_value(done->solve.removed_share));
    put_member(&object, "guess_solutions", json_integer(done->solve.guess_solutions));
    put_member(&object, "guess_reduction", real_value(done->solve.guess_reduction));
    put_member(&object, "saved_iterations", real_value(done->solve.saved_iterations));
    put_member(&object, "converged", json_boolean(done->solve.stop == RAP_STOP_CONVERGED));
    put_member(&object, "advice", text_value(done->solve.advice));
    put_member(&object, "krylov", text_value(krylov_name((int)done->solve.krylov)));
    put_member(&object, "matrix", text_value(done->matrix));
    put_member(&object, "notes", notes_value(done->notes));
    put_member(&object, "rebuild_due", json_boolean(done->notes & RAP_NOTE_REBUILD_DUE));
    if (program.uses_mpi) {
        put_member(&object, "prepare_traffic", traffic_value(&done->prepare_traffic));
        put_member(&object, "solve_traffic", traffic_value(&done->solve_traffic));
    }
    return object;
}

void put_steps(session *s, const step *steps, int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        put_element(&array, step_value(&steps[i]));
    put_member(&s->json, "steps", array);
}

rap_status check_level_files(session *s, const rap_amg *amg)
{
    rap_amg_report report = {.struct_size = sizeof report};
    TRY(rap_amg_get_report(amg, &report));
    if (!s->given.levels_folder)
        return RAP_SUCCESS;
    return agree(s, is_leader(s) ? refuse_overwrites_by_levels(s, report.levels) : RAP_SUCCESS);
}

rap_status write_levels(session *s, const rap_amg *amg)
{
    const char *folder = s->given.levels_folder;
    if (!folder)
        return RAP_SUCCESS;
    if (is_leader(s) && mkdir(folder, NEW_FOLDER_MODE) != 0 && errno != EEXIST)
        return FAIL(s, RAP_ERROR_FILE, "cannot make %s: %s", folder, strerror(errno));
    rap_amg_report report = {.struct_size = sizeof report};
    TRY(rap_amg_get_report(amg, &report));
    for (int32_t i = 0; i < report.levels; i++) {
        rap_level_report level = {.struct_size = sizeof level};
        TRY(rap_amg_get_level(amg, i, &level));
        TRY(gather_and_write_matrix(s, level.a, level_path(folder, 'A', i).text));
        if (level.p)
            TRY(gather_and_write_matrix(s, level.p, level_path(folder, 'P', i).text));
    }
    return RAP_SUCCESS;
}

static rap_status refuse_history(session *s)
{
    return FAIL(s, RAP_ERROR_FILE, "cannot write %s: %s", s->given.history, strerror(errno));
}

/* To open a descriptor's name again would empty the file that it leads to. */
static FILE *open_stream(const char *name)
{
    const int descriptor = descriptor_of_output(name);
    if (descriptor < 0)
        return fopen(name, "we");
    return descriptor == STDOUT_FILENO ? stdout : fdopen(dup(descriptor), "w");
}

rap_status open_history(monitor *watch)
{
    const char *name = watch->s->given.history;
    if (!name || !is_leader(watch->s))
        return RAP_SUCCESS;
    watch->history = open_stream(name);
    if (!watch->history || fputs("step,iteration,residual\n", watch->history) == EOF ||
        fflush(watch->history) != 0)
        return refuse_history(watch->s);
    return RAP_SUCCESS;
}

rap_status close_history(monitor *watch)
{
    FILE *history = watch->history;
    watch->history = NULL;
    if (!history || history == stdout)
        return RAP_SUCCESS;
    const bool failed = ferror(history);
    return fclose(history) != 0 || failed ? refuse_history(watch->s) : RAP_SUCCESS;
}

int on_iteration(void *user, int64_t iteration, double residual)
{
    monitor *watch = user;
    if (watch->history)
        (void)fprintf(watch->history, "%d,%" PRId64 ",%.17g\n", watch->step, iteration, residual);
    if (watch->s->on_terminal && watch->history != stdout &&
        clock_seconds() > watch->shown_at + PROGRESS_SECONDS) {
        char text[MESSAGE_BYTES];
        (void)snprintf(text, sizeof text, "step %d: iteration %" PRId64 ", residual %.2e",
                       watch->step, iteration, residual);
        show_progress(watch->s, text);
        watch->shown_at = clock_seconds();
    }
    return 0;
}
