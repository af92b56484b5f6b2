"""A context of the library, and the lives of the objects in it."""

import pickle
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NamedTuple, TypeAlias

from . import _ranks
from ._errors import Error, error_for
from ._library import CData, ffi, lib, new_options, new_struct, text

Destroy: TypeAlias = Callable[[CData], None]


class Stream(NamedTuple):
    """A framework's stream, and what makes its device current, if the framework can. That is
    entered again within itself."""

    pointer: int
    device: AbstractContextManager[Any] = nullcontext()


class Access:
    """What every call on a context needs, also a finaliser's: its lock, and its device current."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.device: AbstractContextManager[Any] = nullcontext()
        self.frees_at_exit = True
        self._garbage: deque[tuple[Destroy, CData, object]] = deque()

    def discard(self, destroy: Destroy, pointer: CData, needs: object) -> None:
        """`needs` has so far been kept alive by this call's place in weakref's registry."""
        self._garbage.append((destroy, pointer, needs))
        self.collect()

    def collect(self) -> None:
        """A finaliser can run in any thread and under any other lock, so it must not wait. If the
        lock is taken, its holder collects afterwards."""
        while self._garbage and self.lock.acquire(blocking=False):
            try:
                with self.device:
                    while self._garbage:
                        destroy, pointer, _needs = self._garbage.popleft()
                        destroy(pointer)
            finally:
                self.lock.release()


class Handle:
    """An object of the library. What it `needs`, such as its context, lives at least as long."""

    def __init__(self, access: Access, pointer: CData, destroy: Destroy, *needs: object) -> None:
        self.pointer = pointer
        self._finalizer = weakref.finalize(self, access.discard, destroy, pointer, needs)
        self._finalizer.atexit = access.frees_at_exit  # type: ignore[misc]

    def close(self) -> None:
        self._finalizer()


def _destroy_mpi_context(pointer: CData) -> None:
    if not _ranks.has_ended():
        lib.rap_context_destroy(pointer)


class Context:
    """`on_device` takes CuPy's current stream, and `foreign` that of another framework."""

    def __init__(
        self,
        on_device: bool,
        backend: str,
        threads: int | None,
        comm: Any,
        foreign: Stream | None = None,
    ) -> None:
        self.comm = comm
        self._access = Access()
        self._is_busy = False
        self._stream: Any = None
        # At the exit, a framework may destroy its streams first.
        self._access.frees_at_exit = foreign is None
        self._handle = self._create(on_device, backend, threads, foreign.pointer if foreign else 0)
        self.pointer = self._handle.pointer
        if foreign:
            self._access.device = foreign.device
        # A context on the GPU has taken the current device, also for SciPy's matrices.
        elif on_device or ("cupy" in sys.modules and self._is_on_gpu()):
            self._access.device = sys.modules["cupy"].cuda.Device()

    def _create(self, on_device: bool, backend: str, threads: int | None, foreign: int) -> Handle:
        messages: list[str] = []
        log = ffi.callback("rap_log_fn", lambda _user, _level, line: _keep_first(messages, line))
        with self.together():
            if on_device:
                self._stream = sys.modules["cupy"].cuda.get_current_stream()
                backend = "gpu" if backend == "auto" else backend
            stream = ffi.cast("void *", self._stream.ptr if self._stream else foreign)
            given: dict[str, object] = {"backend": backend, "threads": threads}
            options = new_options("rap_context_options", given, stream=stream, log=log)
            mpi: Any = None if self.comm is None else _ranks.mpi_library()
        made = ffi.new("rap_context **")
        if self.comm is None:
            status, destroy = lib.rap_context_create_with(options, made), lib.rap_context_destroy
        else:
            create = mpi.rap_mpi_context_create_fortran
            status, destroy = create(self.comm.py2f(), options, made), _destroy_mpi_context
        if status != lib.RAP_SUCCESS:
            raise error_for(
                status, messages[0] if messages else text(lib.rap_status_string(status))
            )
        return Handle(self._access, made[0], destroy, log, self._stream)

    def _is_on_gpu(self) -> bool:
        report = new_struct("rap_context_report")
        self.check(lib.rap_context_get_report(self.pointer, report))
        return bool(report.backend == lib.RAP_BACKEND_GPU)

    def check(self, status: int) -> None:
        if status != lib.RAP_SUCCESS:
            raise error_for(status, text(lib.rap_context_message(self.pointer)))

    def make(
        self, kind: str, create: Callable[..., int], *arguments: object, needs: object = None
    ) -> Handle:
        """Calls `create`, whose last argument receives a new rap_<kind>."""
        made = ffi.new(f"rap_{kind} **")
        self.check(create(*arguments, made))
        destroy = getattr(lib, f"rap_{kind}_destroy")
        return Handle(self._access, made[0], destroy, self._handle, needs)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Calls release the GIL, so threads must take turns by a lock of their own."""
        try:
            with self._access.lock:
                if self._is_busy:
                    raise Error(
                        "an object cannot be used by the functions that its own solve calls"
                    )
                self._is_busy = True
                try:
                    with self._access.device, self._in_stream_order():
                        yield
                finally:
                    self._is_busy = False
        finally:
            self._access.collect()

    def _in_stream_order(self) -> AbstractContextManager[None]:
        """Work stays on the context's stream, and joins the caller's if that is now another."""
        current = None if self._stream is None else sys.modules["cupy"].cuda.get_current_stream()
        is_same = current is None or current.ptr == self._stream.ptr
        return nullcontext() if is_same else self._joined_with(current)

    @contextmanager
    def _joined_with(self, current: Any) -> Iterator[None]:
        self._stream.wait_event(current.record())
        try:
            with self._stream:
                yield
        finally:
            current.wait_event(self._stream.record())

    def together(self) -> AbstractContextManager[dict[str, object]]:
        """For work that can fail on one rank, while the others would go on to wait for it.

        The work makes no collective call. Whatever decides which such calls follow goes into the
        dictionary, by name, and must be the same on all ranks.
        """
        return nullcontext({}) if self.comm is None else self._across_ranks()

    @contextmanager
    def _across_ranks(self) -> Iterator[dict[str, object]]:
        choices: dict[str, object] = {}
        try:
            yield choices
        except BaseException as error:
            self.comm.allgather(_portable(error))
            raise
        outcomes = self.comm.allgather(choices)
        for outcome in outcomes:
            if isinstance(outcome, BaseException):
                raise outcome
        _check_same(outcomes)

    def on_all_ranks(self, holds: bool) -> bool:
        return holds if self.comm is None else all(self.comm.allgather(holds))


def _portable(error: BaseException) -> BaseException:
    """An exception of the user's need not survive pickling."""
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        return Error(f"another rank has raised {type(error).__name__}: {error}")
    return error


def _check_same(choices: list[dict[str, object]]) -> None:
    for rank, theirs in enumerate(choices):
        for name, value in choices[0].items():
            if theirs.get(name) != value:
                raise error_for(
                    lib.RAP_ERROR_INVALID_ARGUMENT,
                    f"the ranks differ in {name}: {value!r} on rank 0, "
                    f"and {theirs.get(name)!r} on rank {rank}",
                )


def _keep_first(messages: list[str], line: CData) -> None:
    """Only a failure to make the context has no other way to tell its cause."""
    if not messages:
        messages.append(text(line))
