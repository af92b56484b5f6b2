"""The generators against integrals and sums that are known in closed form."""

from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest
from corpus import elements, files, simplices, volumes
from corpus.arrays import Array, Matrix, host, xp
from corpus.simplices import Mesh

# The generators take a tetrahedron's determinant for its volume.
CUBE_VOLUME = 6


def unit_cube() -> Mesh:
    """Six tetrahedra, each along three edges from one corner to the opposite; refined twice."""
    cells = [np.cumsum([0, *strides]) for strides in permutations((1, 2, 4))]
    mesh = Mesh(xp.asarray(list(product((0.0, 1.0), repeat=3))), xp.asarray(cells))
    return simplices.refined(simplices.refined(mesh))


def energy(a: Matrix, u: Array) -> float:
    return float(u @ (a @ u))


@pytest.mark.parametrize("order", [1, 2])
def test_diffusion_integrates_the_conductivity(order: int) -> None:
    mesh = unit_cube()
    x = host((simplices.with_midpoints(mesh) if order == 2 else mesh).points[:, 0])
    mean = float(elements.conductivity(simplices.centres(mesh)).mean())
    a = elements.diffusion(mesh, order, banded=False).matrix
    assert 1 < mean < 100
    assert energy(a, x[x > 0]) == pytest.approx(CUBE_VOLUME * mean, rel=1e-12)


# Lame's constants are 1.5 and 1. The mean of the squared slope of x^2 is 4/3.
@pytest.mark.parametrize(("order", "mean_square"), [(1, 1), (2, 4 / 3)])
@pytest.mark.parametrize(("direction", "modulus"), [(0, 3.5), (1, 1)], ids=["stretch", "shear"])
def test_a_solid_has_the_energy_of_its_strain(
    order: int, mean_square: float, direction: int, modulus: float
) -> None:
    a, points = elements.elasticity(unit_cube(), order)
    assert points is not None
    u = np.zeros_like(points)
    u[:, direction] = points[:, 0] ** order
    assert energy(a, u.ravel()) == pytest.approx(CUBE_VOLUME * modulus * mean_square, rel=1e-12)


def test_hexahedra_have_the_energy_of_a_linear_function() -> None:
    rng = np.random.default_rng(2)
    widths = [rng.uniform(0.7, 1.3, 3) for _ in range(3)]
    z = np.cumsum(np.repeat(widths[0] / 2, 2))
    volume = np.prod([side.sum() for side in widths])
    assert energy(elements.hexahedra(3).matrix, np.repeat(z, 7 * 7)) == pytest.approx(volume)


def test_fluxes_cancel_but_at_the_outlet() -> None:
    for a, outlet_cells in (
        (volumes.two_phases(unit_cube()).matrix, 2 * 4 * 4),
        (volumes.channel(4).matrix, 4 * 4),
    ):
        assert abs(a - a.T).max() == 0
        assert np.count_nonzero(abs(a @ np.ones(a.shape[0])) > 1e-12 * a.diagonal()) == outlet_cells


def test_a_reservoir_loses_nothing_to_inactive_cells() -> None:
    a = volumes.reservoir(9).matrix
    sums = a @ np.ones(a.shape[0])
    assert a.shape[0] < 6 * 18 * 9
    assert 0 < np.count_nonzero(abs(sums - volumes.COMPRESSIBILITY) > 1e-9) <= 5 * 6


def test_files_read_back(tmp_path: Path) -> None:
    system, path = elements.elasticity(unit_cube()), tmp_path / "cube.petsc"
    files.write(path, system)
    a, points = files.read(path)
    assert (a != system.matrix).nnz == 0
    np.testing.assert_array_equal(points, system.coordinates)
    with pytest.raises(ValueError, match="not a PETSc matrix"):
        files.read(files.coordinates_path(path))
