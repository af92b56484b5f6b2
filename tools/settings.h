/* What the command line asks for. A field that is zero was not given, or has its default. */
#ifndef RAP_TOOLS_SETTINGS_H
#define RAP_TOOLS_SETTINGS_H

#include <rapamg/rapamg.h>

#include <stdbool.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct name_list {
    const char **names;
    int count;
} name_list;

typedef struct scalar {
    bool given;
    double re, im;
} scalar;

typedef struct settings {
    const struct command *command;
    name_list operands;
    const char *output;
    bool json, verbose, trace, help, version;
    rap_backend backend;
    int32_t threads;
    rap_value_type precision; /* a real type */
    rap_index_type index_type;
    rap_format format, output_format;
    int64_t cols;

    /* solve */
    const char *rhs, *initial_guess, *null_space, *near_nullspace, *coordinates, *row_kinds;
    const char *schur_matrix, *pressure_weights, *gradient;
    const char *levels_folder, *history;
    name_list updates, prolongators, edge_interpolations;
    bool warm_start, add_translations;
    rap_reuse reuse;
    rap_amg_options amg;
    rap_solve_options solve;

    /* multiply */
    bool transpose_a, transpose_b, conjugate_transpose_a, conjugate_transpose_b;
    scalar alpha, beta;
    const char *add;

    /* galerkin */
    const char *restriction;

    /* convert */
    const char *vector_output, *coordinates_output;
} settings;

/* The coordinates are then those of the gradient's vertices. */
static inline bool has_edges(const settings *given)
{
    return given->gradient || given->amg.method == RAP_METHOD_AMS;
}

#endif
