"""A context of the library, and the lives of the objects in it."""

import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from . import _ranks
from ._errors import Error, error_for
from ._library import CData, ffi, lib, new_options, text


def _destroy(destroy: Callable[[CData], None], pointer: CData, needs: object) -> None:
    """`needs` has so far been kept alive by this call's place in weakref's registry."""
    destroy(pointer)


class Handle:
    """An object of the library. What it `needs`, such as its context, lives at least as long."""

    def __init__(self, pointer: CData, destroy: Callable[[CData], None], *needs: object) -> None:
        self.pointer = pointer
        self._finalizer = weakref.finalize(self, _destroy, destroy, pointer, needs)

    def close(self) -> None:
        self._finalizer()


def _destroy_mpi_context(pointer: CData) -> None:
    if not _ranks.has_ended():
        lib.rap_context_destroy(pointer)


class Context:
    def __init__(self, on_device: bool, backend: str, threads: int | None, comm: Any) -> None:
        self.comm = comm
        self._lock = threading.RLock()
        self._is_busy = False
        self._stream: Any = None
        if on_device:
            import cupy

            self._device = cupy.cuda.Device()
            self._stream = cupy.cuda.get_current_stream()
        if threads is None and comm is not None and comm.size > 1:
            threads = 1  # the ranks have taken the cores
        self._handle = self._create("gpu" if on_device and backend == "auto" else backend, threads)
        self.pointer = self._handle.pointer

    def _create(self, backend: str, threads: int | None) -> Handle:
        messages: list[str] = []
        log = ffi.callback("rap_log_fn", lambda _user, _level, line: _keep_first(messages, line))
        stream = ffi.cast("void *", self._stream.ptr if self._stream else 0)
        given: dict[str, object] = {"backend": backend, "threads": threads}
        options = new_options("rap_context_options", given, stream=stream, log=log)
        made = ffi.new("rap_context **")
        if self.comm is None:
            status, destroy = lib.rap_context_create_with(options, made), lib.rap_context_destroy
        else:
            create = _ranks.mpi_library().rap_mpi_context_create_fortran
            status, destroy = create(self.comm.py2f(), options, made), _destroy_mpi_context
        if status != lib.RAP_SUCCESS:
            raise error_for(
                status, messages[0] if messages else text(lib.rap_status_string(status))
            )
        return Handle(made[0], destroy, log, self._stream)

    def check(self, status: int) -> None:
        if status != lib.RAP_SUCCESS:
            raise error_for(status, text(lib.rap_context_message(self.pointer)))

    def make(
        self, kind: str, create: Callable[..., int], *arguments: object, needs: object = None
    ) -> Handle:
        """Calls `create`, whose last argument receives a new rap_<kind>."""
        made = ffi.new(f"rap_{kind} **")
        self.check(create(*arguments, made))
        return Handle(made[0], getattr(lib, f"rap_{kind}_destroy"), self._handle, needs)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Calls release the GIL, so threads must take turns by a lock of their own."""
        with self._lock:
            if self._is_busy:
                raise Error("an object cannot be used by the functions that its own solve calls")
            self._is_busy = True
            try:
                with self._in_stream_order():
                    yield
            finally:
                self._is_busy = False

    @contextmanager
    def _in_stream_order(self) -> Iterator[None]:
        """Work stays on the context's stream, and joins the caller's if that is now another."""
        if self._stream is None:
            yield
            return
        import cupy

        with self._device:
            current = cupy.cuda.get_current_stream()
            if current.ptr == self._stream.ptr:
                yield
                return
            self._stream.wait_event(current.record())
            try:
                with self._stream:
                    yield
            finally:
                current.wait_event(self._stream.record())

    @contextmanager
    def together(self) -> Iterator[None]:
        """For work that can fail on one rank, while the others would go on to wait for it."""
        if self.comm is None:
            yield
            return
        failure = None
        try:
            yield
        except Exception as error:
            failure = error
        failures = [error for error in self.comm.allgather(failure) if error is not None]
        if failures:
            raise failure or failures[0]

    def on_all_ranks(self, holds: bool) -> bool:
        return holds if self.comm is None else all(self.comm.allgather(holds))


def _keep_first(messages: list[str], line: CData) -> None:
    """Only a failure to make the context has no other way to tell its cause."""
    if not messages:
        messages.append(text(line))
