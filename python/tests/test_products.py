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


def thinned(matrix, every):
    matrix = matrix.copy()
    matrix.data[::every] = 0
    matrix.eliminate_zeros()
    return matrix


@pytest.mark.parametrize("form", ["csr", "csc", "lil"])
def test_operands_may_lack_planned_entries(form):
    A, P = random(30, 30, 1), random(30, 9, 2)
    product, galerkin = rapamg.Product(A, P), rapamg.Galerkin(A, P)
    planned = product(A, P).nnz
    for every in (2, 2, 3, 1, A.nnz):
        a, p = thinned(A, every).asformat(form), thinned(P, every + 1).asformat(form)
        assert abs(product(a, p) - a @ p).max() < 1e-12 and product(a, p).nnz == planned
        assert abs(galerkin(a, p) - p.T @ a @ p).max() < 1e-12
    with pytest.raises(rapamg.InputError, match="P has another shape"):
        galerkin(A, P[:, :8])
    assert abs(galerkin(A, P) - P.T @ A @ P).max() < 1e-12


@pytest.mark.parametrize("orders", ["CCF", "FFC", "CFC", "FFF"])
def test_an_assembly_pairs_arrays_by_index_in_any_order_of_storage(orders):
    rows, cols = np.indices((4, 4))
    values = np.arange(16.0).reshape(4, 4)
    rows, cols, stored = map(np.copy, (rows, cols, values), orders)
    np.testing.assert_array_equal(rapamg.Assembly(rows, cols, (4, 4))(stored).toarray(), values)


def test_an_assembly_sums_as_scipy_does(dtype):
    generator = np.random.default_rng(3)
    rows, cols = generator.integers(-1, 9, (2, 50, 4))
    values = generator.random((4, 50)).astype(dtype).T
    kept = (rows >= 0) & (cols >= 0)
    expected = sp.coo_matrix((values[kept], (rows[kept], cols[kept])), shape=(9, 11))
    assembly = rapamg.Assembly(rows, cols, (9, 11), dtype)
    assert abs(assembly(values) - expected).max() < 1e-5
    for other in (values.T, values.ravel(), values.reshape(100, 2)):
        with pytest.raises(ValueError, match=r"that of rows and cols, \(50, 4\)"):
            assembly(other)
    with pytest.raises(ValueError, match="3 values for 200 pairs"):
        assembly([1, 2, 3])
    with pytest.raises(rapamg.InputError, match="has row 8"):
        rapamg.Assembly(rows, cols, (8, 11), dtype)
