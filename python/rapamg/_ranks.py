"""Contexts on an mpi4py communicator."""

from functools import cache
from typing import Any

from ._errors import Error
from ._library import FOLDER, ffi, text

# More than MPI_MAX_LIBRARY_VERSION_STRING of any MPI.
VERSION_BYTES = 1 << 16


@cache
def mpi_library() -> Any:
    """librapamg_mpi. It must be for mpi4py's MPI, whose communicators mean nothing to another."""
    from mpi4py import MPI

    path = FOLDER / "librapamg_mpi.so.0"
    if not path.exists():
        raise Error("rapamg was built without MPI; install it again where mpicc is on the path")
    ffi.cdef(
        """
        rap_status rap_mpi_context_create_fortran(int, const rap_context_options *, rap_context **);
        int MPI_Get_library_version(char *, int *);
    """,
        override=True,
    )
    library = ffi.dlopen(str(path))
    version = ffi.new("char[]", VERSION_BYTES)
    library.MPI_Get_library_version(version, ffi.new("int *"))
    ours, theirs = text(version), MPI.Get_library_version().rstrip("\0")
    if ours != theirs:
        raise Error(
            f"rapamg was built for {ours.splitlines()[0]}, but mpi4py for {theirs.splitlines()[0]}"
        )
    return library


def has_ended() -> bool:
    from mpi4py import MPI

    return bool(MPI.Is_finalized())
