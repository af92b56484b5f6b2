/* Reads a plain list of numbers: one on each line, or all on one. */
#include "io/formats.h"

#include <string.h>

static bool has_number(rap_scanner *scanner)
{
    return !strchr(RAP_LIST_COMMENTS, rap_peek(scanner)) && rap_has_word(scanner);
}

rap_status rap_read_list(rap_scanner *scanner, rap_arena *arena, rap_value_type type,
                         rap_list *vector)
{
    rap_log(scanner->ctx, RAP_LOG_PROGRESS, "reading %s", scanner->path);
    int64_t lines = 0; /* with numbers */
    do {
        const int64_t before = vector->count;
        while (has_number(scanner))
            RAP_TRY(rap_add_next_value(scanner, arena, type, vector));
        lines += vector->count > before;
        if (lines > 1 && vector->count != lines)
            return RAP_REFUSE(scanner, RAP_ERROR_FORMAT,
                              "a plain list has one number a line, but this one has %" PRId64
                              " on %" PRId64 " lines",
                              vector->count, lines);
    } while (rap_next_line(scanner));
    return scanner->status;
}

rap_status rap_add_next_value(rap_scanner *scanner, rap_arena *arena, rap_value_type type,
                              rap_list *values)
{
    rap_number value = {0, 0};
    RAP_TRY(rap_next_real(scanner, "the value", rap_is_single(type), &value.re));
    return rap_list_add_value(arena, values, type, value);
}
