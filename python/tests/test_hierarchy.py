import gc
from itertools import pairwise

import numpy as np
import pytest
import rapamg
import scipy.sparse as sp


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "lil", "dok", "dia", "dense"])
def test_each_format_sets_up_and_updates(A, b, form, residual):
    def given(matrix):
        return matrix.toarray() if form == "dense" else sp.csr_matrix(matrix).asformat(form)

    amg = rapamg.AMG(given(A))
    later = rapamg.generate("diffusion2d:24,time=0.01")
    amg.update(given(later), reuse="galerkin")
    assert residual(later, amg.solve(b), b) <= 1e-8


def test_borrowed_values_are_followed_and_kept_alive(A, b, residual):
    mine = A.copy()
    amg = rapamg.AMG(mine)
    mine.data *= 2
    del mine
    gc.collect()
    spoilers = [np.full(A.nnz, np.nan) for _ in range(9)]
    assert residual(2 * A, amg.solve(b), b) <= 1e-8 and spoilers


@pytest.mark.parametrize("reuse", ["galerkin", "weights", "auto"])
@pytest.mark.parametrize("form", ["csr", "csc"])
def test_entries_that_scipy_drops_cause_no_rebuild(A, b, form, reuse, error):
    amg = rapamg.AMG(A, method="aggregation")
    for step in range(1, 12):
        i, weight = 30 * step, A[30 * step, 30 * step + 1] * (step % 3 > 0)
        ends = ([i, i + 1, i, i + 1], [i + 1, i, i, i + 1])
        link = sp.csr_matrix((weight * np.array([1, 1, -1, -1]), ends), A.shape)
        later = (A - link).asformat(form)
        assert later.nnz == A.nnz - 2 * (step % 3 > 0)
        amg.update(later, reuse)
        assert amg.report.reuse != "rebuild" and error(later, amg.solve(b), b) < 1e-6
    assert later.nnz < A.nnz
    later.data *= 2
    assert error(later, amg.solve(b), b) < 1e-6
    later.data = 2 * later.data
    assert error(later, amg.solve(b), b) < 1e-6
    assert abs(amg.levels[0].A - later).max() == 0


def test_the_levels_are_galerkin_products(A):
    amg = rapamg.AMG(A, method="aggregation", smoother="gauss-seidel", cycle="W", coarse_rows=8)
    levels = amg.levels
    assert len(levels) > 2 and levels[-1].P is None
    assert abs(levels[0].A - A).max() == 0
    for fine, coarse in pairwise(levels):
        assert abs(fine.R @ fine.A @ fine.P - coarse.A).max() < 1e-9
    table = str(amg).splitlines()
    assert "aggregation, gauss-seidel" in table[0]
    assert table[3].split() == ["0", "576", str(A.nnz)] and len(table) == 3 + len(levels)


def test_zero_is_not_the_default():
    A = rapamg.generate("poisson7:24")
    assert rapamg.AMG(A).levels[0].report.is_aggressive
    assert not rapamg.AMG(A, aggressive_levels=0).levels[0].report.is_aggressive
    assert rapamg.AMG(A, max_levels=1).report.notes == ["smoothed-last-level"]


def test_coordinates_serve_six_unknowns_a_node():
    points = rapamg.coordinates("poisson7:6")
    A = sp.kron(rapamg.generate("poisson7:6"), np.eye(6) + 0.1, format="csr")
    modes = np.tile(np.eye(6), (len(points), 1, 1))
    for turn, axis in enumerate([2, 0, 1]):
        modes[:, :, 3 + turn] = np.eye(6)[3 + axis]
        modes[:, :3, 3 + turn] = np.cross(np.eye(3)[axis], points - points.mean(0))
    b = np.ones(A.shape[0])
    expected = rapamg.AMG(A, block_size=6, B=modes.reshape(-1, 6), max_levels=2).apply(b)
    for matrix, options in (A, {"block_size": 6}), (A.tobsr((6, 6)), {}):
        found = rapamg.AMG(matrix, coordinates=points, max_levels=2, **options).apply(b)
        np.testing.assert_allclose(found, expected, rtol=1e-9)


def test_systems_take_blocks_modes_and_kinds():
    A, points = rapamg.generate("elasticity:6"), rapamg.coordinates("elasticity:6")

    def iterations(matrix, **options):
        amg = rapamg.AMG(matrix, **options)
        amg.solve(np.ones(A.shape[0]))
        return amg.last_solve.iterations

    blocks = iterations(A.tobsr((3, 3)))
    assert iterations(A, coordinates=points) < blocks
    assert iterations(A, block_size=3, B=np.tile(np.eye(3), (len(points), 1))) == blocks
    kinds = np.arange(A.shape[0]) % 3
    assert iterations(A, row_kinds=kinds) == iterations(A, method="classical", block_size=3)


@pytest.mark.parametrize(
    ("matrix", "options", "kind", "message"),
    [
        ("a.mtx", {}, TypeError, "sparse matrix"),
        (np.ones(3), {}, ValueError, "two dimensions"),
        (sp.eye(3, 4), {}, rapamg.InputError, "not square"),
        (np.array([[0, 1], [1, 0]]), {}, rapamg.InputError, "diagonal"),
        (sp.eye(3, dtype=np.longdouble), {}, TypeError, "not supported"),
        (sp.eye(3), {"method": "best"}, ValueError, "plain-aggregation"),
        (sp.eye(3), {"sweeps": 99}, rapamg.InputError, "sweeps"),
        (sp.eye(3), {"prolongator_count": 1}, TypeError, "no option"),
        (sp.eye(3), {"threads": 5000}, rapamg.InputError, "threads"),
        (sp.eye(3), {"row_kinds": [0, 1]}, ValueError, "3 rows"),
        (sp.eye(3), {"index_dtype": np.int16}, ValueError, "int32"),
    ],
)
def test_wrong_arguments_are_named(matrix, options, kind, message):
    with pytest.raises(kind, match=message):
        rapamg.AMG(matrix, **options)


def test_objects_in_a_cycle_are_destroyed_in_order(A, b):
    amg = rapamg.AMG(A)
    amg.cycle_of_references = amg
    level = amg.levels[1]
    del amg
    gc.collect()
    assert level.A.shape[0] == level.report.rows
    del level
    assert gc.collect() > 0
