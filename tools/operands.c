#include "operands.h"

rap_status open_operands(session *s, operands *given)
{
    TRY(open_dense(s, s->given.pressure_weights, &given->weights_source));
    if (s->given.edge_interpolations.count > MOST_DIRECTIONS)
        return BAD_USAGE(s, "give --edge-interpolation once for each of 2 or 3 directions");
    TRY(preview_matrices(s, s->given.edge_interpolations));
    TRY(open_sparse(s, s->given.gradient, &given->gradient_source));
    if (has_edges(&s->given))
        TRY(open_dense(s, s->given.coordinates, &given->vertex_source));
    return open_sparse(s, s->given.schur_matrix, &given->schur_source);
}

static rap_status load_edges(session *s, operands *given, rap_amg_options *options)
{
    const name_list names = s->given.edge_interpolations;
    input source;
    TRY(load_sparse(s, &given->gradient_source, &given->gradient, NULL));
    TRY(load_on_leader(s, &given->vertex_source, s->given.precision, &given->vertices));
    for (int i = 0; i < names.count; i++)
        TRY(open_and_load(s, names.names[i], &source, &given->edge_interpolations[i]));
    options->gradient = given->gradient;
    options->vertex_coordinates = given->vertices;
    options->edge_interpolations = (const rap_matrix *const *)given->edge_interpolations;
    options->edge_interpolation_count = names.count;
    return RAP_SUCCESS;
}

rap_status load_operands(session *s, operands *given, row_counts rows, rap_amg_options *options)
{
    TRY(load_sparse(s, &given->schur_source, &given->schur_matrix, NULL));
    TRY(load_vector(s, &given->weights_source, "the list of pressure weights", rows,
                    &given->pressure_weights));
    options->pressure_weights = given->pressure_weights;
    options->schur_matrix = given->schur_matrix;
    return load_edges(s, given, options);
}

void release_operands(operands *given)
{
    close_input(&given->schur_source);
    close_input(&given->weights_source);
    rap_vector_destroy(given->pressure_weights);
    rap_matrix_destroy(given->schur_matrix);
    close_input(&given->gradient_source);
    close_input(&given->vertex_source);
    rap_matrix_destroy(given->gradient);
    rap_dense_destroy(given->vertices);
    for (int i = 0; i < MOST_DIRECTIONS; i++)
        rap_matrix_destroy(given->edge_interpolations[i]);
    *given = (operands){0};
}
