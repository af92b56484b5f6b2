/* The public calls that read: choose the format, run its reader, and make the handles. */
#include "io/assemble.h"
#include "io/formats.h"
#include "io/guess.h"
#include "io/path.h"
#include "io/petsc.h"

#include <rapamg/io.h>

static const char LIST_ADVICE[] =
    "; a plain list has one number a line, or all on its first line, and several columns need a "
    "Matrix Market array";

struct rap_file {
    rap_context *ctx;
    rap_format format;
    bool format_is_guess; /* CSR text, for want of a sign of anything else */
    bool is_list;         /* when read as dense */
    rap_guess guess;
    rap_market_header header;
    rap_petsc_file petsc;
    rap_scanner scanner;
    rap_source source; /* closed once the file is read */
};

static void close_file(rap_file *file)
{
    rap_scanner_close(&file->scanner);
    rap_source_close(&file->source);
}

/* Adds to a reader's refusal what the file was taken for, and what it seems to be. */
static rap_status explain(const rap_file *file, bool for_dense, rap_status status)
{
    rap_context *ctx = file->ctx;
    if (status != RAP_ERROR_FORMAT || file->scanner.status != RAP_SUCCESS)
        return status;
    if (file->format_is_guess)
        rap_set_message(ctx, "%s (read as CSR text, as there is no Matrix Market banner%s)",
                        ctx->message, for_dense && !file->guess.advice ? LIST_ADVICE : "");
    if (file->guess.advice)
        rap_set_message(ctx, "%s; the file looks like %s", ctx->message, file->guess.advice);
    return status;
}

static rap_status read_market_header(rap_file *file)
{
    for (int line = 0; line < file->guess.lines_to_skip; line++)
        (void)rap_next_line(&file->scanner);
    RAP_TRY(rap_read_market_header(&file->scanner, &file->header));
    if (file->guess.counts_from_zero)
        return RAP_REFUSE(&file->scanner, RAP_ERROR_FORMAT, "the header says base0");
    return RAP_SUCCESS;
}

static rap_status open_text(rap_file *file, const char *path, rap_format format)
{
    rap_scanner *scanner = &file->scanner;
    RAP_TRY(rap_scanner_open(&file->source, scanner));
    if (!*scanner->next)
        return RAP_REFUSE(scanner, RAP_ERROR_FORMAT, "the file is empty");
    file->guess = rap_guess_format(scanner->locale, scanner->next);
    file->format = format;
    if (format == RAP_FORMAT_AUTO) {
        file->is_list = file->guess.is_list;
        file->format_is_guess = !file->guess.has_banner && !rap_has_suffix(path, ".mtx") &&
                                !rap_has_suffix(path, ".mtx.gz");
        file->format = file->format_is_guess ? RAP_FORMAT_CSR_TEXT : RAP_FORMAT_MATRIX_MARKET;
    }
    if (file->format == RAP_FORMAT_CSR_TEXT || file->is_list)
        return RAP_SUCCESS;
    return explain(file, false, read_market_header(file));
}

static rap_status open_file(rap_file *file, const char *path, rap_format format)
{
    RAP_TRY(rap_source_open(file->ctx, path, &file->source));
    if (format == RAP_FORMAT_MATRIX_MARKET || format == RAP_FORMAT_CSR_TEXT ||
        (format == RAP_FORMAT_AUTO && !rap_has_petsc_class(file->source.current)))
        return open_text(file, path, format);
    file->format = RAP_FORMAT_PETSC;
    return rap_open_petsc(&file->source, format, &file->petsc);
}

rap_status rap_file_open(rap_context *ctx, const char *path, rap_format format, rap_file **file)
{
    if (file)
        *file = NULL;
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    RAP_TRY(rap_check_pointer(ctx, "path", path));
    RAP_TRY(rap_check_pointer(ctx, "file", file));
    RAP_TRY(rap_check_enum(ctx, "format", (int)format, RAP_FORMAT_PETSC_COMPLEX));
    rap_file *opened = rap_new(ctx, sizeof *opened);
    if (!opened)
        return RAP_ERROR_OUT_OF_MEMORY;
    opened->ctx = ctx;
    const rap_status status = open_file(opened, path, format);
    if (status == RAP_SUCCESS)
        *file = opened;
    else
        rap_file_destroy(opened);
    return status;
}

void rap_file_destroy(rap_file *file)
{
    if (!file)
        return;
    close_file(file);
    rap_delete(file->ctx, file, sizeof *file);
}

static bool is_complex(const rap_file *file)
{
    return file->header.field == RAP_FIELD_COMPLEX || file->petsc.is_complex;
}

rap_status rap_file_get_report(const rap_file *file, rap_file_report *report)
{
    if (!file)
        return RAP_ERROR_NULL_HANDLE;
    const rap_file_report filled = {.format = file->format, .is_complex = is_complex(file)};
    return rap_write_struct(file->ctx, "report", &filled, sizeof filled, report);
}

static rap_status read_options(const rap_file *file, const rap_file_options *given,
                               rap_file_options *options)
{
    rap_context *ctx = file->ctx;
    RAP_TRY(rap_read_options(ctx, given, options, sizeof *options));
    RAP_TRY(rap_check_enum(ctx, "value_type", (int)options->value_type, RAP_VALUE_COMPLEX_FLOAT));
    RAP_TRY(rap_check_size(ctx, "cols", options->cols == RAP_NONE ? 0 : options->cols));
    if (!file->source.stream)
        return RAP_FAIL(ctx, RAP_ERROR_STAGE_ORDER, "%s has been read already; open it again",
                        file->source.path);
    if (is_complex(file) && !rap_is_complex(options->value_type))
        return RAP_FAIL(ctx, RAP_ERROR_TYPE_MISMATCH, "%s is complex, and cannot be read as %s",
                        file->source.path, rap_value_name(options->value_type));
    return RAP_SUCCESS;
}

/* What a file holds, on the host. */
typedef struct contents {
    rap_entry_list triplets;
    rap_list vector;
    bool wants_vector; /* beside a matrix */
} contents;

static rap_status read_format(rap_file *file, int64_t cols, bool for_dense, contents *read)
{
    rap_scanner *scanner = &file->scanner;
    if (file->format == RAP_FORMAT_PETSC)
        return for_dense ? rap_read_petsc_dense(&file->petsc, &read->triplets)
                         : rap_read_petsc_matrix(&file->petsc, &read->triplets,
                                                 read->wants_vector ? &read->vector : NULL);
    if (file->format == RAP_FORMAT_CSR_TEXT)
        return rap_read_csr_text(scanner, cols, &read->triplets, &read->vector);
    /* A plain list is not refused when the file is opened, as it may be read as a vector. */
    if (file->is_list)
        RAP_TRY(read_market_header(file));
    return rap_read_market_entries(scanner, &file->header, for_dense, &read->triplets);
}

static rap_status read_contents(rap_arena *arena, rap_file *file, const rap_file_options *options,
                                bool for_dense, contents *read)
{
    const rap_local_csr types = {.value_type = options->value_type,
                                 .index_type = options->index_type};
    read->triplets = rap_no_triplets(arena, types);
    read->vector = (rap_list){.item_size = rap_value_size(options->value_type)};
    const rap_status status =
        for_dense && file->is_list
            ? rap_read_list(&file->scanner, arena, options->value_type, &read->vector)
            : explain(file, for_dense, read_format(file, options->cols, for_dense, read));
    close_file(file);
    return status;
}

static rap_status make_vector(const contents *read, rap_vector **vector)
{
    return rap_dense_from_host(read->triplets.arena->ctx, read->triplets.shape.value_type,
                               read->vector.count, 1, read->vector.items, vector);
}

static rap_status read_matrix(rap_arena *arena, rap_file *file, const rap_file_options *options,
                              rap_matrix **matrix, rap_vector **vector)
{
    contents read = {.wants_vector = vector != NULL};
    rap_local_csr a;
    RAP_TRY(rap_check_matrix_types(file->ctx, options->value_type, options->index_type));
    RAP_TRY(read_contents(arena, file, options, false, &read));
    RAP_TRY(rap_assemble_sparse(&read.triplets, file->source.path, &a));
    RAP_TRY(rap_matrix_from_host(arena, a, matrix));
    return vector && read.vector.count > 0 ? make_vector(&read, vector) : RAP_SUCCESS;
}

rap_status rap_file_read_matrix(rap_file *file, const rap_file_options *options,
                                rap_matrix **matrix, rap_vector **vector)
{
    if (matrix)
        *matrix = NULL;
    if (vector)
        *vector = NULL;
    if (!file)
        return RAP_ERROR_NULL_HANDLE;
    rap_file_options chosen;
    RAP_TRY(rap_check_pointer(file->ctx, "matrix", matrix));
    RAP_TRY(read_options(file, options, &chosen));
    rap_arena arena = {.ctx = file->ctx};
    const rap_status status = read_matrix(&arena, file, &chosen, matrix, vector);
    rap_release_all(&arena);
    if (status != RAP_SUCCESS) {
        rap_matrix_destroy(*matrix);
        *matrix = NULL;
    }
    return status;
}

static rap_status read_dense(rap_arena *arena, rap_file *file, rap_file_options options,
                             rap_dense **dense)
{
    contents read = {0};
    options.index_type = RAP_INDEX_64;
    RAP_TRY(read_contents(arena, file, &options, true, &read));
    if (file->format != RAP_FORMAT_CSR_TEXT && !file->is_list)
        return rap_assemble_dense(&read.triplets, dense);
    if (read.vector.count == 0)
        return RAP_REFUSE(&file->scanner, RAP_ERROR_FORMAT, "the CSR text ends without a vector");
    return make_vector(&read, dense);
}

rap_status rap_file_read_dense(rap_file *file, const rap_file_options *options, rap_dense **dense)
{
    if (dense)
        *dense = NULL;
    if (!file)
        return RAP_ERROR_NULL_HANDLE;
    rap_file_options chosen;
    RAP_TRY(rap_check_pointer(file->ctx, "dense", dense));
    RAP_TRY(read_options(file, options, &chosen));
    rap_arena arena = {.ctx = file->ctx};
    const rap_status status = read_dense(&arena, file, chosen, dense);
    rap_release_all(&arena);
    return status;
}

rap_status rap_matrix_read(rap_context *ctx, const char *path, const rap_file_options *options,
                           rap_matrix **matrix)
{
    rap_file *file = NULL;
    const rap_status opened = rap_file_open(ctx, path, RAP_FORMAT_AUTO, &file);
    const rap_status read = rap_file_read_matrix(file, options, matrix, NULL);
    rap_file_destroy(file);
    return rap_first_failure(opened, read);
}

rap_status rap_dense_read(rap_context *ctx, const char *path, const rap_file_options *options,
                          rap_dense **dense)
{
    rap_file *file = NULL;
    const rap_status opened = rap_file_open(ctx, path, RAP_FORMAT_AUTO, &file);
    const rap_status read = rap_file_read_dense(file, options, dense);
    rap_file_destroy(file);
    return rap_first_failure(opened, read);
}
