"""What the coupled methods take beside the matrix."""

from collections.abc import Sequence
from contextlib import ExitStack, closing

import numpy as np

from ._arrays import Array, as_columns, wrap_dense
from ._context import Context, Handle
from ._layouts import Sparse
from ._library import CData, ffi
from ._matrices import Imported, Operand


class CoupledOperands:
    """Keeps what a hierarchy borrows, and gives that the user's values before each update."""

    def __init__(self, context: Context, a: Imported) -> None:
        self._context, self._a = context, a
        self._schur_matrix: Operand | None = None
        self._given_weights: Array = None
        self._weights: Array = None
        self._weights_handle: Handle | None = None
        self._interpolations: CData = None

    def import_schur_matrix(self, given: Sparse, options: CData) -> None:
        """Collective."""
        with self._context.together() as agreed:
            agreed["whether they give schur_matrix"] = given is not None
        if given is not None:
            types = self._a.dtype, self._a.index_dtype
            self._schur_matrix = Operand(self._context, "schur_matrix", *types, copies=True)
            self._schur_matrix.take(given)
            options.schur_matrix = self._schur_matrix.pointer

    def import_weights(self, given: Array, options: CData) -> None:
        """Collective."""
        with self._context.together():
            if given is not None:
                self._given_weights, self._weights = given, self._as_weights(given).copy()
                self._weights_handle = wrap_dense(self._context, self._weights)
                options.pressure_weights = self._weights_handle.pointer

    def _as_weights(self, given: Array) -> Array:
        return as_columns("pressure_weights", given, self._a.dtype)

    def import_edges(
        self,
        gradient: Sparse,
        vertices: Array,
        interpolations: Sequence[Sparse] | None,
        options: CData,
        temporaries: ExitStack,
    ) -> None:
        """Collective. The hierarchy copies these, so they need last only until the setup."""
        context = self._context
        with context.together() as agreed:
            if interpolations is not None and not isinstance(interpolations, list | tuple):
                raise TypeError("edge_interpolations must be a list of matrices")
            agreed["the number of edge interpolations"] = len(interpolations or [])
            if vertices is not None:
                points = wrap_dense(context, as_columns("coordinates", vertices, np.dtype(float)))
                options.vertex_coordinates = temporaries.enter_context(closing(points)).pointer
        if gradient is not None:
            options.gradient = self._lend("gradient", gradient, temporaries)
        pointers = [self._lend("an interpolation", P, temporaries) for P in interpolations or []]
        self._interpolations = ffi.new("rap_matrix *[]", pointers)
        options.edge_interpolations = self._interpolations
        options.edge_interpolation_count = len(pointers)

    def _lend(self, name: str, given: Sparse, temporaries: ExitStack) -> CData:
        operand = Operand(self._context, name, self._a.dtype, self._a.index_dtype)
        temporaries.callback(operand.close)
        operand.take(given)
        return operand.pointer

    def follow(self) -> None:
        """Collective."""
        if self._schur_matrix:
            self._schur_matrix.follow()
        if self._weights_handle:
            with self._context.together():
                self._weights[...] = self._as_weights(self._given_weights)
