#include "solver/advice.h"

/* A scaled residual this far below the plain one shows that the rows' sizes decide. */
static const double ROW_SIZES_MATTER = 1e-4;

static const char *advise_on_error(const rap_amg *amg, rap_accuracy known)
{
    if (known.blind_spot > RAP_LARGE_BLIND_SPOT)
        return "the residual is small, but the cycle overlooks part of the error: if the "
               "matrix has been scaled on both sides, as to a unit diagonal, give it unscaled; if "
               "it is a structure's, give its coordinates; if it is singular, give its null space; "
               "or lower its contrast";
    if (known.new_contrast > 1 && !known.is_unresolved)
        return "the residual is small, but the levels were made for values too different to show "
               "that x is right: rebuild the hierarchy, or let updates choose their depth";
    return rap_is_single(amg->pattern.value_type)
               ? "the residual is small, but x is not right: the matrix needs double precision"
               : "the residual is small, but x is not right: the matrix is singular to rounding, "
                 "so lower its contrast or give its null space";
}

const char *rap_advise(const rap_amg *amg, rap_accuracy known, const rap_outcome *outcome)
{
    const rap_solve_report *report = &outcome->report;
    if (report->stop == RAP_STOP_CONVERGED && rap_is_slow(report->iterations, outcome->reduction))
        return amg->m.calls->advise(amg->m.self, report->krylov);
    if (report->stop == RAP_STOP_CONVERGED || report->stop == RAP_STOP_MONITOR)
        return "";
    if (report->stop == RAP_STOP_INCONSISTENT)
        return "give the null space, so that the part without a solution is removed, or check the "
               "sources and boundary conditions";
    if (report->stop == RAP_STOP_INDEFINITE)
        return "use GMRES";
    if (outcome->has_error_left && report->stop != RAP_STOP_MAX_ITERATIONS)
        return advise_on_error(amg, known);
    if (outcome->is_at_rounding && report->scaled_residual < ROW_SIZES_MATTER * report->residual)
        return "rounding in the largest rows holds the plain residual up: use the scaled norm";
    if (outcome->is_at_rounding && rap_is_single(amg->pattern.value_type))
        return "rounding allows no better: raise the tolerance, or use double precision";
    if (outcome->is_at_rounding)
        return "rounding allows no better: raise the tolerance, or see whether the matrix is "
               "nearly singular";
    if (report->krylov != RAP_KRYLOV_GMRES && report->stop != RAP_STOP_MAX_ITERATIONS)
        return "try GMRES";
    return amg->m.calls->advise(amg->m.self, report->krylov);
}
