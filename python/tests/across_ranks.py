"""Run with `mpiexec -n 3 python -m mpi4py`, which ends all ranks if one fails."""

import numpy as np
import pytest
import rapamg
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

# A mistake on one rank is raised on all.
with pytest.raises(TypeError, match="complex"):
    amg.solve(b[rows] * (1j if comm.rank == 1 else 1))
with pytest.raises(rapamg.InputError, match="rows"):
    amg.solve(b[rows][comm.rank % 2 :])
with pytest.raises(TypeError, match="sparse matrix"):
    amg.update(mine if comm.rank else None)
assert_solved(2 * whole, amg.solve(b[rows]))
