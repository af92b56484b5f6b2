/* What a generator is. To add one, define its rap_generator and list it in spec.c. */
#ifndef RAP_IO_PROBLEMS_PROBLEM_H
#define RAP_IO_PROBLEMS_PROBLEM_H

#include "io/host.h"

typedef enum rap_key {
    RAP_KEY_TIME,
    RAP_KEY_CONTRAST,
    RAP_KEY_FEATURES,
    RAP_KEY_POISSON,
    RAP_KEY_DENSITY,
    RAP_KEY_DEGREE,
    RAP_KEY_EXPONENT,
    RAP_KEY_DIFFUSION,
    RAP_KEY_SWIRL,
    RAP_KEY_SEED,
    RAP_KEYS
} rap_key;

/* Consecutive rows, columns or nodes. */
typedef struct rap_range {
    int64_t first, count;
} rap_range;

typedef struct rap_problem {
    const struct rap_generator *generator;
    const char *spec;
    int64_t size[3]; /* 1 in the directions that the generator does not have */
    double keys[RAP_KEYS];
    int64_t rows, cols;
    double entries;   /* exact, or about what is expected */
    rap_range wanted; /* the rows to make */
    rap_range nearby; /* the nodes that those rows may read */
    void *nodes;      /* what make_node wrote for them */
} rap_problem;

/* Where a row's entries go. Without arrays it only counts them. */
typedef struct rap_row_cursor {
    void *columns, *values;
    size_t column_size;
    rap_value_type value_type;
    int64_t next;
} rap_row_cursor;

/* Sizes as doubles, so that no spec can overflow them. */
typedef struct rap_extent {
    double rows, cols, entries;
} rap_extent;

typedef struct rap_generator {
    const char *name;
    int directions; /* numbers in SIZE */
    int dimensions; /* of the coordinates; 0 if there are none */
    int block_size;
    unsigned keys; /* 1 << key for each that it takes */
    rap_extent (*measure)(const rap_problem *problem);
    /* Optional: writes node_bytes for each node, before any row is made. A row reads the nodes of
     * the grid that are at most node_reach points from its own in every direction. */
    void (*make_node)(const rap_problem *problem, int64_t node);
    size_t node_bytes;
    int node_reach;
    /* One of these two. A row's columns must increase. make_matrix makes the wanted rows. */
    void (*make_row)(const rap_problem *problem, int64_t row, rap_row_cursor *cursor);
    rap_status (*make_matrix)(rap_arena *arena, const rap_problem *problem, rap_local_csr *a);
    void (*locate)(const rap_problem *problem, int64_t node, double position[3]);
} rap_generator;

extern const rap_generator rap_poisson5, rap_poisson7, rap_poisson27, rap_diffusion2d,
    rap_diffusion3d, rap_elasticity, rap_mesh, rap_upwind, rap_supg, rap_random, rap_powerlaw,
    rap_stokes, rap_reservoir, rap_edges, rap_gradient;

rap_status rap_parse_spec(rap_context *ctx, const char *spec, rap_problem *problem);

/* For a grid whose points are tied to their neighbours along the axes, or to all around them. */
rap_extent rap_measure_star(const rap_problem *problem);
rap_extent rap_measure_box(const rap_problem *problem);

/* A nearby node's place in problem->nodes. */
static inline int64_t rap_node_slot(const rap_problem *problem, int64_t node)
{
    return node - problem->nearby.first;
}

static inline void rap_put_number(rap_row_cursor *cursor, int64_t column, rap_number value)
{
    if (cursor->columns) {
        rap_set_integer(cursor->columns, cursor->next, cursor->column_size, column);
        rap_set_value(cursor->values, cursor->value_type, cursor->next, value);
    }
    cursor->next++;
}

static inline void rap_put(rap_row_cursor *cursor, int64_t column, double value)
{
    rap_put_number(cursor, column, (rap_number){value, 0});
}

/* Points of a box are numbered with x running fastest. */
static inline void rap_grid_point(const int64_t size[3], int64_t number, int64_t point[3])
{
    const int64_t line = number / size[0];
    point[0] = number - line * size[0];
    point[2] = line / size[1];
    point[1] = line - point[2] * size[1];
}

static inline int64_t rap_grid_number(const int64_t size[3], int64_t x, int64_t y, int64_t z)
{
    return (z * size[1] + y) * size[0] + x;
}

static inline double rap_grid_points(const int64_t size[3])
{
    return (double)size[0] * (double)size[1] * (double)size[2];
}

/* The points of a box that lie within `reach` of `point` in every direction, bounds included. */
typedef struct rap_window {
    int64_t first[3], last[3];
} rap_window;

static inline rap_window rap_window_around(const int64_t size[3], const int64_t point[3], int reach)
{
    rap_window window;
    for (int d = 0; d < 3; d++) {
        window.first[d] = point[d] > reach ? point[d] - reach : 0;
        window.last[d] = point[d] + reach < size[d] ? point[d] + reach : size[d] - 1;
    }
    return window;
}

/* Pairs of points, in both orders, that are equal or adjacent in every direction. */
static inline double rap_touching_pairs(const int64_t size[3])
{
    return (3 * (double)size[0] - 2) * (3 * (double)size[1] - 2) * (3 * (double)size[2] - 2);
}

/* SplitMix64. Each row, node or edge has a stream of its own, so threads do not matter. */
typedef struct rap_stream {
    uint64_t state;
} rap_stream;

static inline uint64_t rap_next_bits(rap_stream *stream)
{
    uint64_t bits = stream->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

static inline rap_stream rap_substream(rap_stream stream, int64_t item)
{
    return (rap_stream){rap_next_bits(&stream) ^ (uint64_t)item};
}

static inline rap_stream rap_stream_of(const rap_problem *problem, int64_t item)
{
    return rap_substream((rap_stream){(uint64_t)problem->keys[RAP_KEY_SEED]}, item);
}

/* In (0, 1). */
static inline double rap_next_uniform(rap_stream *stream)
{
    return ((double)(rap_next_bits(stream) >> 12) + 0.5) * 0x1p-52;
}

#endif
