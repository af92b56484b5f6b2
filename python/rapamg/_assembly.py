"""Matrices from triplets."""

import math
import operator
from typing import Any

import numpy as np

from . import _matrices
from ._arrays import (
    VALUE_TYPES,
    Array,
    DType,
    address,
    array_module,
    as_values,
    is_on_device,
    memory,
    value_dtype,
)
from ._context import Context, Handle
from ._errors import error_for
from ._layouts import Sparse
from ._library import CData, ffi, lib, new_struct
from ._matrices import INDEX_TYPES, export_matrix


class Assembly:
    """The plan for summing values into a CSR matrix, at these rows and columns. Call it with a
    value for each pair, in an array of their shape. Pairs may repeat, and one with a negative index
    is left out.

    The values must be where the indices are: in NumPy or in CuPy. With `comm`, indices are global,
    `shape` is (this rank's rows, all columns), and a rank may give values for any row.
    """

    def __init__(
        self,
        rows: Array,
        cols: Array,
        shape: tuple[int, int],
        dtype: Any = np.float64,
        *,
        threads: int | None = None,
        comm: Any = None,
        index_dtype: Any = None,
    ) -> None:
        self._on_device = is_on_device(rows)
        context = self._context = Context(
            self._on_device, "gpu" if self._on_device else "cpu", threads, comm
        )
        with context.in_use():
            with context.together():
                self._dtype, shape = value_dtype(dtype), _as_shape(shape)
                rows, cols = self._as_indices("rows", rows), self._as_indices("cols", cols)
                if rows.shape != cols.shape:
                    raise ValueError(f"rows has shape {rows.shape}, but cols has {cols.shape}")
                self._shape = rows.shape
                indices = _matrices.index_dtype(
                    index_dtype, rows.size, *shape[: 2 if comm is None else 1]
                )
            own_cols = shape[1] if comm is None else _matrices.count_own_columns(comm, shape)
            self._handle = plan_assembly(
                context, rows, cols, (shape[0], own_cols), self._dtype, indices, self._on_device
            )

    def _as_indices(self, name: str, given: Array) -> Array:
        xp = array_module(self._on_device)
        array = xp.asarray(given)
        if array.size and array.dtype.kind not in "iu":
            raise TypeError(f"{name} has values of type {array.dtype}; it must have integers")
        return xp.asarray(array, np.int64, order="C")

    def __call__(self, values: Array) -> Sparse:
        context = self._context
        with context.in_use():
            with context.together():
                values = self._as_values(values)
            context.check(lib.rap_assembly_compute(self._handle.pointer, address(values)))
            with context.together():
                return export_matrix(context, matrix_of(context, self._handle), self._on_device)

    def _as_values(self, given: Array) -> Array:
        """In the order of the indices, which is C's however any of the arrays is stored."""
        values = as_values("values", given, self._dtype)
        check_values(values.shape, self._shape)
        if is_on_device(values) != self._on_device:
            raise TypeError("the values must be where the indices were: in NumPy or in CuPy")
        return values.ravel(order="C")


def plan_assembly(
    context: Context,
    rows: Array,
    cols: Array,
    own_shape: tuple[int, int],
    dtype: DType,
    index_dtype: DType,
    has_device_values: bool,
) -> Handle:
    """For contiguous indices of 64 bits. Collective."""
    triplets = new_struct(
        "rap_triplets",
        rows=own_shape[0],
        cols=own_shape[1] or lib.NONE,
        count=rows.size,
        row_indices=address(rows),
        column_indices=address(cols),
        value_type=VALUE_TYPES[dtype],
        index_type=INDEX_TYPES[index_dtype],
        index_memory=memory(is_on_device(rows)),
        value_memory=memory(has_device_values),
        wide_indices=1,
    )
    return context.make("assembly", lib.rap_assembly_create, context.pointer, triplets)


def matrix_of(context: Context, assembly: Handle) -> CData:
    matrix = ffi.new("const rap_matrix **")
    context.check(lib.rap_assembly_get_matrix(assembly.pointer, matrix))
    return matrix[0]


def check_values(shape: tuple[int, ...], planned: tuple[int, ...]) -> None:
    if shape != planned:
        raise ValueError(
            f"there are {math.prod(shape)} values for {math.prod(planned)} pairs, in the shape "
            f"{shape}; they must have that of rows and cols, {planned}"
        )


def _as_shape(given: Any) -> tuple[int, int]:
    sizes = [operator.index(size) for size in given]
    if len(sizes) != 2 or not all(0 <= size <= np.iinfo(np.int64).max for size in sizes):
        raise error_for(
            lib.RAP_ERROR_INVALID_ARGUMENT, f"shape is {given}; it must be two sizes, from 0 up"
        )
    return sizes[0], sizes[1]
