/* Hierarchies that between them have every method, smoother, cycle and form of a level's matrix. */
#ifndef RAP_TEST_AMG_VARIETY_H
#define RAP_TEST_AMG_VARIETY_H

#include "amg/matrices.h"

enum { VARIETIES = 18 };

typedef struct variety {
    host_matrix a;
    rap_amg_options options;
} variety;

/* `i` is below VARIETIES. A complex type gets complex matrices. */
variety variety_at(int i, rap_value_type type);

#endif
