/* An lduMatrix and its couplings as one rank's rows of a CSR matrix. */
#ifndef RAP_FOAM_CSR_HPP
#define RAP_FOAM_CSR_HPP

#include "couplings.hpp"

#include <rapamg/rapamg.h>

namespace Foam::rapamg
{

constexpr rap_value_type valueType =
    std::is_same_v<solveScalar, float> ? RAP_VALUE_FLOAT : RAP_VALUE_DOUBLE;

class Csr
{
  public:
    /* Makes the pattern, with sorted rows. */
    Csr(const lduAddressing &ldu, const Couplings &couplings);

    /* Whether the pattern was made from the same addressing. */
    bool fits(const lduAddressing &ldu, const Couplings &couplings) const;

    /* Returns whether any has changed. */
    bool takeValues(const lduMatrix &matrix, const Couplings &couplings);

    /* The arrays live as long as this object. */
    rap_rows rows();

  private:
    /* OpenFOAM tells a solver of no change in the addressing, which sliding and overset meshes make
     * even without a change of topology. So copies are compared. */
    labelList lower_, upper_, coupledRows_, coupledColumns_;

    labelList offsets_, columns_;
    solveScalarField values_;
    /* Of each coefficient among the values: first the diagonal's, then those of the lower triangle,
     * of the upper one, and of the couplings. */
    labelList places_;
};

} // namespace Foam::rapamg

#endif
