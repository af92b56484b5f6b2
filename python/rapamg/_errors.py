"""Exceptions, each with the library's message."""

from typing import Any

from ._library import Report, ffi, lib


class Error(RuntimeError):
    """A call of the library has failed. `status` is the name of its rap_status."""

    status: str = ""


class InputError(Error, ValueError):
    """An argument is wrong: its shape, its type, its pattern or its values."""


class OutOfMemory(Error, MemoryError):
    pass


class NotConverged(Error):
    """`x` is the best that the solve reached. For several columns of b, `report` is a list."""

    x: Any
    report: Report | list[Report]


def error_for(status: int, message: str) -> Error:
    kinds = {
        lib.RAP_ERROR_OUT_OF_MEMORY: OutOfMemory,
        lib.RAP_ERROR_NOT_CONVERGED: NotConverged,
        lib.RAP_ERROR_INDEFINITE: NotConverged,
        lib.RAP_ERROR_NO_DEVICE: Error,
        lib.RAP_ERROR_DEVICE: Error,
        lib.RAP_ERROR_STAGE_ORDER: Error,
        lib.RAP_ERROR_CALLBACK: Error,
        lib.RAP_ERROR_TRANSPORT: Error,
    }
    error: Error = kinds.get(status, InputError)(message)
    error.status = ffi.typeof("rap_status").elements[status]
    return error
