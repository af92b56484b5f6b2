"""The hierarchy."""

from contextlib import ExitStack, closing
from importlib import import_module
from typing import Any

import numpy as np

from ._arrays import Array, address, array_module, as_columns, is_on_device, read_dense, wrap_dense
from ._context import Context, Handle
from ._errors import NotConverged
from ._library import (
    CData,
    Report,
    choices,
    choose,
    ffi,
    lib,
    new_options,
    new_struct,
    read_report,
    text,
)
from ._matrices import Sparse, export_matrix, new_operands
from ._solve import Monitor, Solve, op_for


class Level:
    """One level as it is now, the finest being 0. Its matrices are copies, made for each access."""

    def __init__(self, amg: "AMG", number: int) -> None:
        self._amg, self._number = amg, number

    def _report(self) -> CData:
        report = new_struct("rap_level_report")
        self._amg._context.check(
            lib.rap_amg_get_level(self._amg._handle.pointer, self._number, report)
        )
        return report

    def _matrix(self, field: str) -> Sparse:
        with self._amg._context.in_use():
            matrix = getattr(self._report(), field)
            return export_matrix(self._amg._context, matrix) if matrix else None

    @property
    def A(self) -> Sparse:
        return self._matrix("a")

    @property
    def P(self) -> Sparse:
        """From the next coarser level to this one; None on the coarsest."""
        return self._matrix("p")

    @property
    def R(self) -> Sparse:
        return self._matrix("r")

    @property
    def report(self) -> Report:
        """The fields of rap_level_report."""
        with self._amg._context.in_use():
            return read_report("rap_level_report", self._report())


class AMG:
    """The multigrid hierarchy of a square sparse matrix, of SciPy or CuPy.

    The options are the fields of rap_amg_options, such as method="aggregation" or sweeps=3. `B` is
    a near-nullspace, with a vector in each column; `coordinates` makes that of elasticity, from a
    row for each node. With `comm`, an mpi4py communicator, A has this rank's rows and all columns,
    vectors have this rank's rows, and all ranks make each call.

    A CSR matrix with sorted rows lends its values, so a solve sees what is written into A.data.
    """

    def __init__(
        self,
        A: Sparse,
        *,
        B: Array = None,
        coordinates: Array = None,
        row_kinds: Array = None,
        backend: str = "auto",
        threads: int | None = None,
        comm: Any = None,
        index_dtype: Any = None,
        **options: str | float | None,
    ) -> None:
        self.last_solve: Report | list[Report] | None = None
        self._on_device = is_on_device(A)
        self._applications = 0
        self._context = Context(self._on_device, backend, threads, comm)
        with self._context.in_use(), ExitStack() as temporaries:
            (self._a,) = new_operands(self._context, {"A": A}, index_dtype)
            # What the hierarchy may be borrowing, also if Ctrl-C cuts an update short.
            self._lent = [self._a.handle]
            given = dict[str, object](options)
            if getattr(A, "format", None) == "bsr" and A.blocksize[0] == A.blocksize[1]:
                given.setdefault("block_size", A.blocksize[0])
            if coordinates is not None:
                B = self._rigid_body_modes(B, coordinates)
                given.setdefault("block_size", np.shape(coordinates)[1])
            with self._context.together():
                kinds = _as_kinds(row_kinds, A.shape[0])
                described = new_options("rap_amg_options", given, prolongator_count=0)
                described.row_kinds = ffi.NULL if kinds is None else address(kinds)
                if B is not None:
                    modes = wrap_dense(self._context, as_columns("B", B, self._a.dtype))
                    described.near_nullspace = temporaries.enter_context(closing(modes)).pointer
            self._handle: Handle = self._context.make(
                "amg", lib.rap_amg_setup, self._context.pointer, self._a.pointer, described
            )

    def _rigid_body_modes(self, B: Array, coordinates: Array) -> Array:
        with self._context.together():
            if B is not None:
                raise ValueError("give B or coordinates, and not both")
            real = np.finfo(self._a.dtype).dtype
            points = wrap_dense(self._context, as_columns("coordinates", coordinates, real))
        with (
            closing(points),
            closing(self._context.make("dense", lib.rap_rigid_body_modes, points.pointer)) as modes,
        ):
            return read_dense(self._context, modes)

    def update(self, A: Sparse, reuse: str = "auto") -> None:
        """Makes the hierarchy current for new values.

        `reuse` is galerkin, weights, rebuild or auto. Only the last two take another pattern.
        """
        context = self._context
        with context.in_use():
            depth = choose(ffi.typeof("rap_reuse"), "reuse", reuse)
            if self._applications:
                lib.rap_amg_record_solve(self._handle.pointer, self._applications)
                self._applications = 0
            self._a.take(A)
            self._lent.append(self._a.handle)
            status = lib.rap_amg_update(self._handle.pointer, self._a.pointer, depth)
            del self._lent[:-1]
            context.check(status)

    def solve(
        self,
        b: Array,
        x0: Array = None,
        tol: float = 1e-8,
        maxiter: int | None = None,
        *,
        atol: float = 0,
        null_space: Array = None,
        operator: Any = None,
        trans: str = "N",
        monitor: Monitor | None = None,
        residuals: list[Any] | None = None,
        **options: str | float | None,
    ) -> Array:
        """Returns x with A x = b, for a vector or for each column of b, or raises NotConverged.

        null_space: "constant", or an array with a vector in each column.
        operator: a matrix, a LinearOperator or a function of x, in the place of A.
        trans: "T" or "H" for the adjoint problem. A function must then apply the transpose itself.
        monitor: gets each iteration and its residual, and stops the solve by returning True.
        residuals: a list to fill with the relative residuals; for several columns, a list for each.

        Other options are fields of rap_solve_options, such as krylov="gmres". Afterwards
        `last_solve` has the report.
        """
        given = {"tolerance": tol, "absolute_tolerance": atol, "max_iterations": maxiter, **options}
        with self._context.in_use(), ExitStack() as temporaries:
            self.last_solve = None
            self._a.check_unchanged()
            with self._context.together():
                solve = temporaries.enter_context(Solve(self._context, self._a, b, x0))
                solve.set_null_space(null_space)
            solve.watch(monitor)
            solve.set_operator(operator, trans)
            try:
                self.last_solve = solve.run(self._handle.pointer, dict(given))
            except NotConverged as error:
                self.last_solve = error.report
                raise
            finally:
                if residuals is not None:
                    residuals[:] = solve.histories if solve.x.ndim == 2 else solve.histories[0]
            return solve.x

    def apply(self, r: Array, trans: str = "N") -> Array:
        """One cycle from zero on a vector, or on each column of r."""
        context = self._context
        with context.in_use(), ExitStack() as temporaries:
            self._a.check_unchanged()
            with context.together():
                r = as_columns("r", r, self._a.dtype)
                z = array_module(is_on_device(r)).empty_like(r)
                both = [
                    temporaries.enter_context(closing(wrap_dense(context, v))).pointer
                    for v in (r, z)
                ]
            if trans == "N" and r.ndim == 1:
                context.check(lib.rap_amg_apply(self._handle.pointer, *both))
            else:
                context.check(lib.rap_amg_apply_many(self._handle.pointer, op_for(trans), *both))
            self._applications += 1
            return z

    def aspreconditioner(self) -> Any:
        """One cycle as the M of scipy.sparse.linalg, or of CuPy's. It follows later updates."""
        linalg = import_module(
            "cupyx.scipy.sparse.linalg" if self._on_device else "scipy.sparse.linalg"
        )

        def adjoint(r: Array) -> Array:
            return self.apply(r, "H")

        return linalg.LinearOperator(
            (self._a.rows, self._a.rows),
            matvec=self.apply,
            matmat=self.apply,
            rmatvec=adjoint,
            rmatmat=adjoint,
            dtype=self._a.dtype,
        )

    @property
    def report(self) -> Report:
        """The fields of rap_amg_report, with `notes` as a list of names."""
        described = new_struct("rap_amg_report")
        with self._context.in_use():
            self._context.check(lib.rap_amg_get_report(self._handle.pointer, described))
        report = read_report("rap_amg_report", described)
        report.notes = [name for name, bit in _notes().items() if described.notes & bit]
        return report

    @property
    def levels(self) -> list[Level]:
        return [Level(self, number) for number in range(self.report.levels)]

    def __str__(self) -> str:
        report = self.report
        levels = [level.report for level in self.levels]
        return "\n".join(
            [
                f"rapamg: {report.method}, {report.smoother} smoother, {report.bytes / 1e6:.1f} MB",
                f"operator complexity {report.operator_complexity:.2f}, "
                f"grid complexity {report.grid_complexity:.2f}",
                f"{'level':>5} {'rows':>12} {'entries':>12}",
                *(f"{k:5} {level.rows:12} {level.nnz:12}" for k, level in enumerate(levels)),
                *(f"note: {text(lib.rap_note_string(_notes()[name]))}" for name in report.notes),
            ]
        )


def _notes() -> dict[str, int]:
    return choices(ffi.typeof("rap_note"))


def _as_kinds(given: Array, rows: int) -> Array:
    if given is None:
        return None
    kinds = np.asarray(given.get() if is_on_device(given) else given)
    if kinds.shape != (rows,) or kinds.dtype.kind not in "biu":
        raise ValueError(f"row_kinds must have an integer for each of the {rows} rows")
    if rows and not np.array_equal(kinds, kinds.astype(np.int32)):
        raise ValueError("row_kinds must fit 32 bits")
    return kinds.astype(np.int32)
