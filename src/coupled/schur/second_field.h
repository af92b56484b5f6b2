/* Which rows of a saddle point are its second field, the pressures or multipliers. All calls are
 * collective. */
#ifndef RAP_COUPLED_SCHUR_SECOND_FIELD_H
#define RAP_COUPLED_SCHUR_SECOND_FIELD_H

#include "coupled/field.h"
#include "coupled/schur/kernels.h"

/* The rap_row_class of each own row, in the back end's memory. */
typedef struct rap_row_classes {
    const uint8_t *items;
    bool occurs[RAP_ROW_CLASSES]; /* on this rank */
} rap_row_classes;

/* Not collective. It costs one look at each row. */
rap_status rap_classify_rows(rap_arena *scratch, const rap_dist_matrix *a,
                             rap_row_classes *classes);

typedef struct rap_row_census {
    const uint8_t *classes;          /* in host memory: the rap_row_class of each own row */
    int64_t counts[RAP_ROW_CLASSES]; /* over all ranks */
    /* An absorbing layer gives a complex diagonal any sign, so beside zeros that does not count. */
    bool has_telling_signs;
} rap_row_census;

rap_status rap_take_census(rap_arena *scratch, const rap_dist_matrix *a, rap_row_classes classes,
                           rap_row_census *census);

/* Gives a host array with 1 for each own row of the second field, and 0 for the others. The header
 * of RAP_METHOD_SCHUR has the rule. Both fields have a row on some rank. */
rap_status rap_mark_second_field(rap_arena *scratch, int64_t rows, const rap_amg_options *options,
                                 const rap_row_census *census, uint8_t **marks);

static inline const rap_schur_value_kernels *rap_schur_values(const rap_context *ctx,
                                                              rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_schur_value_tables, ctx, a);
}

#endif
