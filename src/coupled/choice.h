/* Whether a matrix gets a coupled method, and which. */
#ifndef RAP_COUPLED_CHOICE_H
#define RAP_COUPLED_CHOICE_H

#include "core/matrix.h"

#include <rapamg/amg.h>

/* Collective: reads the caller's options for a square matrix. Where the operands or the matrix call
 * for a coupled method, that takes the place of AUTO, and the options are checked for it. */
rap_status rap_choose_method(const rap_matrix *a, const rap_amg_options *given,
                             rap_amg_options *options);

#endif
