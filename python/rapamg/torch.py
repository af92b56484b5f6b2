"""A differentiable sparse solve for PyTorch, which keeps its hierarchy between calls."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import get_proxy_mode
from torch.utils.dlpack import to_dlpack

from ._arrays import VALUE_TYPES
from ._assembly import check_values
from ._context import Stream
from ._dlpack import Buffer
from ._in_place import (
    Csr,
    InPlaceAssembly,
    InPlaceSolver,
    Sample,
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

_NUMPY_TYPES = {getattr(torch, dtype.name): dtype for dtype in VALUE_TYPES}


class Matrix(SquareMatrix):
    """A square CSR matrix. Gradients go to `values`, and the indices move to its device.

    Rows may be unsorted and hold duplicates, which add up.
    """

    def __init__(self, values: Any, columns: Any, offsets: Any) -> None:
        self.values = _as_tensor(values)
        columns, offsets = (_as_tensor(a, self.values.device) for a in (columns, offsets))
        check_csr(self.values, columns, offsets)
        if any(a.is_floating_point() or a.is_complex() for a in (columns, offsets)):
            raise TypeError("columns and offsets must have integers")
        dtype = getattr(torch, index_dtype(None, len(columns), len(offsets)).name)
        self.columns, self.offsets = _narrowed(columns, dtype), _narrowed(offsets, dtype)

    @staticmethod
    def _as_values(given: Any) -> Tensor:
        return _as_tensor(given)

    def __matmul__(self, x: Tensor) -> Tensor:
        _check_dense("x", x)
        check_columns("x", x.shape, self.shape[1])
        return _multiply(self.values, (self.columns, self.offsets), x, is_adjoint=False)


class Solver:
    """Call it with A and b for the x of A x = b, with derivatives for b and for A's values.

    A is a Matrix, or a sparse matrix of PyTorch's or SciPy's. b is a vector or has several columns.
    The options are those of rapamg.AMG, `reuse`, and of its solve `tol`, `maxiter`, `krylov`,
    `restart`, `norm`, `guess_history` and `null_space`.
    """

    def __init__(self, **options: Any) -> None:
        on_host = {name: _as_option(name, value) for name, value in options.items()}
        self._solver = _TensorSolver(**on_host)

    @torch.compiler.disable
    def __call__(self, A: Any, b: Tensor) -> Tensor:
        _check_dense("b", b)
        A = _as_matrix(A, b.device)
        check_columns("b", b.shape, A.shape[0])
        values, dtype = A.values, _value_dtype(A.values.dtype, b.dtype)
        if not values.dtype == b.dtype == dtype:
            values, b = values.to(dtype), b.to(dtype)
        others = A.columns, A.offsets, self._solver, SolveKind()
        return _Solve.apply(_plain(values), b, None, *others)[0]

    @property
    def last_solve(self) -> Report | list[Report] | None:
        """As of rapamg.AMG, for the latest solve, forward or backward."""
        return self._solver.last_solve

    @property
    def report(self) -> Report | None:
        """As of rapamg.AMG, after the latest forward solve that has succeeded."""
        return self._solver.report


class Assembly:
    """As rapamg.Assembly, but it makes a Matrix, and gradients go back to the values.

    The values must be on `device`, which by default is that of `rows`.
    """

    def __init__(
        self,
        rows: Any,
        cols: Any,
        shape: tuple[int, int],
        *,
        device: Any = None,
        threads: int | None = None,
    ) -> None:
        if device is None and isinstance(rows, Tensor):
            device = rows.device
        self._assembly = InPlaceAssembly(_on_host(rows), _on_host(cols), shape, threads)
        self._positions = torch.as_tensor(self._assembly.positions, device=device)
        pattern = self._assembly.pattern
        zeros = torch.zeros((), device=device).expand(len(pattern.columns))
        self._matrix = Matrix(zeros, pattern.columns, pattern.offsets)

    @torch.compiler.disable
    def __call__(self, values: Tensor) -> Matrix:
        values = _as_tensor(values)
        check_values(tuple(values.shape), self._assembly.shape)
        if values.device != self._positions.device:
            raise ValueError(
                f"the values are on {values.device}, but the assembly is for "
                f"{self._positions.device}; give it their `device`"
            )
        flat = values.to(_value_dtype(values.dtype)).reshape(-1)
        return self._matrix.with_values(_Assemble.apply(flat, self._positions, self._assembly))


class _TensorSolver(InPlaceSolver):
    """Gives the same Buffer again for the same memory, so that a derivative knows its matrix. That
    is sound because a Buffer keeps its memory from any other use, and PyTorch refuses a backward
    pass after a write to it."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._buffers: dict[Any, Buffer] = {}

    def csr(self, *tensors: Tensor) -> Csr:
        known, kept, buffers = self._buffers, {}, []
        for tensor in map(_plain, tensors):
            key = tensor.data_ptr(), tensor.shape, tensor.dtype, tensor.device
            # Without detach it would keep the graph alive, and that this solver.
            kept[key] = known[key] if key in known else _buffer(tensor.detach())
            buffers.append(kept[key])
        self._buffers = kept
        return Csr(*buffers)


def _with_signature(forward: Callable[..., Any]) -> Callable[..., Any]:
    """Function.apply asks for it in each call, and inspect is slow to work it out."""
    vars(forward)["__signature__"] = inspect.signature(forward)
    return forward


class _Solve(torch.autograd.Function):
    """x = inverse(op(A)) b; and with a vector w, also _outer(x, w) at A's entries.

    The backward pass of a solve is such a pair for the other op, so it has derivatives too. Each
    pass saves the values that it was given, and its derivatives solve with those.
    """

    @staticmethod
    @_with_signature
    def forward(*inputs: Any) -> tuple[Tensor, Tensor | None]:
        _refuse_tracing()
        values, b, w, columns, offsets, solver, kind = inputs
        x, entries, sample = b.new_empty(b.shape), None, None
        solution = _buffer(x)
        # PyTorch's own gathers would take three such arrays, and on the CPU only one thread.
        if w is not None:
            entries = _new_like(x, columns.shape)
            factors = (solution, _buffer(w)) if kind.is_adjoint else (_buffer(w), solution)
            sample = Sample(*factors, _buffer(entries))
        a = solver.csr(values, columns, offsets)
        solver.solve(a, _buffer(b), solution, _current_stream(b.device), kind, sample)
        return x, entries

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, ...]) -> None:
        values, _b, w, *pattern, ctx.solver, kind = inputs
        ctx.is_adjoint = kind.is_adjoint
        ctx.save_for_backward(values, output[0], w, *pattern)
        ctx.save_for_forward(values, output[0], w, *pattern)

    @staticmethod
    def backward(ctx: Any, for_x: Tensor, for_entries: Tensor) -> tuple[Tensor | None, ...]:
        values, x, w, *pattern = ctx.saved_tensors
        for_w = None
        if w is not None:
            for_x = for_x + _multiply(for_entries, pattern, w, not ctx.is_adjoint)
            for_w = _multiply(for_entries, pattern, x, ctx.is_adjoint)
        factor = -x if ctx.needs_input_grad[0] else None
        others = *pattern, ctx.solver, SolveKind(not ctx.is_adjoint, is_derivative=True)
        for_b, for_values = _Solve.apply(values, for_x, factor, *others)
        return for_values, for_b, for_w, None, None, None, None

    @staticmethod
    def jvp(ctx: Any, *tangents: Tensor) -> tuple[Tensor, Tensor | None]:
        d_values, d_b, d_w = tangents[:3]
        with _saved_primals(ctx) as (values, x, w, *pattern):
            r = d_b - _multiply(d_values, pattern, x, ctx.is_adjoint)
            kind = SolveKind(ctx.is_adjoint, is_derivative=True)
            d_x, d_entries = _Solve.apply(values, r, w, *pattern, ctx.solver, kind)
            return d_x, None if w is None else d_entries + _outer(x, d_w, pattern, ctx.is_adjoint)

    @staticmethod
    def vmap(info: Any, dims: tuple[int | None, ...], *inputs: Any) -> tuple[Any, tuple[Any, ...]]:
        """Right sides for one matrix become its columns."""
        values, b, w, *pattern, solver, kind = inputs
        if dims[1] is None or any(dim is not None for dim in (dims[0], *dims[3:])):
            xs, entries = zip(*_one_by_one(_Solve, info.batch_size, dims, inputs), strict=True)
            x, outer = torch.stack(xs), None if w is None else torch.stack(entries)
        else:
            b = b.movedim(dims[1], -1)
            x = _Solve.apply(values, b.flatten(1), None, *pattern, solver, kind)[0]
            x, outer = x.reshape(b.shape).movedim(-1, 0), None
            if w is not None:
                outer = torch.vmap(_outer, (0, dims[2], None, None))(x, w, pattern, kind.is_adjoint)
        return (x, outer), (0, None if w is None else 0)


class _Assemble(torch.autograd.Function):
    """The library's sums have a fixed order, which those of index_add on a GPU have not."""

    @staticmethod
    @_with_signature
    def forward(values: Tensor, _positions: Tensor, assembly: InPlaceAssembly) -> Tensor:
        _refuse_tracing()
        sums = _new_like(values, assembly.pattern.columns.shape)
        assembly.compute(_buffer(values), _buffer(sums), _current_stream(values.device))
        return sums

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        _values, ctx.positions, ctx.assembly = inputs

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        padded = torch.cat([gradient, gradient.new_zeros(1)])
        return padded.index_select(0, ctx.positions), None, None

    @staticmethod
    def jvp(ctx: Any, d_values: Tensor, *_: None) -> Tensor:
        return _Assemble.apply(d_values, ctx.positions, ctx.assembly)

    @staticmethod
    def vmap(info: Any, dims: tuple[int | None, ...], *inputs: Any) -> tuple[Tensor, int]:
        return torch.stack(_one_by_one(_Assemble, info.batch_size, dims, inputs)), 0


def _one_by_one(
    function: Any, count: int, dims: tuple[int | None, ...], inputs: tuple[Any, ...]
) -> list[Any]:
    def member(k: int) -> list[Any]:
        return [a if dim is None else a.select(dim, k) for a, dim in zip(inputs, dims, strict=True)]

    return [function.apply(*member(k)) for k in range(count)]


@contextmanager
def _saved_primals(ctx: Any) -> Iterator[list[Any]]:
    """PyTorch turns forward mode off within a jvp. The jvp of that would then lose terms.

    Leaving inference mode turns both modes on, so the backward one is put back as it was.
    """
    has_grad = torch.is_grad_enabled()
    with torch.inference_mode(False), torch.set_grad_enabled(has_grad):
        yield [a if a is None else forward_ad.unpack_dual(a).primal for a in ctx.saved_tensors]


def _refuse_tracing() -> None:
    """The trace would lack the library's work, and its results would be uninitialised memory."""
    if get_proxy_mode() is not None:
        raise NotImplementedError(
            "rapamg.torch cannot be traced by make_fx, torch.export or torch.func.linearize"
        )


def _places(pattern: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """The row and the column of each entry."""
    columns, offsets = pattern
    return torch.repeat_interleave(offsets.diff(), output_size=len(columns)), columns


def _multiply(values: Tensor, pattern: Sequence[Tensor], x: Tensor, is_adjoint: bool) -> Tensor:
    rows, columns = _places(pattern)
    if is_adjoint:
        values, rows, columns = values.conj(), columns, rows
    terms = (values if x.ndim == 1 else values[:, None]) * x.index_select(0, columns)
    return terms.new_zeros(x.shape).index_add(0, rows, terms)


def _outer(x: Tensor, w: Tensor, pattern: Sequence[Tensor], is_adjoint: bool) -> Tensor:
    """The pattern's entries of x w^H after an adjoint solve, and else of w x^H."""
    (rows, columns), (u, v) = _places(pattern), (x, w) if is_adjoint else (w, x)
    terms = u.index_select(0, rows) * v.conj().index_select(0, columns)
    return terms if x.ndim == 1 else terms.sum(1)


def _narrowed(indices: Tensor, dtype: torch.dtype) -> Tensor:
    """An index that does not fit stays out of range, for the library to report."""
    if indices.dtype.itemsize > dtype.itemsize:
        indices = indices.long().clamp(-1, torch.iinfo(dtype).max)
    return indices.to(dtype).contiguous()


def _as_matrix(A: Any, device: torch.device) -> Matrix:
    if isinstance(A, Matrix):
        return A
    if is_of_scipy(A):
        check_square(A.shape)
        A = A.tocsr()
        return Matrix(_as_tensor(A.data[: A.nnz], device), A.indices[: A.nnz], A.indptr)
    if not isinstance(A, Tensor) or A.layout == torch.strided:
        raise TypeError(
            "A must be a rapamg.torch.Matrix, or a sparse matrix of PyTorch's or SciPy's"
        )
    check_square(A.shape)
    if A.dense_dim():
        raise ValueError("A has a dense dimension; both of its dimensions must be sparse")
    # Copies, since PyTorch does not notice a write to the tensors that a sparse one was made from.
    if A.layout == torch.sparse_csr:
        return Matrix(*(a.clone() for a in (A.values(), A.col_indices(), A.crow_indices())))
    A = (A if A.layout == torch.sparse_coo else A.to_sparse_coo()).coalesce()
    rows, columns = A.indices().contiguous()
    offsets = torch.searchsorted(rows, torch.arange(A.shape[0] + 1, device=rows.device))
    return Matrix(A.values().clone(), columns.clone(), offsets)


def _check_dense(name: str, given: Any) -> None:
    if not isinstance(given, Tensor):
        raise TypeError(f"{name} is a {type(given).__name__}; it must be a tensor")
    if given.layout != torch.strided:
        raise TypeError(f"{name} has the layout {given.layout}; it must be dense")


@cache
def _value_dtype(*dtypes: torch.dtype) -> torch.dtype:
    dtype = torch.promote_types(dtypes[0], dtypes[-1])
    dtype = dtype if dtype.is_floating_point or dtype.is_complex else torch.float64
    if dtype not in _NUMPY_TYPES:
        raise TypeError(f"values of type {dtype} are not supported; use float64 or complex128")
    return dtype


def _as_option(name: str, given: Any) -> Any:
    if isinstance(given, Matrix) or (isinstance(given, Tensor) and given.layout != torch.strided):
        raise TypeError(f"{name} is a sparse matrix of PyTorch's; an option takes one of SciPy's")
    return _on_host(given)


def _on_host(given: Any) -> Any:
    return np.asarray(given.numpy(force=True)) if isinstance(given, Tensor) else given


def _plain(tensor: Tensor) -> Tensor:
    """PyTorch may only note that a tensor is conjugated or negated, which DLPack cannot tell."""
    if tensor.is_conj() or tensor.is_neg():
        tensor = tensor.resolve_conj().resolve_neg()
    return tensor.contiguous()


def _new_like(like: Tensor, shape: tuple[int, ...]) -> Tensor:
    """NumPy asks Linux for huge pages. In small ones, the first write to an entry of a matrix
    takes several times as long as computing it."""
    if like.device.type != "cpu":
        return like.new_empty(shape)
    return torch.from_numpy(np.empty(shape, _NUMPY_TYPES[like.dtype]))


def _as_tensor(given: Any, device: torch.device | None = None) -> Tensor:
    """An array is copied, since PyTorch would not notice a write to it before a backward pass."""
    return given.to(device) if isinstance(given, Tensor) else torch.tensor(given, device=device)


def _buffer(tensor: Tensor) -> Buffer:
    return Buffer(to_dlpack(_plain(tensor)))


class _DeviceGuard:
    """Makes a device current. Unlike torch.cuda.device it can be entered within itself, as a
    finaliser does during a solve."""

    def __init__(self, device: torch.device) -> None:
        self._device = device
        self._entered: list[Any] = []

    def __enter__(self) -> None:
        guard = torch.cuda.device(self._device)
        guard.__enter__()
        self._entered.append(guard)

    def __exit__(self, *raised: object) -> None:
        self._entered.pop().__exit__(*raised)


def _current_stream(device: torch.device) -> Stream | None:
    if device.type != "cuda":
        return None
    return Stream(torch.cuda.current_stream(device).cuda_stream, _DeviceGuard(device))
