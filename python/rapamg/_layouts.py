"""From the arrays of a sparse matrix, in any format, to the values of its sorted CSR form."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any, TypeAlias

import numpy as np

from ._arrays import Array, Comparer, DType, array_module, as_exact, is_on_device, moved

# Of scipy.sparse or cupyx.scipy.sparse, in any format.
Sparse: TypeAlias = Any

# The formats whose values are one array, `data`, and the arrays that say where those belong.
INDEX_ARRAYS = {
    "csr": ("indices", "indptr"),
    "csc": ("indices", "indptr"),
    "bsr": ("indices", "indptr"),
    "coo": ("row", "col"),
    "dia": ("offsets",),
}


def sparse_module(on_device: bool) -> Any:
    return import_module("cupyx.scipy.sparse" if on_device else "scipy.sparse")


def new_sparse(form: str, arrays: Any, shape: tuple[int, int], copy: bool = False) -> Sparse:
    on_device = is_on_device(arrays[0])
    kind = getattr(sparse_module(on_device), f"{form}_{'matrix' if on_device else 'array'}")
    return kind(arrays, shape=shape, copy=copy)


def check_matrix(name: str, given: Sparse) -> None:
    if not sparse_module(is_on_device(given)).issparse(given) and not hasattr(given, "strides"):
        raise TypeError(f"{name} is a {type(given).__name__}; it must be a sparse matrix")
    if len(given.shape) != 2:
        raise ValueError(f"{name} has shape {given.shape}; it must have two dimensions")


def as_csr(name: str, given: Sparse) -> Sparse:
    check_matrix(name, given)
    sparse = sparse_module(is_on_device(given))
    return given.tocsr() if sparse.issparse(given) else sparse.csr_matrix(given)


def with_data_array(name: str, given: Sparse) -> Sparse:
    """The matrix itself, or for LIL, DOK and dense arrays a conversion."""
    check_matrix(name, given)
    return given if getattr(given, "format", None) in INDEX_ARRAYS else as_csr(name, given)


@dataclass(eq=False)
class Pattern:
    """Of a CSR matrix with sorted rows and no duplicates. The arrays are never the user's, because
    SciPy sorts and prunes those in place, which would break the library's plans."""

    shape: tuple[int, int]
    offsets: Array
    columns: Array

    def equals(self, other: "Pattern") -> bool:
        mine, theirs = (self.offsets, self.columns), (other.offsets, other.columns)
        return self.shape == other.shape and Comparer().are_equal(mine, theirs)

    def beside(self, other: "Pattern") -> "Pattern":
        """This pattern in the other's memory."""
        on_device = is_on_device(other.offsets)
        if is_on_device(self.offsets) == on_device:
            return self
        return Pattern(self.shape, moved(self.offsets, on_device), moved(self.columns, on_device))

    def numbered(self) -> Sparse:
        """The matrix whose entries count from 1. They are doubles, since CuPy has no integer
        matrices."""
        numbers = _numbers(len(self.columns), is_on_device(self.columns))
        return new_sparse("csr", (numbers, self.columns, self.offsets), self.shape)

    def find(self, triplets: Sparse) -> Array:
        """The position in this pattern of each entry of a COO matrix, or -1."""
        xp = array_module(is_on_device(self.columns))
        if triplets.nnz == 0 or len(self.columns) == 0:
            return xp.full(triplets.nnz, -1, np.intp)
        return _positions(xp.asarray(self.numbered()[triplets.row, triplets.col]).ravel())


class Layout:
    """How the `data` of matrices with one format and the same indices maps to a pattern.

    SciPy converts a matrix once, with the position of each value in the place of the value. That
    shows where each goes, so later values need only a gather, or a sum if there are duplicates.
    """

    def __init__(self, matrix: Sparse) -> None:
        self._signature = _signature(matrix)
        self._indices = [array.copy() for array in _index_arrays(matrix)]
        self._comparer = Comparer()
        self._sources: Array = None  # for each entry, its position in `data`
        self._summation: Sparse = None  # or the matrix that takes `data` to the entries
        self._targets: Array = None  # for each entry, its position in a larger pattern
        # A matrix's own flag may be stale, since it is not reset when the indices are written to.
        if matrix.format == "csr" and self._like(matrix, matrix.data).has_canonical_format:
            columns, offsets = self._indices
            self.pattern = Pattern(matrix.shape, offsets, columns[: matrix.nnz])
        else:
            self._plan(matrix)

    def _like(self, matrix: Sparse, data: Array, copy: bool = False) -> Sparse:
        indices = self._indices[: len(INDEX_ARRAYS[matrix.format])]
        arrays = (data, tuple(indices)) if matrix.format == "coo" else (data, *indices)
        return new_sparse(matrix.format, arrays, matrix.shape, copy)

    def _numbered(self, matrix: Sparse) -> Sparse:
        numbers = _numbers(matrix.data.size, is_on_device(matrix)).reshape(matrix.data.shape)
        if matrix.format == "dia":
            numbers *= matrix.data != 0
        numbered = self._like(matrix, numbers, copy=True)
        if hasattr(numbered, "check_format"):
            numbered.check_format(full_check=True)  # SciPy's conversions trust the indices
        return numbered

    def _plan(self, matrix: Sparse) -> None:
        csr = self._numbered(matrix).tocsr()
        csr.sum_duplicates()
        if matrix.format == "dia":
            csr.eliminate_zeros()
        self.pattern = Pattern(matrix.shape, csr.indptr, csr.indices[: csr.nnz])
        if matrix.format == "dia" or csr.nnz == matrix.nnz:
            self._sources = _positions(csr.data[: csr.nnz])
            return
        triplets = self._numbered(matrix).tocoo()
        ones = array_module(is_on_device(matrix)).ones(triplets.nnz)
        places = (self.pattern.find(triplets), _positions(triplets.data))
        self._summation = new_sparse("coo", (ones, places), (csr.nnz, matrix.data.size)).tocsr()

    @property
    def is_padded(self) -> bool:
        return self._targets is not None

    @property
    def keeps_order(self) -> bool:
        """Whether `data` is the pattern's values as it stands."""
        return self._sources is None and self._summation is None and not self.is_padded

    def describes(self, matrix: Sparse) -> bool:
        """Takes a pass over the indices."""
        return self._signature == _signature(matrix) and self._comparer.are_equal(
            _index_arrays(matrix), self._indices
        )

    def pad_to(self, pattern: Pattern) -> bool:
        """Takes that pattern for its own, with zeros for what it lacks, if it is a subset."""
        if not self.pattern.equals(pattern):
            if self.pattern.shape != pattern.shape:
                return False
            targets = pattern.find(self.pattern.numbered().tocoo())
            if bool((targets < 0).any()):
                return False
            self._targets = targets
        self.pattern = pattern
        return True

    def values(self, name: str, matrix: Sparse, dtype: DType, room: Array = None) -> Array:
        """The pattern's values: a view of the matrix's if that serves, and else perhaps `room`."""
        values = as_exact(name, matrix.data.reshape(-1), dtype)
        on_device = is_on_device(values)
        if self._summation is not None:
            if self._summation.dtype != dtype:
                self._summation = self._summation.astype(dtype)
            values = self._summation @ values
        elif self._sources is not None:
            # NumPy's default mode would gather into a temporary array first.
            mode = {} if on_device else {"mode": "clip"}
            values = values.take(self._sources, out=None if self.is_padded else room, **mode)
        if not self.is_padded:
            return values[: len(self.pattern.columns)]
        padded = array_module(on_device).zeros(len(self.pattern.columns), dtype)
        padded[self._targets] = values[: len(self._targets)]
        return padded


def _signature(matrix: Sparse) -> tuple[object, ...]:
    return matrix.format, matrix.shape, matrix.data.shape, is_on_device(matrix)


def _index_arrays(matrix: Sparse) -> list[Array]:
    """The zeros of DIA are no entries, so where they lie counts as its indices do."""
    arrays = [getattr(matrix, name) for name in INDEX_ARRAYS[matrix.format]]
    return [*arrays, matrix.data != 0] if matrix.format == "dia" else arrays


def _numbers(count: int, on_device: bool) -> Array:
    return array_module(on_device).arange(1, count + 1, dtype=np.float64)


def _positions(numbers: Array) -> Array:
    positions = numbers.astype(np.intp)
    positions -= 1
    return positions
