import numpy as np
import pytest
import rapamg
import scipy.sparse as sp


@pytest.fixture
def A():
    return rapamg.generate("diffusion2d:24")


@pytest.fixture
def b(A):
    return np.random.default_rng(1).standard_normal(A.shape[0])


@pytest.fixture(params=[np.float64, np.float32, np.complex128, np.complex64])
def dtype(request):
    try:
        rapamg.AMG(sp.identity(2, dtype=request.param))
    except rapamg.InputError as error:
        if error.status != "RAP_ERROR_UNSUPPORTED":
            raise
        pytest.skip("RAP_TYPES leaves this type out")
    return np.dtype(request.param)


@pytest.fixture
def residual():
    """The worst |b - A x| / |b| of the columns, by SciPy."""
    return lambda A, x, b: (np.linalg.norm(b - A @ x, axis=0) / np.linalg.norm(b, axis=0)).max()
