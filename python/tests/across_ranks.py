"""Run with `mpiexec -n 3 python -m mpi4py`, which ends all ranks if one fails."""

import numpy as np
import pytest
import rapamg
import scipy.sparse as sp
import scipy.sparse.linalg as linalg
from mpi4py import MPI

comm = MPI.COMM_WORLD
whole = rapamg.generate("diffusion2d:30")
mine = rapamg.generate("diffusion2d:30", comm)
first = sum(comm.allgather(mine.shape[0])[: comm.rank])
rows = slice(first, first + mine.shape[0])
b = np.random.default_rng(1).random((900, 4))


def assert_solved(A, x):
    x = np.concatenate(comm.allgather(x))
    assert np.linalg.norm(b - A @ x) <= 1e-8 * np.linalg.norm(b)
    exact = linalg.spsolve(sp.csc_matrix(A), b)
    assert np.linalg.norm(x - exact) <= 1e-6 * np.linalg.norm(exact)


amg = rapamg.AMG(mine, comm=comm, rank_rows=0)
alone = rapamg.AMG(whole)
assert str(amg).splitlines()[1:] == str(alone).splitlines()[1:]
assert abs(amg.levels[0].P - alone.levels[0].P[rows]).max() == 0
assert_solved(whole, amg.solve(b[rows]))

# Each rank gives every third triplet, wherever its row is.
triplets, taken = whole.tocoo(), slice(comm.rank, None, comm.size)
assembly = rapamg.Assembly(triplets.row[taken], triplets.col[taken], mine.shape, comm=comm)
amg.update(assembly(2 * triplets.data[taken]), reuse="galerkin")
assert_solved(2 * whole, amg.solve(b[rows], trans="T"))

P = alone.levels[0].P
coarse = rapamg.Galerkin(mine, P[rows], comm=comm)(mine, P[rows])
found = np.concatenate(comm.allgather(coarse.toarray()))
np.testing.assert_allclose(found, (P.T @ whole @ P).toarray(), atol=1e-9)

# The rows of the second P are dealt unevenly, and the last rank has none.
second = alone.levels[1].P
cuts = [0, *range(5, comm.size + 3), second.shape[0], second.shape[0]]
own = [P[rows], second[cuts[comm.rank] : cuts[comm.rank + 1]]]
custom = rapamg.AMG(mine, comm=comm, prolongators=own, coarse_rows=8)
found = np.concatenate(comm.allgather(custom.levels[2].A.toarray()))
np.testing.assert_allclose(found, (second.T @ P.T @ whole @ P @ second).toarray(), atol=1e-9)
assert_solved(whole, custom.solve(b[rows]))

# A mistake on one rank is raised on all.
with pytest.raises(TypeError, match="complex"):
    amg.solve(b[rows] * (1j if comm.rank == 1 else 1))
with pytest.raises(rapamg.InputError, match="rows"):
    amg.solve(b[rows][comm.rank % 2 :])
assert_solved(2 * whole, amg.solve(b[rows]))


def on_one(odd, usual=None):
    return odd if comm.rank == 1 else usual


def fail(*_):
    class Unpicklable(Exception):
        pass

    raise Unpicklable("mine")


# After a failed update, nothing answers until one succeeds.
for kind, message, matrix, reuse in [
    (TypeError, "sparse matrix", on_one(None, mine), "auto"),
    (ValueError, "reuse is 'best'", mine, on_one("best", "auto")),
    (rapamg.InputError, "depth", mine, on_one("rebuild", "auto")),
]:
    with pytest.raises(kind, match=message):
        amg.update(matrix, reuse)
    with pytest.raises(rapamg.Error, match="last update failed"):
        amg.solve(b[rows])
    amg.update(mine)
    assert_solved(whole, amg.solve(b[rows]))

r, galerkin = b[rows, 0], rapamg.Galerkin(mine, P[rows], comm=comm)
indices = (triplets.row[taken], triplets.col[taken])
points = np.ones((mine.shape[0] // 2, 2))
for message, mistake in [
    ("trans is 'X'", lambda: amg.solve(r, trans=on_one("X", "N"))),
    ("trans is 'X'", lambda: amg.apply(r, on_one("X", "N"))),
    ("differ in trans", lambda: amg.solve(r, trans=on_one("T", "N"))),
    ("differ in trans", lambda: amg.apply(r, on_one("T", "N"))),
    ("dimensions of r", lambda: amg.apply(on_one(r[:, None], r))),
    ("differ in operator", lambda: amg.solve(r, operator=on_one(mine))),
    ("two dimensions", lambda: amg.solve(r, operator=on_one(r, mine))),
    ("mine", lambda: amg.solve(r, operator=on_one(fail, lambda x: x))),
    ("mine", lambda: amg.solve(r, monitor=on_one(fail))),
    ("mine", lambda: amg.solve(0 * r, monitor=on_one(fail))),
    ("must be a list", lambda: amg.solve(r, residuals=on_one(()))),
    ("no option", lambda: amg.solve(r, **on_one({"best": 1}, {}))),
    ("differ", lambda: amg.solve(r, x0=on_one(r))),
    ("differ", lambda: amg.solve(r, null_space=on_one(r))),
    ("integer", lambda: amg.record_solve(on_one(2.5, 2))),
    ("too (big|large)|fit", lambda: amg.record_solve(on_one(2**70, 2))),
    ("reduction", lambda: amg.record_solve(9, on_one(1e-8))),
    ("reduction", lambda: amg.record_solve(9, on_one(-1, 1e-8))),
    ("converged", lambda: amg.record_solve(9, converged=on_one(False, True))),
    ("backend is", lambda: rapamg.AMG(mine, comm=comm, backend=on_one("best", "cpu"))),
    ("threads", lambda: rapamg.AMG(mine, comm=comm, threads=on_one("many", 1))),
    ("threads|no context", lambda: rapamg.AMG(mine, comm=comm, threads=on_one(5000, 1))),
    ("coordinates", lambda: rapamg.AMG(mine, comm=comm, coordinates=on_one(points))),
    ("differ", lambda: rapamg.AMG(mine, comm=comm, B=on_one(r))),
    ("number of prolongators", lambda: rapamg.AMG(mine, comm=comm, prolongators=on_one(own))),
    ("must be a list", lambda: rapamg.AMG(mine, comm=comm, prolongators=on_one(mine, own))),
    ("differ", lambda: amg.solve(r, guess_history=on_one(4))),
    ("plan_budget", lambda: rapamg.Galerkin(mine, P[rows], comm=comm, plan_budget=on_one("a"))),
    ("plan_budget", lambda: rapamg.Galerkin(mine, P[rows], comm=comm, plan_budget=on_one(-7))),
    ("matrices that they give", lambda: rapamg.Galerkin(mine, mine, on_one(mine), comm=comm)),
    ("give R", lambda: galerkin(mine, P[rows], on_one(mine))),
    ("another shape", lambda: galerkin(mine, on_one(mine, P[rows]))),
    ("two sizes", lambda: rapamg.Assembly(*indices, on_one((9,), mine.shape), comm=comm)),
    ("integer", lambda: rapamg.Assembly(*indices, on_one((9.5, 900), mine.shape), comm=comm)),
    ("values for", lambda: assembly(triplets.data[taken][on_one(1, 0) :])),
    ("string", lambda: rapamg.generate(on_one(None, "poisson5:9"), comm)),
    ("differ", lambda: rapamg.coordinates(on_one("elasticity:3", "elasticity:4"), comm)),
]:
    with pytest.raises(Exception, match=message):
        mistake()
    assert_solved(whole, amg.solve(b[rows]))

# A solve is for what the matrices now hold, also if only one rank has changed its own.
for form in ("csr", "csc", "coo", "lil"):
    given = sp.csr_matrix(mine, copy=True).asformat(form)
    amg.update(given)
    if comm.rank == 1:
        given *= 2
    scales = np.concatenate(comm.allgather(np.full(mine.shape[0], on_one(2.0, 1.0))))
    assert_solved(sp.diags(scales) @ whole, amg.solve(b[rows]))

given = mine.copy()
amg.update(given)
given.data = 3 * given.data
assert_solved(3 * whole, amg.solve(b[rows]))
given.indices[0] = on_one(0, given.indices[0])
with pytest.raises(ValueError, match="call update"):
    amg.solve(b[rows])

# One rank's operand lacks entries.
fewer = P[rows]
fewer.data[: on_one(5, 0)] = 0
fewer.eliminate_zeros()
found = np.concatenate(comm.allgather(galerkin(mine, fewer).toarray()))
fewer = sp.vstack(comm.allgather(fewer))
np.testing.assert_allclose(found, (fewer.T @ whole @ fewer).toarray(), atol=1e-9)
