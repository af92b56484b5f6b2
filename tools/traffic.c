#include "traffic.h"
#include "program.h"
#include "ranks.h"

#include <stdlib.h>

/* This rank's counters as they stand. */
static rap_status read_counters(session *s, const rap_amg *amg, traffic *counters)
{
    rap_context_report context = {.struct_size = sizeof context};
    rap_amg_report report = {.struct_size = sizeof report};
    TRY(rap_context_get_report(s->ctx, &context));
    if (amg)
        TRY(rap_amg_get_report(amg, &report));
    *counters = (traffic){.all = {context.messages, context.message_bytes},
                          .reductions = context.reductions,
                          .level_count = report.levels,
                          .levels = calloc((size_t)report.levels + 1, sizeof(sent))};
    if (!counters->levels)
        return FAIL(s, RAP_ERROR_OUT_OF_MEMORY, "out of memory");
    for (int32_t i = 0; i < report.levels; i++) {
        rap_level_report level = {.struct_size = sizeof level};
        TRY(rap_amg_get_level(amg, i, &level));
        counters->levels[i] = (sent){level.vector_messages + level.matrix_messages,
                                     level.vector_bytes + level.matrix_bytes};
    }
    return RAP_SUCCESS;
}

rap_status begin_phase(session *s, const rap_amg *amg, traffic *phase)
{
    return agree(s, program.uses_mpi ? read_counters(s, amg, phase) : RAP_SUCCESS);
}

static rap_status take_greatest_since(session *s, sent before, sent *now)
{
    int64_t growth[] = {now->messages - before.messages, now->bytes - before.bytes};
    TRY(greatest_over_ranks(s, growth, COUNT(growth)));
    *now = (sent){growth[0], growth[1]};
    return RAP_SUCCESS;
}

static rap_status take_growth(session *s, const traffic *before, bool is_new, traffic *phase)
{
    phase->reductions -= before->reductions;
    for (int32_t i = 0; i < phase->level_count; i++) {
        const bool is_old = !is_new && i < before->level_count;
        TRY(take_greatest_since(s, is_old ? before->levels[i] : (sent){0}, &phase->levels[i]));
    }
    return take_greatest_since(s, before->all, &phase->all);
}

rap_status end_phase(session *s, const rap_amg *amg, bool is_new, traffic *phase)
{
    if (!program.uses_mpi)
        return RAP_SUCCESS;
    const traffic before = *phase;
    *phase = (traffic){0};
    rap_status status = agree(s, read_counters(s, amg, phase));
    if (status == RAP_SUCCESS)
        status = take_growth(s, &before, is_new, phase);
    free(before.levels);
    return status;
}

static void print_row(session *s, const char *name, int64_t ranks, sent prepare, sent solve)
{
    say(s, "%5s %6" PRId64 " %17" PRId64 " %14" PRId64 " %15" PRId64 " %14" PRId64, name, ranks,
        prepare.messages, prepare.bytes, solve.messages, solve.bytes);
}

rap_status print_traffic(session *s, const rap_amg *amg, const traffic *prepare,
                         const traffic *solve)
{
    say(s, "%s", "");
    say(s, "the most that any rank sent in the last step:");
    say(s, "%5s %6s %17s %14s %15s %14s", "level", "ranks", "prepare messages", "prepare bytes",
        "solve messages", "solve bytes");
    for (int32_t i = 0; i < solve->level_count; i++) {
        rap_level_report level = {.struct_size = sizeof level};
        char name[sizeof "-2147483648"];
        TRY(rap_amg_get_level(amg, i, &level));
        (void)snprintf(name, sizeof name, "%" PRId32, i);
        print_row(s, name, level.ranks, prepare->levels[i], solve->levels[i]);
    }
    print_row(s, "all", s->ranks, prepare->all, solve->all);
    say(s, "reductions: %" PRId64 " to prepare, %" PRId64 " to solve", prepare->reductions,
        solve->reductions);
    return RAP_SUCCESS;
}

static json_t *sent_value(sent figures)
{
    json_t *object = json_object();
    put_member(&object, "messages", json_integer(figures.messages));
    put_member(&object, "bytes", json_integer(figures.bytes));
    return object;
}

json_t *traffic_value(const traffic *phase)
{
    json_t *object = sent_value(phase->all);
    json_t *levels = json_array();
    for (int32_t i = 0; i < phase->level_count; i++)
        put_element(&levels, sent_value(phase->levels[i]));
    put_member(&object, "reductions", json_integer(phase->reductions));
    put_member(&object, "levels", levels);
    return object;
}
