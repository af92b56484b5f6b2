/* The measurements and figures of a run. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include <stdbool.h>
#include <stdint.h>

/* The library of rapamg's measurements across ranks. Those on threads have "rapamg". */
#define BENCH_ON_RANKS "rapamg ranks"

/* The part in which every library is rapamg, behind one of its interfaces. */
#define BENCH_INTERFACES "interfaces"

typedef enum bench_task {
    BENCH_SETUP,
    BENCH_SOLVE,
    BENCH_SETUP_AND_SOLVE, /* recorded with each solve */
    BENCH_STEP,            /* the cheapest way to a hierarchy for new values, plus a solve */
    BENCH_CYCLE,
    BENCH_UPDATE,
    BENCH_WEIGHTS,
    BENCH_REBUILD,
    BENCH_SCRATCH, /* a product that is used once */
    BENCH_NNZ,
    BENCH_SYMBOLIC,
    BENCH_PLAN, /* the two stages above */
    BENCH_NUMERIC
} bench_task;

/* How a peer went through a sequence. */
typedef struct bench_lag {
    int32_t steps;         /* that each hierarchy served; 0 outside a peer's sequence */
    bool keeps_old_matrix; /* on the finest level too */
} bench_lag;

/* Counts that are not known are 0. */
typedef struct bench_measurement {
    const char *library; /* a constant */
    const char *peer;    /* a constant: whose setting `library` names; NULL for rapamg */
    bool has_update;     /* the peer has one, and so measures its own step */
    bench_task task;
    double seconds;
    double error; /* relative; of a solve, its true residual */
    int64_t peak_bytes;
    int64_t held_bytes; /* afterwards; of rapamg only */
    int64_t plan_bytes;
    int64_t iterations; /* in a sequence, of all steps */
    bench_lag lag;
    const char *failure; /* NULL if there was none; it is copied */
} bench_measurement;

/* What a numeric product must do at the least. */
typedef struct bench_work {
    double flops;
    double bytes;
} bench_work;

enum { BENCH_NAME_BYTES = 48, BENCH_TEXT_BYTES = 256 };

typedef struct bench_row {
    char part[BENCH_NAME_BYTES];
    bench_measurement measured;     /* without its failure */
    char failure[BENCH_TEXT_BYTES]; /* "" if the result is verified */
    double gflops;
    double gbytes_per_second; /* of the least bytes */
    double floor_fraction;    /* that over the bandwidth of a copy */
    double ratio;             /* these seconds over rapamg's for the same task */
} bench_row;

/* What a ratio to a peer's best setting is made of, in seconds or in bytes. */
typedef struct bench_best {
    const char *setting;
    bench_lag lag;
    bool is_in_bytes;
    double theirs;
    double ours;
} bench_best;

/* A ratio is the other's cost over rapamg's, so that more than 1 is a win. */
typedef struct bench_figure {
    char name[2 * BENCH_NAME_BYTES];
    double value;
    bool is_ratio;
    bench_best best; /* without a setting in any other figure */
} bench_figure;

/* 32 levels of two products with eight rows each leave room for every other part. */
enum { BENCH_MAX_ROWS = 1024, BENCH_MAX_FIGURES = 1024 };

typedef struct bench_results {
    char part[BENCH_NAME_BYTES];
    bench_work work;
    bool rapamg_failed;
    int row_count;
    int figure_count;
    bench_row rows[BENCH_MAX_ROWS];
    bench_figure figures[BENCH_MAX_FIGURES];
} bench_results;

const char *bench_task_name(bench_task task);

__attribute__((format(printf, 3, 4))) void bench_add_figure(bench_results *results, double value,
                                                            const char *format, ...);

/* Returns the new figure; NULL if a cost is not known, or there is no room. */
bench_figure *bench_add_ratio(bench_results *results, const char *part, const char *what,
                              const char *against, double theirs, double ours);

/* Whether the row is rapamg's on threads, or rapamg's on ranks. */
bool bench_is_ours(const bench_row *row);
bool bench_is_on_ranks(const bench_row *row);

/* Whether a true residual passes. */
bool bench_is_solved(double residual, double tolerance);

/* Once a peer's setting has converged in so many iterations, this is the limit for its later ones.
 * On the corpus, hypre's that win a figure take up to about twice the first one's. */
static inline int bench_iteration_limit(int64_t converged)
{
    enum { FACTOR = 5, SPARE = 50 };
    return FACTOR * (int)converged + SPARE;
}

/* What was verified of that, or all zeros. */
bench_measurement bench_find(const bench_results *results, const char *part, const char *library,
                             bench_task task);

/* rapamg's verified seconds for a task of the hierarchy; 0 if there are none. */
double bench_hierarchy_seconds(const bench_results *results, bench_task task);

#endif
