/* The parts of rapamg solve. */
#ifndef RAP_TOOLS_SOLVE_H
#define RAP_TOOLS_SOLVE_H

#include "files.h"
#include "traffic.h"

/* modes.c */

typedef struct mode_inputs {
    input near_nullspace, coordinates;
} mode_inputs;

/* Before any matrix is loaded: no node that the flags describe is to straddle two ranks. */
void keep_nodes_together(session *s);

/* Makes the near-nullspace, which may be NULL, from the flags or from the generated problem
 * `matrix`, and settles the block size. */
rap_status load_modes(session *s, mode_inputs *inputs, const input *matrix, row_counts rows,
                      int32_t *block_size, rap_dense **modes);

/* `count` vectors, each with ones at another of `count` consecutive unknowns, and then the columns
 * of `more`, which may be NULL or real. */
rap_status make_constants(session *s, int64_t rows, int32_t count, const rap_dense *more,
                          rap_dense **result);

/* kinds.c */

/* Reads the rank's part of --row-kinds, if it is given. The caller frees *kinds. */
rap_status load_row_kinds(session *s, input *source, row_counts rows, int32_t **kinds);

/* solve_report.c */

typedef struct step {
    const char *matrix;
    const char *kind;
    double prepare_seconds, solve_seconds;
    traffic prepare_traffic, solve_traffic;
    rap_solve_report solve;
    uint32_t notes; /* rap_note bits */
} step;

rap_status print_levels(session *s, const rap_amg *amg);
/* `done` is steps[number]. */
void print_step(session *s, int number, const step *done);

/* What only rapamg-mpi says after its last step. */
rap_status print_ranks(session *s, const rap_amg *amg, const step *last);

/* Into the session's JSON. */
rap_status put_levels(session *s, const rap_amg *amg);
void put_steps(session *s, const step *steps, int count);

rap_status write_levels(session *s, const rap_amg *amg);

/* Watches the iterations, for the terminal and for --history. */
typedef struct monitor {
    session *s;
    int step;
    double shown_at;
    FILE *history;
} monitor;

rap_status open_history(monitor *watch);
rap_status close_history(monitor *watch);
int on_iteration(void *user, int64_t iteration, double residual);

#endif
