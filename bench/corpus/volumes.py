"""Pressure equations of finite volumes, with an unknown in each cell."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter

from .arrays import Array, Matrix, System, host, xp
from .assembly import banded_order, from_fluxes, submatrix
from .simplices import Mesh, centres, geometry

COMPRESSIBILITY = 1e-6
# A tenth of a normal distribution lies below this.
LOWEST_DECILE = -1.28


def inner_faces(cells: Array) -> tuple[Array, Array]:
    """Each face from its two sides, as corners * cell + the corner that is opposite."""
    corners = cells.shape[1]
    others = xp.asarray([[a for a in range(corners) if a != b] for b in range(corners)])
    faces = xp.sort(cells[:, others], axis=2).reshape(-1, corners - 1)
    order = xp.lexsort(faces.T)
    twins = xp.flatnonzero((faces[order[1:]] == faces[order[:-1]]).all(axis=1))
    return order[twins], order[twins + 1]


def two_phases(mesh: Mesh) -> System:
    """Flow with a density ratio of 1000, and an outlet at x = 0."""
    points, cells = mesh
    volume, gradients = geometry(mesh)
    corners, at = cells.shape[1], centres(mesh)
    face, twin = inner_faces(cells)
    i, j = face // corners, twin // corners
    area = (volume[:, None] * xp.linalg.norm(gradients, axis=2)).ravel()[face]
    density = xp.where(at[:, 1] < 0.5 + 0.2 * xp.sin(3 * at[:, 0]), 1000.0, 1.0)
    weight = area / xp.linalg.norm(at[i] - at[j], axis=1) / (density[i] + density[j])
    outlet = (points[cells][:, :, 0] < 1e-6).sum(axis=1) == corners - 1
    a = from_fluxes(len(cells), i, j, weight, outlet * weight.mean())
    return System(submatrix(a, banded_order(a)))


def box(widths: Sequence[Array], permeability: Sequence[Array], fixed: Array) -> Matrix:
    """Seven points on a box of cells, with the widths and the permeability of each direction."""
    size = xp.meshgrid(*map(xp.asarray, widths), indexing="ij")
    number = xp.arange(size[0].size).reshape(size[0].shape)
    links = []
    for axis in range(3):
        resistance = size[axis] ** 2 / (size[0] * size[1] * size[2] * permeability[axis])
        low, high = ((slice(None),) * axis + (part,) for part in (slice(-1), slice(1, None)))
        weight = 2 / (resistance[low] + resistance[high])
        links.append((number[low].ravel(), number[high].ravel(), weight.ravel()))
    i, j, weights = (xp.concatenate(part) for part in zip(*links, strict=True))
    return from_fluxes(number.size, i, j, weights, fixed.ravel())


def reservoir(m: int) -> System:
    """Flat cells, layered log-normal rock over seven decades, a tenth inactive, and five wells."""
    shape = (m * 2 // 3, 2 * m, m)
    rock = gaussian_filter(np.random.default_rng(10).standard_normal(shape, "f4"), (0.5, 4, 2))
    rock /= rock.std()
    permeability, wells = xp.asarray(10.0 ** rock.astype("f8")), xp.zeros(shape)
    for y, x in ((0, 0), (0, -1), (-1, 0), (-1, -1), (m, m // 2)):
        wells[:, y, x] = permeability[:, y, x]
    widths = [np.full(n, width) for n, width in zip(shape, (2.0, 10, 20), strict=True)]
    a = box(widths, (0.1 * permeability, permeability, permeability), wells + COMPRESSIBILITY)
    active = np.flatnonzero(rock.ravel() > LOWEST_DECILE)
    a = submatrix(a, active)
    # Nothing flows into inactive cells.
    between_active = a.diagonal() - np.ravel(a.sum(axis=1))
    a.setdiag(between_active + host(wells).ravel()[active] + COMPRESSIBILITY)
    return System(a)


def channel(m: int) -> System:
    """The cells at the two walls are over a hundred times as long as they are high."""
    heights = np.diff(np.tanh(3.2 * np.linspace(-1, 1, m + 1)))
    outlet = xp.zeros((m, m, 2 * m))
    outlet[:, :, -1] = xp.asarray(heights)
    return System(box([np.full(m, 4 / m), heights, np.full(2 * m, 6 / m)], (1.0, 1.0, 1.0), outlet))
