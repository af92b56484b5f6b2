import numpy as np
import pytest
import rapamg
import scipy.sparse as sp


def bilinear(side):
    """From a grid with half as many points along each side."""
    line = sp.diags([0.5, 1, 0.5], [-1, 0, 1], (side, side)).tocsc()[:, 1::2]
    return sp.kron(line, line, format="csr")


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil"])
def test_the_levels_are_scipys_products(A, b, form, error):
    first, second = bilinear(24), bilinear(12)
    given = [first.asformat(form, copy=True), second.astype(np.float32)]
    amg = rapamg.AMG(A, prolongators=given, coarse_rows=8)
    given[1].data[:] = np.nan
    for matrix in (A, rapamg.generate("diffusion2d:24,time=0.1")):
        amg.update(matrix, "rebuild")
        coarse = first.T @ matrix @ first
        assert len(amg.levels) > 3 and abs(amg.levels[1].P - second).max() == 0
        assert abs(amg.levels[1].A - coarse).max() < 1e-9
        assert abs(amg.levels[2].A - second.T @ coarse @ second).max() < 1e-9
        assert error(matrix, amg.solve(b), b) < 1e-6


def test_they_take_the_types_of_the_matrix(A, dtype):
    P = bilinear(24) * (1 + 0.5j if dtype.kind == "c" else 1)
    P.indices, P.indptr = P.indices.astype(np.int64), P.indptr.astype(np.int64)
    coarse = rapamg.AMG(A.astype(dtype), prolongators=(P,)).levels[1].A
    expected = P.conj().T @ A @ P
    assert coarse.dtype == dtype
    assert abs(coarse - expected).max() < 100 * np.finfo(dtype).eps * abs(expected).max()


def test_wrong_ones_are_refused(A):
    P = bilinear(24)
    for kind, message, given in [
        (TypeError, "must be a list", P),
        (TypeError, "prolongator 1 is a NoneType", [P, None]),
        (TypeError, "prolongator 0.*complex", [1j * P]),
        (rapamg.InputError, "prolongator 1 has 576 rows, but its level has 144", [P, P]),
    ]:
        with pytest.raises(kind, match=message):
            rapamg.AMG(A, prolongators=given)
    assert str(rapamg.AMG(A, prolongators=[])) == str(rapamg.AMG(A))
