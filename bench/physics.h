/* The generated problems that need a coupled method, for which the peers have other settings. */
#ifndef BENCH_PHYSICS_H
#define BENCH_PHYSICS_H

typedef enum bench_physics {
    BENCH_ONE_FIELD, /* any other problem */
    BENCH_STOKES,    /* a cell has three velocities and then its pressure */
    BENCH_RESERVOIR, /* its pressure and then a saturation */
    BENCH_EDGES      /* its edges along x, y and z */
} bench_physics;

static inline int bench_cell_rows(bench_physics physics)
{
    static const int rows[] = {
        [BENCH_ONE_FIELD] = 1, [BENCH_STOKES] = 4, [BENCH_RESERVOIR] = 2, [BENCH_EDGES] = 3};
    return rows[physics];
}

#endif
