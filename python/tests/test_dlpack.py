"""The path of PyTorch and JAX, with the arrays of NumPy and CuPy."""

import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse as sp
from rapamg._context import Stream
from rapamg._dlpack import Buffer
from rapamg._in_place import Csr, InPlaceSolver, SolveKind


def buffer(array):
    return Buffer(array.__dlpack__())


@pytest.mark.parametrize("module", ["numpy", "cupy"])
def test_a_solve_writes_into_the_given_array(module, A, b, dtype, error):
    xp = pytest.importorskip(module)
    stream = Stream(xp.cuda.get_current_stream().ptr) if module == "cupy" else None
    A, b = sp.csr_matrix(A + sp.triu(A, 1) / 50, dtype=dtype), b.astype(dtype)
    a = Csr(*(buffer(xp.asarray(array)) for array in (A.data, A.indices, A.indptr)))
    solver, x = InPlaceSolver(), xp.empty(len(b), dtype)
    for is_adjoint, matrix in ((False, A), (True, A.T)):
        solver.solve(a, buffer(xp.asarray(b)), buffer(x), stream, SolveKind(is_adjoint, is_adjoint))
        assert error(matrix, x.get() if stream else x, b) < np.finfo(dtype).eps ** 0.4


def test_a_buffer_starts_where_its_view_does_and_has_no_gaps():
    array = np.zeros((4, 3))
    view = buffer(array[1:])
    assert view.shape == (3, 3) and view.dtype == array.dtype and view.device is None
    assert view.pointer == buffer(array).pointer + 24
    with pytest.raises(ValueError, match="contiguous"):
        buffer(array.T)


def test_the_package_imports_no_framework():
    code = "import rapamg, sys; assert not {'torch', 'jax', 'cupy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-B", "-c", code], check=True)
