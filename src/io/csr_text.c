/* Reads CSR text: a line that is ignored, then one each of values, zero-based column indices, row
 * offsets and, optionally, a vector. */
#include "io/formats.h"

enum { COLUMNS_LINE = 3 };

static rap_status need_line(rap_scanner *scanner, const char *what)
{
    if (rap_next_line(scanner))
        return RAP_SUCCESS;
    return RAP_REFUSE(scanner, RAP_ERROR_FORMAT, "the file ends before the line of %s", what);
}

static rap_status read_values(rap_scanner *scanner, const rap_entry_list *triplets,
                              rap_list *values)
{
    while (rap_has_word(scanner))
        RAP_TRY(rap_add_next_value(scanner, triplets->arena, triplets->shape.value_type, values));
    return RAP_SUCCESS;
}

/* Sets the shape's cols to the least that holds them. */
static rap_status read_columns(rap_scanner *scanner, rap_entry_list *triplets)
{
    rap_local_csr *shape = &triplets->shape;
    while (rap_has_word(scanner)) {
        int64_t column = 0;
        RAP_TRY(rap_next_integer(scanner, "the column index", &column));
        if (column < 0 || column >= RAP_MAX_FILE_COUNT)
            return RAP_REFUSE(scanner, RAP_ERROR_FORMAT,
                              "the column index %" PRId64 " is outside 0 to 2^56 - 1", column);
        shape->cols = column < shape->cols ? shape->cols : column + 1;
        RAP_TRY(rap_list_add_index(triplets->arena, &triplets->columns, column));
    }
    if (triplets->columns.count == triplets->values.count)
        return RAP_SUCCESS;
    return RAP_REFUSE(scanner, RAP_ERROR_FORMAT,
                      "there are %" PRId64 " column indices for %" PRId64 " values",
                      triplets->columns.count, triplets->values.count);
}

static rap_status read_offsets(rap_scanner *scanner, rap_entry_list *triplets)
{
    rap_list offsets = {.item_size = sizeof(int64_t)};
    int64_t offset = 0;
    while (rap_has_word(scanner)) {
        const int64_t previous = offset;
        RAP_TRY(rap_next_integer(scanner, "the row offset", &offset));
        if (offsets.count == 0 && offset != 0)
            return RAP_REFUSE(scanner, RAP_ERROR_FORMAT,
                              "the first row offset is %" PRId64 "; it must be 0", offset);
        if (offset < previous)
            return RAP_REFUSE(scanner, RAP_ERROR_FORMAT,
                              "the row offsets fall from %" PRId64 " to %" PRId64, previous,
                              offset);
        RAP_TRY(rap_list_add_index(triplets->arena, &offsets, offset));
    }
    if (offsets.count == 0)
        return RAP_REFUSE(scanner, RAP_ERROR_FORMAT, "the row offsets are missing");
    if (offset != triplets->values.count)
        return RAP_REFUSE(scanner, RAP_ERROR_FORMAT,
                          "the last row offset is %" PRId64 ", but there are %" PRId64 " values",
                          offset, triplets->values.count);
    triplets->shape.rows = offsets.count - 1;
    return rap_expand_rows(triplets, offsets.items, offsets.item_size);
}

static rap_status read_vector(rap_scanner *scanner, const rap_entry_list *triplets,
                              rap_list *vector)
{
    while (vector->count == 0 && rap_next_line(scanner))
        RAP_TRY(read_values(scanner, triplets, vector));
    while (rap_next_line(scanner))
        if (rap_next_word(scanner))
            return RAP_REFUSE(scanner, RAP_ERROR_FORMAT, "'%.60s' follows the line of the vector",
                              scanner->word);
    return scanner->status;
}

static rap_status set_cols(rap_scanner *scanner, int64_t cols, const char *source,
                           rap_local_csr *shape)
{
    if (shape->cols > cols) {
        scanner->line = COLUMNS_LINE;
        return RAP_REFUSE(scanner, RAP_ERROR_FORMAT,
                          "the column index %" PRId64 " (counting from 0) is outside the %" PRId64
                          " columns %s",
                          shape->cols - 1, cols, source);
    }
    shape->cols = cols;
    return RAP_SUCCESS;
}

rap_status rap_read_csr_text(rap_scanner *scanner, int64_t cols, rap_entry_list *triplets,
                             rap_list *vector)
{
    rap_local_csr *shape = &triplets->shape;
    rap_log(scanner->ctx, RAP_LOG_PROGRESS, "reading %s", scanner->path);
    RAP_TRY(need_line(scanner, "values"));
    RAP_TRY(read_values(scanner, triplets, &triplets->values));
    RAP_TRY(need_line(scanner, "column indices"));
    RAP_TRY(read_columns(scanner, triplets));
    RAP_TRY(need_line(scanner, "row offsets"));
    RAP_TRY(read_offsets(scanner, triplets));
    RAP_TRY(read_vector(scanner, triplets, vector));
    if (cols != 0)
        RAP_TRY(set_cols(scanner, cols == RAP_NONE ? 0 : cols, "that were asked for", shape));
    else if (vector->count > 0)
        RAP_TRY(set_cols(scanner, vector->count, "that the vector's length gives", shape));
    return rap_check_fits(scanner->ctx, scanner->path, *shape, 0);
}
