"""The cycle in Krylov loops that are not the library's."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from ._arrays import Array


class Applications:
    """Counts the cycles between two updates, to stand for iterations where nobody reports any.

    The solvers of SciPy and CuPy fetch `M.matvec` once and call it at each iteration, which tells
    their solves apart. Other cycles count as one solve. No tolerance is known, so only the longest
    solve of a step is believed, and a rise must last two steps.
    """

    def __init__(self) -> None:
        self._cycles = self._longest = self._longest_before = 0
        self._is_reported = False

    def count(self) -> None:
        self._cycles += 1

    def note_loop(self, cycles: int) -> None:
        """One solve has so far taken so many."""
        self._longest = max(self._longest, min(cycles, self._cycles))

    def note_report(self) -> None:
        """The library has been told of a solve. Counts would not be comparable with that."""
        self._is_reported = True

    def take(self) -> list[int]:
        """The iterations of the solves to record for the step that ends."""
        solves = []
        if self._cycles and not self._is_reported:
            longest = self._longest or self._cycles
            solves = [min(longest, self._longest_before or longest)] * (self._cycles // longest)
            self._longest_before = longest
        self._cycles, self._longest, self._is_reported = 0, 0, False
        return solves


def _counted(matvec: Callable[[Array], Array], applications: Applications) -> Any:
    calls = 0

    def counted(r: Array) -> Array:
        nonlocal calls
        z = matvec(r)
        calls += 1
        # One call is no loop: `M @ r` fetches the method each time.
        if calls > 1:
            applications.note_loop(calls)
        return z

    return counted


@cache
def preconditioner_class(on_device: bool) -> Any:
    """Its base is SciPy's or CuPy's, which is imported only when needed."""
    linalg = import_module("cupyx.scipy.sparse.linalg" if on_device else "scipy.sparse.linalg")
    base: Any = linalg.LinearOperator

    class Preconditioner(base):  # type: ignore[misc]
        def __init__(
            self, apply: Callable[..., Array], applications: Applications, rows: int, dtype: Any
        ) -> None:
            super().__init__(shape=(rows, rows), dtype=dtype)
            self._apply, self._applications = apply, applications

        @property
        def matvec(self) -> Any:
            return _counted(super().matvec, self._applications)

        def _matvec(self, r: Array) -> Array:
            return self._apply(r)

        def _rmatvec(self, r: Array) -> Array:
            return self._apply(r, "H")

        _matmat, _rmatmat = _matvec, _rmatvec

    return Preconditioner
