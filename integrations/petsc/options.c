#include "options.h"
#include "setup.h"
#include "state.h"

enum { MAX_CHOICES = 32 };

/* PETSc's macros need this name for the items. */
static PetscErrorCode read_choice(option_items PetscOptionsObject, const char *name,
                                  const char *help, const char *(*name_of)(int), PetscInt *choice)
{
    const char *names[MAX_CHOICES] = {NULL};
    int count = 0;
    PetscFunctionBegin;
    for (; count < MAX_CHOICES && name_of(count); count++)
        names[count] = name_of(count);
    PetscCall(PetscOptionsEList(name, help, "", names, count, names[*choice], choice, NULL));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static const char *backend_name(int backend)
{
    return backend == BACKEND_OF_MATRIX ? "matrix" : rap_backend_name(backend);
}

static PetscErrorCode read_choices(option_items items, plugin_options *options)
{
    PetscInt backend = (PetscInt)options->backend, reuse = (PetscInt)options->reuse;
    PetscInt method = (PetscInt)options->amg.method, cycle = (PetscInt)options->amg.cycle;
    PetscInt smoother = (PetscInt)options->amg.smoother;
    PetscInt mixed = (PetscInt)options->amg.mixed_precision;
    PetscInt schur = (PetscInt)options->amg.schur_approximation;
    PetscFunctionBegin;
    PetscCall(read_choice(items, "-pc_rapamg_backend", "Where it runs", backend_name, &backend));
    PetscCall(read_choice(items, "-pc_rapamg_reuse", "Depth of an update", rap_reuse_name, &reuse));
    PetscCall(read_choice(items, "-pc_rapamg_method", "Coarsening, or a coupled method",
                          rap_method_name, &method));
    PetscCall(read_choice(items, "-pc_rapamg_smoother", "Smoother", rap_smoother_name, &smoother));
    PetscCall(read_choice(items, "-pc_rapamg_cycle", "Cycle", rap_cycle_name, &cycle));
    PetscCall(read_choice(items, "-pc_rapamg_mixed_precision", "Rounded entries in the cycle",
                          rap_mixed_precision_name, &mixed));
    PetscCall(read_choice(items, "-pc_rapamg_schur_approximation",
                          "Of a saddle point's Schur complement", rap_schur_approximation_name,
                          &schur));
    options->amg.schur_approximation = (rap_schur_approximation)schur;
    options->amg.mixed_precision = (rap_mixed_precision)mixed;
    options->backend = (int)backend;
    options->reuse = (rap_reuse)reuse;
    options->amg.method = (rap_method)method;
    options->amg.smoother = (rap_smoother)smoother;
    options->amg.cycle = (rap_cycle)cycle;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* rapamg checks the ranges, at setup. */
static PetscErrorCode read_counts(option_items PetscOptionsObject, plugin_options *options)
{
    rap_amg_options *amg = &options->amg;
    const struct {
        const char *name;
        const char *help;
        int32_t *value;
    } counts[] = {
        {"-pc_rapamg_threads", "CPU threads (0: the rank's share of the cores)", &options->threads},
        {"-pc_rapamg_sweeps", "Sweeps, or Chebyshev's degree (0: default)", &amg->sweeps},
        {"-pc_rapamg_max_levels", "Most levels (0: default)", &amg->max_levels},
        {"-pc_rapamg_coarse_rows", "Rows to stop coarsening at (0: default)", &amg->coarse_rows},
        {"-pc_rapamg_aggressive_levels", "Levels to coarsen aggressively (0: default, -1: none)",
         &amg->aggressive_levels},
        {"-pc_rapamg_interpolation_entries", "Entries in a row of P (0: default, -1: all)",
         &amg->interpolation_entries}};
    PetscFunctionBegin;
    for (size_t i = 0; i < PETSC_STATIC_ARRAY_LENGTH(counts); i++) {
        PetscInt value = *counts[i].value;
        PetscCall(PetscOptionsRangeInt(counts[i].name, counts[i].help, "", value, &value, NULL,
                                       RAP_NONE, INT32_MAX));
        *counts[i].value = (int32_t)value;
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode read_rank_rows(option_items PetscOptionsObject, rap_amg_options *amg)
{
    PetscInt rows = (PetscInt)amg->rank_rows;
    PetscFunctionBegin;
    PetscCall(PetscOptionsRangeInt(
        "-pc_rapamg_rank_rows",
        "Merge a level until a rank has this many rows (0: default, -1: never)", "", rows, &rows,
        NULL, RAP_NONE, INT32_MAX));
    amg->rank_rows = rows;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode read_real(option_items PetscOptionsObject, const char *name, const char *help,
                                double *value)
{
    PetscReal given = (PetscReal)*value;
    PetscFunctionBegin;
    PetscCall(PetscOptionsReal(name, help, "", given, &given, NULL));
    *value = given;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The budget is read as a real number because a PetscInt may end at 2 GB. */
static PetscErrorCode read_reals(option_items items, rap_amg_options *amg)
{
    double budget = (double)amg->plan_budget;
    PetscFunctionBegin;
    PetscCall(read_real(items, "-pc_rapamg_strength_threshold",
                        "Least share of a strong connection (0: default, -1: zero)",
                        &amg->strength_threshold));
    PetscCall(read_real(items, "-pc_rapamg_max_row_sum",
                        "Row sum over diagonal from which a row is only smoothed (0: default)",
                        &amg->max_row_sum));
    PetscCall(read_real(items, "-pc_rapamg_plan_budget",
                        "Bytes for the products' schedules (0: default, -1: none)", &budget));
    PetscCheck(budget >= RAP_NONE && budget < 0x1p63, PETSC_COMM_SELF, PETSC_ERR_ARG_OUTOFRANGE,
               "-pc_rapamg_plan_budget is %g; it must be a number of bytes, 0 or -1", budget);
    amg->plan_budget = (int64_t)budget;
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_set_from_options(PC pc, option_items PetscOptionsObject)
{
    plugin *self = pc->data;
    plugin_options before;
    PetscBool is_same = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscMemcpy(&before, &self->options, sizeof before));
    PetscOptionsHeadBegin(PetscOptionsObject, "rapamg options");
    PetscCall(read_choices(PetscOptionsObject, &self->options));
    PetscCall(read_counts(PetscOptionsObject, &self->options));
    PetscCall(read_rank_rows(PetscOptionsObject, &self->options.amg));
    PetscCall(read_reals(PetscOptionsObject, &self->options.amg));
    PetscCall(PetscMemcmp(&before, &self->options, sizeof before, &is_same));
    if (!is_same) {
        PetscCall(plugin_forget_matrix(pc));
        plugin_request_setup(pc);
    }
    /* This may return. */
    PetscOptionsHeadEnd();
    PetscFunctionReturn(PETSC_SUCCESS);
}
