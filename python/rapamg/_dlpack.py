"""Arrays of any framework, read through DLPack."""

import ctypes
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from ._library import CData, ffi

# The start of DLPack's DLManagedTensor, with its inner structs written out.
ffi.cdef("""
    typedef struct {
        void *data;
        int32_t device_type, device_id, ndim;
        uint8_t code, bits;
        uint16_t lanes;
        int64_t *shape, *strides;
        uint64_t byte_offset;
    } dl_tensor;
""")

# Values of DLDeviceType: plain and pinned host memory; CUDA's, ROCm's and managed memory.
HOSTS = (1, 3, 11)
GPUS = (2, 10, 13)
# NumPy's kind for each DLDataTypeCode.
KINDS = {0: "i", 1: "u", 2: "f", 5: "c"}

_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Buffer:
    """The memory of an array in C's order, with the part of NumPy's interface that describes it.

    It is made from a DLPack capsule, whose array it keeps alive.
    """

    flags = SimpleNamespace(f_contiguous=False)

    def __init__(self, capsule: object) -> None:
        self._capsule = capsule
        tensor = ffi.cast("dl_tensor *", _capsule_pointer(capsule, b"dltensor"))
        if tensor.device_type not in HOSTS + GPUS:
            raise TypeError("arrays must be on the CPU, or on a GPU of NVIDIA's or AMD's")
        self.device: int | None = tensor.device_id if tensor.device_type in GPUS else None
        self.ndim: int = tensor.ndim
        self.shape: tuple[int, ...] = tuple(tensor.shape[0 : self.ndim]) if self.ndim else ()
        self.dtype = _dtype(tensor.code, tensor.bits)
        self.pointer: CData = tensor.data + tensor.byte_offset
        if tensor.strides and not _is_packed(self.shape, tensor.strides):
            raise ValueError("arrays must be contiguous, in C's order")

    def __len__(self) -> int:
        return self.shape[0]


@cache
def _dtype(code: int, bits: int) -> np.dtype[Any]:
    if code not in KINDS:
        raise TypeError(f"values of DLPack's type {code} are not supported; use float64")
    return np.dtype(f"{KINDS[code]}{bits // 8}")


def _is_packed(shape: tuple[int, ...], strides: CData) -> bool:
    stride = 1
    for k in reversed(range(len(shape))):
        if shape[k] != 1 and strides[k] != stride:
            return 0 in shape
        stride *= shape[k]
    return True
