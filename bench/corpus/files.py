"""A system's files: NAME.petsc in PETSc's binary format, and a solid's NAME.xyz.mtx."""

from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

from .arrays import System

MAT_FILE_CLASSID = 1211216


def coordinates_path(path: Path) -> Path:
    return path.with_suffix(".xyz.mtx")


def write(path: Path, system: System) -> None:
    """The header, the rows' lengths, the columns and the values, all big-endian."""
    a = system.matrix
    a.sort_indices()
    with path.open("wb") as file:
        for integers in ([MAT_FILE_CLASSID, *a.shape, a.nnz], np.diff(a.indptr), a.indices):
            np.asarray(integers, ">i4").tofile(file)
        a.data.astype(">f8").tofile(file)
    if system.coordinates is not None:
        scipy.io.mmwrite(coordinates_path(path), system.coordinates, precision=17)


def read(path: Path) -> System:
    with path.open("rb") as file:
        header = np.fromfile(file, ">i4", 4)
        if len(header) < 4 or header[0] != MAT_FILE_CLASSID:
            raise ValueError(f"{path} is not a PETSc matrix with 32-bit indices")
        _, rows, cols, nnz = map(int, header)
        offsets = np.append(0, np.cumsum(np.fromfile(file, ">i4", rows))).astype("i4")
        columns = np.fromfile(file, ">i4", nnz).astype("i4")
        values = np.fromfile(file, ">f8", nnz).astype("f8")
    a = scipy.sparse.csr_matrix((values, columns, offsets), shape=(rows, cols))
    beside = coordinates_path(path)
    return System(a, scipy.io.mmread(beside) if beside.exists() else None)
