#include "flags.h"
#include "names.h"

#include <stdio.h>
#include <string.h>

#define SETS(flag_kind, member) .kind = FLAG_##flag_kind, .field = offsetof(settings, member)

const flag flags[] = {
    {"rhs", SOLVE, SETS(NAME, rhs), "FILE", .use = READS_DENSE, .in_place = true,
     .help = "the right side (ones)"},
    {"update", SOLVE, SETS(NAMES, updates), "MATRIX", .use = READS_MATRIX,
     .help = "one more step; may be repeated"},
    {"reuse", SOLVE, SETS(CHOICE, reuse), .choices = rap_reuse_name,
     .help = "an update's depth (auto)"},
    {"method", SOLVE, SETS(CHOICE, amg.method), .choices = rap_method_name,
     .help = "the coarsening, or a coupled method"},
    {"smoother", SOLVE, SETS(CHOICE, amg.smoother), .choices = rap_smoother_name, .help = ""},
    {"cycle", SOLVE, SETS(CHOICE, amg.cycle), .choices = rap_cycle_name, .help = ""},
    {"mixed-precision", SOLVE, SETS(CHOICE, amg.mixed_precision),
     .choices = rap_mixed_precision_name, .help = "rounded matrix entries in the cycle"},
    {"krylov", SOLVE, SETS(CHOICE, solve.krylov), .choices = krylov_name, .help = ""},
    {"tol", SOLVE, SETS(REAL, solve.tolerance), "X", .zero = ZERO_IS_NONE,
     .help = "stop at this relative residual (1e-8; single: 1e-5)"},
    {"absolute-tol", SOLVE, SETS(REAL, solve.absolute_tolerance), "X", .zero = ZERO_IS_KEPT,
     .help = "or at this absolute one (0)"},
    {"norm", SOLVE, SETS(CHOICE, solve.norm), .choices = norm_name, .help = "of the residual"},
    {"relative-to", SOLVE, SETS(CHOICE, solve.relative_to), .choices = baseline_name, .help = ""},
    {"null-space", SOLVE, SETS(NAME, null_space), "constant|FILE", .use = READS_DENSE,
     .help = "of a singular matrix; one vector a column"},
    {"max-iterations", SOLVE, SETS(INT64, solve.max_iterations), "N", .zero = ZERO_IS_NONE,
     .help = "of each step (1000)"},
    {"min-iterations", SOLVE, SETS(INT64, solve.min_iterations), "N", .zero = ZERO_IS_KEPT,
     .help = "even if fewer meet the tolerance (0)"},
    {"restart", SOLVE, SETS(INT64, solve.restart), "N", .help = "of GMRES"},
    {"initial-guess", SOLVE, SETS(NAME, initial_guess), "FILE", .use = READS_DENSE,
     .in_place = true, .help = "where each step starts (zero)"},
    {"warm-start", SOLVE, SETS(SWITCH, warm_start),
     .help = "start an update from the last solution"},
    {"guess-history", SOLVE, SETS(INT64, solve.guess_history), "N", .zero = ZERO_IS_NONE,
     .help = "start from the best mix of the last N solutions (0)"},
    {"sweeps", SOLVE, SETS(INT32, amg.sweeps), "N", .help = "of the smoother; Chebyshev's degree"},
    {"strength", SOLVE, SETS(REAL, amg.strength_threshold), "X", .zero = ZERO_IS_NONE,
     .help = "threshold of a strong connection, below 1"},
    {"max-levels", SOLVE, SETS(INT32, amg.max_levels), "N", .help = "stop at this many levels"},
    {"coarse-rows", SOLVE, SETS(INT32, amg.coarse_rows), "N", .help = "stop at a level this small"},
    {"max-row-sum", SOLVE, SETS(REAL, amg.max_row_sum), "X",
     .help = "classical: leave rows above it to the smoother"},
    {"interpolation-entries", SOLVE, SETS(INT32, amg.interpolation_entries), "N",
     .zero = ZERO_IS_NONE, .help = "classical: kept in a row of P; 0 keeps all"},
    {"aggressive-levels", SOLVE, SETS(INT32, amg.aggressive_levels), "N", .zero = ZERO_IS_NONE,
     .help = "classical: coarsen so many levels aggressively"},
    {"block-size", SOLVE, SETS(INT32, amg.block_size), "N",
     .help = "consecutive unknowns of a node"},
    {"row-kinds", SOLVE, SETS(NAME, row_kinds), "FILE", .use = READS_DENSE,
     .help = "a number for each row's unknown"},
    {"near-nullspace", SOLVE, SETS(NAME, near_nullspace), "FILE", .use = READS_DENSE,
     .help = "aggregation: one vector a column"},
    {"add-translations", SOLVE, SETS(SWITCH, add_translations),
     .help = "add a constant for each unknown of a node"},
    {"coordinates", SOLVE, SETS(NAME, coordinates), "FILE", .use = READS_DENSE,
     .help = "nodes, for rigid-body modes; or the gradient's vertices"},
    {"prolongator", SOLVE, SETS(NAMES, prolongators), "MATRIX", .use = READS_MATRIX,
     .help = "your own P; repeat for further levels"},
    {"schur-approximation", SOLVE, SETS(CHOICE, amg.schur_approximation),
     .choices = rap_schur_approximation_name, .help = ""},
    {"schur-matrix", SOLVE, SETS(NAME, schur_matrix), "FILE", .use = READS_MATRIX,
     .help = "schur: your own, such as the pressure's mass matrix"},
    {"pressure-weights", SOLVE, SETS(NAME, pressure_weights), "FILE", .use = READS_DENSE,
     .help = "cpr: each row's factor in the pressure equation"},
    {"gradient", SOLVE, SETS(NAME, gradient), "FILE", .use = READS_MATRIX,
     .help = "ams: from the vertices to the edges"},
    {"edge-interpolation", SOLVE, SETS(NAMES, edge_interpolations), "FILE", .use = READS_MATRIX,
     .help = "ams at high order: one for each direction"},
    {"plan-budget", SOLVE, SETS(BYTES, amg.plan_budget), "BYTES", .zero = ZERO_IS_NONE,
     .help = "for the products' plans, such as 500M (no limit)"},
    {"rank-rows", SOLVE, SETS(INT64, amg.rank_rows), "N", .zero = ZERO_IS_NONE,
     .help = "under MPI: merge ranks up to N coarse rows each"},
    {"write-levels", SOLVE, SETS(NAME, levels_folder), "FOLDER", .use = WRITES_LEVELS,
     .help = "write A0.mtx, P0.mtx, A1.mtx, ..."},
    {"history", SOLVE, SETS(NAME, history), "FILE", .use = WRITES_FILE,
     .help = "write the residuals as CSV"},

    {"transpose-a", MULTIPLY, SETS(SWITCH, transpose_a), .help = ""},
    {"transpose-b", MULTIPLY, SETS(SWITCH, transpose_b), .help = ""},
    {"conjugate-transpose-a", MULTIPLY, SETS(SWITCH, conjugate_transpose_a), .help = ""},
    {"conjugate-transpose-b", MULTIPLY, SETS(SWITCH, conjugate_transpose_b), .help = ""},
    {"alpha", MULTIPLY, SETS(SCALAR, alpha), "X", .help = "such as -2 or 1+0.5i (1)"},
    {"add", MULTIPLY, SETS(NAME, add), "D", .use = READS_MATRIX, .in_place = true,
     .help = "the matrix to add"},
    {"beta", MULTIPLY, SETS(SCALAR, beta), "Y", .help = "its factor (1)"},

    {"restriction", GALERKIN, SETS(NAME, restriction), "R", .use = READS_MATRIX, .in_place = true,
     .help = "(the conjugate transpose of P)"},

    {"write-vector", CONVERT, SETS(NAME, vector_output), "FILE", .use = WRITES_FILE,
     .help = "the vector of CSR text"},
    {"write-coordinates", CONVERT, SETS(NAME, coordinates_output), "FILE", .use = WRITES_FILE,
     .help = "the nodes of a generated problem"},

    {"output", ALL_COMMANDS, SETS(NAME, output), "FILE", .use = WRITES_FILE, .in_place = true,
     .letter = 'o', .help = "the result; compressed if named *.gz"},
    {"backend", ALL_COMMANDS, SETS(CHOICE, backend), .choices = rap_backend_name, .help = ""},
    {"threads", ALL_COMMANDS, SETS(INT32, threads), "N",
     .help = "on the CPU (OpenMP's count; ranks share a node's cores)"},
    {"precision", ALL_COMMANDS, SETS(CHOICE, precision), .choices = precision_name, .help = ""},
    {"index", ALL_COMMANDS, SETS(CHOICE, index_type), .choices = index_name,
     .help = "bits; mixed has 64 for row offsets alone"},
    {"format", ALL_COMMANDS, SETS(CHOICE, format), .choices = format_name,
     .help = "of sparse input files"},
    {"cols", ALL_COMMANDS, SETS(INT64, cols), "N", .zero = ZERO_IS_NONE,
     .help = "of sparse input in CSR text"},
    {"output-format", MULTIPLY | GALERKIN | CONVERT, SETS(CHOICE, output_format),
     .choices = output_format_name, .help = "auto writes *.csr as CSR text"},
    {"json", ALL_COMMANDS, SETS(SWITCH, json), .help = "print one JSON object"},
    {"verbose", ALL_COMMANDS, SETS(SWITCH, verbose), .help = "log the library's choices"},
    {"trace", ALL_COMMANDS, SETS(SWITCH, trace), .help = "log each call of the library too"},
    {"help", ALL_COMMANDS, SETS(SWITCH, help), .letter = 'h', .help = ""},
    {"version", ALL_COMMANDS, SETS(SWITCH, version), .help = ""},
    {0}};

_Static_assert(COUNT(flags) <= MAX_FLAGS, "raise MAX_FLAGS");

void join_choices(const flag *option, char text[CHOICES_BYTES])
{
    text[0] = 0;
    for (int i = 0; option->choices(i); i++) {
        const size_t used = strlen(text);
        (void)snprintf(text + used, CHOICES_BYTES - used, "%s%s", used ? "|" : "",
                       option->choices(i));
    }
}

name_list names_given(settings *given, const flag *option)
{
    void *field = (char *)given + option->field;
    if (option->kind == FLAG_NAMES)
        return *(name_list *)field;
    const char **name = field;
    return (name_list){name, *name != NULL};
}
