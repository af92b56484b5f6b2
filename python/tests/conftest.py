import numpy as np
import pytest
import rapamg
import scipy.sparse as sp
import scipy.sparse.linalg as linalg


@pytest.fixture
def A():
    return rapamg.generate("diffusion2d:24")


@pytest.fixture
def b(A):
    return np.random.default_rng(1).standard_normal(A.shape[0])


def built(dtype):
    try:
        rapamg.AMG(sp.identity(2, dtype=dtype))
    except rapamg.InputError as error:
        if error.status != "RAP_ERROR_UNSUPPORTED":
            raise
        pytest.skip("RAP_TYPES leaves this type out")
    return np.dtype(dtype)


@pytest.fixture(params=[np.float64, np.float32, np.complex128, np.complex64])
def dtype(request):
    return built(request.param)


@pytest.fixture(params=[np.float32, np.complex64])
def single(request):
    return built(request.param)


@pytest.fixture
def error():
    """|x - y| / |y|, where y is a direct solve in double precision."""

    def error(A, x, b):
        wide = np.result_type(A.dtype, b.dtype, np.float64)
        exact = linalg.spsolve(sp.csc_matrix(A.copy().astype(wide)), b.astype(wide))
        return np.linalg.norm(x - exact) / np.linalg.norm(exact)

    return error


@pytest.fixture
def residual():
    """The worst |b - A x| / |b| of the columns, by SciPy."""
    return lambda A, x, b: (np.linalg.norm(b - A @ x, axis=0) / np.linalg.norm(b, axis=0)).max()
