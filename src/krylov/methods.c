#include "krylov/methods.h"

#include "krylov/krylov.h"

extern const rap_krylov_method rap_cg, rap_gmres, rap_bicgstab, rap_cycling;

const rap_krylov_method *rap_krylov_method_of(rap_krylov krylov)
{
    static const rap_krylov_method *const methods[] = {[RAP_KRYLOV_CG] = &rap_cg,
                                                       [RAP_KRYLOV_GMRES] = &rap_gmres,
                                                       [RAP_KRYLOV_BICGSTAB] = &rap_bicgstab,
                                                       [RAP_KRYLOV_NONE] = &rap_cycling};
    return methods[krylov];
}

const char *rap_krylov_name(rap_krylov krylov)
{
    return rap_krylov_method_of(krylov)->name;
}
