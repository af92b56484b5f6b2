/* Matrices without geometry: uniformly random ones, and power-law graphs. */
#include "io/assemble.h"
#include "io/problems/problem.h"

#include <math.h>

/* Both parts are drawn whatever the value type, so that the type changes nothing else. */
static rap_number next_value(rap_stream *stream, double least)
{
    const double re = least + (1 - least) * rap_next_uniform(stream);
    const double im = least + (1 - least) * rap_next_uniform(stream);
    return (rap_number){re, im};
}

static rap_extent measure_uniform(const rap_problem *problem)
{
    return (rap_extent){(double)problem->size[0], (double)problem->size[1],
                        rap_grid_points(problem->size) * problem->keys[RAP_KEY_DENSITY]};
}

/* Each place holds an entry with the same chance, so the gaps are geometric. Drawing them takes
 * time for the entries alone. */
static void make_uniform_row(const rap_problem *problem, int64_t row, rap_row_cursor *cursor)
{
    if (problem->keys[RAP_KEY_DENSITY] == 0)
        return;
    const double log_miss = log1p(-problem->keys[RAP_KEY_DENSITY]);
    rap_stream stream = rap_stream_of(problem, row);
    for (int64_t column = 0;; column++) {
        const double gap = floor(log(rap_next_uniform(&stream)) / log_miss);
        if (gap >= (double)(problem->cols - column))
            return;
        column += (int64_t)gap;
        rap_put_number(cursor, column, next_value(&stream, -1));
    }
}

static rap_extent measure_graph(const rap_problem *problem)
{
    const double vertices = (double)problem->size[0];
    return (rap_extent){vertices, vertices, vertices * problem->keys[RAP_KEY_DEGREE]};
}

/* Vertex i is drawn in proportion to i^(-1 / (exponent - 1)), as in the Chung-Lu model. The
 * fraction of vertices with degree k then falls as k^-exponent. */
static int64_t next_vertex(const rap_problem *problem, rap_stream *stream)
{
    const double exponent = problem->keys[RAP_KEY_EXPONENT];
    const double place = pow(rap_next_uniform(stream), (exponent - 1) / (exponent - 2));
    return (int64_t)fmin(place * (double)problem->rows, (double)(problem->rows - 1));
}

static rap_status add_if_wanted(const rap_problem *problem, rap_entry_list *triplets, int64_t row,
                                int64_t col, rap_number value)
{
    const int64_t place = row - problem->wanted.first;
    const bool is_wanted = place >= 0 && place < problem->wanted.count;
    return is_wanted ? rap_add_triplet(triplets, place, col, value) : RAP_SUCCESS;
}

/* An edge may fall in any row, so all are drawn even if few rows are wanted. */
static rap_status make_graph(rap_arena *arena, const rap_problem *problem, rap_local_csr *a)
{
    RAP_TRY(rap_check_room(arena->ctx, problem->spec, rap_assembly_bytes(*a)));
    rap_entry_list triplets = rap_no_triplets(arena, *a);
    for (int64_t edge = 0; edge < (int64_t)problem->entries / 2; edge++) {
        rap_stream stream = rap_stream_of(problem, edge);
        const int64_t from = next_vertex(problem, &stream);
        const int64_t to = next_vertex(problem, &stream);
        const rap_number weight = next_value(&stream, 0);
        if (from == to)
            continue;
        RAP_TRY(add_if_wanted(problem, &triplets, from, to, weight));
        RAP_TRY(add_if_wanted(problem, &triplets, to, from, weight));
    }
    return rap_assemble_sparse(&triplets, problem->spec, a);
}

const rap_generator rap_random = {.name = "random",
                                  .directions = 2,
                                  .block_size = 1,
                                  .keys = 1U << RAP_KEY_DENSITY | 1U << RAP_KEY_SEED,
                                  .measure = measure_uniform,
                                  .make_row = make_uniform_row};

const rap_generator rap_powerlaw = {.name = "powerlaw",
                                    .directions = 1,
                                    .block_size = 1,
                                    .keys = 1U << RAP_KEY_DEGREE | 1U << RAP_KEY_EXPONENT |
                                            1U << RAP_KEY_SEED,
                                    .measure = measure_graph,
                                    .make_matrix = make_graph};
