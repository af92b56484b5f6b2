#include "csr.hpp"

#include "cyclicLduInterfaceField.H"
#include "globalIndex.H"
#include "processorLduInterface.H"
#include "processorLduInterfaceField.H"

#include <algorithm>
#include <numeric>

namespace Foam::rapamg
{
namespace
{

const processorLduInterface *processorPatch(const LduSystem &system, label patch)
{
    const lduInterfaceField *field = system.interfaces.get(patch);
    return field && isA<processorLduInterfaceField>(*field)
               ? isA<processorLduInterface>(field->interface())
               : nullptr;
}

/* A matrix that joins several regions renumbers the cells, of which a cyclic patch knows nothing.
 */
bool isCyclicPatch(const LduSystem &system, label patch)
{
    const lduInterfaceField *field = system.interfaces.get(patch);
    return field && isA<cyclicLduInterfaceField>(*field) &&
           field->interface().faceCells() == system.matrix.lduAddr().patchAddr(patch);
}

bool isInRows(const LduSystem &system, label patch)
{
    return processorPatch(system, patch) || isCyclicPatch(system, patch);
}

const labelUList &patchCells(const LduSystem &system, label patch)
{
    return isInRows(system, patch) ? system.matrix.lduAddr().patchAddr(patch) : labelUList::null();
}

bool hasOtherPatches(const LduSystem &system)
{
    for (label patch = 0; patch < system.interfaces.size(); patch++)
        if (system.interfaces.set(patch) && !isInRows(system, patch))
            return true;
    return false;
}

/* For each face of the patches in the rows, the global number of the cell on its other side. */
labelList neighbourCells(const LduSystem &system, const labelList &globalCells)
{
    const auto mode = UPstream::commsTypes::nonBlocking;
    const label firstRequest = UPstream::nRequests();
    for (label patch = 0; patch < system.interfaces.size(); patch++)
        if (const auto *processor = processorPatch(system, patch))
            processor->send(mode, labelList(globalCells, patchCells(system, patch)));
    UPstream::waitRequests(firstRequest);

    labelList neighbours;
    for (label patch = 0; patch < system.interfaces.size(); patch++)
        if (const auto *processor = processorPatch(system, patch))
            neighbours.push_back(
                processor->receive<label>(mode, patchCells(system, patch).size())());
        else if (isCyclicPatch(system, patch))
            neighbours.push_back(
                system.interfaces[patch].interface().internalFieldTransfer(mode, globalCells)());
    return neighbours;
}

/* The local row and the global column of each coefficient, in the order of Csr::places_. */
struct Coordinates {
    labelList rows, columns;
};

Coordinates coordinatesOf(const LduSystem &system)
{
    const lduAddressing &ldu = system.matrix.lduAddr();
    const label firstCell = globalIndex::calcOffset(ldu.size(), system.comm());
    const labelList globalCells = identity(ldu.size(), firstCell);
    Coordinates all{identity(ldu.size()), globalCells};
    all.rows.push_back(ldu.upperAddr());
    all.columns.push_back(labelList(globalCells, ldu.lowerAddr()));
    all.rows.push_back(ldu.lowerAddr());
    all.columns.push_back(labelList(globalCells, ldu.upperAddr()));
    for (label patch = 0; patch < system.interfaces.size(); patch++)
        all.rows.push_back(patchCells(system, patch));
    all.columns.push_back(neighbourCells(system, globalCells));
    return all;
}

labelList rowOffsets(const labelList &rows, label cells)
{
    labelList offsets(cells + 1, 0);
    for (const label row : rows)
        offsets[row + 1]++;
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    return offsets;
}

/* The coefficients by row, and within a row by column. */
labelList csrOrder(const Coordinates &all, const labelList &offsets)
{
    labelList order(all.rows.size());
    labelList next(offsets);
    for (label k = 0; k < order.size(); k++)
        order[next[all.rows[k]]++] = k;
    for (label row = 0; row + 1 < offsets.size(); row++)
        std::sort(order.begin() + offsets[row], order.begin() + offsets[row + 1],
                  [&](label a, label b) { return all.columns[a] < all.columns[b]; });
    return order;
}

/* OpenFOAM keeps a patch's coefficients as if they were on the right side. A rotation scales those
 * of a vector's component. */
solveScalarField patchEntries(const LduSystem &system, label patch)
{
    const scalarField &coeffs = system.patchCoeffs[patch];
    solveScalarField entries(coeffs.size());
    std::transform(coeffs.begin(), coeffs.end(), entries.begin(), std::negate<>());
    const lduInterfaceField &field = system.interfaces[patch];
    if (const auto *processor = isA<processorLduInterfaceField>(field))
        processor->transformCoupleField(entries, system.cmpt);
    else
        refCast<const cyclicLduInterfaceField>(field).transformCoupleField(entries, system.cmpt);
    return entries;
}

} // namespace

Csr::Csr(const LduSystem &system)
    : isWhole_(!returnReduceOr(hasOtherPatches(system), system.comm()))
{
    const lduAddressing &ldu = system.matrix.lduAddr();
    addressing_.lower = ldu.lowerAddr();
    addressing_.upper = ldu.upperAddr();
    addressing_.patchCells.resize(system.interfaces.size());
    for (label patch = 0; patch < system.interfaces.size(); patch++)
        addressing_.patchCells[patch] = patchCells(system, patch);

    const Coordinates all = coordinatesOf(system);
    offsets_ = rowOffsets(all.rows, ldu.size());
    const labelList order = csrOrder(all, offsets_);
    columns_ = labelList(all.columns, order);
    places_ = invert(order.size(), order);
    values_.resize(order.size());
}

bool Csr::fits(const LduSystem &system) const
{
    const lduAddressing &ldu = system.matrix.lduAddr();
    bool isSame = ldu.size() + 1 == offsets_.size() && ldu.lowerAddr() == addressing_.lower &&
                  ldu.upperAddr() == addressing_.upper &&
                  system.interfaces.size() == addressing_.patchCells.size() &&
                  !(isWhole_ && hasOtherPatches(system));
    for (label patch = 0; isSame && patch < system.interfaces.size(); patch++)
        isSame = patchCells(system, patch) == addressing_.patchCells[patch];
    return returnReduceAnd(isSame, system.comm());
}

void Csr::takeValues(const LduSystem &system)
{
    const label *place = places_.cdata();
    solveScalar *values = values_.data();
    const auto scatter = [&](const auto &coeffs) {
        for (const auto coeff : coeffs)
            values[*place++] = coeff;
    };
    scatter(system.matrix.diag());
    scatter(system.matrix.lower());
    scatter(system.matrix.upper());
    for (label patch = 0; patch < system.interfaces.size(); patch++)
        if (isInRows(system, patch))
            scatter(patchEntries(system, patch));
}

rap_rows Csr::rows()
{
    rap_rows rows{};
    rows.struct_size = sizeof rows;
    rows.rows = offsets_.size() - 1;
    rows.nnz = values_.size();
    rows.row_offsets = offsets_.data();
    rows.columns = columns_.data();
    rows.values = values_.data();
    rows.value_type = valueType;
    rows.index_type = sizeof(label) == sizeof(int32_t) ? RAP_INDEX_32 : RAP_INDEX_64;
    return rows;
}

} // namespace Foam::rapamg
