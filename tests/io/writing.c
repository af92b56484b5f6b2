/* Writing Matrix Market, and what happens to the file that was there. */
#include "io/suite.h"
#include "support/random.h"

#include <fcntl.h>
#include <float.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const char IDENTITY_TEXT[] = COORDINATE "2 2 2\n1 1 1\n2 2 1\n";

static rap_matrix *identity(rap_context *ctx)
{
    return new_plain_matrix(ctx, identity_matrix(2));
}

START_TEST(a_sparse_matrix_reads_back_to_the_same_bits)
{
    rap_context *ctx = new_context();
    const test_type type = type_at(_i);
    generator random = {(uint64_t)_i, type.value, true};
    const int64_t shapes[][2] = {{0, 0}, {0, 3}, {3, 0}, {40, 70}};
    for (int i = 0; i < 2 * COUNT(shapes); i++) {
        const int64_t *shape = shapes[i / 2];
        const host_matrix a = random_matrix(&random, shape[0], shape[1], shape[1] / 8, ROWS_SORTED);
        const matrix_form form = {type, (placement)random_below(&random, PLACEMENTS), i % 2};
        const char *path = scratch_path(i % 2 ? "a.mtx.gz" : "a.mtx");
        ASSERT_OK(ctx, rap_matrix_write(new_matrix(ctx, a, form), path));
        ck_assert_int_eq(file_contents(path, NULL)[0], i % 2 ? '\x1F' : '%');
        assert_identical(read_matrix(must_read(ctx, path, type)), a);
    }
}

START_TEST(extreme_values_read_back_to_the_same_bits)
{
    rap_context *ctx = new_context();
    const rap_value_type type = (rap_value_type)_i;
    const double parts[] = {-0.0,    0.1,          1.0 / 3,  1e23,      0x1.0000000000001p0,
                            DBL_MAX, DBL_TRUE_MIN, -DBL_MIN, FLT_MAX,   FLT_TRUE_MIN,
                            NAN,     -NAN,         INFINITY, -INFINITY, 16777217};
    enum { N = COUNT(parts) };
    number values[N];
    for (int i = 0; i < N; i++)
        values[i] = round_to(type, make_number(parts[i], parts[N - 1 - i]));
    const char *path = scratch_path("x.mtx");
    ASSERT_OK(ctx, rap_dense_write(new_vector(ctx, type, N, values, COPY_HOST), path));
    assert_same_bits(read_dense(must_read_dense(ctx, path, type)), values, N);
}

START_TEST(a_padded_row_major_array_is_written_by_column)
{
    rap_context *ctx = new_context();
    const rap_array array = {
        .rows = 2, .cols = 3, .leading_dimension = 4, .layout = RAP_LAYOUT_ROW_MAJOR};
    const number values[] = {0.1, 2, 3, -1, 4, 5, 6, -1};
    const char *path = scratch_path("x.mtx");
    ASSERT_OK(ctx, rap_dense_write(new_dense(ctx, array, values, WRAP_NATIVE), path));
    ck_assert_str_eq(file_contents(path, NULL), ARRAY "2 3\n0.1\n4\n2\n5\n3\n6\n");
}

START_TEST(a_failed_write_leaves_the_old_file_and_no_other)
{
    rap_context *ctx = new_context();
    const rap_matrix *matrix = must_generate(ctx, "random:200,density=0.5", DOUBLE_32);
    const char *path = scratch_bytes(_i ? "a.mtx.gz" : "a.mtx", "old", 3);
    struct rlimit usual;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    const struct rlimit tight = {1000, usual.rlim_max};
    /* Check writes to a file too, so nothing is asserted under the limit. */
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)setrlimit(RLIMIT_FSIZE, &tight);
    const rap_status status = rap_matrix_write(matrix, path);
    (void)setrlimit(RLIMIT_FSIZE, &usual);
    ASSERT_STATUS(ctx, status, RAP_ERROR_FILE, path);
    ck_assert_str_eq(file_contents(path, NULL), "old");
    ck_assert_int_eq(scratch_file_count(), 1);
}

START_TEST(an_impossible_target_is_refused)
{
    rap_context *ctx = new_context();
    const rap_matrix *matrix = identity(ctx);
    ASSERT_STATUS(ctx, rap_matrix_write(matrix, "/dev/full"), RAP_ERROR_FILE, "No space left");
    ASSERT_STATUS(ctx, rap_matrix_write(matrix, scratch_path("")), RAP_ERROR_FILE, "directory");
    ASSERT_STATUS(ctx, rap_matrix_write(matrix, scratch_path("absent/a")), RAP_ERROR_FILE,
                  "absent");
    ASSERT_STATUS(ctx, rap_matrix_write(matrix, ""), RAP_ERROR_FILE, "cannot write");
    ck_assert_int_eq(symlink("loop", scratch_path("loop")), 0);
    ASSERT_STATUS(ctx, rap_matrix_write(matrix, scratch_path("loop")), RAP_ERROR_FILE, "links");
    ck_assert_int_eq(scratch_file_count(), 1);
}

static mode_t mode_of(const char *path)
{
    struct stat facts;
    ck_assert_int_eq(lstat(path, &facts), 0);
    return facts.st_mode;
}

START_TEST(links_and_permissions_stay)
{
    rap_context *ctx = new_context();
    const char *link = scratch_path("link");
    const char *target = scratch_path("target");
    ck_assert_int_eq(symlink("target", link), 0);
    const mode_t usual_mask = umask(0027);
    const rap_status status = rap_matrix_write(identity(ctx), link);
    (void)umask(usual_mask);
    ASSERT_OK(ctx, status);
    ck_assert_uint_eq(mode_of(target), S_IFREG | 0640);

    ck_assert_int_eq(chmod(scratch_file("target", "old"), 0604), 0);
    ASSERT_OK(ctx, rap_matrix_write(identity(ctx), link));
    ck_assert(S_ISLNK(mode_of(link)));
    ck_assert_uint_eq(mode_of(target), S_IFREG | 0604);
    ck_assert_str_eq(file_contents(target, NULL), IDENTITY_TEXT);
}

START_TEST(a_named_pipe_is_written_into)
{
    rap_context *ctx = new_context();
    const char *path = scratch_path("pipe");
    ck_assert_int_eq(mkfifo(path, 0600), 0);
    const int reader = open(path, O_RDONLY | O_NONBLOCK);
    ASSERT_OK(ctx, rap_matrix_write(identity(ctx), path));
    char text[2 * sizeof IDENTITY_TEXT] = "";
    ck_assert_int_gt(read(reader, text, sizeof text - 1), 0);
    (void)close(reader);
    ck_assert_str_eq(text, IDENTITY_TEXT);
    ck_assert(S_ISFIFO(mode_of(path)));
}

START_TEST(an_open_descriptor_keeps_its_position)
{
    rap_context *ctx = new_context();
    const char *path = scratch_file("log", "before\n");
    const int descriptor = open(path, O_WRONLY | O_APPEND);
    ASSERT_OK(ctx, rap_matrix_write(identity(ctx), text_of("/dev/fd/%d", descriptor)));
    ck_assert_int_eq(close(descriptor), 0);
    ck_assert_str_eq(file_contents(path, NULL), text_of("before\n%s", IDENTITY_TEXT));
}

void add_writing_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "writing");
    tcase_add_loop_test(tests, a_sparse_matrix_reads_back_to_the_same_bits, 0, type_count());
    tcase_add_loop_test(tests, extreme_values_read_back_to_the_same_bits, 0,
                        RAP_VALUE_COMPLEX_FLOAT + 1);
    tcase_add_test(tests, a_padded_row_major_array_is_written_by_column);
    tcase_add_loop_test(tests, a_failed_write_leaves_the_old_file_and_no_other, 0, 2);
    tcase_add_test(tests, an_impossible_target_is_refused);
    tcase_add_test(tests, links_and_permissions_stay);
    tcase_add_test(tests, a_named_pipe_is_written_into);
    tcase_add_test(tests, an_open_descriptor_keeps_its_position);
}
