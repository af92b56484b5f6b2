"""One solve: its arrays and options, and the Python functions that it calls back."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from typing import Any

from ._arrays import (
    Array,
    DType,
    array_module,
    as_columns,
    as_values,
    describe_dense,
    is_on_device,
    memory,
    view_at,
)
from ._context import Context
from ._errors import NotConverged
from ._layouts import as_csr, sparse_module
from ._library import CData, Report, ffi, lib, new_options, read_report
from ._matrices import Imported, Operand

Monitor = Callable[[int, float], bool | None]

OPS = {"N": lib.RAP_OP_NONE, "T": lib.RAP_OP_TRANSPOSE, "H": lib.RAP_OP_CONJUGATE_TRANSPOSE}


def op_for(trans: str) -> int:
    if not isinstance(trans, str) or trans not in OPS:
        raise ValueError(f"trans is {trans!r}; it must be N, T or H")
    return int(OPS[trans])


def new_vectors(b: Array, x0: Array, dtype: DType) -> tuple[Array, Array]:
    """A solve's b and x, from what the user gives."""
    b = as_columns("b", b, dtype, exact=True)
    x = array_module(is_on_device(b)).empty_like(b)
    if x0 is not None:
        guess = as_columns("x0", x0, dtype)
        if guess.shape != b.shape:
            raise ValueError(f"x0 has shape {guess.shape}, but b has {b.shape}")
        x[...] = guess
    return b, x


def _destroy_dense(made: CData, _borrowed: Array) -> None:
    lib.rap_dense_destroy(made[0])


class Outcome:
    """The library's reports of a solve, which are converted only if someone asks."""

    def __init__(self, reports: CData, histories: list[list[float]], has_columns: bool) -> None:
        self._reports, self._histories, self._has_columns = reports, histories, has_columns

    @cached_property
    def report(self) -> Report | list[Report]:
        read = []
        for k, history in enumerate(self._histories):
            read.append(read_report("rap_solve_report", self._reports[k]))
            read[k].residuals = history
        return read if self._has_columns else read[0]


class Solve(ExitStack):
    """Releases the library's objects on exit, whatever an exception still refers to.

    b and x have the matrix's value type, and x holds the guess if there is one.
    """

    def __init__(
        self, context: Context, like: Imported, b: Array, x: Array, has_guess: bool
    ) -> None:
        super().__init__()
        self._context, self._like = context, like
        self._matrix: Any = None
        self._raised: list[BaseException] = []
        self._fields: dict[str, object] = {
            "use_initial_guess": has_guess,
            "constant_null_space": 0,
            "function_memory": memory(is_on_device(b)),
        }
        self._b, self.x = b, x
        count = self._b.shape[1] if self._b.ndim == 2 else 1
        self.histories: list[list[float]] = [[] for _ in range(count)]
        self.outcome: Outcome | None = None  # once it has converged, or has failed to
        self._wrapped: dict[int, CData] = {}

    def wrap(self, array: Array) -> CData:
        """The context is in use until the exit, so this needs no Handle with its finaliser."""
        if id(array) not in self._wrapped:
            made, context = ffi.new("rap_dense **"), self._context
            self.callback(_destroy_dense, made, array)
            context.check(lib.rap_dense_wrap(context.pointer, describe_dense(array), made))
            self._wrapped[id(array)] = made[0]
        return self._wrapped[id(array)]

    def _call_back(self, field: str, kind: str, function: Callable[..., int]) -> None:
        """An exception ends the solve, and is raised afterwards. Python raises a pending Ctrl-C as
        it enters the function, before any `try` there could begin."""
        raised = self._raised
        self._fields[field] = ffi.callback(
            kind, function, error=1, onerror=lambda _kind, error, _trace: raised.append(error)
        )

    def watch(self, monitor: Monitor | None) -> None:
        raised, histories = self._raised, self.histories

        def step(_user: CData, column: int, iteration: int, residual: float) -> int:
            histories[column].append(residual)
            return bool(raised or (monitor and monitor(iteration, residual)))

        self._call_back("column_monitor", "rap_column_monitor_fn", step)

    def set_null_space(self, vectors: Array) -> None:
        if isinstance(vectors, str):
            if vectors != "constant":
                raise ValueError(f'null_space is {vectors!r}; it must be "constant" or an array')
            self._fields["constant_null_space"] = 1
        elif vectors is not None:
            self._fields["null_space"] = self.wrap(
                as_columns("null_space", vectors, self._like.dtype)
            )

    def set_operator(self, operator: Any, trans: str) -> str:
        """Returns what kind of operator it is."""
        self._fields["op"] = op_for(trans)
        if operator is None:
            return "none"
        if sparse_module(is_on_device(operator)).issparse(operator) or hasattr(operator, "strides"):
            # It serves once, so a plain conversion is cheaper than the plan of one.
            self._matrix = as_csr("the operator", operator)
            return "a matrix"
        if hasattr(operator, "matvec"):
            operator = (operator if trans == "N" else getattr(operator, trans)).matvec
        self._set_function(operator)
        return "a function"

    def import_operator(self) -> None:
        """Collective."""
        if self._matrix is None:
            return
        matrix = Operand(self._context, "the operator", self._like.dtype, self._like.index_dtype)
        self.callback(matrix.close)
        matrix.take(self._matrix)
        self._fields["matrix"] = matrix.pointer

    def _set_function(self, function: Callable[[Array], Array]) -> None:
        rows, dtype, on_device = len(self._b), self._like.dtype, is_on_device(self._b)

        # The function gets a copy, which it may keep or overwrite.
        def apply(_user: CData, x: CData, y: CData) -> int:
            image = function(view_at(x, rows, dtype, on_device).copy())
            view_at(y, rows, dtype, on_device)[...] = as_values(
                "the operator's result", image, dtype
            ).reshape(rows)
            return 0

        self._call_back("function", "rap_operator_fn", apply)

    def run(self, amg: CData, given: dict[str, object]) -> Outcome:
        """Collective."""
        with self._context.together():
            options = new_options("rap_solve_options", given, **self._fields)
            b, x = self.wrap(self._b), self.wrap(self.x)
        reports = ffi.new("rap_solve_report[]", len(self.histories) + 1)
        reports[0].struct_size = ffi.sizeof("rap_solve_report")
        status = lib.rap_amg_solve_many(amg, b, x, options, reports)
        with self._context.together():
            if self._raised:
                raise self._raised[0]
        outcome = Outcome(reports, self.histories, self._b.ndim == 2)
        try:
            self._context.check(status)
        except NotConverged as error:
            self.outcome, error.x, error.report = outcome, self.x, outcome.report
            raise
        self.outcome = outcome
        return outcome
