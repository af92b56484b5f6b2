#include "transport.hpp"

#include "IPstream.H"
#include "OPstream.H"

#include <algorithm>

namespace Foam::rapamg
{
namespace
{

struct Connection {
    label comm;
    label firstRequest; /* of the exchange in progress */
};

label commOf(void *self)
{
    return static_cast<Connection *>(self)->comm;
}

/* Not the tag of OpenFOAM's own exchanges, which may be in progress. */
int tag()
{
    return UPstream::msgType() + 1;
}

void combine(rap_reduction &all, const rap_reduction &part)
{
    for (size_t k = 0; k < std::size(all.sums); k++)
        all.sums[k] += part.sums[k];
    all.count += part.count;
    for (size_t k = 0; k < std::size(all.maxima); k++)
        all.maxima[k] = std::max(all.maxima[k], part.maxima[k]);
}

void broadcast(void *self, int32_t root, void *data, int32_t bytes)
{
    UPstream::broadcast(static_cast<char *>(data), bytes, commOf(self), root);
}

/* Up OpenFOAM's tree, and from its root to all, which gives every rank the same bits. */
void reduce(void *self, rap_reduction *values)
{
    const label comm = commOf(self);
    const auto mode = UPstream::commsTypes::scheduled;
    const auto &node = UPstream::whichCommunication(comm)[UPstream::myProcNo(comm)];
    for (const label child : node.below()) {
        rap_reduction part;
        UIPstream::read(mode, child, reinterpret_cast<char *>(&part), sizeof part, tag(), comm);
        combine(*values, part);
    }
    if (node.above() >= 0)
        UOPstream::write(mode, node.above(), reinterpret_cast<char *>(values), sizeof *values,
                         tag(), comm);
    broadcast(self, UPstream::masterNo(), values, sizeof *values);
}

void gather(void *self, int64_t mine, int64_t *ofEachRank)
{
    ofEachRank[UPstream::myProcNo(commOf(self))] = mine;
    UPstream::mpiAllGather(ofEachRank, 1, commOf(self));
}

int32_t announce(void *self, const rap_message *outgoing, int32_t count, rap_message *incoming)
{
    const int64_t noMessage = -1;
    List<int64_t> sent(UPstream::nProcs(commOf(self)), noMessage);
    List<int64_t> received(sent.size());
    for (int32_t k = 0; k < count; k++)
        sent[outgoing[k].rank] = outgoing[k].bytes;
    UPstream::allToAll(sent, received, commOf(self));
    int32_t arrivals = 0;
    for (int32_t rank = 0; rank < received.size(); rank++)
        if (received[rank] != noMessage)
            incoming[arrivals++] = {nullptr, received[rank], rank, RAP_MEMORY_HOST};
    return arrivals;
}

void start(void *self, const rap_message *outgoing, int32_t outgoingCount,
           const rap_message *incoming, int32_t incomingCount)
{
    const auto mode = UPstream::commsTypes::nonBlocking;
    static_cast<Connection *>(self)->firstRequest = UPstream::nRequests();
    for (const rap_message *m = incoming; m < incoming + incomingCount; m++)
        UIPstream::read(mode, m->rank, static_cast<char *>(m->data), m->bytes, tag(), commOf(self));
    for (const rap_message *m = outgoing; m < outgoing + outgoingCount; m++)
        UOPstream::write(mode, m->rank, static_cast<char *>(m->data), m->bytes, tag(),
                         commOf(self));
}

void finish(void *self)
{
    UPstream::waitRequests(static_cast<Connection *>(self)->firstRequest);
}

void destroy(void *self)
{
    delete static_cast<Connection *>(self);
}

} // namespace

/* Pstream ends the job if MPI fails, so there is no failure to report. */
rap_transport newTransport(label comm)
{
    rap_transport transport{};
    transport.struct_size = sizeof transport;
    transport.self = new Connection{comm, 0};
    transport.rank = UPstream::myProcNo(comm);
    transport.ranks = UPstream::nProcs(comm);
    transport.reduce = reduce;
    transport.gather = gather;
    transport.broadcast = broadcast;
    transport.announce = announce;
    transport.start = start;
    transport.finish = finish;
    transport.destroy = destroy;
    return transport;
}

} // namespace Foam::rapamg
