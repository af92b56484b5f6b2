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


def test_prolongators_may_be_on_either_side(A):
    first, second = (level.P for level in rapamg.AMG(A, coarse_rows=8).levels[:2])
    given = [sparse.csr_matrix(first), second]
    amg = rapamg.AMG(sparse.csr_matrix(A), prolongators=given, coarse_rows=8)
    assert abs(amg.levels[2].A - second.T @ first.T @ A @ first @ second).max() < 1e-9


def with_duplicates(A):
    triplets = A.tocoo()
    rows, cols = (cupy.asarray(np.tile(array, 2)) for array in (triplets.row, triplets.col))
    values = cupy.asarray(np.concatenate([0.25 * triplets.data, 0.75 * triplets.data]))
    return sparse.coo_matrix((values, (rows, cols)), shape=A.shape)


def unsorted(A):
    order = np.lexsort((-A.indices, np.repeat(np.arange(A.shape[0]), np.diff(A.indptr))))
    arrays = (A.data[order], A.indices[order], A.indptr)
    return sparse.csr_matrix(tuple(cupy.asarray(array) for array in arrays), shape=A.shape)


def diagonals(A):
    A = A.todia()
    return sparse.dia_matrix((cupy.asarray(A.data), cupy.asarray(A.offsets)), shape=A.shape)


@pytest.mark.parametrize(
    "form", [sparse.csr_matrix, sparse.csc_matrix, with_duplicates, unsorted, diagonals]
)
def test_a_solve_is_for_the_current_values_on_the_device(form, error):
    A, b = rapamg.generate("upwind:20,diffusion=0.1"), np.ones(400)
    given = form(A)
    amg = rapamg.AMG(given)
    given.data *= 2
    assert error(2 * A, amg.solve(cupy.asarray(b)).get(), b) < 1e-6
    given.data = 2 * given.data
    assert abs(amg.levels[0].A - 4 * A).max() < 1e-9
    assert error(4 * A, amg.solve(cupy.asarray(b)).get(), b) < 1e-6


def test_changes_of_device_indices_are_noticed(A, b, error):
    given = unsorted(A)
    amg = rapamg.AMG(given)
    given.sort_indices()
    assert error(A, amg.solve(b), b) < 1e-6
    given.indices[2] += 1
    with pytest.raises(ValueError, match="call update"):
        amg.solve(b)


@pytest.mark.parametrize("name", ["indices", "indptr"])
def test_each_device_index_array_is_compared_each_time(A, b, name, error):
    given = sparse.csr_matrix(A)
    amg = rapamg.AMG(given)
    for _ in range(2):
        assert error(A, amg.solve(b), b) < 1e-6
        getattr(given, name)[2] -= 1
        with pytest.raises(ValueError, match="call update"):
            amg.solve(b)
        getattr(given, name)[2] += 1


def test_a_product_on_the_device_takes_fewer_entries_from_either_memory(A):
    on_device, fewer = sparse.csr_matrix(A), A.copy()
    fewer.data[::3] = 0
    fewer.eliminate_zeros()
    product = rapamg.Product(on_device, on_device)
    assert abs(product(sparse.csr_matrix(fewer), on_device).get() - fewer @ A).max() < 1e-6
    assert abs(product(A, fewer) - A @ fewer).max() < 1e-6


def test_device_values_are_not_rounded(A, b, single):
    amg = rapamg.AMG(sparse.csr_matrix(A.astype(single)))
    with pytest.raises(TypeError, match="would be rounded"):
        amg.solve(cupy.asarray(b))


@pytest.mark.parametrize("is_on_device", [True, False])
def test_an_object_keeps_its_device(A, b, is_on_device, error):
    """With one GPU, both devices are the same."""
    last = cupy.cuda.runtime.getDeviceCount() - 1
    with cupy.cuda.Device(last):
        amg = rapamg.AMG(sparse.csr_matrix(A) if is_on_device else A, backend="gpu")
    with cupy.cuda.Device(0):
        assert amg._context._access.device.id == last
        assert error(A, amg.solve(b), b) < 1e-6
        del amg
        assert cupy.cuda.Device().id == 0 and cupy.ones(3).sum() == 3


@pytest.mark.parametrize("changes_stream", [False, True])
def test_work_waits_for_the_caller_s_stream(A, b, changes_stream, residual):
    """The values arrive only after a long product, which work on another stream would overtake."""
    streams = [cupy.cuda.Stream(non_blocking=True) for _ in range(2)]
    with streams[0]:
        on_device, rhs = sparse.csr_matrix(A), cupy.asarray(b)
        amg = rapamg.AMG(on_device)
        delay = cupy.ones((6000, 6000))
    streams[0].synchronize()
    with streams[changes_stream]:
        rhs *= (delay @ delay)[0, 0] / 3000
        x = amg.solve(rhs).get()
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
