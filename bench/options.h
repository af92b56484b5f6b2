/* The command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <rapamg/rapamg.h>
#include <stdbool.h>

enum { BENCH_MAX_LIST = 16, BENCH_MAX_REPEATS = 1000, BENCH_MAX_STEPS = 1000 };

typedef enum bench_part {
    BENCH_PART_HIERARCHY = 1 << 0,
    BENCH_PART_RAP = 1 << 1,
    BENCH_PART_LEVELS = 1 << 2,
    BENCH_PART_SQUARE = 1 << 3,
    BENCH_PART_SPMM = 1 << 4,
    BENCH_PART_SEQUENCE = 1 << 5,
    BENCH_PART_SIDES = 1 << 6,
    BENCH_PART_DEPTHS = 1 << 7,
    BENCH_PART_INTERFACES = 1 << 8
} bench_part;

typedef struct bench_list {
    int32_t items[BENCH_MAX_LIST];
    int count;
} bench_list;

typedef struct bench_real_list {
    double items[BENCH_MAX_LIST];
    int count;
} bench_real_list;

typedef struct bench_name_list {
    const char *items[BENCH_MAX_LIST];
    int count;
} bench_name_list;

typedef struct bench_options {
    char *const *problems;
    int problem_count;
    unsigned parts; /* of bench_part */
    unsigned peers;
    bench_name_list settings; /* of hypre; empty for those that suit the problem */
    rap_backend backend;
    bench_list threads; /* empty if not given */
    bench_list columns;
    bench_real_list time_steps; /* a sequence for each */
    int32_t steps;
    int32_t repeats;
    double tolerance; /* on |b - A x| / |b| */
    rap_amg_options amg;
    const char *json_path; /* may be NULL */
} bench_options;

typedef enum bench_request { BENCH_RUN, BENCH_ANSWERED, BENCH_BAD_USAGE } bench_request;

/* Answers --help and --version, and explains bad usage. */
bench_request bench_parse_options(int argc, char **argv, bench_options *options);

bool bench_wants_peer(const bench_options *options, const char *name);

#endif
