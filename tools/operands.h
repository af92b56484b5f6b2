/* What the coupled methods take beside the matrix. */
#ifndef RAP_TOOLS_OPERANDS_H
#define RAP_TOOLS_OPERANDS_H

#include "inputs.h"

enum { MOST_DIRECTIONS = 3 };

/* Starts zeroed, and must outlive the hierarchy. */
typedef struct operands {
    input schur_source, weights_source, gradient_source, vertex_source;
    rap_matrix *schur_matrix;
    rap_vector *pressure_weights;
    rap_matrix *gradient, *edge_interpolations[MOST_DIRECTIONS];
    rap_dense *vertices;
} operands;

rap_status open_operands(session *s, operands *given);

/* Loads those that are given, and enters them in the options. */
rap_status load_operands(session *s, operands *given, row_counts rows, rap_amg_options *options);

void release_operands(operands *given);

#endif
