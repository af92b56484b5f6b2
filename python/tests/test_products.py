import numpy as np
import pytest
import rapamg
import scipy.sparse as sp


def random(rows, cols, seed, dtype=np.float64):
    matrix = sp.random(rows, cols, density=0.2, format="csr", random_state=seed).astype(dtype)
    return matrix * matrix.dtype.type(1 + 2j) if matrix.dtype.kind == "c" else matrix


def test_a_product_is_recomputed(dtype):
    A, B = random(30, 20, 1, dtype), random(20, 25, 2, dtype)
    product = rapamg.Product(A, B)
    first = product(A, B)
    assert abs(product(2 * A, B.tocoo()) - 2 * A @ B).max() < 1e-5
    assert abs(first - A @ B).max() < 1e-5 and first.dtype == dtype
    with pytest.raises(rapamg.InputError, match="pattern"):
        product(random(30, 20, 3, dtype), B)


def test_a_galerkin_product_is_recomputed(dtype):
    A, P, R = random(30, 30, 1, dtype), random(30, 9, 2, dtype), random(7, 30, 3, dtype)
    galerkin = rapamg.Galerkin(A, P, plan_budget=0)
    assert abs(galerkin(A, 2 * P) - 4 * P.conj().T @ A @ P).max() < 1e-3
    assert abs(rapamg.Galerkin(A, P, R)(A, P, -R) + R @ A @ P).max() < 1e-3
    with pytest.raises(ValueError, match="give R"):
        galerkin(A, P, R)


def test_an_assembly_sums_as_scipy_does(dtype):
    generator = np.random.default_rng(3)
    rows, cols = generator.integers(-1, 9, (2, 50, 4))
    values = generator.random((4, 50)).astype(dtype).T
    kept = (rows >= 0) & (cols >= 0)
    expected = sp.coo_matrix((values[kept], (rows[kept], cols[kept])), shape=(9, 11))
    assembly = rapamg.Assembly(rows, cols, (9, 11), dtype)
    assert abs(assembly(values) - expected).max() < 1e-5
    with pytest.raises(ValueError, match="3 values for 200 pairs"):
        assembly([1, 2, 3])
    with pytest.raises(rapamg.InputError, match="has row 8"):
        rapamg.Assembly(rows, cols, (8, 11), dtype)
