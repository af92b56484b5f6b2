"""A differentiable sparse solve for JAX, which keeps its hierarchy between calls."""

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.custom_batching import custom_vmap, sequential_vmap
from jax.experimental import sparse
from jax.experimental.buffer_callback import buffer_callback

from ._assembly import check_values
from ._context import Stream
from ._dlpack import Buffer
from ._in_place import (
    Csr,
    InPlaceAssembly,
    InPlaceSolver,
    SolveKind,
    SquareMatrix,
    check_columns,
    check_csr,
    check_square,
    is_of_scipy,
)
from ._library import Report
from ._matrices import index_dtype

__all__ = ["Assembly", "Matrix", "Solver"]


@jax.tree_util.register_pytree_node_class
class Matrix(SquareMatrix):
    """A square CSR matrix, and a pytree. Gradients go to `values`.

    Rows may be unsorted and hold duplicates, which add up.
    """

    def __init__(self, values: Any, columns: Any, offsets: Any) -> None:
        self.values, columns, offsets = (_as_array(a) for a in (values, columns, offsets))
        check_csr(self.values, columns, offsets)
        if not all(jnp.issubdtype(a.dtype, jnp.integer) for a in (columns, offsets)):
            raise TypeError("columns and offsets must have integers")
        dtype = index_dtype(None, len(columns), len(offsets))
        self.columns, self.offsets = _narrowed(columns, dtype), _narrowed(offsets, dtype)
        steps = jnp.zeros_like(self.columns).at[self.offsets[1:-1]].add(1, mode="drop")
        self._rows = jnp.cumsum(steps, dtype=dtype)  # of each entry

    @staticmethod
    def _as_values(given: Any) -> Array:
        return _as_array(given)

    def __matmul__(self, x: Array) -> Array:
        x = _as_array(x)
        check_columns("x", x.shape, self.shape[1])
        terms = (self.values if x.ndim == 1 else self.values[:, None]) * x[self.columns]
        return jax.ops.segment_sum(terms, self._rows, len(x), indices_are_sorted=True)

    def tree_flatten(self) -> tuple[tuple[Array, ...], None]:
        return (self.values, self.columns, self.offsets, self._rows), None

    @classmethod
    def tree_unflatten(cls, _: None, leaves: tuple[Array, ...]) -> "Matrix":
        made = object.__new__(cls)
        made.values, made.columns, made.offsets, made._rows = leaves
        return made


class Solver:
    """Call it with A and b for the x of A x = b, with derivatives for b and for A's values.

    A is a Matrix, a BCSR or BCOO, or a sparse matrix of SciPy's. b is a vector or has several
    columns. The options are those of rapamg.AMG, `reuse`, and of its solve `tol`, `maxiter`,
    `krylov`, `restart`, `norm`, `guess_history` and `null_space`.
    """

    def __init__(self, **options: Any) -> None:
        on_host = {name: _on_host(value) for name, value in options.items()}
        self._adopt(InPlaceSolver(**on_host))

    def __getstate__(self) -> tuple[InPlaceSolver]:
        """A copy of the compiled function would go on calling the original's solver."""
        return (self._solver,)

    def __setstate__(self, state: tuple[InPlaceSolver]) -> None:
        self._adopt(*state)

    def _adopt(self, solver: InPlaceSolver) -> None:
        self._solver, self._solve = solver, jax.jit(partial(_solve, solver))

    def __call__(self, A: Any, b: Array) -> Array:
        A, b = _as_matrix(A), _as_array(b)
        check_columns("b", b.shape, A.shape[0])
        dtype = _value_dtype(A.values, b)
        return self._solve(A.with_values(A.values.astype(dtype)), b.astype(dtype))

    @property
    def last_solve(self) -> Report | list[Report] | None:
        """As of rapamg.AMG, for the latest solve that has run, forward or backward."""
        return self._solver.last_solve

    @property
    def report(self) -> Report | None:
        """As of rapamg.AMG, after the latest forward solve that has succeeded."""
        return self._solver.report


@jax.tree_util.register_pytree_node_class
class Assembly:
    """As rapamg.Assembly, but it makes a Matrix, and gradients go back to the values.

    It is a pytree: as an argument of a compiled function, its indices are not compiled into that.
    """

    def __init__(
        self, rows: Any, cols: Any, shape: tuple[int, int], *, threads: int | None = None
    ) -> None:
        assembly = InPlaceAssembly(rows, cols, shape, threads)
        self._shape, self._assemble = assembly.shape, jax.jit(partial(_assemble, assembly))
        self._positions = jnp.asarray(assembly.positions)
        columns, offsets = assembly.pattern.columns, assembly.pattern.offsets
        self._indices = Matrix(jnp.zeros(len(columns)), columns, offsets).tree_flatten()[0][1:]

    def __call__(self, values: Array) -> Matrix:
        values = _as_array(values)
        check_values(values.shape, self._shape)
        sums = self._assemble(values.astype(_value_dtype(values)).ravel(), self._positions)
        return Matrix.tree_unflatten(None, (sums, *self._indices))

    def tree_flatten(self) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
        return (self._positions, self._indices), (self._shape, self._assemble)

    @classmethod
    def tree_unflatten(cls, fixed: tuple[Any, ...], leaves: tuple[Any, ...]) -> "Assembly":
        made = object.__new__(cls)
        (made._shape, made._assemble), (made._positions, made._indices) = fixed, leaves
        return made


def _solve(solver: InPlaceSolver, A: Matrix, b: Array) -> Array:
    """JAX derives every derivative from the product and these two solves, which are given the
    values of this call."""

    def solve(_: object, r: Array) -> Array:
        return _library_solve(solver, False)(A.values, A.columns, A.offsets, r)

    def solve_transposed(_: object, r: Array) -> Array:
        return _library_solve(solver, True)(A.values, A.columns, A.offsets, r.conj()).conj()

    return jax.lax.custom_linear_solve(A.__matmul__, b, solve, solve_transposed)


def _library_solve(solver: InPlaceSolver, is_adjoint: bool) -> Any:
    def run(stream: Stream | None, x: Buffer, *inputs: Buffer) -> None:
        solver.solve(Csr(*inputs[:3]), inputs[3], x, stream, SolveKind(is_adjoint, is_adjoint))

    def solve(values: Array, columns: Array, offsets: Array, b: Array) -> Array:
        return _call_back(run, b.shape, b.dtype, values, columns, offsets, b)

    def solve_batch(_size: int, is_batched: list[bool], *inputs: Array) -> tuple[Array, bool]:
        """Right sides for one matrix become its columns."""
        if any(is_batched[:3]):
            axes = [0 if flag else None for flag in is_batched]
            return jax.vmap(sequential_vmap(batched), axes)(*inputs), True
        b = jnp.moveaxis(inputs[3], 0, -1)
        x = batched(*inputs[:3], jax.lax.collapse(b, 1))
        return jnp.moveaxis(x.reshape(b.shape), -1, 0), True

    batched = custom_vmap(solve)
    batched.def_vmap(solve_batch)
    return batched


@partial(jax.custom_jvp, nondiff_argnums=(0,))
def _assemble(assembly: InPlaceAssembly, values: Array, positions: Array) -> Array:
    """The library's sums have a fixed order, which those of segment_sum on a GPU have not."""

    def run(stream: Stream | None, sums: Buffer, given: Buffer) -> None:
        assembly.compute(given, sums, stream)

    return _call_back(run, assembly.pattern.columns.shape, values.dtype, values)


@_assemble.defjvp
def _assemble_jvp(
    assembly: InPlaceAssembly, primals: tuple[Array, Array], tangents: tuple[Array, Array]
) -> tuple[Array, Array]:
    sums = _assemble(assembly, *primals)
    return sums, jax.ops.segment_sum(tangents[0], primals[1], len(sums), mode="drop")


def _call_back(
    run: Callable[..., None], shape: tuple[int, ...], dtype: Any, *inputs: Array
) -> Array:
    """XLA calls `run` with its stream, and its own buffers for the result and the inputs."""

    def callback(context: Any, *arrays: Any) -> None:
        buffers = [Buffer(array.__dlpack__()) for array in arrays]
        run(None if buffers[0].device is None else Stream(context.stream), *buffers)

    result = jax.ShapeDtypeStruct(shape, dtype)
    return buffer_callback(callback, result, vmap_method="sequential")(*inputs)


def _narrowed(indices: Array, dtype: np.dtype[Any]) -> Array:
    """An index that does not fit stays out of range, for the library to report."""
    if indices.dtype.itemsize > dtype.itemsize:
        indices = indices.astype(int).clip(-1, np.iinfo(dtype).max)
    return indices.astype(dtype)


def _as_matrix(A: Any) -> Matrix:
    if isinstance(A, Matrix):
        return A
    if not is_of_scipy(A) and not isinstance(A, sparse.BCSR | sparse.BCOO):
        raise TypeError(
            "A must be a rapamg.jax.Matrix, a BCSR or BCOO, or a sparse matrix of SciPy's"
        )
    check_square(A.shape)
    if is_of_scipy(A):
        A = A.tocsr()
        return Matrix(A.data[: A.nnz], A.indices[: A.nnz], A.indptr)
    if A.n_batch or A.n_dense:
        raise ValueError("A has batch or dense dimensions; both of its dimensions must be sparse")
    return _from_bcsr(A) if isinstance(A, sparse.BCSR) else _from_bcoo(A)


def _from_bcsr(A: Any) -> Matrix:
    """JAX may pad a sparse matrix. The padding becomes zeros in the last diagonal entry."""
    is_entry = jnp.arange(A.nse) < A.indptr[-1]
    columns = jnp.where(is_entry, A.indices, A.shape[0] - 1)
    return Matrix(jnp.where(is_entry, A.data, 0), columns, A.indptr.at[-1].set(A.nse))


def _from_bcoo(A: Any) -> Matrix:
    """Likewise. Here the padding has indices out of range, and negative ones count from the end."""
    last, indices = A.shape[0] - 1, A.indices.astype(int)
    indices = jnp.where(indices < 0, indices + A.shape[0], indices)
    is_entry = ((indices >= 0) & (indices <= last)).all(axis=1)
    rows, columns = jnp.where(is_entry[:, None], indices, last).T
    order = jnp.argsort(rows, stable=True)
    offsets = jnp.searchsorted(rows[order], jnp.arange(last + 2))
    return Matrix(jnp.where(is_entry, A.data, 0)[order], columns[order], offsets)


def _value_dtype(*arrays: Array) -> Any:
    dtype = jnp.result_type(*arrays)
    return dtype if jnp.issubdtype(dtype, jnp.inexact) else jnp.result_type(float)


def _as_array(given: Any) -> Array:
    """NumPy's array is copied at once. JAX would read it only when the solve or its backward pass
    runs, by when the caller may have written to it."""
    return jnp.asarray(given.copy() if isinstance(given, np.ndarray) else given)


def _on_host(given: Any) -> Any:
    return np.asarray(given) if isinstance(given, Array) else given
