/* Reads the Matrix Market exchange format (Boisvert, Pozo and Remington, NISTIR 5935). */
#include "io/assemble.h"
#include "io/formats.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char BANNER[] = "MatrixMarket";

typedef struct keyword {
    const char *word;
    int meaning;
} keyword;

static const keyword objects[] = {{"matrix", 0}, {0}};
static const keyword formats[] = {{"coordinate", false}, {"array", true}, {0}};
static const keyword fields[] = {{"real", RAP_FIELD_REAL},
                                 {"double", RAP_FIELD_REAL},
                                 {"integer", RAP_FIELD_REAL},
                                 {"unsigned-integer", RAP_FIELD_REAL},
                                 {"complex", RAP_FIELD_COMPLEX},
                                 {"pattern", RAP_FIELD_PATTERN},
                                 {0}};
static const keyword symmetries[] = {{"general", RAP_SYMMETRY_GENERAL},
                                     {"symmetric", RAP_SYMMETRY_SYMMETRIC},
                                     {"skew-symmetric", RAP_SYMMETRY_SKEW},
                                     {"hermitian", RAP_SYMMETRY_HERMITIAN},
                                     {0}};

/* Keywords are compared in the C locale: a Turkish one has another lower case for I. */
bool rap_has_market_banner(locale_t locale, const char *text)
{
    text += strspn(text, " \t\r\n");
    const size_t percents = strspn(text, "%");
    return percents > 0 && strncasecmp_l(text + percents, BANNER, strlen(BANNER), locale) == 0;
}

/* A comment may follow. */
static rap_status need_end_of_line(rap_scanner *scanner, const char *what)
{
    if (!rap_has_word(scanner) || rap_peek(scanner) == '%' || !rap_next_word(scanner))
        return RAP_SUCCESS;
    return RAP_REFUSE(scanner, RAP_ERROR_FORMAT, "%s has the extra word '%.60s'", what,
                      scanner->word);
}

/* Moves on to the next line that is neither blank nor a comment. */
static bool next_data_line(rap_scanner *scanner)
{
    while (rap_next_line(scanner)) {
        const char first = rap_peek(scanner);
        if (first && first != '\n' && first != '%')
            return true;
    }
    return false;
}

static rap_status read_keyword(rap_scanner *scanner, const char *what, const keyword *known,
                               const char *choices, int *meaning)
{
    RAP_TRY(rap_need_word(scanner, what));
    for (; known->word; known++)
        if (strcasecmp_l(scanner->word, known->word, scanner->locale) == 0) {
            *meaning = known->meaning;
            return RAP_SUCCESS;
        }
    return RAP_REFUSE(scanner, RAP_ERROR_FORMAT, "%s is '%.60s'; it must be %s", what,
                      scanner->word, choices);
}

static rap_status read_banner(rap_scanner *scanner, rap_market_header *header)
{
    while (rap_peek(scanner) == '\n' && rap_next_line(scanner)) {
    }
    if (!rap_next_word(scanner) || !rap_has_market_banner(scanner->locale, scanner->word) ||
        strlen(scanner->word) != strspn(scanner->word, "%") + strlen(BANNER))
        return RAP_REFUSE(scanner, RAP_ERROR_FORMAT,
                          "the banner is missing; the file must start with a line such as "
                          "'%%%%MatrixMarket matrix coordinate real general'");
    int object = 0;
    int is_array = 0;
    int field = 0;
    int symmetry = 0;
    RAP_TRY(read_keyword(scanner, "the banner's object", objects, "matrix", &object));
    RAP_TRY(
        read_keyword(scanner, "the banner's format", formats, "coordinate or array", &is_array));
    RAP_TRY(read_keyword(scanner, "the banner's field", fields, "real, integer, complex or pattern",
                         &field));
    RAP_TRY(read_keyword(scanner, "the banner's symmetry", symmetries,
                         "general, symmetric, skew-symmetric or hermitian", &symmetry));
    if (is_array && field == RAP_FIELD_PATTERN)
        return RAP_REFUSE(scanner, RAP_ERROR_FORMAT, "an array cannot have the field pattern");
    *header = (rap_market_header){
        .is_array = is_array, .field = (rap_field)field, .symmetry = (rap_symmetry)symmetry};
    return need_end_of_line(scanner, "the banner");
}

static rap_status read_count(rap_scanner *scanner, const char *what, int64_t *count)
{
    RAP_TRY(rap_next_integer(scanner, what, count));
    if (*count < 0)
        return RAP_REFUSE(scanner, RAP_ERROR_FORMAT, "%s is negative", what);
    if (*count > RAP_MAX_FILE_COUNT)
        return RAP_REFUSE(scanner, RAP_ERROR_OVERFLOW, "%s is above the limit of 2^56", what);
    return RAP_SUCCESS;
}

static rap_status count_array_entries(rap_scanner *scanner, rap_market_header *header)
{
    if ((double)header->rows * (double)header->cols > (double)RAP_MAX_FILE_COUNT)
        return RAP_REFUSE(scanner, RAP_ERROR_OVERFLOW, "the array has more than 2^56 values");
    const int64_t all = header->rows * header->cols;
    const int64_t diagonal = header->symmetry == RAP_SYMMETRY_SKEW ? 0 : header->rows;
    header->entries =
        header->symmetry == RAP_SYMMETRY_GENERAL ? all : (all - header->rows) / 2 + diagonal;
    return RAP_SUCCESS;
}

static rap_status read_size_line(rap_scanner *scanner, rap_market_header *header)
{
    if (!next_data_line(scanner))
        return RAP_REFUSE(scanner, RAP_ERROR_FORMAT, "the file ends before its size line");
    RAP_TRY(read_count(scanner, "the number of rows", &header->rows));
    RAP_TRY(read_count(scanner, "the number of columns", &header->cols));
    if (header->symmetry != RAP_SYMMETRY_GENERAL && header->rows != header->cols)
        return RAP_REFUSE(scanner, RAP_ERROR_FORMAT,
                          "a matrix with symmetry must be square, not %" PRId64 " x %" PRId64,
                          header->rows, header->cols);
    RAP_TRY(header->is_array ? count_array_entries(scanner, header)
                             : read_count(scanner, "the number of entries", &header->entries));
    return need_end_of_line(scanner, header->is_array ? "an array's size line" : "the size line");
}

rap_status rap_read_market_header(rap_scanner *scanner, rap_market_header *header)
{
    RAP_TRY(read_banner(scanner, header));
    RAP_TRY(read_size_line(scanner, header));
    /* No entry is shorter than a digit and an end of line. */
    if (2 * (double)header->entries > scanner->source->max_bytes)
        return RAP_REFUSE(scanner, RAP_ERROR_FORMAT,
                          "%" PRId64
                          " entries are declared, more than a file of this size can hold",
                          header->entries);
    return scanner->status;
}

static rap_status check_limits(rap_scanner *scanner, const rap_market_header *header,
                               bool for_dense, rap_local_csr a)
{
    char name[RAP_MESSAGE_BYTES];
    (void)snprintf(name, sizeof name, "%s: line %" PRId64 ": the matrix", scanner->path,
                   scanner->line);
    const bool has_mirror = header->symmetry != RAP_SYMMETRY_GENERAL && header->entries > a.rows;
    a.nnz = has_mirror ? 2 * header->entries - a.rows : header->entries; /* at least */
    RAP_TRY(rap_check_fits(scanner->ctx, name, a, 0));
    const double places = (double)a.rows * (for_dense ? (double)a.cols : 1);
    if (places - 2 * (double)header->entries > 1 << RAP_MAX_EMPTY_BITS)
        return RAP_REFUSE(scanner, RAP_ERROR_UNSUPPORTED,
                          "%" PRId64 " x %" PRId64 " with %" PRId64
                          " entries passes the limit of 2^%d %s without an entry",
                          a.rows, a.cols, header->entries, RAP_MAX_EMPTY_BITS,
                          for_dense ? "values" : "rows");
    if (for_dense)
        a.rows = 0; /* it has no offsets */
    return rap_check_room(scanner->ctx, name, rap_assembly_bytes(a));
}

typedef struct entry_reader {
    rap_scanner *scanner;
    const rap_market_header *header;
    rap_entry_list *triplets;
    int64_t done;              /* entries */
    int64_t row, col;          /* of the last of them */
    int64_t triangle_lines[2]; /* the latest with an entry below, and above, the diagonal */
} entry_reader;

static rap_status read_index(rap_scanner *scanner, const char *what, int64_t count, int64_t *index)
{
    RAP_TRY(rap_next_integer(scanner, what, index));
    if (*index < 1 || *index > count)
        return RAP_REFUSE(scanner, RAP_ERROR_FORMAT, "%s %" PRId64 " is outside 1 to %" PRId64,
                          what, *index, count);
    --*index;
    return RAP_SUCCESS;
}

static rap_status read_part(const entry_reader *reader, const char *what, double *part)
{
    return rap_next_real(reader->scanner, what, rap_is_single(reader->triplets->shape.value_type),
                         part);
}

static rap_status read_value(const entry_reader *reader, rap_number *value)
{
    *value = (rap_number){1, 0};
    if (reader->header->field != RAP_FIELD_PATTERN)
        RAP_TRY(read_part(reader, "the value", &value->re));
    if (reader->header->field == RAP_FIELD_COMPLEX)
        RAP_TRY(read_part(reader, "the imaginary part", &value->im));
    return need_end_of_line(reader->scanner, "the entry");
}

/* Either triangle will do. With both, mirroring would silently double the values. */
static rap_status check_triangle(entry_reader *reader)
{
    const bool above = reader->col > reader->row;
    reader->triangle_lines[above] = reader->scanner->line;
    if (!reader->triangle_lines[!above])
        return RAP_SUCCESS;
    return RAP_REFUSE(reader->scanner, RAP_ERROR_FORMAT,
                      "this entry and that of line %" PRId64 " are on opposite sides of the "
                      "diagonal; give one triangle, or make the banner's symmetry general",
                      reader->triangle_lines[!above]);
}

static rap_status check_symmetry(entry_reader *reader, rap_number value)
{
    const rap_symmetry symmetry = reader->header->symmetry;
    if (reader->row == reader->col) {
        if (symmetry == RAP_SYMMETRY_SKEW && (value.re != 0 || value.im != 0))
            return RAP_REFUSE(reader->scanner, RAP_ERROR_FORMAT,
                              "the diagonal of a skew-symmetric matrix must be zero");
        return RAP_SUCCESS;
    }
    return check_triangle(reader);
}

/* An array goes down each column; with symmetry, from the diagonal or just below it. */
static int64_t first_row_of(const rap_market_header *header, int64_t col)
{
    if (header->symmetry == RAP_SYMMETRY_GENERAL)
        return 0;
    return col + (header->symmetry == RAP_SYMMETRY_SKEW);
}

static void advance_in_array(entry_reader *reader, int64_t entries)
{
    const rap_market_header *header = reader->header;
    for (reader->row += entries; reader->row >= header->rows;)
        reader->row += first_row_of(header, ++reader->col) - header->rows;
}

/* The triplets have room for it. */
static rap_status read_entry(entry_reader *reader)
{
    const rap_market_header *header = reader->header;
    if (header->is_array) {
        advance_in_array(reader, 1);
    } else {
        RAP_TRY(read_index(reader->scanner, "the row index", header->rows, &reader->row));
        RAP_TRY(read_index(reader->scanner, "the column index", header->cols, &reader->col));
    }
    rap_number value;
    RAP_TRY(read_value(reader, &value));
    rap_set_triplet(reader->triplets, reader->done++, reader->row, reader->col, value);
    return header->symmetry == RAP_SYMMETRY_GENERAL ? RAP_SUCCESS : check_symmetry(reader, value);
}

static rap_status make_room(const entry_reader *reader, int64_t needed)
{
    rap_entry_list *triplets = reader->triplets;
    triplets->rows.count = triplets->columns.count = triplets->values.count = reader->done;
    return rap_reserve_triplets(triplets, needed, reader->header->entries);
}

/* The threads read the lines that are in memory, a piece each at a time. They count them first, so
 * that each entry goes straight to its place. They report no errors: the file's own reader goes on
 * from the first piece that has one, and finds it again. */
typedef struct task {
    int64_t lines, entries;
    int64_t first_line;
    entry_reader reader; /* before the piece, and later after it */
    bool has_failed;
} task;

typedef struct batch {
    int count;
    rap_piece pieces[RAP_MAX_PIECES];
    task tasks[RAP_MAX_PIECES];
} batch;

static task count_piece(const rap_scanner *whole, rap_piece piece)
{
    rap_scanner scanner;
    rap_scan_piece(whole, piece, 0, &scanner);
    int64_t entries = 0;
    while (next_data_line(&scanner))
        entries++;
    return (task){.lines = scanner.line, .entries = entries};
}

static void read_piece(rap_piece piece, task *work)
{
    rap_scanner scanner;
    entry_reader reader = work->reader;
    rap_scan_piece(reader.scanner, piece, work->first_line, &scanner);
    reader.scanner = &scanner;
    rap_status status = RAP_SUCCESS;
    while (status == RAP_SUCCESS && next_data_line(&scanner))
        status = read_entry(&reader);
    reader.scanner = work->reader.scanner;
    work->reader = reader;
    work->has_failed = status != RAP_SUCCESS || scanner.status != RAP_SUCCESS;
}

static int threads_of(const rap_context *ctx, const batch *work)
{
    return work->count > 1 ? ctx->queue.threads : 1;
}

/* Says where each piece starts, up to one that has more entries than were declared. */
static rap_status plan_batch(const entry_reader *reader, batch *work, int *planned)
{
    const rap_scanner *scanner = reader->scanner;
#pragma omp parallel for schedule(dynamic) num_threads(threads_of(scanner->ctx, work))
    for (int i = 0; i < work->count; i++)
        work->tasks[i] = count_piece(scanner, work->pieces[i]);
    entry_reader next = *reader;
    int64_t line = scanner->line;
    for (*planned = 0; *planned < work->count; ++*planned) {
        task *part = &work->tasks[*planned];
        if (part->entries > reader->header->entries - next.done)
            break;
        part->reader = next;
        part->first_line = line;
        line += part->lines;
        next.done += part->entries;
        if (reader->header->is_array)
            advance_in_array(&next, part->entries);
    }
    return make_room(reader, next.done);
}

/* Moves the reader past a piece, unless that has an error or is in the other triangle. */
static bool accept_piece(entry_reader *reader, rap_piece piece, const task *work)
{
    entry_reader after = work->reader;
    for (int side = 0; side < 2; side++)
        if (after.triangle_lines[side] < reader->triangle_lines[side])
            after.triangle_lines[side] = reader->triangle_lines[side];
    if (work->has_failed || (after.triangle_lines[0] && after.triangle_lines[1]))
        return false;
    *reader = after;
    reader->scanner->next = piece.stop;
    reader->scanner->line += work->lines;
    return true;
}

static rap_status read_batch(entry_reader *reader, batch *work, bool *error_is_near)
{
    rap_scanner *scanner = reader->scanner;
    int planned = 0;
    work->count = rap_cut_pieces(scanner, work->pieces);
    RAP_TRY(plan_batch(reader, work, &planned));
    RAP_TRY(rap_prepare_read_ahead(scanner->source));
#pragma omp parallel for schedule(dynamic) num_threads(threads_of(scanner->ctx, work))
    for (int i = -1; i < planned; i++)
        if (i < 0)
            rap_read_ahead(scanner->source);
        else
            read_piece(work->pieces[i], &work->tasks[i]);
    int accepted = 0;
    while (accepted < planned &&
           accept_piece(reader, work->pieces[accepted], &work->tasks[accepted]))
        accepted++;
    *error_is_near = accepted < work->count;
    return RAP_SUCCESS;
}

/* Between two batches comes the entry that leads into the next bytes. */
static rap_status read_entries(entry_reader *reader, batch *work)
{
    rap_scanner *scanner = reader->scanner;
    const int64_t entries = reader->header->entries;
    bool error_is_near = false;
    for (int64_t logged = 0; reader->done < entries;) {
        for (; logged <= reader->done; logged += RAP_ENTRIES_PER_MESSAGE)
            rap_log_entries(scanner->ctx, "reading", scanner->path, logged, entries);
        if (!next_data_line(scanner))
            return RAP_REFUSE(scanner, RAP_ERROR_FORMAT,
                              "the file ends after %" PRId64 " of its %" PRId64 " entries",
                              reader->done, entries);
        RAP_TRY(make_room(reader, reader->done + 1));
        RAP_TRY(read_entry(reader));
        if (!error_is_near)
            RAP_TRY(read_batch(reader, work, &error_is_near));
    }
    return make_room(reader, entries);
}

rap_status rap_read_market_entries(rap_scanner *scanner, const rap_market_header *header,
                                   bool for_dense, rap_entry_list *triplets)
{
    triplets->shape = rap_csr_like(triplets->shape, header->rows, header->cols);
    triplets->symmetry = header->symmetry;
    RAP_TRY(check_limits(scanner, header, for_dense, triplets->shape));
    batch *work = rap_allocate_host(triplets->arena, 1, sizeof *work);
    RAP_TRY(triplets->arena->status);
    entry_reader reader = {scanner, header, triplets, .row = first_row_of(header, 0) - 1};
    RAP_TRY(read_entries(&reader, work));
    if (next_data_line(scanner))
        return RAP_REFUSE(scanner, RAP_ERROR_FORMAT,
                          "there are more entries than the %" PRId64 " of the size line",
                          header->entries);
    return scanner->status;
}
