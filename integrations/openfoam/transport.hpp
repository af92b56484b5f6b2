/* rapamg's transport over OpenFOAM's Pstream. So the adapter links no MPI: it works with the one
 * that OpenFOAM has loaded, and with a rapamg that was built without any. */
#ifndef RAP_FOAM_TRANSPORT_HPP
#define RAP_FOAM_TRANSPORT_HPP

#include "label.H"

#include <rapamg/transport.h>

namespace Foam::rapamg
{

/* For a communicator of several ranks. The context that it is given to releases it. */
rap_transport newTransport(label comm);

} // namespace Foam::rapamg

#endif
