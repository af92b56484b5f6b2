#include "kinds.h"

#include <math.h>
#include <stdlib.h>

/* Whole numbers up to this are exact in every value type. */
enum { LARGEST_KIND = 1 << 24 };

static rap_status convert(session *s, const char *name, const void *values, int64_t count,
                          int32_t *kinds)
{
    const rap_value_type type = value_type(s);
    const bool is_single = type == RAP_VALUE_FLOAT || type == RAP_VALUE_COMPLEX_FLOAT;
    const int64_t stride = s->is_complex ? 2 : 1;
    for (int64_t i = 0; i < count; i++) {
        const double kind = is_single ? (double)((const float *)values)[i * stride]
                                      : ((const double *)values)[i * stride];
        if (!(fabs(kind) < LARGEST_KIND) || kind != floor(kind))
            return FAIL(s, RAP_ERROR_FORMAT,
                        "%s: the kind %g is not a whole number below %d in size", name, kind,
                        LARGEST_KIND);
        kinds[i] = (int32_t)kind;
    }
    return RAP_SUCCESS;
}

rap_status load_row_kinds(session *s, input *source, row_counts rows, int32_t **kinds)
{
    rap_vector *vector = NULL;
    if (!source->name)
        return RAP_SUCCESS;
    TRY(load_vector(s, source, "the list of row kinds", rows, &vector));
    void *values = calloc((size_t)rows.own + 1, rap_value_size(value_type(s)));
    *kinds = calloc((size_t)rows.own + 1, sizeof **kinds);
    rap_status status = values && *kinds ? rap_dense_get_values(vector, values, RAP_MEMORY_HOST)
                                         : FAIL(s, RAP_ERROR_OUT_OF_MEMORY, "out of memory");
    if (status == RAP_SUCCESS && values && *kinds)
        status = convert(s, source->name, values, rows.own, *kinds);
    free(values);
    rap_vector_destroy(vector);
    return status;
}
