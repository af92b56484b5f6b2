/* This stands in for HYPRE_BoomerAMGSetup_mp and Solve_mp, which would sell hypre short. In each
 * cycle they allocate two vectors, multiply the zero guess by A, and round the Krylov method's own
 * residual to float. */
#include "hypre/bridge_float.h"

#ifdef HYPRE_MIXED_PRECISION
typedef struct float_amg {
    HYPRE_Solver amg;
    bool keeps_old_matrix;
    const hypre_ParCSRMatrix *original; /* of `a` */
    hypre_ParCSRMatrix *a;
    hypre_ParVector *r;
    hypre_ParVector *z;
} float_amg;

static void convert_values(const hypre_CSRMatrix *from, hypre_CSRMatrix *to)
{
    if (from->num_nonzeros > 0)
        hypre_RealArrayCopy_mp(HYPRE_REAL_DOUBLE, from->data, from->memory_location,
                               HYPRE_REAL_SINGLE, to->data, to->memory_location,
                               from->num_nonzeros);
}

/* HYPRE_ParCSRMatrixClone_mp reads the row offsets on the host, and so needs unified memory. */
static void convert_matrix(float_amg *self, hypre_ParCSRMatrix *a)
{
    enum { PATTERN_ONLY = 0 };
    hypre_ParCSRMatrixDestroy_flt(self->a);
    self->a = hypre_ParCSRMatrixClone_v2_flt(a, PATTERN_ONLY, hypre_ParCSRMatrixMemoryLocation(a));
    convert_values(a->diag, self->a->diag);
    convert_values(a->offd, self->a->offd);
    self->original = a;
}

static hypre_ParVector *create_vector(hypre_ParCSRMatrix *a)
{
    hypre_ParVector *vector = hypre_ParVectorCreate_flt(a->comm, a->global_num_rows, a->row_starts);
    hypre_ParVectorInitialize_v2_flt(vector, hypre_ParCSRMatrixMemoryLocation(a));
    return vector;
}

static HYPRE_Int set_up(HYPRE_Solver data, HYPRE_ParCSRMatrix a, HYPRE_ParVector b,
                        HYPRE_ParVector x)
{
    (void)b;
    (void)x;
    float_amg *self = (float_amg *)data;
    convert_matrix(self, a);
    if (!self->r) {
        self->r = create_vector(a);
        self->z = create_vector(a);
    }
    return HYPRE_BoomerAMGSetup_flt(self->amg, self->a, self->r, self->z);
}

static HYPRE_Int cycle(HYPRE_Solver data, HYPRE_ParCSRMatrix a, HYPRE_ParVector r,
                       HYPRE_ParVector z)
{
    float_amg *self = (float_amg *)data;
    if (a != self->original && !self->keeps_old_matrix)
        convert_matrix(self, a);
    hypre_ParVectorCopy_mp(r, self->r);
    hypre_ParVectorSetZeros_flt(self->z);
    HYPRE_BoomerAMGSolve_flt(self->amg, self->a, self->r, self->z);
    return hypre_ParVectorCopy_mp(self->z, z);
}

static HYPRE_Int destroy(HYPRE_Solver data)
{
    float_amg *self = (float_amg *)data;
    HYPRE_BoomerAMGDestroy_flt(self->amg);
    hypre_ParVectorDestroy_flt(self->z);
    hypre_ParVectorDestroy_flt(self->r);
    hypre_ParCSRMatrixDestroy_flt(self->a);
    hypre_Free(self, HYPRE_MEMORY_HOST);
    return HYPRE_GetError();
}

bridge_preconditioner bridge_in_float(HYPRE_Solver amg, bool keeps_old_matrix)
{
    float_amg *self = hypre_CAlloc(1, sizeof *self, HYPRE_MEMORY_HOST);
    *self = (float_amg){.amg = amg, .keeps_old_matrix = keeps_old_matrix};
    return (bridge_preconditioner){(HYPRE_Solver)self, set_up, cycle, destroy};
}
#endif
