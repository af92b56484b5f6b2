/* A file is a series of objects, each of big-endian indices and then scalars:
 *
 *   vector         class, length, values
 *   sparse matrix  class, rows, columns, entries, each row's length, column indices from 0, values
 *   dense matrix   class, rows, columns, -1, values row after row
 *
 * The widths are those of the build that wrote it, and are not recorded. */
#include "io/petsc.h"

#include "core/host_loops.h"
#include "io/formats.h"

#include <endian.h>
#include <math.h>
#include <string.h>

/* The others are index sets, meshes, solvers and so on. */
enum {
    FIRST_CLASS = 1211211,
    VECTOR_CLASS = 1211214,
    MATRIX_CLASS = 1211216,
    LAST_CLASS = 1211225
};
enum { DENSE_FORM = -1 };

#define REFUSE(file, status, format, ...)                                                          \
    RAP_FAIL((file)->ctx, status, "%s: " format, (file)->path, __VA_ARGS__)

static inline int64_t integer_at(const char *array, size_t width, int64_t i)
{
    uint32_t narrow = 0;
    uint64_t wide = 0;
    if (width == sizeof narrow) {
        memcpy(&narrow, array + (size_t)i * width, sizeof narrow);
        return (int32_t)be32toh(narrow);
    }
    memcpy(&wide, array + (size_t)i * width, sizeof wide);
    return (int64_t)be64toh(wide);
}

static inline double real_at(const char *array, size_t width, int64_t i)
{
    const union {
        int64_t bits;
        double value;
    } wide = {integer_at(array, width, i)};
    const union {
        int32_t bits;
        float value;
    } narrow = {(int32_t)wide.bits};
    return width == sizeof(float) ? (double)narrow.value : wide.value;
}

static bool is_class(const char *at, const char *end, size_t width)
{
    return (size_t)(end - at) >= width && integer_at(at, width, 0) >= FIRST_CLASS &&
           integer_at(at, width, 0) <= LAST_CLASS;
}

bool rap_has_petsc_class(rap_bytes first)
{
    const char *end = first.start + first.count;
    return is_class(first.start, end, sizeof(int32_t)) ||
           is_class(first.start, end, sizeof(int64_t));
}

static bool has_room(const rap_petsc_file *file, const char *at, int64_t count, size_t size)
{
    return (size_t)count <= (size_t)(file->end - at) / size;
}

static rap_status take(const rap_petsc_file *file, const char **at, int64_t count, size_t size,
                       const char *what, const char **array)
{
    if (!has_room(file, *at, count, size))
        return REFUSE(file, RAP_ERROR_FORMAT, "the file ends within the %s that start at byte %td",
                      what, *at - file->start);
    *array = *at;
    *at += (size_t)count * size;
    return RAP_SUCCESS;
}

/* Reads all that precedes the values. `at` is the place of a matrix's or a vector's class. */
static rap_status read_object(const rap_petsc_file *file, const char *at, rap_petsc_object *object)
{
    const size_t width = file->index_size;
    const bool is_vector = integer_at(at, width, 0) == VECTOR_CLASS;
    const char *header = NULL;
    RAP_TRY(take(file, &at, is_vector ? 2 : 4, width, "class and sizes", &header));
    const int64_t rows = integer_at(header, width, 1);
    const int64_t cols = is_vector ? 1 : integer_at(header, width, 2);
    const int64_t entries = is_vector ? DENSE_FORM : integer_at(header, width, 3);
    if (rows < 0 || cols < 0 || entries < DENSE_FORM)
        return REFUSE(file, RAP_ERROR_FORMAT, "the object at byte %td has a negative size",
                      header - file->start);
    if (rows > RAP_MAX_FILE_COUNT || cols > RAP_MAX_FILE_COUNT ||
        (entries == DENSE_FORM && (double)rows * (double)cols > (double)RAP_MAX_FILE_COUNT))
        return REFUSE(file, RAP_ERROR_OVERFLOW, "the object at byte %td has a size above 2^56",
                      header - file->start);
    *object = (rap_petsc_object){is_vector, rows, cols,
                                 .entries = entries == DENSE_FORM ? rows * cols : entries};
    if (entries != DENSE_FORM) {
        RAP_TRY(take(file, &at, rows, width, "row lengths", &object->lengths));
        RAP_TRY(take(file, &at, entries, width, "column indices", &object->columns));
    }
    object->values = at;
    return RAP_SUCCESS;
}

/* The values end where the file does, or where another class follows. The least size that fits is
 * right, as a class would be a subnormal value. */
static rap_status find_scalar_size(rap_petsc_file *file, const rap_petsc_object *object)
{
    for (size_t size = sizeof(float); size <= 2 * sizeof(double); size *= 2) {
        if (!has_room(file, object->values, object->entries, size))
            break;
        const char *after = object->values + (size_t)object->entries * size;
        if (after == file->end || is_class(after, file->end, file->index_size)) {
            file->scalar_size = size;
            return RAP_SUCCESS;
        }
    }
    return REFUSE(file, RAP_ERROR_FORMAT,
                  "the last %td bytes do not hold %" PRId64 " values of 4, 8 or 16 bytes; the file "
                  "is cut short, or has other data after them",
                  file->end - object->values, object->entries);
}

static bool is_matrix_or_vector(const rap_petsc_file *file, const char *at)
{
    const int64_t id = integer_at(at, file->index_size, 0);
    return id == MATRIX_CLASS || id == VECTOR_CLASS;
}

/* Stops at an object of another class, whose length is not known. */
static rap_status find_objects(rap_petsc_file *file)
{
    for (const char *at = file->start; at < file->end;) {
        if (!is_class(at, file->end, file->index_size))
            return REFUSE(file, RAP_ERROR_FORMAT, "what starts at byte %td is no PETSc object",
                          at - file->start);
        if (!is_matrix_or_vector(file, at))
            break;
        rap_petsc_object object;
        RAP_TRY(read_object(file, at, &object));
        at = object.values;
        if (object.entries > 0 && !file->scalar_size)
            RAP_TRY(find_scalar_size(file, &object));
        if (object.entries > 0)
            RAP_TRY(take(file, &at, object.entries, file->scalar_size, "values", &object.values));
        rap_petsc_object *first = object.is_vector ? &file->vector : &file->matrix;
        if (!first->values)
            *first = object;
        file->vector_count += object.is_vector;
    }
    return RAP_SUCCESS;
}

/* Eight bytes are a double or two floats. An imaginary part tends to be within 2^NEAR_BITS of its
 * real part; the low half of a double is that by chance, once in twelve times. A value whose second
 * half is zero shows nothing, and neither does a half that has been seen before. */
enum { NEAR_BITS = 10, MAX_SAMPLES = 32, MAX_SEARCHED = 1 << 16, SHORT_MASK = 0xFFF };
enum { NEAR_FOR_PROOF = 12, WEIGHT_FOR_DOUBT = 3 };

typedef struct evidence {
    int64_t halves[MAX_SAMPLES][2];
    int count, near;
    int weight; /* of the near ones; more for a short imaginary part, such as 0.5 */
} evidence;

static void weigh_value(const char *value, evidence *found)
{
    const int64_t high = integer_at(value, sizeof(float), 0);
    const int64_t low = integer_at(value, sizeof(float), 1);
    if (low == 0 || low == INT32_MIN)
        return;
    for (int i = 0; i < found->count; i++)
        if (found->halves[i][0] == (high & INT32_MAX) || found->halves[i][1] == low)
            return;
    found->halves[found->count][0] = high & INT32_MAX;
    found->halves[found->count++][1] = low;
    const double re = fabs(real_at(value, sizeof(float), 0));
    const double im = fabs(real_at(value, sizeof(float), 1));
    if (re == 0 || (im < ldexp(re, NEAR_BITS) && re < ldexp(im, NEAR_BITS))) {
        found->near++;
        found->weight += low & SHORT_MASK ? 1 : WEIGHT_FOR_DOUBT;
    }
}

static void weigh_object(const rap_petsc_object *object, evidence *found)
{
    const int64_t stride = (object->entries / MAX_SEARCHED) | 1;
    for (int64_t i = 0; i < object->entries && found->count < MAX_SAMPLES; i += stride)
        weigh_value(object->values + (size_t)i * sizeof(double), found);
}

static rap_status guess_field(rap_petsc_file *file)
{
    file->is_complex = file->scalar_size > sizeof(double);
    if (file->scalar_size != sizeof(double))
        return RAP_SUCCESS;
    evidence found = {0};
    weigh_object(&file->matrix, &found);
    weigh_object(&file->vector, &found);
    if (2 * found.near <= found.count || found.weight < WEIGHT_FOR_DOUBT)
        return RAP_SUCCESS;
    file->is_complex = true;
    if (found.near >= NEAR_FOR_PROOF)
        return RAP_SUCCESS;
    return REFUSE(file, RAP_ERROR_FORMAT, "%s",
                  "the values may be real in double precision or complex in single precision; give "
                  "the format as petsc-real or petsc-complex");
}

static rap_status choose_field(rap_petsc_file *file, rap_format format)
{
    if (format != RAP_FORMAT_PETSC_REAL && format != RAP_FORMAT_PETSC_COMPLEX)
        return guess_field(file);
    file->is_complex = format == RAP_FORMAT_PETSC_COMPLEX;
    if (file->scalar_size != (file->is_complex ? sizeof(float) : 2 * sizeof(double)))
        return RAP_SUCCESS;
    return REFUSE(file, RAP_ERROR_FORMAT,
                  "the values have %zu bytes, so they are not %s in single or double precision",
                  file->scalar_size, file->is_complex ? "complex" : "real");
}

rap_status rap_open_petsc(rap_source *source, rap_format format, rap_petsc_file *file)
{
    *file = (rap_petsc_file){.ctx = source->arena.ctx, .path = source->path};
    if (!rap_has_petsc_class(source->current))
        return REFUSE(file, RAP_ERROR_FORMAT, "%s",
                      "the file does not start with a class id of PETSc's binary format");
    rap_log(file->ctx, RAP_LOG_PROGRESS, "reading %s", file->path);
    RAP_TRY(rap_read_to_end(source));
    file->start = source->current.start;
    file->end = file->start + source->current.count;
    file->index_size =
        is_class(file->start, file->end, sizeof(int32_t)) ? sizeof(int32_t) : sizeof(int64_t);
    if (!is_matrix_or_vector(file, file->start))
        return REFUSE(file, RAP_ERROR_FORMAT,
                      "the first PETSc object, of class %" PRId64 ", is no matrix or vector",
                      integer_at(file->start, file->index_size, 0));
    RAP_TRY(find_objects(file));
    return choose_field(file, format);
}

/* Appends an object's array to a list. The threads note only whether an item is bad. */
typedef struct conversion {
    const rap_petsc_file *file;
    const rap_petsc_object *object;
    rap_value_type type;
    const rap_list *list;
    _Atomic bool *is_bad;
} conversion;

static void convert_values(const void *job, int64_t begin, int64_t end)
{
    const conversion work = *(const conversion *)job;
    const bool is_complex = work.file->is_complex;
    const size_t width = work.file->scalar_size / (is_complex ? 2 : 1);
    const char *from = work.object->values;
    void *to = (char *)work.list->items + (size_t)work.list->count * work.list->item_size;
    for (int64_t i = begin; i < end; i++) {
        const rap_number value = {real_at(from, width, is_complex ? 2 * i : i),
                                  is_complex ? real_at(from, width, 2 * i + 1) : 0};
        rap_set_value(to, work.type, i, value);
        const rap_number stored = rap_value_at(to, work.type, i);
        if ((isinf(stored.re) && !isinf(value.re)) || (isinf(stored.im) && !isinf(value.im)))
            *work.is_bad = true;
    }
}

/* The list has room for them. */
static rap_status add_values(const rap_petsc_file *file, const rap_petsc_object *object,
                             rap_value_type type, rap_list *values)
{
    _Atomic bool is_bad = false;
    rap_host_loop(file->ctx, object->entries, convert_values,
                  &(conversion){file, object, type, values, &is_bad});
    values->count += object->entries;
    return is_bad ? REFUSE(file, RAP_ERROR_OVERFLOW,
                           "a value of the %s is too large for single precision",
                           object->is_vector ? "vector" : "matrix")
                  : RAP_SUCCESS;
}

static inline int64_t column_at(const rap_petsc_file *file, const rap_petsc_object *a, int64_t i)
{
    return a->columns ? integer_at(a->columns, file->index_size, i) : i % a->cols;
}

static void convert_columns(const void *job, int64_t begin, int64_t end)
{
    const conversion work = *(const conversion *)job;
    for (int64_t i = begin; i < end; i++) {
        const int64_t column = column_at(work.file, work.object, i);
        if (column < 0 || column >= work.object->cols)
            *work.is_bad = true;
        rap_set_integer(work.list->items, i, work.list->item_size, column);
    }
}

static rap_status read_columns(const rap_petsc_file *file, rap_entry_list *triplets)
{
    const rap_petsc_object *a = &file->matrix;
    _Atomic bool is_bad = false;
    RAP_TRY(rap_list_reserve(triplets->arena, &triplets->columns, a->entries));
    rap_host_loop(file->ctx, a->entries, convert_columns,
                  &(conversion){file, a, .list = &triplets->columns, .is_bad = &is_bad});
    triplets->columns.count = a->entries;
    for (int64_t i = 0; is_bad && i < a->entries; i++)
        if (column_at(file, a, i) < 0 || column_at(file, a, i) >= a->cols)
            return REFUSE(file, RAP_ERROR_FORMAT,
                          "the column index %" PRId64 " of entry %" PRId64
                          " (counting from 0) is outside the %" PRId64 " columns",
                          column_at(file, a, i), i, a->cols);
    return RAP_SUCCESS;
}

static rap_status read_rows(const rap_petsc_file *file, rap_entry_list *triplets)
{
    const rap_petsc_object *a = &file->matrix;
    int64_t *offsets = rap_allocate_host(triplets->arena, a->rows + 1, sizeof *offsets);
    RAP_TRY(triplets->arena->status);
    offsets[0] = 0;
    for (int64_t row = 0; row < a->rows; row++) {
        const int64_t length = a->lengths ? integer_at(a->lengths, file->index_size, row) : a->cols;
        if (length < 0 || length > a->entries - offsets[row])
            return REFUSE(file, RAP_ERROR_FORMAT,
                          "row %" PRId64 " (counting from 0) has the length %" PRId64
                          ", where %" PRId64 " entries are left",
                          row, length, a->entries - offsets[row]);
        offsets[row + 1] = offsets[row] + length;
    }
    if (offsets[a->rows] != a->entries)
        return REFUSE(file, RAP_ERROR_FORMAT,
                      "the rows' lengths add up to %" PRId64 ", but there are %" PRId64 " entries",
                      offsets[a->rows], a->entries);
    RAP_TRY(rap_expand_rows(triplets, offsets, sizeof *offsets));
    rap_release(triplets->arena, offsets);
    return RAP_SUCCESS;
}

static rap_status read_matrix(const rap_petsc_file *file, bool for_dense, rap_entry_list *triplets)
{
    const rap_petsc_object *a = &file->matrix;
    rap_local_csr sizes = triplets->shape = rap_csr_like(triplets->shape, a->rows, a->cols);
    sizes.nnz = a->entries;
    RAP_TRY(rap_check_fits(file->ctx, file->path, sizes, 0));
    const double places = (double)a->rows * (for_dense && a->cols > 0 ? (double)a->cols : 1);
    if ((for_dense || !a->lengths) && places - 2 * (double)a->entries > 1 << RAP_MAX_EMPTY_BITS)
        return REFUSE(file, RAP_ERROR_UNSUPPORTED,
                      "%" PRId64 " x %" PRId64 " passes the limit of 2^%d %s without an entry",
                      a->rows, a->cols, RAP_MAX_EMPTY_BITS, for_dense ? "values" : "rows");
    RAP_TRY(read_columns(file, triplets));
    RAP_TRY(read_rows(file, triplets));
    RAP_TRY(rap_list_reserve(triplets->arena, &triplets->values, a->entries));
    return add_values(file, a, triplets->shape.value_type, &triplets->values);
}

rap_status rap_read_petsc_matrix(const rap_petsc_file *file, rap_entry_list *triplets,
                                 rap_list *vector)
{
    if (!file->matrix.values)
        return REFUSE(file, RAP_ERROR_FORMAT, "%s", "the file holds a PETSc vector, and no matrix");
    RAP_TRY(read_matrix(file, false, triplets));
    if (!vector)
        return RAP_SUCCESS;
    RAP_TRY(rap_list_reserve(triplets->arena, vector, file->vector.entries));
    return add_values(file, &file->vector, triplets->shape.value_type, vector);
}

static rap_status read_vectors(const rap_petsc_file *file, int64_t count, rap_entry_list *triplets)
{
    rap_petsc_object vector = file->vector;
    const int64_t rows = vector.rows;
    triplets->shape = rap_csr_like(triplets->shape, rows, count);
    for (int64_t col = 0; col < count; col++) {
        if (col > 0)
            RAP_TRY(read_object(file, vector.values + (size_t)rows * file->scalar_size, &vector));
        if (vector.rows != rows)
            return REFUSE(file, RAP_ERROR_FORMAT,
                          "vectors of lengths %" PRId64 " and %" PRId64
                          " cannot be the columns of one matrix",
                          rows, vector.rows);
        if (triplets->values.capacity <= col * rows)
            RAP_TRY(rap_list_reserve(triplets->arena, &triplets->values, (2 * col + 1) * rows));
        RAP_TRY(add_values(file, &vector, triplets->shape.value_type, &triplets->values));
    }
    return RAP_SUCCESS;
}

rap_status rap_read_petsc_dense(const rap_petsc_file *file, rap_entry_list *triplets)
{
    if (!file->vector.values)
        return read_matrix(file, true, triplets);
    return read_vectors(file, file->matrix.values ? 1 : file->vector_count, triplets);
}
