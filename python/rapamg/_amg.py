"""The hierarchy."""

from collections.abc import Iterator, MutableSequence, Sequence
from contextlib import ExitStack, closing, contextmanager
from operator import index
from typing import Any

from ._applications import Applications, preconditioner_class
from ._arrays import Array, array_module, as_columns, is_on_device, wrap_dense
from ._context import Context, Handle
from ._errors import NotConverged, error_for
from ._layouts import Sparse
from ._library import (
    CData,
    Report,
    choices,
    choose,
    ffi,
    lib,
    new_struct,
    read_report,
    text,
)
from ._matrices import export_matrix, new_operands
from ._setup import Hints, set_up
from ._solve import Monitor, Solve, new_vectors, op_for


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
        with self._amg._in_use():
            if field == "a" and self._number == 0:
                return self._amg._a.copy()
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
        with self._amg._in_use():
            return read_report("rap_level_report", self._report())


class AMG:
    """The multigrid hierarchy of a square sparse matrix, of SciPy or CuPy.

    The options are the fields of rap_amg_options, such as method="aggregation" or sweeps=3. `B` is
    a near-nullspace, with a vector in each column; `coordinates` makes that of elasticity, from a
    row for each node. `prolongators` is a list of your own P for the first levels, finest first,
    which are copied. With `comm`, an mpi4py communicator, each matrix has this rank's rows and all
    columns, vectors have this rank's rows, and all ranks make each call.

    With a block size of 6, `coordinates` serve shells and beams: a node has three displacements,
    and then three rotations.

    For a saddle point, `B` and `coordinates` may be those of the first field. Each update reads
    what `schur_matrix` and `pressure_weights` then hold. With a `gradient`, the `coordinates` are
    those of its columns.

    A solve is for what the matrix last given holds at that time, so it sees what is written into A.
    """

    def __init__(
        self,
        A: Sparse,
        *,
        B: Array = None,
        coordinates: Array = None,
        row_kinds: Array = None,
        prolongators: Sequence[Sparse] | None = None,
        schur_matrix: Sparse = None,
        pressure_weights: Array = None,
        gradient: Sparse = None,
        edge_interpolations: Sequence[Sparse] | None = None,
        backend: str = "auto",
        threads: int | None = None,
        comm: Any = None,
        index_dtype: Any = None,
        **options: str | float | None,
    ) -> None:
        self.last_solve: Report | list[Report] | None = None
        self._on_device = is_on_device(A)
        self._applications = Applications()
        self._is_current = True
        self._context = Context(self._on_device, backend, threads, comm)
        with self._context.in_use():
            (self._a,) = new_operands(self._context, {"A": A}, index_dtype)
            # What the hierarchy may be borrowing, also if Ctrl-C cuts an update short.
            self._lent = [self._a.handle]
            if getattr(A, "format", None) == "bsr" and A.blocksize[0] == A.blocksize[1]:
                options.setdefault("block_size", A.blocksize[0])
            hints = Hints(
                B=B,
                coordinates=coordinates,
                row_kinds=row_kinds,
                prolongators=prolongators,
                schur_matrix=schur_matrix,
                pressure_weights=pressure_weights,
                gradient=gradient,
                edge_interpolations=edge_interpolations,
            )
            self._handle, self._coupled = set_up(self._context, self._a, hints, dict(options))

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        """The library knows nothing of an update that failed before it was called."""
        with self._context.in_use():
            if not self._is_current:
                raise error_for(
                    lib.RAP_ERROR_STAGE_ORDER,
                    "the last update failed; the hierarchy cannot be used until one succeeds",
                )
            yield

    def update(self, A: Sparse, reuse: str = "auto") -> None:
        """Makes the hierarchy current for new values. If that fails, it cannot be used until an
        update succeeds.

        `reuse` is galerkin, weights, rebuild or auto. Only the last two take new entries.
        """
        context = self._context
        with context.in_use():
            was_current, self._is_current = self._is_current, False
            solves = self._applications.take()
            for iterations in solves if was_current else []:
                context.check(lib.rap_amg_record_solve(self._handle.pointer, iterations))
            with context.together():
                depth = choose(ffi.typeof("rap_reuse"), "reuse", reuse)
            self._a.take(A)
            self._coupled.follow()
            self._update(depth)

    def _update(self, depth: int) -> None:
        self._is_current = False
        self._lent.append(self._a.handle)
        status = lib.rap_amg_update(self._handle.pointer, self._a.pointer, depth)
        del self._lent[:-1]
        self._context.check(status)
        self._is_current = True

    def _follow_matrix(self) -> None:
        """The library's solve follows new values in the array that it has. Only an update gives it
        another array, as after `A.data = new`."""
        self._a.follow()
        if self._a.handle is not self._lent[-1]:
            self._update(lib.RAP_REUSE_GALERKIN)

    def solve(
        self,
        b: Array,
        x0: Array = None,
        tol: float | None = None,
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

        tol: on the relative residual. The default is rap_solve_options', which follows the type.
        null_space: "constant", or an array with a vector in each column.
        operator: a matrix, a LinearOperator or a function of x, in the place of A.
        trans: "T" or "H" for the adjoint problem. A function must then apply the transpose itself.
        monitor: gets each iteration and its residual, and stops the solve by returning True.
        residuals: a list to fill with the relative residuals; for several columns, a list for each.

        Other options are fields of rap_solve_options, such as krylov="gmres". Afterwards
        `last_solve` has the report.
        """
        given = {"tolerance": tol, "absolute_tolerance": atol, "max_iterations": maxiter, **options}
        with self._in_use(), ExitStack() as temporaries:
            self.last_solve = None
            with self._context.together() as agreed:
                if residuals is not None and not isinstance(residuals, MutableSequence):
                    raise TypeError(f"residuals is a {type(residuals).__name__}; it must be a list")
                b, x = new_vectors(b, x0, self._a.dtype)
                solve = temporaries.enter_context(
                    Solve(self._context, self._a, b, x, has_guess=x0 is not None)
                )
                solve.set_null_space(null_space)
                solve.watch(monitor)
                agreed.update(operator=solve.set_operator(operator, trans), trans=trans)
            solve.import_operator()
            self._follow_matrix()
            try:
                self.last_solve = solve.run(self._handle.pointer, dict(given)).report
            except NotConverged as error:
                self.last_solve = error.report
                raise
            finally:
                if self.last_solve is not None:
                    self._applications.note_report()
                if residuals is not None:
                    residuals[:] = solve.histories if solve.x.ndim == 2 else solve.histories[0]
            return solve.x

    def apply(self, r: Array, trans: str = "N") -> Array:
        """One cycle from zero on a vector, or on each column of r, which is rounded to the
        matrix's type. It is for the values of the latest update or solve."""
        context = self._context
        with self._in_use(), ExitStack() as temporaries:
            with context.together() as agreed:
                op, r = op_for(trans), as_columns("r", r, self._a.dtype)
                agreed.update({"trans": trans, "the dimensions of r": r.ndim})
                z = array_module(is_on_device(r)).empty_like(r)
                both = [
                    temporaries.enter_context(closing(wrap_dense(context, v))).pointer
                    for v in (r, z)
                ]
            # The cycle would read the new values with a smoother for the old, which can diverge.
            if self._a.is_overwritten():
                self._a.follow()
                self._update(lib.RAP_REUSE_GALERKIN)
            if trans == "N" and r.ndim == 1:
                context.check(lib.rap_amg_apply(self._handle.pointer, *both))
            else:
                context.check(lib.rap_amg_apply_many(self._handle.pointer, op, *both))
            self._applications.count()
            return z

    def aspreconditioner(self) -> Any:
        """One cycle as the M of scipy.sparse.linalg, or of CuPy's. It follows later updates."""
        kind = preconditioner_class(self._on_device)
        return kind(self.apply, self._applications, self._a.rows, self._a.dtype)

    def record_solve(
        self, iterations: int, reduction: float | None = None, *, converged: bool = True
    ) -> None:
        """Tells reuse="auto" how a solve by the caller's own loop went, in the place of the count
        of cycles since the last update.

        reduction: the norm of the last residual over that of the first. It can be left out if all
        solves reach about the same.
        converged: False if the loop gave up, which makes the next update deeper.
        """
        context = self._context
        with self._in_use():
            with context.together() as agreed:
                count = ffi.new("int64_t *", index(iterations))[0]  # raises if it does not fit
                reduction = None if reduction is None else float(reduction)
                agreed["whether they give a reduction"] = reduction is not None
                agreed["converged"] = bool(converged)
            amg = self._handle.pointer
            if reduction is None:
                context.check(lib.rap_amg_record_solve(amg, count))
            else:
                context.check(lib.rap_amg_record_reduction(amg, count, reduction))
            if not converged:
                context.check(lib.rap_amg_record_failure(amg))
            self._applications.note_report()

    @property
    def report(self) -> Report:
        """The fields of rap_amg_report, with `notes` as a list of names."""
        with self._in_use():
            return read_amg_report(get_amg_report(self._context, self._handle))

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
                *(_line(k, level, report.parts > 0) for k, level in enumerate(levels)),
                *(f"note: {text(lib.rap_note_string(_notes()[name]))}" for name in report.notes),
            ]
        )


def _line(number: int, level: Report, has_parts: bool) -> str:
    part = f"  {level.part}" if has_parts and level.level_in_part == 0 else ""
    return f"{number:5} {level.rows:12} {level.nnz:12}{part}"


def get_amg_report(context: Context, amg: Handle) -> CData:
    described = new_struct("rap_amg_report")
    context.check(lib.rap_amg_get_report(amg.pointer, described))
    return described


def read_amg_report(described: CData) -> Report:
    report = read_report("rap_amg_report", described)
    report.notes = [name for name, bit in _notes().items() if described.notes & bit]
    return report


def _notes() -> dict[str, int]:
    return choices(ffi.typeof("rap_note"))
