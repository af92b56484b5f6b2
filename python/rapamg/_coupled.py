"""What the coupled methods take beside the matrix."""

from ._context import Context
from ._layouts import Sparse
from ._library import CData
from ._matrices import Operand


class CoupledOperands:
    """Keeps what a hierarchy borrows, and gives that the user's values before each update."""

    def __init__(self, context: Context, a: Operand) -> None:
        self._context, self._a = context, a
        self._schur_matrix: Operand | None = None

    def import_schur_matrix(self, given: Sparse, options: CData) -> None:
        """Collective."""
        with self._context.together() as agreed:
            agreed["whether they give schur_matrix"] = given is not None
        if given is not None:
            types = self._a.dtype, self._a.index_dtype
            self._schur_matrix = Operand(self._context, "schur_matrix", *types, copies=True)
            self._schur_matrix.take(given)
            options.schur_matrix = self._schur_matrix.pointer

    def follow(self) -> None:
        """Collective."""
        if self._schur_matrix:
            self._schur_matrix.follow()
