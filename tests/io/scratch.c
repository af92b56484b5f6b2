#include "io/scratch.h"

#include <dirent.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum { OPEN_FOLDERS = 8 };

static char *folder;

char *text_of(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        abort();
    return keep(text, free);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_folder(void *path)
{
    folder = NULL;
    ck_assert_int_eq(nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS), 0);
}

const char *scratch_path(const char *name)
{
    if (!folder) {
        const char *parent = getenv("TMPDIR");
        folder = mkdtemp(text_of("%s/rapamg-test-XXXXXX", parent ? parent : "/tmp"));
        ck_assert_ptr_nonnull(folder);
        keep(folder, remove_folder);
    }
    return text_of("%s/%s", folder, name);
}

int scratch_file_count(void)
{
    DIR *listing = opendir(scratch_path(""));
    ck_assert_ptr_nonnull(listing);
    int count = -2; /* . and .. */
    while (readdir(listing))
        count++;
    (void)closedir(listing);
    return count;
}

static const char *write_file(const char *name, const char *mode, const void *bytes, size_t count)
{
    const char *path = scratch_path(name);
    gzFile file = gzopen(path, mode);
    ck_assert_ptr_nonnull(file);
    ck_assert_int_eq(gzwrite(file, bytes, (unsigned)count), (int)count);
    ck_assert_int_eq(gzclose(file), Z_OK);
    return path;
}

const char *scratch_file(const char *name, const char *text)
{
    return write_file(name, strstr(name, ".gz") ? "w" : "wT", text, strlen(text));
}

const char *scratch_bytes(const char *name, const void *bytes, size_t count)
{
    return write_file(name, "wT", bytes, count);
}

char *file_contents(const char *path, size_t *count)
{
    struct stat facts;
    ck_assert_msg(stat(path, &facts) == 0, "there is no file %s", path);
    char *bytes = new_array(facts.st_size + 1, 1);
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    const size_t read = fread(bytes, 1, (size_t)facts.st_size, file);
    (void)fclose(file);
    if (count)
        *count = read;
    return bytes;
}

void assert_contains(const char *text, const char *part)
{
    ck_assert_msg(strstr(text, part), "\"%s\" is not in \"%.1500s\"", part, text);
}

bool find_complex_type(test_type *type)
{
    for (int i = 0; i < type_count(); i++) {
        *type = type_at(i);
        if (type->value == RAP_VALUE_COMPLEX_DOUBLE)
            return true;
    }
    printf("skipped: this build has no complex double\n");
    return false;
}

rap_file_options file_options(test_type type)
{
    return (rap_file_options){.struct_size = sizeof(rap_file_options),
                              .value_type = type.value,
                              .index_type = type.index};
}

rap_matrix *must_read(rap_context *ctx, const char *path, test_type type)
{
    const rap_file_options options = file_options(type);
    rap_matrix *matrix = NULL;
    ASSERT_OK(ctx, rap_matrix_read(ctx, path, &options, &matrix));
    return keep_matrix(matrix);
}

rap_dense *must_read_dense(rap_context *ctx, const char *path, rap_value_type type)
{
    const rap_file_options options = file_options((test_type){.value = type});
    rap_dense *dense = NULL;
    ASSERT_OK(ctx, rap_dense_read(ctx, path, &options, &dense));
    return keep_dense(dense);
}

rap_matrix *must_generate(rap_context *ctx, const char *spec, test_type type)
{
    const rap_problem_options options = {
        .struct_size = sizeof options, .value_type = type.value, .index_type = type.index};
    rap_matrix *matrix = NULL;
    ASSERT_OK(ctx, rap_problem_generate(ctx, spec, &options, &matrix));
    return keep_matrix(matrix);
}

void assert_sorted(host_matrix a)
{
    int64_t faults = a.offsets[0] != 0 || a.offsets[a.rows] != a.nnz;
    for (int64_t row = 0; row < a.rows; row++)
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; k++)
            faults += a.columns[k] <= (k > a.offsets[row] ? a.columns[k - 1] : -1) ||
                      a.columns[k] >= a.cols;
    ck_assert_int_eq(faults, 0);
}

void assert_entries(host_matrix a, int64_t rows, int64_t cols, const number *expected)
{
    ck_assert_int_eq(a.rows, rows);
    ck_assert_int_eq(a.cols, cols);
    assert_sorted(a);
    number *found = new_array(rows * cols, sizeof *found);
    for (int64_t row = 0; row < rows; row++)
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; k++)
            found[row * cols + a.columns[k]] = a.values[k];
    assert_values_near(found, expected, rows * cols, 0);
}

void assert_identical(host_matrix found, host_matrix expected)
{
    assert_same_pattern(found, expected);
    assert_same_bits(found.values, expected.values, expected.nnz);
}
