"""Sparse matrices of SciPy and CuPy, as the library sees them."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from ._arrays import (
    VALUE_TYPES,
    Array,
    DType,
    address,
    array_module,
    dtype_of,
    is_on_device,
    memory,
    moved,
    value_dtype,
)
from ._context import Context, Handle
from ._errors import InputError, error_for
from ._layouts import Layout, Pattern, Sparse, as_csr, check_matrix, new_sparse, with_data_array
from ._library import CData, lib, new_struct

# So many borrowed values are compared before a cycle, which takes a few microseconds.
SAMPLES = 251

INDEX_TYPES: dict[DType, int] = {
    np.dtype(np.int32): lib.RAP_INDEX_32,
    np.dtype(np.int64): lib.RAP_INDEX_64,
}


def index_dtype(wanted: Any, *sizes: int) -> DType:
    """The narrowest that holds the sizes, unless the user wants another."""
    fitting = np.dtype(np.int32 if max(sizes) < np.iinfo(np.int32).max else np.int64)
    dtype: DType = fitting if wanted is None else np.dtype(wanted)
    if dtype not in INDEX_TYPES or dtype.itemsize < fitting.itemsize:
        raise ValueError(f"index_dtype is {dtype}; use {fitting} or int64")
    return dtype


class Imported(Protocol):
    """A matrix that the library has been given."""

    dtype: DType
    index_dtype: DType

    @property
    def pointer(self) -> CData: ...

    @property
    def rows(self) -> int: ...


class Operand:
    """A user's matrix, whose values change from call to call.

    On one rank, the values of sorted CSR of the right type are borrowed. All others are copied.
    Across ranks, `own_columns` asks for this rank's share of the columns. With `copies`
    nothing is borrowed, so that the handle stays the same for as long as the pattern does.
    """

    def __init__(
        self,
        context: Context,
        name: str,
        values: DType,
        indices: DType,
        own_columns: int | None = None,
        *,
        copies: bool = False,
    ) -> None:
        self._context, self._name = context, name
        self._own_columns, self._copies = own_columns, copies
        self.dtype, self.index_dtype = values, indices
        self.handle: Handle | None = None
        self._source: Sparse = None
        self._layout: Layout | None = None
        # On one rank, the handle wraps one of these two.
        self._borrowed: Array = None
        self._copied: Array = None
        self._lender: Array = None  # the source's `data`, if that is borrowed
        self._sample: object = None

    @property
    def pointer(self) -> CData:
        assert self.handle
        return self.handle.pointer

    @property
    def rows(self) -> int:
        assert self._layout
        return int(self._layout.pattern.shape[0])

    def take(self, given: Sparse) -> None:
        """Takes a matrix of any pattern. Collective."""
        self._load(given, self._any_layout)

    def refill(self, given: Sparse) -> None:
        """Takes a matrix whose entries lie within the present pattern. Collective."""
        self._load(given, self._layout_within_pattern)

    def follow(self) -> None:
        """Takes what the matrix last given now holds. Collective."""
        try:
            self.refill(self._source)
        except InputError as error:
            if error.status != "RAP_ERROR_PATTERN_MISMATCH":
                raise
            raise error_for(
                lib.RAP_ERROR_PATTERN_MISMATCH,
                f"the pattern of {self._name} has changed; call update with it first",
            ) from None

    def is_overwritten(self) -> bool:
        """Whether a sample shows that borrowed values have changed since they were taken."""
        return self._sample != self._take_sample()

    def copy(self) -> Sparse:
        """What the matrix last given now holds, as SciPy's CSR."""
        matrix = with_data_array(self._name, self._source)
        layout = self._any_layout(matrix)
        pattern = layout.pattern
        arrays = (layout.values(self._name, matrix, self.dtype), pattern.columns, pattern.offsets)
        return new_sparse("csr", tuple(moved(a, False) for a in arrays), pattern.shape, copy=True)

    def close(self) -> None:
        if self.handle:
            self.handle.close()

    def _any_layout(self, matrix: Sparse) -> Layout:
        old = self._layout
        if old and not old.is_padded and old.describes(matrix):
            return old
        layout = Layout(matrix)
        if old and layout.pattern.equals(old.pattern):
            layout.pattern = old.pattern
        return layout

    def _layout_within_pattern(self, matrix: Sparse) -> Layout:
        assert self._layout
        if self._layout.describes(matrix):
            return self._layout
        layout = Layout(matrix)
        if not layout.pad_to(self._layout.pattern.beside(layout.pattern)):
            raise error_for(
                lib.RAP_ERROR_PATTERN_MISMATCH,
                f"{self._name} has another shape than was planned, or entries outside that pattern",
            )
        return layout

    def _still_lends(self, given: Sparse) -> bool:
        """Whether at most the borrowed values have changed, as in most time loops."""
        data = self._lender
        if data is None or given is not self._source or given.data is not data:
            return False
        assert self._layout
        return data.dtype == self.dtype and self._layout.describes(given)

    def _load(self, given: Sparse, layout_of: Callable[[Sparse], Layout]) -> None:
        if not self._still_lends(given):
            self._lender = None
            self._load_anew(given, layout_of)
            self._lender = None if self._borrowed is None else given.data
        self._sample = self._take_sample()

    def _load_anew(self, given: Sparse, layout_of: Callable[[Sparse], Layout]) -> None:
        context = self._context
        with context.together():
            matrix = with_data_array(self._name, given)
            layout = layout_of(matrix)
            is_same = self._layout is not None and layout.pattern is self._layout.pattern
            room = self._copied if is_same else None
            values = layout.values(self._name, matrix, self.dtype, room)
            if is_same and context.comm is not None:
                where = memory(is_on_device(values))
                context.check(lib.rap_matrix_set_values(self.pointer, address(values), where))
        if context.comm is None:
            lends = matrix is given and address(values) == address(given.data)
            if self._copies and address(values) == address(matrix.data):
                values, lends = values.copy(), False
            self._hold(layout.pattern, values, is_same, lends)
        elif not context.on_all_ranks(is_same):
            self.handle = self._import(layout.pattern, values)
        self._source, self._layout = given, layout

    def _hold(self, pattern: Pattern, values: Array, is_same: bool, lends: bool) -> None:
        """Keeps the handle where it can. An array that was borrowed is never written to."""
        held = self._borrowed if lends else self._copied
        if not is_same or held is None or (lends and address(values) != address(held)):
            self.handle = self._import(pattern, values)
            self._borrowed, self._copied = (values, None) if lends else (None, values)
        elif address(values) != address(held):
            held[...] = values

    def _take_sample(self) -> object:
        """None of device values, for which it would have to wait."""
        values = self._borrowed
        if values is None or is_on_device(values):
            return None
        return self._source.nnz, values[:: len(values) // SAMPLES + 1].tobytes()

    def _import(self, pattern: Pattern, values: Array) -> Handle:
        context, shape = self._context, pattern.shape
        is_distributed = context.comm is not None
        with context.together():
            index_dtype(self.index_dtype, len(values), *shape[: 1 if is_distributed else 2])
            offsets = pattern.offsets.astype(self.index_dtype, copy=False)
            column_dtype = np.int64 if is_distributed else offsets.dtype
            columns = pattern.columns.astype(column_dtype, copy=False)
            fields = csr_fields(shape[0], offsets, columns, values)
        if not is_distributed:
            csr, arrays = new_struct("rap_csr", cols=shape[1], **fields), (offsets, columns, values)
            return context.make("matrix", lib.rap_matrix_wrap, context.pointer, csr, needs=arrays)
        own_cols = count_own_columns(context.comm, shape, self._own_columns)
        rows = new_struct("rap_rows", cols=own_cols or lib.NONE, wide_columns=1, **fields)
        return context.make("matrix", lib.rap_matrix_copy_rows, context.pointer, rows)


def count_own_columns(comm: Any, shape: tuple[int, int], wanted: int | None = None) -> int:
    """The columns are owned as the ranks want, or else as the rows are, if those counts add up to
    them. Otherwise they are owned evenly."""
    own = shape[0] if wanted is None else wanted
    shapes = comm.allgather((own, shape[1]))
    if any(cols != shape[1] for _, cols in shapes):
        raise ValueError("each rank must give its rows with all columns of the whole matrix")
    if sum(count for count, _ in shapes) == shape[1]:
        return own
    return int(shape[1] // comm.size + (comm.rank < shape[1] % comm.size))


def csr_fields(rows: int, offsets: Array, columns: Array, values: Array) -> dict[str, object]:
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
    fields = csr_fields(place.rows, offsets, columns, values)
    if context.comm is None:
        context.check(
            lib.rap_matrix_export(matrix, new_struct("rap_csr", cols=place.cols, **fields))
        )
    else:
        context.check(
            lib.rap_matrix_export_rows(matrix, new_struct("rap_rows", wide_columns=1, **fields))
        )
    return new_sparse("csr", (values, columns, offsets), (place.rows, place.global_cols))


def new_operands(
    context: Context, given: dict[str, Sparse], wanted_indices: Any = None
) -> list[Operand]:
    """Operands of one value and index type, which have taken the matrices."""
    with context.together() as choices:
        choices["the matrices that they give"] = list(given)
        for name, matrix in given.items():
            check_matrix(name, matrix)
        values = value_dtype(*(matrix.dtype for matrix in given.values()))
        local = 2 if context.comm is None else 1
        sizes = (n for m in given.values() for n in (_count_entries(m), *m.shape[:local]))
        indices = index_dtype(wanted_indices, *sizes)
    operands = [Operand(context, name, values, indices) for name in given]
    for operand, matrix in zip(operands, given.values(), strict=True):
        operand.take(matrix)
    return operands


def _count_entries(matrix: Sparse) -> int:
    """With duplicates added up, where that decides the index type."""
    if hasattr(matrix, "nnz") and matrix.nnz < np.iinfo(np.int32).max:
        return int(matrix.nnz)
    return int(as_csr("the matrix", matrix).nnz)
