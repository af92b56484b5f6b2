"""What the coupled methods take beside the matrix."""

from ._arrays import Array, as_columns, wrap_dense
from ._context import Context, Handle
from ._layouts import Sparse
from ._library import CData
from ._matrices import Operand


class CoupledOperands:
    """Keeps what a hierarchy borrows, and gives that the user's values before each update."""

    def __init__(self, context: Context, a: Operand) -> None:
        self._context, self._a = context, a
        self._schur_matrix: Operand | None = None
        self._given_weights: Array = None
        self._weights: Array = None
        self._weights_handle: Handle | None = None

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

    def follow(self) -> None:
        """Collective."""
        if self._schur_matrix:
            self._schur_matrix.follow()
        if self._weights_handle:
            with self._context.together():
                self._weights[...] = self._as_weights(self._given_weights)
