import os
import pickle
import signal
import threading

import numpy as np
import pytest
import rapamg
import scipy.sparse as sp
import scipy.sparse.linalg as linalg


def test_each_value_type_solves(dtype, residual):
    A = rapamg.generate("poisson5:20").astype(dtype)
    if dtype.kind == "c":
        A = A + sp.identity(400, dtype) * dtype.type(0.1j)
    b = np.arange(400)
    amg = rapamg.AMG(A)
    for trans, operator in {"N": A, "T": A.T, "H": A.conj().T}.items():
        x = amg.solve(b, tol=1e-4, trans=trans)
        assert x.dtype == dtype
        assert residual(operator, x, b) < 1.2e-4


def test_the_default_tolerance_follows_the_type(A, b, dtype, error):
    A, b = A.astype(dtype), b.astype(dtype)
    amg = rapamg.AMG(A)
    assert error(A, amg.solve(b), b) < (1e-3 if np.finfo(dtype).bits == 32 else 1e-6)


def test_a_solve_agrees_with_a_direct_one(A, b):
    amg, residuals = rapamg.AMG(A), [7]
    x = amg.solve(b, tol=1e-12, residuals=residuals)
    np.testing.assert_allclose(x, linalg.spsolve(sp.csc_matrix(A), b), atol=1e-9)
    assert (amg.last_solve.stop, amg.last_solve.krylov) == ("converged", "cg")
    assert len(residuals) == amg.last_solve.iterations + 1
    assert residuals[0] == 1 and residuals[-1] < 1e-12
    amg.solve(b, x0=x)
    assert amg.last_solve.iterations == 0


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("columns", [0, 1, 5, 11])
def test_several_right_hand_sides(A, order, columns, residual):
    b = np.random.default_rng(2).random((A.shape[0], 2 * columns)).copy(order)[:, ::2]
    amg = rapamg.AMG(A)
    x = amg.solve(b if columns == 5 else b.copy(order))
    assert x.shape == b.shape and len(amg.last_solve) == columns
    assert columns == 0 or residual(A, x, b) <= 1e-8


def test_a_failed_solve_raises_with_its_best(A, b, residual):
    with pytest.raises(rapamg.NotConverged, match="iteration limit") as caught:
        rapamg.AMG(A).solve(b, maxiter=2)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.report.iterations == 2 and error.status == "RAP_ERROR_NOT_CONVERGED"
    assert residual(A, error.x, b) == pytest.approx(error.report.residual)


def test_a_null_space_is_removed():
    A = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(200, 200), format="lil")
    A[0, 0] = A[-1, -1] = 1
    b = np.arange(200.0)
    amg = rapamg.AMG(A)
    for null_space in ["constant", np.ones(200)]:
        np.testing.assert_allclose(A @ amg.solve(b, null_space=null_space), b - b.mean(), atol=1e-4)


@pytest.mark.parametrize("trans", "NT")
@pytest.mark.parametrize("kind", ["matrix", "linear operator", "function"])
def test_another_operator(kind, trans, residual):
    other = rapamg.generate("upwind:20,diffusion=0.1")
    wanted = other if trans == "N" else other.T
    operator = {
        "matrix": other,
        "linear operator": linalg.aslinearoperator(other),
        "function": lambda x: wanted @ x,
    }[kind]
    b = np.ones(400)
    x = rapamg.AMG((other + other.T) / 2).solve(b, operator=operator, trans=trans)
    assert residual(wanted, x, b) <= 1e-8


def test_exceptions_of_the_user_come_through(A, b, residual):
    def fail(*_):
        raise ZeroDivisionError("mine")

    amg = rapamg.AMG(A)
    for option in ["operator", "monitor"]:
        with pytest.raises(ZeroDivisionError, match="mine"):
            amg.solve(b, **{option: fail})
    with pytest.raises(rapamg.Error, match="its own solve"):
        amg.solve(b, monitor=lambda *_: amg.update(A))
    with pytest.raises(rapamg.NotConverged, match="monitor"):
        amg.solve(b, monitor=lambda iteration, _: iteration == 1)
    assert residual(A, amg.solve(b), b) <= 1e-8


def test_ctrl_c_from_another_thread_ends_a_solve():
    """One smoothed level would take some millions of cycles."""
    A = rapamg.generate("poisson5:400")
    amg = rapamg.AMG(A, max_levels=1)
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            amg.solve(np.ones(A.shape[0]), tol=0, krylov="none", maxiter=10**9)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert amg.apply(np.ones(A.shape[0])).all()


def test_threads_take_turns(A, b):
    amg, found = rapamg.AMG(A), []
    expected = amg.solve(b)
    threads = [threading.Thread(target=lambda: found.append(amg.solve(b))) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    np.testing.assert_array_equal(found, [expected] * 4)


def test_the_preconditioner_serves_scipy(A, b, residual):
    M, steps = rapamg.AMG(A).aspreconditioner(), []
    x, info = linalg.cg(A, b, M=M, atol=0, callback=steps.append)
    assert info == 0 and len(steps) < 15 and residual(A, x, b) < 2e-5
    A = rapamg.generate("upwind:8")
    M = rapamg.AMG(A, method="air", coarse_rows=8).aspreconditioner()
    np.testing.assert_allclose(M.H @ np.eye(64), (M @ np.eye(64)).T, atol=1e-12)


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        ({"b": np.ones(5)}, ValueError, "5 rows"),
        ({"b": np.ones((576, 1, 1))}, ValueError, "dimensions"),
        ({"b": np.full(576, 1j)}, TypeError, "complex128"),
        ({"b": np.full(576, np.nan)}, rapamg.InputError, "NaN"),
        ({"x0": 0.0}, ValueError, "x0"),
        ({"x0": np.ones(1)}, ValueError, "x0"),
        ({"krylov": "best"}, ValueError, "auto, cg, gmres"),
        ({"cycle": "v"}, TypeError, "no option 'cycle'"),
        ({"use_initial_guess": 1}, TypeError, "no option"),
        ({"maxiter": 2.5}, TypeError, "max_iterations"),
        ({"trans": "X"}, ValueError, "N, T or H"),
        ({"null_space": "ones"}, ValueError, "constant"),
        ({"operator": lambda x: x[:1]}, ValueError, "shape"),
    ],
)
def test_wrong_arguments_are_named(A, b, arguments, kind, message):
    with pytest.raises(kind, match=message):
        rapamg.AMG(A).solve(**{"b": b, **arguments})
