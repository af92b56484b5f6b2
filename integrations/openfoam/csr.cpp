#include "csr.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace Foam::rapamg
{
namespace
{

/* The local row and the global column of each coefficient, in the order of Csr::places_. */
struct Coordinates {
    labelList rows, columns;
};

Coordinates coordinatesOf(const lduAddressing &ldu, const Couplings &couplings)
{
    const labelList globalCells = identity(ldu.size(), couplings.firstCell);
    Coordinates all{identity(ldu.size()), globalCells};
    all.rows.push_back(ldu.upperAddr());
    all.columns.push_back(labelList(globalCells, ldu.lowerAddr()));
    all.rows.push_back(ldu.lowerAddr());
    all.columns.push_back(labelList(globalCells, ldu.upperAddr()));
    all.rows.push_back(couplings.rows);
    all.columns.push_back(couplings.columns);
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

} // namespace

Csr::Csr(const lduAddressing &ldu, const Couplings &couplings)
    : lower_(ldu.lowerAddr()), upper_(ldu.upperAddr()), coupledRows_(couplings.rows),
      coupledColumns_(couplings.columns)
{
    const Coordinates all = coordinatesOf(ldu, couplings);
    offsets_ = rowOffsets(all.rows, ldu.size());
    const labelList order = csrOrder(all, offsets_);
    columns_ = labelList(all.columns, order);
    places_ = invert(order.size(), order);
    values_.resize(order.size(), 0);
}

bool Csr::fits(const lduAddressing &ldu, const Couplings &couplings) const
{
    return ldu.size() + 1 == offsets_.size() && ldu.lowerAddr() == lower_ &&
           ldu.upperAddr() == upper_ && couplings.rows == coupledRows_ &&
           couplings.columns == coupledColumns_;
}

bool Csr::takeValues(const lduMatrix &matrix, const Couplings &couplings)
{
    const label *place = places_.cdata();
    solveScalar *values = values_.data();
    bool hasChanged = false;
    const auto scatter = [&](const auto &coeffs) {
        for (const auto coeff : coeffs)
            hasChanged |= std::exchange(values[*place++], coeff) != coeff;
    };
    scatter(matrix.diag());
    scatter(matrix.lower());
    scatter(matrix.upper());
    scatter(couplings.values);
    return hasChanged;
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
