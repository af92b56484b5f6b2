import numpy as np
import pytest
import rapamg

cupy = pytest.importorskip("cupy")
sparse = pytest.importorskip("cupyx.scipy.sparse")
linalg = pytest.importorskip("cupyx.scipy.sparse.linalg")


def test_device_values_are_used_in_place(A, b, residual):
    on_device = sparse.csr_matrix(A)
    amg = rapamg.AMG(on_device)
    on_device.data *= 2
    x = amg.solve(cupy.asarray(b))
    assert isinstance(x, cupy.ndarray) and residual(2 * A, x.get(), b) <= 1e-8
    amg.update((3 * on_device).tocoo(), reuse="galerkin")
    assert residual(6 * A, amg.solve(b), b) <= 1e-8
    assert abs(amg.levels[0].A - 6 * A).max() < 1e-9


@pytest.mark.parametrize("changes_stream", [False, True])
def test_work_waits_for_the_caller_s_stream(A, b, changes_stream, residual):
    """The values arrive only after a long product, which work on another stream would overtake."""
    streams = [cupy.cuda.Stream(non_blocking=True) for _ in range(2)]
    with streams[0]:
        on_device, right_side = sparse.csr_matrix(A), cupy.asarray(b)
        amg = rapamg.AMG(on_device)
        delay = cupy.ones((6000, 6000))
    streams[0].synchronize()
    with streams[changes_stream]:
        right_side *= (delay @ delay)[0, 0] / 3000
        x = amg.solve(right_side).get()
    assert residual(A, x, 2 * b) <= 1e-8


def test_columns_operators_and_cupy_s_solvers(A, b, residual):
    on_device = sparse.csr_matrix(A)
    amg = rapamg.AMG(on_device)
    columns = np.random.default_rng(1).random((len(b), 8))
    assert residual(A.T, amg.solve(cupy.asarray(columns), trans="T").get(), columns) <= 1e-8
    x = amg.solve(cupy.asarray(b), operator=lambda x: 2 * (on_device @ x))
    assert residual(2 * A, x.get(), b) <= 1e-8
    x, info = linalg.cg(on_device, cupy.asarray(b), M=amg.aspreconditioner(), maxiter=20)
    assert info == 0 and residual(A, x.get(), b) < 2e-5


def test_products_and_assembly_stay_on_the_device(A):
    on_device, triplets = sparse.csr_matrix(A), A.tocoo()
    square = rapamg.Product(on_device, on_device)(on_device, on_device)
    assert abs(square.get() - A @ A).max() < 1e-6
    assembly = rapamg.Assembly(cupy.asarray(triplets.row), cupy.asarray(triplets.col), A.shape)
    assert abs(assembly(cupy.asarray(triplets.data)).get() - A).max() == 0
