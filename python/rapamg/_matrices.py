"""Sparse matrices of SciPy and CuPy, as the library sees them."""

from importlib import import_module
from typing import Any, TypeAlias

import numpy as np

from ._arrays import (
    VALUE_TYPES,
    Array,
    DType,
    address,
    array_module,
    as_values,
    dtype_of,
    is_on_device,
    memory,
    value_dtype,
)
from ._context import Context, Handle
from ._library import CData, lib, new_struct

# Of scipy.sparse or cupyx.scipy.sparse, in any format.
Sparse: TypeAlias = Any

INDEX_TYPES: dict[DType, int] = {
    np.dtype(np.int32): lib.RAP_INDEX_32,
    np.dtype(np.int64): lib.RAP_INDEX_64,
}


def sparse_module(on_device: bool) -> Any:
    return import_module("cupyx.scipy.sparse" if on_device else "scipy.sparse")


def as_csr(name: str, given: Sparse) -> Sparse:
    sparse = sparse_module(is_on_device(given))
    if not sparse.issparse(given) and not hasattr(given, "strides"):
        raise TypeError(f"{name} is a {type(given).__name__}; it must be a sparse matrix")
    if len(given.shape) != 2:
        raise ValueError(f"{name} has shape {given.shape}; it must have two dimensions")
    return given.tocsr() if sparse.issparse(given) else sparse.csr_matrix(given)


def index_dtype(wanted: Any, *sizes: int) -> DType:
    """The narrowest that holds the sizes, unless the user wants another."""
    fitting = np.dtype(np.int32 if max(sizes) < np.iinfo(np.int32).max else np.int64)
    dtype: DType = fitting if wanted is None else np.dtype(wanted)
    if dtype not in INDEX_TYPES or dtype.itemsize < fitting.itemsize:
        raise ValueError(f"index_dtype is {dtype}; use {fitting} or int64")
    return dtype


class Operand:
    """A user's matrix, whose values change from call to call.

    Its values are borrowed, or across ranks copied. Its pattern is always a copy, because SciPy
    sorts and prunes index arrays in place, which would break the library's plans.
    """

    def __init__(self, context: Context, name: str, values: DType, indices: DType) -> None:
        self._context, self._name = context, name
        self.dtype, self.index_dtype = values, indices
        self.handle: Handle | None = None
        self._pattern: tuple[Array, Array] = (None, None)
        self._source: Sparse = None
        self._values: Array = None
        self._nnz = 0

    @property
    def pointer(self) -> CData:
        assert self.handle
        return self.handle.pointer

    @property
    def rows(self) -> int:
        return len(self._pattern[0]) - 1

    def take(self, given: Sparse) -> None:
        """Collective."""
        with self._context.together():
            csr = as_csr(self._name, given)
            is_same = self._has_pattern_of(csr)
            if not is_same and not csr.has_canonical_format:
                csr = csr.copy()
                csr.sum_duplicates()
                is_same = self._has_pattern_of(csr)
            values = as_values(self._name, csr.data[: csr.nnz], self.dtype)
            pattern = self._pattern if is_same else self._copy_pattern(csr)
        is_same = self._context.on_all_ranks(is_same)
        if is_same and self._context.comm is not None:
            where = memory(is_on_device(values))
            self._context.check(lib.rap_matrix_set_values(self.pointer, address(values), where))
        elif not is_same or address(values) != address(self._values):
            self.handle = self._import(csr.shape, pattern, values)
        self._pattern, self._source, self._values, self._nnz = pattern, csr, values, csr.nnz

    def close(self) -> None:
        if self.handle:
            self.handle.close()

    def check_unchanged(self) -> None:
        """eliminate_zeros and the like move the borrowed values away from their columns."""
        if self._context.comm is None and self._source.nnz != self._nnz:
            raise ValueError(f"the pattern of {self._name} has changed; call update with it first")

    def _has_pattern_of(self, csr: Sparse) -> bool:
        old = self._source
        if old is None or old.shape != csr.shape or self._nnz != csr.nnz:
            return False
        if is_on_device(old) != is_on_device(csr):
            return False
        offsets, columns = self._pattern
        return bool((csr.indptr == offsets).all() & (csr.indices[: csr.nnz] == columns).all())

    def _copy_pattern(self, csr: Sparse) -> tuple[Array, Array]:
        is_spread = self._context.comm is not None
        index_dtype(self.index_dtype, csr.nnz, *csr.shape[: 1 if is_spread else 2])
        columns = csr.indices[: csr.nnz].astype(np.int64 if is_spread else self.index_dtype)
        return csr.indptr.astype(self.index_dtype), columns

    def _import(
        self, shape: tuple[int, int], pattern: tuple[Array, Array], values: Array
    ) -> Handle:
        context = self._context
        fields = _csr_fields(shape[0], *pattern, values)
        if context.comm is None:
            csr = new_struct("rap_csr", cols=shape[1], **fields)
            return context.make(
                "matrix", lib.rap_matrix_wrap, context.pointer, csr, needs=(pattern, values)
            )
        share = share_of_columns(context.comm, shape)
        rows = new_struct("rap_rows", cols=share or lib.NONE, wide_columns=1, **fields)
        return context.make("matrix", lib.rap_matrix_copy_rows, context.pointer, rows)


def share_of_columns(comm: Any, shape: tuple[int, int]) -> int:
    """A square matrix's columns are owned as its rows are, and any other's evenly."""
    shapes = comm.allgather(shape)
    if any(cols != shape[1] for _, cols in shapes):
        raise ValueError("each rank must give its rows with all columns of the whole matrix")
    if sum(rows for rows, _ in shapes) == shape[1]:
        return shape[0]
    return int(shape[1] // comm.size + (comm.rank < shape[1] % comm.size))


def _csr_fields(rows: int, offsets: Array, columns: Array, values: Array) -> dict[str, object]:
    return {
        "rows": rows,
        "nnz": len(values),
        "row_offsets": address(offsets),
        "columns": address(columns),
        "values": address(values),
        "value_type": VALUE_TYPES[values.dtype],
        "index_type": INDEX_TYPES[offsets.dtype],
        "memory": memory(is_on_device(values)),
    }


def export_matrix(context: Context, matrix: CData, on_device: bool = False) -> Sparse:
    """A copy of this rank's rows, with global columns."""
    place, own = new_struct("rap_rows_report"), new_struct("rap_csr")
    context.check(lib.rap_matrix_get_rows_report(matrix, place))
    context.check(lib.rap_matrix_get_csr(matrix, own))
    xp = array_module(on_device)
    narrow = np.int32 if own.index_type == lib.RAP_INDEX_32 else np.int64
    offsets = xp.empty(place.rows + 1, narrow)
    columns = xp.empty(place.nnz, narrow if context.comm is None else np.int64)
    values = xp.empty(place.nnz, dtype_of(own.value_type))
    fields = _csr_fields(place.rows, offsets, columns, values)
    if context.comm is None:
        context.check(
            lib.rap_matrix_export(matrix, new_struct("rap_csr", cols=place.cols, **fields))
        )
    else:
        context.check(
            lib.rap_matrix_export_rows(matrix, new_struct("rap_rows", wide_columns=1, **fields))
        )
    sparse = sparse_module(on_device)
    kind = sparse.csr_matrix if on_device else sparse.csr_array
    return kind((values, columns, offsets), shape=(place.rows, place.global_cols))


def new_operands(
    context: Context, given: dict[str, Sparse], wanted_indices: Any = None
) -> list[Operand]:
    """Operands of one value and index type, which have taken the matrices."""
    with context.together():
        matrices = {name: as_csr(name, matrix) for name, matrix in given.items()}
        values = value_dtype(*(matrix.dtype for matrix in matrices.values()))
        local = 2 if context.comm is None else 1
        indices = index_dtype(
            wanted_indices, *(n for m in matrices.values() for n in (m.nnz, *m.shape[:local]))
        )
    operands = [Operand(context, name, values, indices) for name in matrices]
    for operand, matrix in zip(operands, matrices.values(), strict=True):
        operand.take(matrix)
    return operands
