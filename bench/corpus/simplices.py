"""Meshes of triangles or tetrahedra: loading, uniform refinement and geometry."""

from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .arrays import Array, xp


class Mesh(NamedTuple):
    points: Array
    cells: Array  # the nodes of each: its corners, and then any midpoints


def with_midpoints(mesh: Mesh) -> Mesh:
    """Appends a node on each edge, after the old nodes, as uniform refinement and P2 spaces do."""
    points, cells = mesh
    n = len(points)
    pairs = xp.asarray(list(combinations(range(cells.shape[1]), 2)))
    ends = xp.sort(cells[:, pairs], axis=2).astype("i8")
    edges, number = xp.unique((ends[..., 0] * n + ends[..., 1]).ravel(), return_inverse=True)
    middles = (points[edges // n] + points[edges % n]) / 2
    nodes = xp.hstack([cells, number.reshape(len(cells), -1) + n])
    return Mesh(xp.vstack([points, middles]), nodes.astype("i4"))


def split_triangles(nodes: Array) -> Array:
    return nodes[:, xp.asarray([[0, 3, 4], [1, 3, 5], [2, 4, 5], [3, 4, 5]])].reshape(-1, 3)


def split_tetrahedra(points: Array, nodes: Array) -> Array:
    """Cuts off the corners, and cuts the octahedron that remains along its shortest diagonal."""
    corners = [[0, 4, 5, 6], [1, 4, 7, 8], [2, 5, 7, 9], [3, 6, 8, 9]]
    rings = {(4, 9): (5, 6, 8, 7), (5, 8): (4, 6, 9, 7), (6, 7): (4, 5, 9, 8)}
    children = [
        corners + [[*diagonal, ring[k], ring[k - 1]] for k in range(4)]
        for diagonal, ring in rings.items()
    ]
    lengths = [xp.linalg.norm(points[nodes[:, a]] - points[nodes[:, b]], axis=1) for a, b in rings]
    chosen = xp.asarray(children)[xp.stack(lengths).argmin(axis=0)]
    return xp.take_along_axis(nodes, chosen.reshape(len(nodes), -1), axis=1).reshape(-1, 4)


def refined(mesh: Mesh) -> Mesh:
    points, nodes = with_midpoints(mesh)
    is_flat = points.shape[1] == 2
    return Mesh(points, split_triangles(nodes) if is_flat else split_tetrahedra(points, nodes))


def load(path: Path, refinements: int = 0) -> Mesh:
    with np.load(path) as stored:
        mesh = Mesh(xp.asarray(stored["points"], "f8"), xp.asarray(stored["cells"].T))
    for _ in range(refinements):
        mesh = refined(mesh)
    return mesh


def centres(mesh: Mesh) -> Array:
    return mesh.points[mesh.cells].mean(axis=1)


def geometry(mesh: Mesh) -> tuple[Array, Array]:
    """Each cell's volume, up to a constant, and the gradients of its barycentric coordinates."""
    points, cells = mesh
    sides = points[cells[:, 1:]] - points[cells[:, :1]]
    if points.shape[1] == 2:
        turn = xp.asarray([1, -1])
        normals = [sides[:, 1, ::-1] * turn, sides[:, 0, ::-1] * -turn]
    else:
        normals = [xp.cross(sides[:, (k + 1) % 3], sides[:, (k + 2) % 3]) for k in range(3)]
    determinant = (normals[0] * sides[:, 0]).sum(axis=1)
    gradients = xp.stack(normals, axis=1) / determinant[:, None, None]
    first = -gradients.sum(axis=1, keepdims=True)
    return abs(determinant), xp.concatenate([first, gradients], axis=1)
