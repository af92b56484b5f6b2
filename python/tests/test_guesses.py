import numpy as np
import rapamg
import scipy.sparse as sp


def test_each_kind_of_transpose_starts_from_its_solutions(A, b, dtype, error):
    skew = sp.diags([0.25 + 0.5j if dtype.kind == "c" else 0.25], [1], A.shape)
    A, b = sp.csr_matrix(A + skew + 9 * sp.identity(len(b)), dtype=dtype), b.astype(dtype)
    amg, tol = rapamg.AMG(A), np.finfo(dtype).eps ** 0.5
    ops = {"N": A, "T": A.T, "H": A.conj().T}
    for trans in ops:
        amg.solve(b, tol=tol / 10, trans=trans, guess_history=4)
    for trans, op in ops.items():
        x = amg.solve(2 * b, tol=tol, trans=trans, guess_history=4)
        assert amg.last_solve.iterations == 0 and amg.last_solve.guess_reduction < tol
        assert error(op, x, 2 * b) < 100 * tol
    amg.solve(b, guess_history=0)
    assert amg.last_solve.guess_solutions == 0 and amg.last_solve.guess_reduction == 1


def test_an_undeclared_null_space_does_not_grow():
    b = np.sin(np.arange(400) / 25)
    b -= b.mean()
    amg = None
    for step in range(120):
        A = rapamg.generate(f"diffusion2d:20,features=1,contrast=10,time={step / 5000}")
        A = sp.csr_matrix(A - sp.diags(A @ np.ones(400)))
        amg = amg or rapamg.AMG(A)
        amg.update(A)
        x = amg.solve(b, guess_history=8)
        assert np.linalg.norm(b - A @ x) <= 1e-8 * np.linalg.norm(b)
        assert abs(x.mean()) < 20 * x.std()


def test_an_indefinite_matrix_takes_least_squares():
    A = sp.csr_matrix(rapamg.generate("poisson5:8") - sp.identity(64) / 2)
    modes = np.linalg.eigh(A.toarray())[1][:, [0, -1]]
    amg = rapamg.AMG(A)
    amg.solve(A @ modes, guess_history=2, tol=1e-12)
    x = amg.solve(A @ modes.sum(axis=1), guess_history=2)
    assert amg.last_solve.iterations == 0
    np.testing.assert_allclose(x, modes.sum(axis=1), atol=1e-9)
