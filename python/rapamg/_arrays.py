"""Dense arrays of NumPy, CuPy and DLPack, as the library sees them."""

import sys
from collections.abc import Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from ._context import Context, Handle
from ._dlpack import Buffer
from ._library import CData, ffi, lib, new_struct

# Of NumPy or CuPy. The second has no types to check against.
Array: TypeAlias = Any
DType: TypeAlias = np.dtype[Any]

VALUE_TYPES: dict[DType, int] = {
    np.dtype(np.float64): lib.RAP_VALUE_DOUBLE,
    np.dtype(np.float32): lib.RAP_VALUE_FLOAT,
    np.dtype(np.complex128): lib.RAP_VALUE_COMPLEX_DOUBLE,
    np.dtype(np.complex64): lib.RAP_VALUE_COMPLEX_FLOAT,
}


def is_on_device(thing: object) -> bool:
    """Whether it is an array or a sparse matrix of CuPy's, or a buffer on a GPU."""
    if isinstance(thing, Buffer):
        return thing.device is not None
    cupy = sys.modules.get("cupy")
    return cupy is not None and (
        isinstance(thing, cupy.ndarray) or type(thing).__module__.startswith("cupyx.")
    )


def array_module(on_device: bool) -> Any:
    return sys.modules["cupy"] if on_device else np


def memory(on_device: bool) -> int:
    return int(lib.RAP_MEMORY_DEVICE if on_device else lib.RAP_MEMORY_HOST)


def address(array: Array) -> CData:
    if isinstance(array, Buffer):
        return array.pointer
    return ffi.cast("void *", array.data.ptr if is_on_device(array) else array.ctypes.data)


def moved(array: Array, on_device: bool) -> Array:
    """The array in that memory."""
    if is_on_device(array) == on_device:
        return array
    return array_module(on_device).asarray(array) if on_device else array.get()


class Comparer:
    """Compares one or two arrays of integers with as many others. It serves one thread at a time.

    The GPU idles while the host waits for the answer. So that takes one launch, and a flag that is
    cleared only after a difference.
    """

    def __init__(self) -> None:
        self._clear_flag: Array = None

    def are_equal(self, these: Sequence[Array], those: Sequence[Array]) -> bool:
        """Whether they are equal pair by pair, and in the same memory."""
        pairs = list(zip(these, those, strict=True))
        for a, b in pairs:
            if a.shape != b.shape or is_on_device(a) != is_on_device(b):
                return False
        if not is_on_device(these[0]):
            return all(_are_equal_on_host(a, b) for a, b in pairs)
        longer, shorter = pairs if len(pairs) == 2 else pairs * 2
        if longer[0].size < shorter[0].size:
            longer, shorter = shorter, longer
        differs, self._clear_flag = self._clear_flag, None
        if differs is None:
            differs = array_module(True).zeros(1, np.int32)
        _difference_kernel()(*longer, *shorter, shorter[0].size, differs)
        if differs.item():
            return False
        self._clear_flag = differs
        return True


def _are_equal_on_host(a: Array, b: Array) -> bool:
    """Buffers are compared by memcmp, which needs no array for the results."""
    if a.dtype == b.dtype and a.flags.c_contiguous and b.flags.c_contiguous:
        return bool(ffi.buffer(ffi.from_buffer(a)) == ffi.buffer(ffi.from_buffer(b)))
    return bool(np.array_equal(a, b))


@cache
def _difference_kernel() -> Any:
    """`(a == b).all()` would take a temporary and a reduction."""
    return array_module(True).ElementwiseKernel(
        "T a, U b, raw V c, raw W d, int64 shorter",
        "raw int32 differs",
        "if (a != b || (i < shorter && c[i] != d[i])) differs[0] = 1",
        "rapamg_differs",
    )


def value_dtype(*dtypes: Any) -> DType:
    """The type in which such values are computed. Integers become doubles."""
    common = np.result_type(*dtypes).newbyteorder("=")
    dtype = np.dtype(np.float64) if common.kind in "biu" else common
    if dtype not in VALUE_TYPES:
        raise TypeError(f"values of type {dtype} are not supported; use float64 or complex128")
    return dtype


def as_values(name: str, given: object, dtype: DType) -> Array:
    """A contiguous array of this type, which is `given` itself if that is one."""
    xp = array_module(is_on_device(given))
    array = xp.asarray(given)
    if not np.can_cast(array.dtype, dtype, "same_kind"):
        raise TypeError(f"{name} has values of type {array.dtype}, but the matrix has {dtype}")
    is_usable = array.dtype == dtype and (array.flags.c_contiguous or array.flags.f_contiguous)
    is_usable = is_usable and (xp is not np or array.flags.aligned)
    return array if is_usable else xp.array(array, dtype=dtype, order="C")


def as_exact(name: str, given: object, dtype: DType) -> Array:
    """As as_values, for what defines the problem: rounding that would pose another."""
    wide = array_module(is_on_device(given)).asarray(given)
    if np.can_cast(wide.dtype, dtype):
        return as_values(name, wide, dtype)
    with np.errstate(over="ignore"):
        narrow = as_values(name, wide, dtype)
    # NaN differs from itself, and is left for the library to name.
    if bool(((narrow != wide) & (wide == wide)).any()):
        raise TypeError(
            f"{name} has values of type {wide.dtype}, which would be rounded to {dtype}; convert "
            f"it with .astype('{dtype}'), or set up with a matrix of a wider type"
        )
    return narrow


def as_columns(name: str, given: object, dtype: DType, exact: bool = False) -> Array:
    array = (as_exact if exact else as_values)(name, given, dtype)
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} has shape {array.shape}; it must have one or two dimensions")
    return array


def describe_dense(array: Array) -> CData:
    """The rap_array of an array from as_columns."""
    return new_struct(
        "rap_array",
        rows=array.shape[0],
        cols=array.shape[1] if array.ndim == 2 else 1,
        values=address(array),
        value_type=VALUE_TYPES[array.dtype],
        layout=lib.RAP_LAYOUT_COLUMN_MAJOR
        if array.flags.f_contiguous
        else lib.RAP_LAYOUT_ROW_MAJOR,
        memory=memory(is_on_device(array)),
    )


def wrap_dense(context: Context, array: Array) -> Handle:
    described = describe_dense(array)
    return context.make("dense", lib.rap_dense_wrap, context.pointer, described, needs=array)


def read_dense(context: Context, dense: Handle) -> Array:
    described = new_struct("rap_array")
    context.check(lib.rap_dense_get_array(dense.pointer, described))
    is_row_major = described.layout == lib.RAP_LAYOUT_ROW_MAJOR
    shape = (described.rows, described.cols)
    array = np.empty(shape, dtype_of(described.value_type), order="C" if is_row_major else "F")
    context.check(lib.rap_dense_get_values(dense.pointer, address(array), lib.RAP_MEMORY_HOST))
    return array


def dtype_of(value_type: int) -> DType:
    return next(dtype for dtype, number in VALUE_TYPES.items() if number == value_type)


def view_at(pointer: CData, length: int, dtype: DType, on_device: bool) -> Array:
    """An array on memory of the library's."""
    size = length * dtype.itemsize
    if not on_device:
        return np.frombuffer(ffi.buffer(pointer, size), dtype)
    cupy = array_module(on_device)
    buffer = cupy.cuda.UnownedMemory(int(ffi.cast("uintptr_t", pointer)), size, None)
    return cupy.ndarray(length, dtype, cupy.cuda.MemoryPointer(buffer, 0))
