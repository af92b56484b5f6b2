"""Solves and assemblies on DLPack buffers, which PyTorch and JAX share."""

import copy
import threading
from dataclasses import dataclass, fields
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeVar

import numpy as np
import scipy.sparse

from ._amg import get_amg_report, read_amg_report
from ._arrays import VALUE_TYPES, Array, DType, is_on_device, memory, moved, value_dtype
from ._assembly import Assembly, matrix_of, plan_assembly
from ._context import Context, Handle, Stream
from ._coupled import CoupledOperands
from ._dlpack import Buffer
from ._errors import NotConverged
from ._layouts import Pattern
from ._library import CData, Report, choose, ffi, lib, new_options, new_struct
from ._matrices import INDEX_TYPES, csr_fields, index_dtype
from ._setup import Hints, set_up
from ._solve import Outcome, Solve

# The fields of rap_solve_options that suit a derivative's solve as well as the first one.
SOLVE_OPTIONS = {
    "tol": "tolerance",
    "maxiter": "max_iterations",
    **{name: name for name in ("krylov", "restart", "norm", "guess_history")},
}


class Csr(NamedTuple):
    values: Buffer
    columns: Buffer
    offsets: Buffer


@dataclass(frozen=True)
class SolveKind:
    """A derivative's solve is for a matrix that the solver has had before."""

    is_adjoint: bool = False
    is_derivative: bool = False


class Sample(NamedTuple):
    """Asks a solve for A's entries of u times the conjugate transpose of v. Either may be its x."""

    u: Buffer
    v: Buffer
    entries: Buffer


def check_csr(values: Array, columns: Array, offsets: Array) -> None:
    """Only their shapes, which a framework knows before it has their contents."""
    if len(columns.shape) != 1 or len(offsets.shape) != 1 or offsets.shape[0] == 0:
        raise ValueError("columns and offsets must be vectors, with an offset more than the rows")
    if values.shape != columns.shape:
        raise ValueError(
            f"values has shape {tuple(values.shape)}, but the matrix has {columns.shape[0]} entries"
        )


MatrixKind = TypeVar("MatrixKind", bound="SquareMatrix")


class SquareMatrix:
    """What the Matrix of each framework has."""

    values: Array
    columns: Array
    offsets: Array

    @staticmethod
    def _as_values(given: Any) -> Array:
        """As an array of the framework's."""
        raise NotImplementedError

    @property
    def shape(self) -> tuple[int, int]:
        rows = self.offsets.shape[0] - 1
        return rows, rows

    def with_values(self: MatrixKind, values: Any) -> MatrixKind:
        """The matrix with this pattern and those values. The framework's arrays are not copied."""
        made = copy.copy(self)
        made.values = self._as_values(values)
        check_csr(made.values, self.columns, self.offsets)
        return made


def is_of_scipy(matrix: object) -> bool:
    return scipy.sparse.issparse(matrix)


def check_square(shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"the matrix has shape {tuple(shape)}; it must be square")


def check_columns(name: str, shape: tuple[int, ...], rows: int) -> None:
    if len(shape) not in (1, 2) or shape[0] != rows:
        raise ValueError(f"{name} has shape {tuple(shape)}; it must be ({rows},) or ({rows}, k)")


def _new_context(stream: Stream | None, backend: str | None, threads: int | None) -> Context:
    if stream is None:
        return Context(False, backend or "cpu", threads, None)
    with stream.device:
        return Context(False, backend or "gpu", threads, None, stream)


def _place(stream: Stream | None, *buffers: Buffer) -> tuple[int | None, int | None]:
    """The device and the stream, which a context keeps for life."""
    device = buffers[0].device
    if any(buffer.device != device for buffer in buffers):
        raise ValueError("all arrays must be on the same device")
    return device, stream.pointer if stream else None


class _Borrowed:
    """The library checks the pattern, and knows it again by its hash."""

    def __init__(self, context: Context, a: Csr) -> None:
        self.dtype, self.index_dtype = value_dtype(a.values.dtype), a.offsets.dtype
        self.rows, self.arrays = len(a.offsets) - 1, a
        described = csr_fields(self.rows, a.offsets, a.columns, a.values)
        csr = new_struct("rap_csr", cols=self.rows, **described)
        self._handle = context.make("matrix", lib.rap_matrix_wrap, context.pointer, csr, needs=a)
        self.pointer = self._handle.pointer


class InPlaceSolver:
    """Solves with whatever matrix it is given, and keeps one hierarchy from call to call.

    Each solve begins with an update, so no result depends on which matrix came before it by more
    than the tolerance. The update finds for itself whether the pattern or the values are new.

    A derivative's solve needs no update if it is given the very Buffers of the last one. A copy of
    the solver has its options, and no hierarchy.
    """

    def __init__(self, **given: Any) -> None:
        self._given, options = given, dict(given)
        self._reuse = choose(ffi.typeof("rap_reuse"), "reuse", options.pop("reuse", "auto"))
        self._null_space, self._backend, self._threads = (
            options.pop(name, None) for name in ("null_space", "backend", "threads")
        )
        self._hints = Hints(
            **{field.name: options.pop(field.name, None) for field in fields(Hints)}
        )
        self._solve_options = {
            SOLVE_OPTIONS[name]: options.pop(name, None) for name in SOLVE_OPTIONS
        }
        self._options = options
        # A wrong option is to be reported here, and not from within a compiled function.
        new_options("rap_amg_options", self._options)
        new_options("rap_solve_options", self._solve_options)
        self._lock = threading.Lock()
        self._key: object = None
        self._context: Context | None = None
        self._matrix: _Borrowed | None = None  # of the last update, if that has succeeded
        self._amg: tuple[Handle, CoupledOperands] | None = None
        self._report: CData = None
        self._outcome: Outcome | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._given), ()

    @property
    def last_solve(self) -> Report | list[Report] | None:
        outcome = self._outcome
        return None if outcome is None else outcome.report

    @property
    def report(self) -> Report | None:
        return None if self._report is None else read_amg_report(self._report)

    def solve(
        self,
        a: Csr,
        b: Buffer,
        x: Buffer,
        stream: Stream | None,
        kind: SolveKind,
        sample: Sample | None = None,
    ) -> None:
        """Writes x. All values have one type, and so have all indices."""
        with self._lock, (context := self._context_for(stream, a, b)).in_use():
            self._outcome = None
            if not kind.is_derivative:
                self._update(context, a, self._reuse)
            elif self._matrix is None or self._matrix.arrays != a:
                # The values are mostly those of the last update, for which AUTO is cheap.
                self._update(context, a, lib.RAP_REUSE_AUTO)
            assert self._amg and self._matrix
            amg = self._amg[0]
            with Solve(context, self._matrix, b, x, has_guess=False) as solve:
                solve.set_operator(None, "H" if kind.is_adjoint else "N")
                self._run(solve, amg)
                if sample:
                    context.check(lib.rap_sddmm(self._matrix.pointer, *map(solve.wrap, sample)))
            if not kind.is_derivative:
                self._report = get_amg_report(context, amg)

    def _context_for(self, stream: Stream | None, a: Csr, b: Buffer) -> Context:
        key = (_place(stream, *a, b), a.values.dtype, a.offsets.dtype, a.offsets.shape)
        if self._context is None or key != self._key:
            self._amg = self._matrix = self._context = None
            self._context, self._key = _new_context(stream, self._backend, self._threads), key
        return self._context

    def _update(self, context: Context, a: Csr, depth: int) -> None:
        self._matrix = None
        matrix = _Borrowed(context, a)
        if self._amg is None:
            self._amg = set_up(context, matrix, self._hints, self._options)
        else:
            amg, coupled = self._amg
            coupled.follow()
            status = lib.rap_amg_update(amg.pointer, matrix.pointer, depth)
            if status == lib.RAP_ERROR_PATTERN_MISMATCH:
                status = lib.rap_amg_update(amg.pointer, matrix.pointer, lib.RAP_REUSE_REBUILD)
            context.check(status)
        self._matrix = matrix

    def _run(self, solve: Solve, amg: Handle) -> None:
        solve.set_null_space(self._null_space)
        solve.watch(None)
        try:
            solve.run(amg.pointer, self._solve_options)
        except NotConverged as error:
            error.x = None
            raise
        finally:
            self._outcome = solve.outcome


class InPlaceAssembly:
    """Has the pattern on the host, and plans the sums for the type and place of the values.

    `positions` has the entry that each pair adds to. A pair that is left out has the one after
    the last.
    """

    def __init__(self, rows: Array, cols: Array, shape: Any, threads: int | None) -> None:
        rows, cols = (np.asarray(moved(indices, False)) for indices in (rows, cols))
        matrix = Assembly(rows, cols, shape, threads=threads)(np.zeros(rows.shape))
        check_square(matrix.shape)
        self.shape: tuple[int, ...] = rows.shape
        self.pattern = Pattern(matrix.shape, matrix.indptr, matrix.indices)
        self._index_dtype = index_dtype(None, rows.size, *matrix.shape)
        self._pairs = [indices.astype(self._index_dtype).ravel() for indices in (rows, cols)]
        is_kept = ((rows >= 0) & (cols >= 0)).ravel()
        for indices in self._pairs:
            indices[~is_kept] = -1
        kept = SimpleNamespace(
            row=self._pairs[0][is_kept], col=self._pairs[1][is_kept], nnz=is_kept.sum()
        )
        self.positions = np.full(rows.size, matrix.nnz, self._index_dtype)
        self.positions[is_kept] = self.pattern.find(kept)
        self._threads, self._lock = threads, threading.Lock()
        self._key: object = None
        self._plan: tuple[Context, Handle] | None = None

    def __getstate__(self) -> dict[str, Any]:
        """A copy makes its own plan."""
        return {**vars(self), "_lock": None, "_plan": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def compute(self, values: Buffer, sums: Buffer, stream: Stream | None) -> None:
        key = (_place(stream, values, sums), values.dtype)
        with self._lock:
            if self._plan is None or key != self._key:
                self._plan = None
                self._plan, self._key = self._new_plan(value_dtype(values.dtype), stream), key
            context, assembly = self._plan
            with context.in_use():
                context.check(lib.rap_assembly_compute(assembly.pointer, values.pointer))
                context.check(lib.rap_matrix_export(matrix_of(context, assembly), self._to(sums)))

    def _new_plan(self, dtype: DType, stream: Stream | None) -> tuple[Context, Handle]:
        context = _new_context(stream, None, self._threads)
        rows, cols = (indices.astype(np.int64) for indices in self._pairs)
        with context.in_use():
            return context, plan_assembly(
                context, rows, cols, self.pattern.shape, dtype, self._index_dtype, bool(stream)
            )

    def _to(self, sums: Buffer) -> CData:
        return new_struct(
            "rap_csr",
            rows=self.pattern.shape[0],
            cols=self.pattern.shape[1],
            nnz=len(sums),
            values=sums.pointer,
            value_type=VALUE_TYPES[sums.dtype],
            index_type=INDEX_TYPES[self._index_dtype],
            memory=memory(is_on_device(sums)),
        )
