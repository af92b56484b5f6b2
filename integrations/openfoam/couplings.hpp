/* The matrix entries that processor, cyclic and AMI patches stand for. */
#ifndef RAP_FOAM_COUPLINGS_HPP
#define RAP_FOAM_COUPLINGS_HPP

#include "system.hpp"

#include "DynamicList.H"

namespace Foam::rapamg
{

struct Couplings {
    label firstCell;            /* the global number of this rank's */
    DynamicList<label> rows;    /* local */
    DynamicList<label> columns; /* global */
    DynamicList<solveScalar> values;
    /* Whether all ranks have only processor and cyclic patches. The entries of AMI patches are good
     * for a preconditioner, but lack their corrections; other patches have none. */
    bool areExact;
};

/* Collective. */
Couplings couplingsOf(const LduSystem &system);

} // namespace Foam::rapamg

#endif
