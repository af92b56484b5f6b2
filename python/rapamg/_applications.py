"""The cycle in Krylov loops that are not the library's."""

from collections import deque
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from ._arrays import Array

# Bounds the memory of a program that never updates.
MOST_SOLVES = 1024


class Applications:
    """Counts the cycles between two updates, to stand for iterations where nobody reports any.

    The solvers of SciPy and CuPy fetch `M.matvec` once and call it at each iteration, which tells
    their solves apart. Other cycles are `loose`: nothing shows how many solves they belong to.
    """

    def __init__(self) -> None:
        self._solves: deque[int] = deque(maxlen=MOST_SOLVES)
        self._latest: object = None  # what the last of those counts
        self._loose = self._loose_before = 0
        self._is_reported = False

    def count(self) -> None:
        self._loose += 1

    def claim(self, solve: object, cycles: int) -> None:
        """The latest cycles were that solve's."""
        if solve is not self._latest:
            self._solves.append(0)
            self._latest = solve
        self._solves[-1] += cycles

    def note_report(self, replaces_latest: bool) -> None:
        """The library has been told of a solve, which is better evidence than loose cycles."""
        if replaces_latest and self._latest is not None:
            self._solves.pop()
        self._latest, self._is_reported = None, True

    def take(self) -> list[int]:
        """The iterations of each solve since the last call that the library has not been told."""
        solves = list(self._solves)
        if self._loose and not solves and not self._is_reported:
            # A step with more solves looks like a worse hierarchy, so a rise must last two steps.
            solves = [min(self._loose, self._loose_before or self._loose)]
            self._loose_before = self._loose
        self._solves.clear()
        self._latest, self._loose, self._is_reported = None, 0, False
        return solves


def _counted(matvec: Callable[[Array], Array], applications: Applications) -> Any:
    calls, solve = 0, object()

    def counted(r: Array) -> Array:
        nonlocal calls
        z = matvec(r)
        calls += 1
        # One call is no loop: `M @ r` fetches the method each time.
        if calls > 1:
            applications.claim(solve, 2 if calls == 2 else 1)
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
