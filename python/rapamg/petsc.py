"""Gives petsc4py the preconditioner type "rapamg"."""

import ctypes
import os
from importlib import import_module
from pathlib import Path

from ._errors import Error
from ._library import FOLDER

__all__ = ["register"]


def register(plugin: str | os.PathLike[str] | None = None) -> None:
    """Call it before a preconditioner takes that type, by setType or from the options.

    `plugin` is the path of librapamg_petsc.so. The default is the package's own, if that was built
    with RAP_BUILD_PETSC.
    """
    own = FOLDER / "librapamg_petsc.so"
    if plugin is None and not own.exists():
        raise Error(
            "this package was built without the PETSc plug-in; install it with "
            "`-C cmake.define.RAP_BUILD_PETSC=ON`, or give the path of librapamg_petsc.so"
        )
    # That loads and initialises the PETSc which the plug-in is to find.
    import_module("petsc4py.PETSc")
    path = own if plugin is None else Path(plugin).resolve(strict=True)
    try:
        library = ctypes.CDLL(str(path))
    except OSError as error:
        # Another PETSc's own libraries often clash with those that are loaded already.
        raise Error(
            f"this plug-in was built for a PETSc that does not load here: {error}"
        ) from None
    library.rap_petsc_misfit.restype = ctypes.c_char_p
    if misfit := library.rap_petsc_misfit():
        raise Error(misfit.decode(errors="replace"))
    if code := library.PetscDLLibraryRegister_rapamg_petsc():
        raise Error(f"PETSc could not register the plug-in; its error code is {code}")
