/* The kinds of the rows, which solve gives to classical AMG. */
#ifndef RAP_TOOLS_KINDS_H
#define RAP_TOOLS_KINDS_H

#include "inputs.h"

/* Reads the rank's part of --row-kinds, if it is given. The caller frees *kinds. */
rap_status load_row_kinds(session *s, input *source, row_counts rows, int32_t **kinds);

#endif
