"""Matrices from triplets."""

from typing import Any

import numpy as np

from . import _matrices
from ._arrays import (
    VALUE_TYPES,
    Array,
    address,
    array_module,
    as_values,
    is_on_device,
    memory,
    value_dtype,
)
from ._context import Context
from ._library import ffi, lib, new_struct
from ._matrices import INDEX_TYPES, Sparse, export_matrix


class Assembly:
    """The plan for summing values into a CSR matrix, at these rows and columns. Call it with a
    value for each pair. Pairs may repeat, and one with a negative index is left out.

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
                self._dtype = value_dtype(dtype)
                rows, cols = self._as_indices("rows", rows), self._as_indices("cols", cols)
                if rows.shape != cols.shape:
                    raise ValueError(f"rows has shape {rows.shape}, but cols has {cols.shape}")
                self._count = rows.size
                indices = _matrices.index_dtype(
                    index_dtype, rows.size, *shape[: 2 if comm is None else 1]
                )
            share = shape[1] if comm is None else _matrices.share_of_columns(comm, shape)
            triplets = new_struct(
                "rap_triplets",
                rows=shape[0],
                cols=share or lib.NONE,
                count=rows.size,
                row_indices=address(rows),
                column_indices=address(cols),
                value_type=VALUE_TYPES[self._dtype],
                index_type=INDEX_TYPES[indices],
                index_memory=memory(self._on_device),
                value_memory=memory(self._on_device),
                wide_indices=1,
            )
            self._handle = context.make(
                "assembly", lib.rap_assembly_create, context.pointer, triplets
            )

    def _as_indices(self, name: str, given: Array) -> Array:
        xp = array_module(self._on_device)
        array = xp.asarray(given)
        if array.size and array.dtype.kind not in "iu":
            raise TypeError(f"{name} has values of type {array.dtype}; it must have integers")
        return xp.ascontiguousarray(array, np.int64)

    def __call__(self, values: Array) -> Sparse:
        context = self._context
        with context.in_use():
            with context.together():
                values = as_values("values", values, self._dtype).ravel()
                if values.size != self._count:
                    raise ValueError(f"there are {values.size} values for {self._count} pairs")
                if is_on_device(values) != self._on_device:
                    raise TypeError(
                        "the values must be where the indices were: in NumPy or in CuPy"
                    )
            matrix = ffi.new("const rap_matrix **")
            context.check(lib.rap_assembly_compute(self._handle.pointer, address(values)))
            context.check(lib.rap_assembly_get_matrix(self._handle.pointer, matrix))
            return export_matrix(context, matrix[0], self._on_device)
