"""Sparse matrices from element matrices or fluxes, and their reordering."""

from scipy.sparse.csgraph import reverse_cuthill_mckee

from .arrays import Array, Matrix, host, xp, xsp


def from_triplets(n: int, rows: Array, columns: Array, values: Array) -> Matrix:
    return host(xsp.coo_matrix((values, (rows, columns)), shape=(n, n)).tocsr())


def from_elements(unknowns: Array, local: Array) -> Matrix:
    """The sum of the element matrices `local`, each at its row of `unknowns`."""
    count = unknowns.shape[1]
    rows, columns = xp.repeat(unknowns, count, axis=1).ravel(), xp.tile(unknowns, count).ravel()
    return from_triplets(int(unknowns.max()) + 1, rows, columns, local.ravel())


def from_fluxes(n: int, i: Array, j: Array, weight: Array, fixed: Array) -> Matrix:
    """The matrix of fluxes between cells i and j, with `fixed` added to the diagonal."""
    diagonal, cells = xp.bincount(i, weight, n) + xp.bincount(j, weight, n) + fixed, xp.arange(n)
    rows, columns = xp.concatenate([i, j, cells]), xp.concatenate([j, i, cells])
    return from_triplets(n, rows, columns, xp.concatenate([-weight, -weight, diagonal]))


def submatrix(a: Matrix, order: Array) -> Matrix:
    """The rows and columns of `order`, in that order."""
    number = xp.full(a.shape[0], -1, "i4")
    number[xp.asarray(order)] = xp.arange(len(order), dtype="i4")
    triplets = xsp.csr_matrix(a).tocoo()
    rows, columns = number[triplets.row], number[triplets.col]
    kept = (rows >= 0) & (columns >= 0)
    return from_triplets(len(order), rows[kept], columns[kept], triplets.data[kept])


def banded_order(graph: Matrix) -> Array:
    return reverse_cuthill_mckee(graph, symmetric_mode=True)
