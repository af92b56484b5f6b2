/* What the parts of the benchmark and the libraries under test share. Everything is timed with
 * double values and 32-bit indices, which every peer supports. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "calls.h"
#include "options.h"
#include "physics.h"
#include "results.h"
#include "verify.h"
#include "verify_dense.h"

/* One problem at one thread count. */
typedef struct bench_run {
    const bench_options *options;
    const char *problem;
    rap_context *ctx; /* holds the matrix, and does the verifying */
    rap_context_report context;
    double bandwidth;             /* of a copy, in bytes read and written per second */
    rap_csr a;                    /* like every rap_csr here: base 0, in the back end's memory */
    int32_t block_size;           /* consecutive unknowns of a node */
    rap_array near_nullspace;     /* without values if there is none */
    const rap_dense *coordinates; /* of a solid's nodes; else NULL */
    bench_physics physics;
    rap_csr a_with_diagonal; /* A, with a zero stored where it has no diagonal entry */
    rap_csr gradient;        /* of BENCH_EDGES, as are the vertices */
    rap_array vertices;
    bool is_symmetric;
    rap_krylov krylov; /* what rapamg solved with */
    bench_verifier verifier;
    bench_results results;
} bench_run;

/* Peers do as rapamg, but their CG cannot take identity rows whose columns remain. */
static inline bool bench_peers_use_cg(const bench_run *run)
{
    return run->krylov == RAP_KRYLOV_CG && run->is_symmetric;
}

/* C = A * B, and the digest that C must have. */
typedef struct bench_product {
    rap_csr a;
    rap_csr b;
    int64_t multiplications;
    int64_t nnz;
    bench_digest expected;
} bench_product;

/* Products that are timed as a whole. */
typedef struct bench_products {
    const bench_product *items;
    int count;
    bool are_galerkin; /* they come in pairs: A * P, then R * (A * P) with R the transpose of P */
} bench_products;

/* C = A * B for the run's A. B and C are packed, and have the same layout. */
typedef struct bench_spmm {
    rap_array b;
    rap_array c;
    rap_dense *result; /* the owner of c */
    bench_dense_check check;
} bench_spmm;

/* The matrices of consecutive time steps, which have one pattern. */
typedef struct bench_sequence {
    const rap_csr *matrices;
    int32_t steps;
} bench_sequence;

/* A library under test. Each function may be NULL. One that measures passes what it finds, failures
 * included, to bench_record. */
typedef struct bench_library {
    const char *name;   /* as --peers spells it */
    void (*open)(void); /* on every rank, as is close */
    void (*close)(void);
    /* Why the library cannot take part in this run; NULL if it can. */
    const char *(*obstacle)(const bench_run *run);
    void (*hierarchy)(bench_run *run);
    void (*sequence)(bench_run *run, const bench_sequence *sequence);
    void (*products)(bench_run *run, const bench_products *products);
    void (*spmm)(bench_run *run, const bench_spmm *spmm);
} bench_library;

/* A further context like the run's, so that its peak is that of one measurement. */
rap_status bench_open_context(const bench_run *run, rap_context **ctx);

/* Sets up the hierarchy of `a` with the run's options, but for the budget. */
rap_status bench_set_up(const bench_run *run, rap_context *ctx, const rap_matrix *a,
                        int64_t plan_budget, rap_amg **amg);

/* Those of every solve. */
rap_solve_options bench_solve_options(const bench_run *run);

#endif
