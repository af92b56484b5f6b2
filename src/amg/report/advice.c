#include "amg/report/advice.h"

static const char *advise_on_nonsymmetric(const rap_hierarchy *h)
{
    const rap_method method = h->options.method;
    if (method == RAP_METHOD_NODAL || h->loser == RAP_METHOD_NODAL)
        return "try the schur method for two fields, cpr for a reservoir, or a longer restart; a "
               "phase field whose time step is long needs a shorter one, or the nodal method with "
               "a large coarse_rows";
    if (!rap_is_scalar(h))
        return "try the nodal method, with a block size, where the unknowns mostly act on each "
               "other, as in Cahn-Hilliard's equations; or the schur method for two fields, cpr "
               "for a reservoir, or a longer restart";
    if (h->facts.has_faint_diagonal)
        return "the diagonal is far smaller than the rest of the rows: give the block size of a "
               "system's unknowns, node by node, or try the schur method";
    if (rap_is_complex(h->pattern.value_type) || method == RAP_METHOD_AIR)
        return "try more iterations, a longer restart or a larger coarse_rows";
    return "convection may need the air method, and an upwind or stabilised discretisation; "
           "several unknowns for each cell need their block size; or try a longer restart";
}

static const char *advise_on_symmetric(const rap_hierarchy *h)
{
    const bool has_fsai = h->options.smoother == RAP_SMOOTHER_FSAI;
    if (h->options.method == RAP_METHOD_PLAIN_AGGREGATION)
        return "try smoothed aggregation, or more iterations";
    if (h->given.modes.values)
        return has_fsai ? "try more sweeps, a larger coarse_rows or more iterations"
                        : "try the fsai smoother, which resolves penalty ties and thin shells";
    if (!rap_is_scalar(h))
        return "give a structure's near-nullspace, as from its coordinates; for penalty ties, thin "
               "shells or discontinuous elements try the fsai smoother";
    if (h->facts.is_nearly_dominant)
        return "try more iterations or more sweeps, or a higher strength threshold for anisotropy";
    return "a system of equations needs its block size, and a structure its near-nullspace; or try "
           "aggregation, the fsai smoother, or a higher strength threshold for anisotropy";
}

const char *rap_advise_on_levels(const rap_hierarchy *h)
{
    if (h->facts.has_waves)
        return "the matrix is a wave equation's: set coarse_rows for a last level with five points "
               "a wavelength, or precondition with a damped copy of the matrix";
    return rap_knows_symmetry(h) && h->symmetry == RAP_NONSYMMETRIC ? advise_on_nonsymmetric(h)
                                                                    : advise_on_symmetric(h);
}
