/* An lduMatrix and its processor and cyclic patches as one rank's rows of a CSR matrix. */
#ifndef RAP_FOAM_CSR_HPP
#define RAP_FOAM_CSR_HPP

#include "lduMatrix.H"

#include <rapamg/rapamg.h>

namespace Foam::rapamg
{

constexpr rap_value_type valueType =
    std::is_same_v<solveScalar, float> ? RAP_VALUE_FLOAT : RAP_VALUE_DOUBLE;

/* The operator of one solve. */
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

class Csr
{
  public:
    /* Collective. Makes the pattern, with sorted rows. */
    explicit Csr(const LduSystem &system);

    /* Collective. Whether the system has the addressing that the pattern was made from. */
    bool fits(const LduSystem &system) const;

    /* Whether no rank has other coupled patches, such as AMI, which the rows lack. */
    bool isWhole() const
    {
        return isWhole_;
    }

    void takeValues(const LduSystem &system);

    /* The arrays live as long as this object. */
    rap_rows rows();

  private:
    /* OpenFOAM tells a solver of no change in the addressing, which an overset mesh makes even
     * without a change of topology. So a copy is compared. */
    struct Addressing {
        labelList lower, upper;
        labelListList patchCells; /* empty for a patch that is not in the rows */
    };

    Addressing addressing_;
    bool isWhole_;
    labelList offsets_, columns_;
    solveScalarField values_;
    /* Of each coefficient among the values: first the diagonal's, then those of the lower triangle,
     * of the upper one, and of each patch. */
    labelList places_;
};

} // namespace Foam::rapamg

#endif
