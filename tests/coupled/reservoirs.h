/* The Jacobian of a reservoir with water and oil. */
#ifndef RAP_TEST_COUPLED_RESERVOIRS_H
#define RAP_TEST_COUPLED_RESERVOIRS_H

#include "coupled/problem.h"

/* Water enters side x side cells from the left, and the mobilities are taken upstream. A cell has a
 * pressure and a saturation, and a row for each phase. */
typedef struct reservoir {
    int side;
    double step; /* in time, over the pore volume */
    double time; /* moves the front */
    /* A cell also has the oil's saturation, and a row that makes the two add up. */
    bool has_volume_balance;
    /* A well drains a column of cells. It has a row for its pressure, and a well of even number
     * also rows for a rate and its control, whose block has a zero diagonal. */
    int wells;
} reservoir;

coupled_problem reservoir_jacobian(reservoir shape);

#endif
