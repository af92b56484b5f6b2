"""The array modules that assembly runs on: CuPy's where it is installed, else NumPy's."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

Array = Any  # NumPy's or CuPy's
Matrix = Any  # SciPy's CSR, in host memory

ON_GPU = find_spec("cupy") is not None
xp: Any = import_module("cupy" if ON_GPU else "numpy")
xsp: Any = import_module("cupyx.scipy.sparse" if ON_GPU else "scipy.sparse")


class System(NamedTuple):
    matrix: Matrix
    coordinates: Array | None = None  # of a solid's nodes, a row for each


def host(array: Array) -> Array:
    return array.get() if ON_GPU and hasattr(array, "get") else array


def share_gpu() -> None:
    """CuPy's pool would keep freed memory from the other processes."""
    if ON_GPU:
        xp.cuda.set_allocator(None)
