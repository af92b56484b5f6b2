#include "convert.h"
#include "context.h"
#include "inputs.h"
#include "outputs.h"

typedef struct conversion {
    input source;
    rap_matrix *matrix;
    rap_vector *vector;
    rap_dense *coordinates;
} conversion;

static rap_status load(session *s, conversion *work)
{
    const char *name = s->given.operands.names[0];
    TRY(open_sparse(s, name, &work->source));
    if (s->given.coordinates_output && work->source.file)
        return BAD_USAGE(s, "--write-coordinates needs a generated problem, not the file %s", name);
    TRY(load_sparse(s, &work->source, &work->matrix, &work->vector));
    if (s->given.vector_output && !work->vector)
        return BAD_USAGE(s,
                         "--write-vector needs CSR text with a vector, or a PETSc file with one, "
                         "and %s has none",
                         name);
    return s->given.coordinates_output ? load_coordinates_of(s, name, &work->coordinates)
                                       : RAP_SUCCESS;
}

static rap_status convert(session *s, conversion *work)
{
    /* Nothing is computed, so a GPU is used only on request. */
    TRY(open_session(s, s->given.backend == RAP_BACKEND_GPU ? RAP_BACKEND_GPU : RAP_BACKEND_CPU));
    TRY(load(s, work));
    TRY(write_dense(s, work->vector, s->given.vector_output));
    TRY(write_dense(s, work->coordinates, s->given.coordinates_output));
    TRY(write_result(s, work->matrix, work->vector));
    if (work->vector && !s->given.vector_output && output_format(s) != RAP_FORMAT_CSR_TEXT)
        warn(s, "the input's vector is not in the output; --write-vector FILE keeps it");
    return RAP_SUCCESS;
}

rap_status run_convert(session *s)
{
    conversion work = {0};
    const rap_status status = convert(s, &work);
    close_input(&work.source);
    rap_matrix_destroy(work.matrix);
    rap_vector_destroy(work.vector);
    rap_dense_destroy(work.coordinates);
    return status;
}
