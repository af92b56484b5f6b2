"""The library's generated problems."""

from typing import Any

from ._arrays import Array, read_dense
from ._context import Context
from ._layouts import Sparse
from ._library import ffi, lib
from ._matrices import export_matrix


def generate(spec: str, comm: Any = None) -> Sparse:
    """The matrix of a problem such as "poisson7:100"; with `comm`, this rank's rows."""
    context = Context(False, "cpu", None, comm)
    encoded = _encode(context, spec)
    matrix = context.make(
        "matrix", lib.rap_problem_generate_rows, context.pointer, encoded, ffi.NULL
    )
    with context.together():
        return export_matrix(context, matrix.pointer)


def coordinates(spec: str, comm: Any = None) -> Array:
    """The coordinates of such a problem's nodes, a row for each."""
    context = Context(False, "cpu", None, comm)
    encoded = _encode(context, spec)
    dense = context.make(
        "dense", lib.rap_problem_coordinates_of_rows, context.pointer, encoded, ffi.NULL
    )
    with context.together():
        return read_dense(context, dense)


def _encode(context: Context, spec: object) -> bytes:
    with context.together() as choices:
        if not isinstance(spec, str):
            raise TypeError(f"the problem is a {type(spec).__name__}; it must be a string")
        choices["the problem"] = spec
        return spec.encode()
