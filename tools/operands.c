#include "operands.h"

rap_status open_operands(session *s, operands *given)
{
    TRY(open_dense(s, s->given.pressure_weights, &given->weights_source));
    return open_sparse(s, s->given.schur_matrix, &given->schur_source);
}

rap_status load_operands(session *s, operands *given, row_counts rows, rap_amg_options *options)
{
    TRY(load_sparse(s, &given->schur_source, &given->schur_matrix, NULL));
    TRY(load_vector(s, &given->weights_source, "the list of pressure weights", rows,
                    &given->pressure_weights));
    options->pressure_weights = given->pressure_weights;
    options->schur_matrix = given->schur_matrix;
    return RAP_SUCCESS;
}

void release_operands(operands *given)
{
    close_input(&given->schur_source);
    close_input(&given->weights_source);
    rap_vector_destroy(given->pressure_weights);
    rap_matrix_destroy(given->schur_matrix);
    *given = (operands){0};
}
