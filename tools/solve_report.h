/* What solve tells: tables for people, JSON, and the files of levels and residuals. */
#ifndef RAP_TOOLS_SOLVE_REPORT_H
#define RAP_TOOLS_SOLVE_REPORT_H

#include "traffic.h"

typedef struct step {
    const char *matrix;
    const char *kind;
    int64_t coarse_lag;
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

/* Collective, before any result is written: those files must overwrite nothing. */
rap_status check_level_files(session *s, const rap_amg *amg);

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
