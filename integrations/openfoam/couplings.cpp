#include "couplings.hpp"

#include "cyclicAMILduInterface.H"
#include "cyclicAMILduInterfaceField.H"
#include "cyclicLduInterfaceField.H"
#include "globalIndex.H"
#include "processorLduInterface.H"
#include "processorLduInterfaceField.H"

#include <algorithm>

namespace Foam::rapamg
{
namespace
{

constexpr auto nonBlocking = UPstream::commsTypes::nonBlocking;

struct Patch {
    const lduInterfaceField &field;
    const labelUList &cells;
    const scalarField &coeffs;
    direction cmpt;

    /* The interface, if it and the field are of these kinds; else null. */
    template <class Interface, class InterfaceField> const Interface *as() const
    {
        return isA<InterfaceField>(field) ? isA<Interface>(field.interface()) : nullptr;
    }

    /* One for each face. OpenFOAM keeps them as if they were on the right side, and a rotation
     * scales those of a vector's component. */
    template <class InterfaceField> solveScalarField entries() const
    {
        solveScalarField result(coeffs.size());
        std::transform(coeffs.begin(), coeffs.end(), result.begin(), std::negate<>());
        refCast<const InterfaceField>(field).transformCoupleField(result, cmpt);
        return result;
    }
};

std::vector<Patch> coupledPatches(const LduSystem &system)
{
    std::vector<Patch> patches;
    for (label k = 0; k < system.interfaces.size(); k++)
        if (system.interfaces.set(k))
            patches.push_back({system.interfaces[k], system.matrix.lduAddr().patchAddr(k),
                               system.patchCoeffs[k], system.cmpt});
    return patches;
}

labelList globalCells(const labelUList &cells, label firstCell)
{
    labelList numbers(cells);
    for (label &number : numbers)
        number += firstCell;
    return numbers;
}

void addFaces(Couplings &all, const Patch &patch, const labelUList &neighbours,
              const solveScalarField &entries)
{
    all.rows.push_back(patch.cells);
    all.columns.push_back(neighbours);
    all.values.push_back(entries);
}

void addCyclic(Couplings &all, const Patch &patch, label cellCount)
{
    const tmp<labelField> neighbours = patch.field.interface().internalFieldTransfer(
        nonBlocking, identity(cellCount, all.firstCell));
    addFaces(all, patch, neighbours(), patch.entries<cyclicLduInterfaceField>());
}

/* A face has an entry for each face that it overlaps. */
void addAmi(Couplings &all, const Patch &patch, const cyclicAMILduInterface &side)
{
    const bool isSource = side.owner();
    const auto &ami = (isSource ? side : side.neighbPatch()).AMI();
    labelList neighbours =
        globalCells(refCast<const lduInterface>(side.neighbPatch()).faceCells(), all.firstCell);
    if (ami.distributed())
        (isSource ? ami.tgtMap() : ami.srcMap()).distribute(neighbours);
    const labelListList &overlapped = isSource ? ami.srcAddress() : ami.tgtAddress();
    const scalarListList &weights = isSource ? ami.srcWeights() : ami.tgtWeights();
    const solveScalarField entries = patch.entries<cyclicAMILduInterfaceField>();
    for (label face = 0; face < overlapped.size(); face++)
        for (label k = 0; k < overlapped[face].size(); k++) {
            all.rows.push_back(patch.cells[face]);
            all.columns.push_back(neighbours[overlapped[face][k]]);
            all.values.push_back(entries[face] * weights[face][k]);
        }
}

/* Returns whether its entries are exact. A matrix that joins several regions renumbers the cells,
 * of which a cyclic patch knows nothing. */
bool addPatch(Couplings &all, const Patch &patch, label cellCount)
{
    if (const auto *side = patch.as<processorLduInterface, processorLduInterfaceField>()) {
        addFaces(all, patch, side->receive<label>(nonBlocking, patch.cells.size())(),
                 patch.entries<processorLduInterfaceField>());
        return true;
    }
    if (isA<cyclicLduInterfaceField>(patch.field) &&
        patch.field.interface().faceCells() == patch.cells) {
        addCyclic(all, patch, cellCount);
        return true;
    }
    if (const auto *side = patch.as<cyclicAMILduInterface, cyclicAMILduInterfaceField>())
        addAmi(all, patch, *side);
    return false;
}

} // namespace

Couplings couplingsOf(const LduSystem &system)
{
    const label cellCount = system.matrix.lduAddr().size();
    const std::vector<Patch> patches = coupledPatches(system);
    Couplings all{globalIndex::calcOffset(cellCount, system.comm()), {}, {}, {}, true};
    const label firstRequest = UPstream::nRequests();
    for (const Patch &patch : patches)
        if (const auto *side = patch.as<processorLduInterface, processorLduInterfaceField>())
            side->send(nonBlocking, globalCells(patch.cells, all.firstCell));
    UPstream::waitRequests(firstRequest);
    for (const Patch &patch : patches)
        all.areExact &= addPatch(all, patch, cellCount);
    UPstream::reduceAnd(all.areExact, system.comm());
    return all;
}

} // namespace Foam::rapamg
