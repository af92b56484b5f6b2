"""Finite elements for diffusion and elasticity, fixed on one face."""

from itertools import combinations

import numpy as np

from .arrays import Array, Matrix, System, host, xp, xsp
from .assembly import banded_order, from_elements, submatrix
from .simplices import Mesh, centres, geometry, with_midpoints

POISSON_RATIO = 0.3


def quadratic_slopes(at: Array) -> list[Array]:
    """d(phi_i)/d(lambda) at a barycentric point: for the corners, and then for the edges."""
    corners, eye = range(len(at)), np.eye(len(at))
    of_corners = [(4 * at[i] - 1) * eye[i] for i in corners]
    return of_corners + [4 * (at[i] * eye[j] + at[j] * eye[i]) for i, j in combinations(corners, 2)]


def reference_tensor(corners: int, order: int) -> Array:
    """T[i, j, a, b], the mean of d(phi_i)/d(lambda_a) * d(phi_j)/d(lambda_b) over a cell."""
    eye = np.eye(corners)
    if order == 1:
        return xp.asarray(np.einsum("ia,jb->ijab", eye, eye))
    # The quadrature has a point towards each corner, and is exact for quadratics.
    small = (1 - (corners + 1) ** -0.5) / corners
    slopes = np.array([quadratic_slopes(at) for at in small + (1 - corners * small) * eye])
    return xp.asarray(np.einsum("qia,qjb->ijab", slopes, slopes) / corners)


def integrate(products: Array, order: int) -> Array:
    """Turns axes 1 and 2, of barycentric gradients, into two last ones of shape functions."""
    return xp.tensordot(products, reference_tensor(products.shape[1], order), axes=([1, 2], [2, 3]))


def free_nodes(points: Array, order: Array) -> Array:
    return order[host(points[:, 0] > 1e-6)[order]]


def conductivity(at: Array) -> Array:
    return xp.where(xp.sin(5 * at[:, 0]) * xp.cos(4 * at[:, 1] + at[:, -1]) > 0.4, 100.0, 1.0)


def diffusion(mesh: Mesh, order: int = 1, banded: bool = True) -> System:
    """Two materials. Unless it is `banded`, it is numbered as the mesh is."""
    volume, gradients = geometry(mesh)
    products = (gradients[:, :, None] * gradients[:, None]).sum(axis=3)
    products *= (volume * conductivity(centres(mesh)))[:, None, None]
    local = integrate(products, order)
    points, nodes = with_midpoints(mesh) if order == 2 else mesh
    a = from_elements(nodes, (local + local.transpose(0, 2, 1)) / 2)
    numbering = banded_order(a) if banded else np.arange(a.shape[0])
    return System(submatrix(a, free_nodes(points, numbering)))


def stiffness(mesh: Mesh, order: int) -> Array:
    """K[cell, i, p, j, q], between direction p of node i and direction q of node j."""
    volume, gradients = geometry(mesh)
    dims = mesh.points.shape[1]
    weighted = volume[:, None, None, None, None] * gradients[:, :, None, :, None]
    t = integrate(weighted * gradients[:, None, :, None, :], order).transpose(0, 3, 1, 4, 2)
    laplacian = sum(t[:, :, k, :, k] for k in range(dims))
    trace = laplacian[:, :, None, :, None] * xp.eye(dims)[None, None, :, None, :]
    return 2 * POISSON_RATIO / (1 - 2 * POISSON_RATIO) * t + t.transpose(0, 1, 4, 3, 2) + trace


def elasticity(mesh: Mesh, order: int = 1) -> System:
    points, nodes = with_midpoints(mesh) if order == 2 else mesh
    dims = points.shape[1]
    unknowns = dims * nodes[:, :, None] + xp.arange(dims, dtype="i4")
    a = from_elements(unknowns.reshape(len(nodes), -1), stiffness(mesh, order))
    graph = from_elements(nodes, xp.ones((len(nodes), nodes.shape[1] ** 2)))
    free = free_nodes(points, banded_order(graph))
    kept = (dims * free[:, None] + np.arange(dims)).ravel()
    return System(submatrix(a, kept), host(points)[free])


def quadratic_line(widths: Array) -> tuple[Matrix, Matrix]:
    """The stiffness and mass matrices of quadratic elements in one dimension."""
    nodes = xp.asarray(2 * np.arange(len(widths))[:, None] + np.arange(3), "i4")
    h = xp.asarray(widths)[:, None, None]
    return (
        from_elements(nodes, xp.asarray([[7, -8, 1], [-8, 16, -8], [1, -8, 7]]) / (3 * h)),
        from_elements(nodes, xp.asarray([[4, 2, -1], [2, 16, 2], [-1, 2, 4]]) * h / 30),
    )


def kron(a: Array, b: Array) -> Array:
    return xsp.kron(xsp.csr_matrix(a), xsp.csr_matrix(b), format="csr")


def hexahedra(m: int) -> System:
    """Diffusion by m^3 triquadratic elements, on a box with uneven spacing."""
    rng = np.random.default_rng(2)
    (kz, mz), (ky, my), (kx, mx) = (quadratic_line(rng.uniform(0.7, 1.3, m)) for _ in range(3))
    a = kron(kz[1:, 1:], kron(my, mx)) + kron(mz[1:, 1:], kron(ky, mx) + kron(my, kx))
    return System(host(a))
