"""Prints a hash of every hierarchy, cycle and solution in a fixed set of cases.

A change that is meant to keep results must keep this output. Run it before and after, with the same
back end and number of ranks, and compare.
"""

import argparse
import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import rapamg
import scipy.sparse as sp

Matrix = Any
Array = Any


def unchanged(a: Matrix) -> Matrix:
    return a


@dataclass
class Case:
    spec: str
    options: dict[str, Any] = field(default_factory=dict)
    change: Callable[[Matrix], Matrix] = unchanged
    dtype: type = np.float64

    def __str__(self) -> str:
        options = [f"{name}={value}" for name, value in self.options.items()]
        return " ".join([self.spec, self.change.__name__, np.dtype(self.dtype).name, *options])


def wave(n: int, frequency: float) -> Array:
    """Values in [0, 1), by exact arithmetic, so that they are the same on any machine."""
    return np.arange(n) * frequency % 1


def scaled_rows(a: Matrix) -> Matrix:
    return sp.diags(1 + 999 * wave(a.shape[0], 0.618)) @ a


def scaled_columns(a: Matrix) -> Matrix:
    return scaled_rows(a.T).T


def unit_diagonal(a: Matrix) -> Matrix:
    scales = sp.diags(1 / np.sqrt(a.diagonal()))
    return scales @ a @ scales


def singular(a: Matrix) -> Matrix:
    return a - sp.diags(a @ np.ones(a.shape[0]))


def nearly_singular(a: Matrix) -> Matrix:
    return singular(a) + 1e-13 * sp.diags(a.diagonal())


def damped(a: Matrix) -> Matrix:
    return a + 0.05j * sp.diags(a.diagonal())


def cases() -> Iterator[Case]:
    for spec in ("poisson7:32", "poisson27:20", "poisson5:300", "mesh:42", "diffusion3d:24"):
        for method in ("classical", "aggregation"):
            yield Case(spec, {"method": method})
    for spec in ("diffusion2d:130", "upwind:130"):
        for smoother in ("l1-jacobi", "gauss-seidel", "fc-jacobi"):
            yield Case(spec, {"smoother": smoother})
        for cycle in ("w", "f"):
            yield Case(spec, {"cycle": cycle})
        for method in ("aggregation", "plain-aggregation", "air"):
            yield Case(spec, {"method": method})
    for change in (scaled_rows, scaled_columns, unit_diagonal, singular, nearly_singular):
        yield Case("diffusion2d:130", change=change)
        yield Case("diffusion2d:130", {"method": "aggregation"}, change)
    for options in ({"max_levels": 1}, {"max_levels": 2}, {"sweeps": 1}, {"plan_budget": 0}):
        yield Case("mesh:20", options)
    yield Case("mesh:20", {"aggressive_levels": 2, "mixed_precision": "on"})
    yield Case("poisson5:5")
    yield Case("supg:100", {"method": "air"})
    yield Case("supg:100", {"block_size": 2})
    yield Case("elasticity:12", {"block_size": 3})
    yield Case("elasticity:12", {"block_size": 3, "method": "classical"})
    yield Case("elasticity:12", {"coordinates": True})
    yield Case("elasticity:8", {"coordinates": True}, damped, np.complex64)
    yield Case("diffusion2d:130", change=damped, dtype=np.complex64)
    yield Case("diffusion2d:130", dtype=np.complex64)


def digest(arrays: list[Array], comm: Any) -> str:
    own = hashlib.sha256(b"".join(np.ascontiguousarray(a).tobytes() for a in arrays)).digest()
    return hashlib.sha256(b"".join(comm.allgather(own) if comm else [own])).hexdigest()[:8]


def arrays_of_levels(amg: rapamg.AMG) -> list[Array]:
    matrices = [m for level in amg.levels for m in (level.A, level.P, level.R) if m is not None]
    return [array for m in matrices for array in (m.indptr, m.indices, m.data)]


def solve(amg: rapamg.AMG, b: Array, comm: Any, trans: str = "N") -> str:
    try:
        x = amg.solve(b, maxiter=60, trans=trans)
    except rapamg.NotConverged as error:
        x = error.x
    reports: Any = amg.last_solve if b.ndim == 2 else [amg.last_solve]
    return f"{digest([x], comm)}/{max(report.iterations for report in reports)}"


def uses(amg: rapamg.AMG, b: Array, comm: Any) -> Iterator[str]:
    yield digest(arrays_of_levels(amg), comm)
    yield solve(amg, b[:, 0].copy(), comm)
    yield digest([amg.apply(r, op) for op in "NTH" for r in (b[:, 0].copy(), b[:, :3], b)], comm)
    yield solve(amg, b[:, :5], comm, "T")


def own_rows(nodes: int, size: int, comm: Any) -> slice:
    rank, ranks = (comm.rank, comm.size) if comm else (0, 1)
    return slice(nodes * rank // ranks * size, nodes * (rank + 1) // ranks * size)


def fingerprints(case: Case, backend: str, comm: Any) -> Iterator[str]:
    whole = sp.csr_matrix(case.change(rapamg.generate(case.spec))).astype(case.dtype)
    n, options = whole.shape[0], dict(case.options)
    rows = own_rows(n // 6, 6, comm) if n % 6 == 0 else own_rows(n // 2, 2, comm)
    rows = slice(rows.start, n if not comm or comm.rank + 1 == comm.size else rows.stop)
    if options.get("coordinates"):
        options["coordinates"] = rapamg.coordinates(case.spec)[rows.start // 3 : rows.stop // 3]
    x = np.stack([wave(n, 0.1 * k + 0.037) for k in range(9)], axis=1)
    a, b = whole[rows], (whole @ x).astype(case.dtype)[rows]
    amg = rapamg.AMG(a, backend=backend, comm=comm, **options)
    yield from uses(amg, b, comm)
    a.data *= 1.25
    yield solve(amg, b[:, :4], comm)  # the coarse levels lag behind
    yield solve(amg, b[:, 0].copy(), comm, "H")
    scales = sp.diags(1 + wave(n, 1 / 4096) / 8)
    a = sp.csr_matrix(scales @ whole @ scales).astype(case.dtype)[rows]
    for reuse in ("galerkin", "auto" if amg.report.method == "classical" else "weights"):
        amg.update(a, reuse)
        yield from uses(amg, b, comm)
    yield "+".join([amg.report.reuse, *amg.report.notes])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="cpu", choices=["cpu", "gpu"])
    parser.add_argument("--mpi", action="store_true", help="use the ranks that mpirun started")
    arguments = parser.parse_args()
    comm = None
    if arguments.mpi:
        from mpi4py import MPI

        comm = MPI.COMM_WORLD
    for case in cases():
        line = " ".join(fingerprints(case, arguments.backend, comm))
        if not comm or comm.rank == 0:
            print(f"{case}: {line}", flush=True)


if __name__ == "__main__":
    main()
