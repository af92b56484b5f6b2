/* Reading PETSc's binary format. */
#include "io/suite.h"
#include "support/random.h"

#include <string.h>
#include <zlib.h>

enum { VEC = 1211214, MAT = 1211216, INDEX_SET = 1211218, MAX_BYTES = 1 << 20 };

typedef struct writer {
    int index_bytes, real_bytes;
    bool is_complex;
    unsigned char *bytes;
    size_t count;
} writer;

static writer new_writer(int index_bytes, int real_bytes, bool is_complex)
{
    return (writer){index_bytes, real_bytes, is_complex, new_array(MAX_BYTES, 1), 0};
}

static void put(writer *out, uint64_t bits, int width)
{
    while (width-- > 0)
        out->bytes[out->count++] = (unsigned char)(bits >> (8 * width));
}

static void put_indices(writer *out, const int64_t *indices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put(out, (uint64_t)indices[i], out->index_bytes);
}

#define PUT(out, ...)                                                                              \
    put_indices(out, (int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

static void put_real(writer *out, double value)
{
    const float narrow = (float)value;
    uint32_t narrow_bits = 0;
    uint64_t bits = 0;
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    memcpy(&bits, &value, sizeof value);
    put(out, out->real_bytes == 4 ? narrow_bits : bits, out->real_bytes);
}

static void put_values(writer *out, const number *values, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        put_real(out, creal(values[i]));
        if (out->is_complex)
            put_real(out, cimag(values[i]));
    }
}

static const char *saved(const writer *out)
{
    return scratch_bytes("a.mtx", out->bytes, out->count);
}

static const number VALUES[] = {4, -1, 0.5, 3, 7, -2};

/* Its first row is unsorted, and has a duplicate. */
static void put_matrix(writer *out)
{
    PUT(out, MAT, 3, 2, 4, 3, 0, 1, 1, 0, 1, 0);
    put_values(out, VALUES, 4);
}

static void put_vector(writer *out, const number *values, int64_t length)
{
    PUT(out, VEC, length);
    put_values(out, values, length);
}

START_TEST(a_matrix_and_its_vector_come_from_every_build)
{
    rap_context *ctx = new_context();
    writer out = new_writer(_i & 1 ? 8 : 4, _i & 2 ? 8 : 4, _i & 4);
    test_type type = DOUBLE_32;
    if (out.is_complex && !find_complex_type(&type))
        return;
    const rap_file_options options = file_options(type);
    const bool is_ambiguous = out.is_complex && out.real_bytes == 4;
    for (int with_vector = 0; with_vector < 2; with_vector++) {
        out.count = 0;
        put_matrix(&out);
        if (with_vector) {
            put_vector(&out, VALUES + 3, 3);
            PUT(&out, INDEX_SET, 1, 0);
        }
        rap_file *file = NULL;
        rap_matrix *matrix = NULL;
        rap_vector *vector = NULL;
        rap_file_report report = {.struct_size = sizeof report};
        ASSERT_OK(ctx,
                  rap_file_open(ctx, saved(&out),
                                is_ambiguous ? RAP_FORMAT_PETSC_COMPLEX : RAP_FORMAT_AUTO, &file));
        ASSERT_OK(ctx, rap_file_get_report(file, &report));
        ck_assert(report.format == RAP_FORMAT_PETSC && report.is_complex == out.is_complex);
        ASSERT_OK(ctx, rap_file_read_matrix(file, &options, &matrix, &vector));
        rap_file_destroy(file);
        assert_entries(read_matrix(keep_matrix(matrix)), 3, 2, (number[]){-1, 4.5, 0, 0, 3, 0});
        ck_assert_int_eq(vector != NULL, with_vector);
        if (vector)
            assert_same_bits(read_dense(keep_dense(vector)), VALUES + 3, 3);
    }
}

static void assert_dense(const char *path, rap_value_type type, const number *expected, int count)
{
    assert_same_bits(read_dense(must_read_dense(new_context(), path, type)), expected, count);
}

START_TEST(dense_matrices_come_from_matrices_and_vectors)
{
    writer out = new_writer(4, 8, false);
    PUT(&out, MAT, 2, 3, -1);
    put_values(&out, VALUES, 6);
    assert_entries(read_matrix(must_read(new_context(), saved(&out), DOUBLE_32)), 2, 3, VALUES);
    assert_dense(saved(&out), RAP_VALUE_DOUBLE, (number[]){4, 3, -1, 7, 0.5, -2}, 6);
    put_vector(&out, VALUES + 1, 2);
    put_vector(&out, VALUES, 3);
    assert_dense(saved(&out), RAP_VALUE_FLOAT, VALUES + 1, 2);
    out.count = 0;
    for (int i = 0; i < 6; i += 2)
        put_vector(&out, VALUES + i, 2);
    assert_dense(saved(&out), RAP_VALUE_COMPLEX_DOUBLE, VALUES, 6);
}

START_TEST(long_vectors_show_whether_eight_bytes_are_complex)
{
    enum { LENGTH = 40000 };
    const rap_value_type type = _i ? RAP_VALUE_COMPLEX_FLOAT : RAP_VALUE_DOUBLE;
    generator random = {3, type, true};
    number *values = new_array(LENGTH, sizeof *values);
    for (int i = 0; i < LENGTH; i++)
        values[i] = random_number(&random);
    writer out = new_writer(4, _i ? 4 : 8, _i);
    put_vector(&out, values, LENGTH);
    assert_dense(saved(&out), type, values, LENGTH);
    gzFile file = gzopen(scratch_path("b"), "w1");
    ck_assert_int_gt(gzwrite(file, out.bytes, (unsigned)out.count), 0);
    ck_assert_int_eq(gzclose(file), Z_OK);
    assert_dense(scratch_path("b"), type, values, LENGTH);
}

static void assert_not_opened(const char *path, rap_format format, const char *message)
{
    rap_context *ctx = new_context();
    rap_file *file = NULL;
    ASSERT_STATUS(ctx, rap_file_open(ctx, path, format, &file), RAP_ERROR_FORMAT, message);
}

START_TEST(a_doubtful_or_impossible_field_is_refused)
{
    writer out = new_writer(4, 4, true);
    put_vector(&out, (number[]){4 + 0.5 * I, -1}, 2);
    assert_not_opened(saved(&out), RAP_FORMAT_AUTO, "petsc-real or petsc-complex");
    out = new_writer(4, 4, false);
    put_matrix(&out);
    assert_not_opened(saved(&out), RAP_FORMAT_PETSC_COMPLEX, "4 bytes, so they are not complex");
    out = new_writer(4, 8, true);
    put_matrix(&out);
    assert_not_opened(saved(&out), RAP_FORMAT_PETSC_REAL, "16 bytes, so they are not real");
    assert_not_opened(scratch_file("b", ARRAY "1 1\n1\n"), RAP_FORMAT_PETSC, "class id");
}

static const struct {
    int64_t indices[8];
    size_t count;
    int values;
    rap_status status;
    const char *message;
} refusals[] = {
    {{MAT, 1}, 2, 0, RAP_ERROR_FORMAT, "ends within the class and sizes"},
    {{MAT, -1, 1, 0}, 4, 0, RAP_ERROR_FORMAT, "negative size"},
    {{MAT, 2000000000, 1, 0}, 4, 0, RAP_ERROR_FORMAT, "ends within the row lengths"},
    {{MAT, 1, 1, INT64_MAX, 1}, 5, 0, RAP_ERROR_FORMAT, "ends within the column indices"},
    {{MAT, 1, 3, 3, 3, 0, 1, 2}, 8, 2, RAP_ERROR_FORMAT, "16 bytes do not hold 3 values"},
    {{MAT, 1, 2, 1, 1, 2}, 6, 1, RAP_ERROR_FORMAT, "index 2 of entry 0"},
    {{MAT, 1, 2, 1, 2, 0}, 6, 1, RAP_ERROR_FORMAT, "has the length 2, where 1"},
    {{MAT, 1, 2, 1, 0, 0}, 6, 1, RAP_ERROR_FORMAT, "add up to 0"},
    {{MAT, 4000000000, 4000000000, -1}, 4, 0, RAP_ERROR_OVERFLOW, "above 2^56"},
    {{MAT, 0, 3000000000, 0}, 4, 0, RAP_ERROR_OVERFLOW, "RAP_INDEX_64"},
    {{MAT, 2000000000, 0, -1}, 4, 0, RAP_ERROR_UNSUPPORTED, "2^27 rows"},
    {{VEC, 2}, 2, 2, RAP_ERROR_FORMAT, "a PETSc vector, and no matrix"},
    {{INDEX_SET, 1, 0}, 3, 0, RAP_ERROR_FORMAT, "class 1211218, is no matrix"},
};

START_TEST(a_bad_file_is_refused_with_its_cause)
{
    rap_context *ctx = new_context();
    rap_matrix *matrix = NULL;
    writer out = new_writer(8, 8, false);
    put_indices(&out, refusals[_i].indices, refusals[_i].count);
    put_values(&out, VALUES, refusals[_i].values);
    ASSERT_STATUS(ctx, rap_matrix_read(ctx, saved(&out), NULL, &matrix), refusals[_i].status,
                  refusals[_i].message);
}

START_TEST(vectors_must_fit_their_type_and_each_other)
{
    rap_context *ctx = new_context();
    rap_dense *dense = NULL;
    const rap_file_options single = file_options((test_type){.value = RAP_VALUE_FLOAT});
    writer out = new_writer(4, 8, false);
    put_vector(&out, (number[]){1, 0x1p200}, 2);
    ASSERT_STATUS(ctx, rap_dense_read(ctx, saved(&out), &single, &dense), RAP_ERROR_OVERFLOW,
                  "too large for single");
    put_vector(&out, VALUES, 1);
    ASSERT_STATUS(ctx, rap_dense_read(ctx, saved(&out), NULL, &dense), RAP_ERROR_FORMAT,
                  "lengths 2 and 1");
}

void add_petsc_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "petsc");
    tcase_add_loop_test(tests, a_matrix_and_its_vector_come_from_every_build, 0, 8);
    tcase_add_test(tests, dense_matrices_come_from_matrices_and_vectors);
    tcase_add_loop_test(tests, long_vectors_show_whether_eight_bytes_are_complex, 0, 2);
    tcase_add_test(tests, a_doubtful_or_impossible_field_is_refused);
    tcase_add_loop_test(tests, a_bad_file_is_refused_with_its_cause, 0, COUNT(refusals));
    tcase_add_test(tests, vectors_must_fit_their_type_and_each_other);
}
