#include "support/problems.h"

#include "support/objects.h"

#include <stdarg.h>
#include <stdio.h>

enum { NAME_BYTES = 128 };

static rap_context *new_host_context(void)
{
    return new_context_with((rap_context_options){.backend = RAP_BACKEND_CPU, .threads = 1});
}

static host_matrix read_and_destroy(rap_matrix *matrix)
{
    const host_matrix a = read_matrix(matrix);
    rap_matrix_destroy(matrix);
    return a;
}

host_matrix generated(const char *format, ...)
{
    char spec[NAME_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(spec, sizeof spec, format, arguments);
    va_end(arguments);
    rap_context *ctx = new_host_context();
    rap_matrix *matrix = NULL;
    ASSERT_OK(ctx, rap_problem_generate(ctx, spec, NULL, &matrix));
    return read_and_destroy(matrix);
}

host_matrix diffusion(int side, double time)
{
    return generated("diffusion2d:%d,time=%g", side, time);
}

bool read_shared(const char *name, test_type type, host_matrix *a)
{
    char relative[NAME_BYTES];
    (void)snprintf(relative, sizeof relative, "matrices/%s.mtx.gz", name);
    const char *path = shared_path(relative);
    if (!path)
        return false;
    const rap_file_options options = {
        .struct_size = sizeof options, .value_type = type.value, .index_type = type.index};
    rap_context *ctx = new_host_context();
    rap_matrix *matrix = NULL;
    ASSERT_OK(ctx, rap_matrix_read(ctx, path, &options, &matrix));
    *a = read_and_destroy(matrix);
    return true;
}

number *ones(int64_t length)
{
    number *values = new_array(length, sizeof *values);
    for (int64_t i = 0; i < length; i++)
        values[i] = 1;
    return values;
}
