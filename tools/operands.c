#include "operands.h"

rap_status open_operands(session *s, operands *given)
{
    return open_sparse(s, s->given.schur_matrix, &given->schur_source);
}

rap_status load_operands(session *s, operands *given, rap_amg_options *options)
{
    TRY(load_sparse(s, &given->schur_source, &given->schur_matrix, NULL));
    options->schur_matrix = given->schur_matrix;
    return RAP_SUCCESS;
}

void release_operands(operands *given)
{
    close_input(&given->schur_source);
    rap_matrix_destroy(given->schur_matrix);
    *given = (operands){0};
}
