"""What the tests with PyTorch and JAX share. They need only unittest, to run on any GPU host."""

import re
import unittest
from pathlib import Path

import numpy as np
import rapamg
import scipy.sparse as sp

# Few enough rows for dense references, and still several levels.
OPTIONS = {"coarse_rows": 4, "tol": 1e-12}


def need(dtype):
    try:
        rapamg.AMG(sp.identity(2, dtype=dtype), backend="cpu")
    except rapamg.InputError as error:
        if error.status != "RAP_ERROR_UNSUPPORTED":
            raise
        raise unittest.SkipTest("RAP_TYPES leaves this type out") from None


def noise(shape, dtype=np.float64, seed=0):
    real, imaginary = np.random.default_rng(seed).uniform(-1, 1, (2, *shape))
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def nonsymmetric(side=4, dtype=np.float64):
    """Neither symmetric nor Hermitian, so that a wrong transposition shows."""
    need(dtype)
    A = rapamg.generate(f"upwind:{side},diffusion=0.1").astype(dtype)
    A.data *= 1 + 0.05 * noise(A.data.shape, dtype)
    A.data /= abs(A.data).max()
    return A


def rows_of(A):
    return np.repeat(np.arange(A.shape[0]), np.diff(A.indptr))


def springs(nodes):
    """A chain that is fixed at one end: the rows and columns of its elements, and one's matrix."""
    ends = np.stack([np.arange(-1, nodes - 1), np.arange(nodes)], axis=1)
    rows, cols = np.broadcast_arrays(ends[:, :, None], ends[:, None, :])
    return rows, cols, np.array([[1.0, -1.0], [-1.0, 1.0]])


def run_manual(framework):
    """The variables that its code in the manual leaves."""
    page = (Path(__file__).resolve().parents[2] / "docs/autodiff.md").read_text()
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)
    (block,) = (block for block in blocks if f"import rapamg.{framework}" in block)
    names = {}
    exec(block, names)
    return names


def assert_close(found, expected, tolerance=1e-9):
    found, expected = np.asarray(found), np.asarray(expected)
    assert found.shape == expected.shape, (found.shape, expected.shape)
    error = np.linalg.norm(found - expected) / np.linalg.norm(expected)
    assert error <= tolerance, error
