#include "inputs.h"
#include "descriptors.h"
#include "ranks.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_standard_input(const char *name)
{
    return strcmp(name, "-") == 0;
}

static rap_status open_file(session *s, const char *name, rap_format format, input *source)
{
    rap_file_report report = {.struct_size = sizeof report};
    source->name = name;
    if (!is_leader(s))
        return RAP_SUCCESS;
    if (is_standard_input(name) && !is_open_for_reading(STDIN_FILENO))
        return FAIL(s, RAP_ERROR_FILE, "cannot read -: standard input is closed");
    TRY(rap_file_open(s->ctx, is_standard_input(name) ? "/dev/stdin" : name, format,
                      &source->file));
    TRY(rap_file_get_report(source->file, &report));
    s->is_complex = s->is_complex || report.is_complex;
    return RAP_SUCCESS;
}

/* A mistyped problem should get the list of problems, not only "no such file". */
static bool is_meant_as_problem(const session *s, const char *name)
{
    return rap_is_problem(name) ||
           (is_leader(s) && name[strcspn(name, ":/.")] == ':' && access(name, F_OK) != 0);
}

rap_status open_sparse(session *s, const char *name, input *source)
{
    if (!name)
        return RAP_SUCCESS;
    if (!is_meant_as_problem(s, name))
        return open_file(s, name, s->given.format, source);
    *source = (input){.name = name, .problem = {.struct_size = sizeof source->problem}};
    const rap_status status = rap_problem_get_report(s->ctx, name, &source->problem);
    keep_together(s, source->problem.block_size);
    if (rap_is_problem(name))
        return status;
    return FAIL(s, status, "there is no such file, and %s", rap_context_message(s->ctx));
}

rap_status open_dense(session *s, const char *name, input *source)
{
    /* A build's vectors are as ambiguous as its matrices. */
    const rap_format given = s->given.format;
    const bool names_field = given == RAP_FORMAT_PETSC_REAL || given == RAP_FORMAT_PETSC_COMPLEX;
    return name ? open_file(s, name, names_field ? given : RAP_FORMAT_AUTO, source) : RAP_SUCCESS;
}

void close_input(input *source)
{
    rap_file_destroy(source->file);
    source->file = NULL;
}

static bool can_be_read_only_once(const char *name)
{
    struct stat facts;
    return is_standard_input(name) ||
           (stat(name, &facts) == 0 && !S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode));
}

rap_status preview_matrices(session *s, name_list matrices)
{
    for (int i = 0; i < matrices.count; i++) {
        if (can_be_read_only_once(matrices.names[i]))
            continue;
        input source = {0};
        const rap_status status = open_sparse(s, matrices.names[i], &source);
        close_input(&source);
        TRY(status);
    }
    return RAP_SUCCESS;
}

rap_status agree_on_value_type(session *s)
{
    int64_t is_complex = s->is_complex;
    TRY(greatest_over_ranks(s, &is_complex, 1));
    s->is_complex = is_complex;
    return RAP_SUCCESS;
}

static rap_problem_options problem_options(const session *s)
{
    return (rap_problem_options){.struct_size = sizeof(rap_problem_options),
                                 .value_type = value_type(s),
                                 .index_type = s->given.index_type,
                                 .group_rows = s->group_rows};
}

static rap_status read_sparse(session *s, input *source, rap_matrix **matrix, rap_vector **vector)
{
    const rap_file_options options = {.struct_size = sizeof options,
                                      .value_type = value_type(s),
                                      .index_type = s->given.index_type,
                                      .cols = s->given.cols};
    const rap_status status = rap_file_read_matrix(source->file, &options, matrix, vector);
    close_input(source);
    return status;
}

rap_status load_sparse(session *s, input *source, rap_matrix **matrix, rap_vector **vector)
{
    if (!source->name)
        return RAP_SUCCESS;
    if (is_generated(source)) {
        const rap_problem_options options = problem_options(s);
        TRY(agree(s, RAP_SUCCESS));
        return rap_problem_generate_rows(s->ctx, source->name, &options, matrix);
    }
    if (is_leader(s))
        TRY(read_sparse(s, source, matrix, vector));
    return scatter_matrix(s, matrix);
}

rap_status open_and_load(session *s, const char *name, input *source, rap_matrix **matrix)
{
    *source = (input){0};
    const bool was_complex = s->is_complex;
    const rap_status status = open_sparse(s, name, source);
    /* The run has its type by now, and the reader refuses a file that does not fit it. */
    s->is_complex = was_complex;
    return status == RAP_SUCCESS ? load_sparse(s, source, matrix, NULL) : status;
}

rap_status load_coordinates_of(session *s, const char *spec, rap_dense **coordinates)
{
    const rap_problem_options options = problem_options(s);
    TRY(agree(s, RAP_SUCCESS));
    return rap_problem_coordinates_of_rows(s->ctx, spec, &options, coordinates);
}

rap_status load_dense(input *source, rap_value_type type, rap_dense **dense)
{
    if (!source->file)
        return RAP_SUCCESS;
    const rap_file_options options = {.struct_size = sizeof options, .value_type = type};
    const rap_status status = rap_file_read_dense(source->file, &options, dense);
    close_input(source);
    return status;
}

static rap_status copy_as_vector(session *s, const rap_dense *dense, const char *what,
                                 const char *name, int64_t length, rap_vector **vector)
{
    rap_array array = {.struct_size = sizeof array};
    TRY(rap_dense_get_array(dense, &array));
    if (array.rows != 1 && array.cols != 1)
        return FAIL(s, RAP_ERROR_SHAPE_MISMATCH,
                    "%s %s is %" PRId64 " x %" PRId64 "; it must be a vector of length %" PRId64,
                    what, name, array.rows, array.cols, length);
    if (array.rows * array.cols != length)
        return FAIL(s, RAP_ERROR_SHAPE_MISMATCH,
                    "%s %s has length %" PRId64 ", but the matrix has %" PRId64 " rows", what, name,
                    array.rows * array.cols, length);
    array.rows = array.leading_dimension = length;
    array.cols = 1;
    return rap_dense_copy(s->ctx, &array, vector);
}

static rap_status read_columns(session *s, input *source, const char *what, int64_t rows,
                               rap_dense **columns)
{
    rap_array array = {.struct_size = sizeof array};
    TRY(load_dense(source, value_type(s), columns));
    TRY(rap_dense_get_array(*columns, &array));
    if (array.rows == rows && array.cols > 0)
        return RAP_SUCCESS;
    return FAIL(s, RAP_ERROR_SHAPE_MISMATCH,
                "%s %s is %" PRId64 " x %" PRId64 "; it must have the matrix's %" PRId64
                " rows, and a column for each vector",
                what, source->name, array.rows, array.cols, rows);
}

rap_status load_columns(session *s, input *source, const char *what, row_counts rows,
                        rap_dense **columns)
{
    if (!source->name)
        return RAP_SUCCESS;
    if (is_leader(s))
        TRY(read_columns(s, source, what, rows.all, columns));
    return scatter_dense(s, rows.own, columns);
}

static rap_status read_vector(session *s, input *source, const char *what, int64_t length,
                              rap_vector **vector)
{
    rap_dense *dense = NULL;
    TRY(load_dense(source, value_type(s), &dense));
    const rap_status status = copy_as_vector(s, dense, what, source->name, length, vector);
    rap_dense_destroy(dense);
    return status;
}

rap_status load_vector(session *s, input *source, const char *what, row_counts rows,
                       rap_vector **vector)
{
    if (!source->name)
        return RAP_SUCCESS;
    if (is_leader(s))
        TRY(read_vector(s, source, what, rows.all, vector));
    return scatter_dense(s, rows.own, vector);
}

rap_status load_on_leader(session *s, input *source, rap_value_type type, rap_dense **dense)
{
    rap_array array = {.struct_size = sizeof array};
    if (!source->name)
        return RAP_SUCCESS;
    TRY(load_dense(source, type, dense));
    if (is_leader(s))
        TRY(rap_dense_get_array(*dense, &array));
    return scatter_dense(s, array.rows, dense);
}
