"""From a user's options to a new hierarchy."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass

import numpy as np

from ._arrays import Array, DType, address, as_columns, is_on_device, read_dense, wrap_dense
from ._context import Context, Handle
from ._coupled import CoupledOperands
from ._layouts import Sparse, check_matrix
from ._library import CData, ffi, lib, new_options
from ._matrices import Imported, Operand


@dataclass
class Hints:
    """The options that are arrays or matrices."""

    B: Array = None
    coordinates: Array = None
    row_kinds: Array = None
    prolongators: Sequence[Sparse] | None = None
    schur_matrix: Sparse = None
    pressure_weights: Array = None
    gradient: Sparse = None
    edge_interpolations: Sequence[Sparse] | None = None


def set_up(
    context: Context, a: Imported, hints: Hints, options: dict[str, object]
) -> tuple[Handle, CoupledOperands]:
    """Collective. The hierarchy borrows the operands that come with it."""
    with context.together() as agreed:
        agreed["whether they give coordinates"] = hints.coordinates is not None
        agreed["whether they give a gradient"] = hints.gradient is not None
    B, vertices = hints.B, None
    if hints.gradient is not None or options.get("method") == "ams":
        vertices = hints.coordinates
    elif hints.coordinates is not None:
        may_rotate = options.get("block_size") == 6 and not _has_fields(hints, options)
        B = _rigid_body_modes(context, a.dtype, hints, a.rows if may_rotate else None)
        if context.on_all_ranks(len(B) == a.rows):
            options = {"block_size": np.shape(hints.coordinates)[1], **options}
    with ExitStack() as temporaries:
        given_p = _import_prolongators(context, a, hints.prolongators, temporaries)
        with context.together():
            kinds = _as_kinds(hints.row_kinds, a.rows)
            counts = {"prolongator_count": len(given_p), "edge_interpolation_count": 0}
            described = new_options("rap_amg_options", options, **counts)
            described.prolongators = given_p
            described.row_kinds = ffi.NULL if kinds is None else address(kinds)
            if B is not None:
                modes = wrap_dense(context, as_columns("B", B, a.dtype))
                described.near_nullspace = temporaries.enter_context(closing(modes)).pointer
        coupled = CoupledOperands(context, a)
        coupled.import_schur_matrix(hints.schur_matrix, described)
        coupled.import_weights(hints.pressure_weights, described)
        coupled.import_edges(
            hints.gradient, vertices, hints.edge_interpolations, described, temporaries
        )
        amg = context.make("amg", lib.rap_amg_setup, context.pointer, a.pointer, described)
    return amg, coupled


def _has_fields(hints: Hints, options: dict[str, object]) -> bool:
    return (
        options.get("method") == "schur"
        or options.get("schur_approximation") is not None
        or hints.row_kinds is not None
        or hints.schur_matrix is not None
    )


def _import_prolongators(
    context: Context, a: Imported, given: Sequence[Sparse] | None, temporaries: ExitStack
) -> CData:
    """Collective. The columns of each P are owned as the rows of the next are."""
    with context.together() as agreed:
        if given is not None and not isinstance(given, list | tuple):
            raise TypeError(
                f"prolongators is a {type(given).__name__}; it must be a list of matrices"
            )
        named = {f"prolongator {k}": P for k, P in enumerate(given or [])}
        agreed["the number of prolongators"] = len(named)
        for name, P in named.items():
            check_matrix(name, P)
    next_rows = [*(P.shape[0] for P in named.values()), None][1:]
    pointers = []
    for (name, P), own_columns in zip(named.items(), next_rows, strict=True):
        operand = Operand(context, name, a.dtype, a.index_dtype, own_columns)
        temporaries.callback(operand.close)
        operand.take(P)
        pointers.append(operand.pointer)
    return ffi.new("rap_matrix *[]", pointers)


def _rigid_body_modes(
    context: Context, dtype: DType, hints: Hints, shell_rows: int | None
) -> Array:
    """Nodes in space have rotations too if six unknowns each make up `shell_rows`."""
    with context.together():
        if hints.B is not None:
            raise ValueError("give B or coordinates, and not both")
        columns = as_columns("coordinates", hints.coordinates, np.finfo(dtype).dtype)
        points = wrap_dense(context, columns)
    with closing(points):
        rotates = context.on_all_ranks(columns.shape[1:] == (3,) and 6 * len(columns) == shell_rows)
        make = lib.rap_rigid_body_modes_with_rotations if rotates else lib.rap_rigid_body_modes
        with closing(context.make("dense", make, points.pointer)) as modes, context.together():
            return read_dense(context, modes)


def _as_kinds(given: Array, rows: int) -> Array:
    if given is None:
        return None
    kinds = np.asarray(given.get() if is_on_device(given) else given)
    if kinds.shape != (rows,) or kinds.dtype.kind not in "biu":
        raise ValueError(f"row_kinds must have an integer for each of the {rows} rows")
    if rows and not np.array_equal(kinds, kinds.astype(np.int32)):
        raise ValueError("row_kinds must fit 32 bits")
    return kinds.astype(np.int32)
