/* The operator of one solve, as OpenFOAM gives it. */
#ifndef RAP_FOAM_SYSTEM_HPP
#define RAP_FOAM_SYSTEM_HPP

#include "lduMatrix.H"

namespace Foam::rapamg
{

struct LduSystem {
    const lduMatrix &matrix;
    const FieldField<Field, scalar> &patchCoeffs;
    const lduInterfaceFieldPtrsList &interfaces;
    direction cmpt;

    label comm() const
    {
        return matrix.mesh().comm();
    }

    void multiply(const solveScalarField &x, solveScalarField &result) const
    {
        matrix.Amul(result, x, patchCoeffs, interfaces, cmpt);
    }
};

} // namespace Foam::rapamg

#endif
