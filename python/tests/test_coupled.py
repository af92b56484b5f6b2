"""The coupled methods."""

import numpy as np
import pytest
import rapamg
import scipy.sparse as sp


def differences(m):
    return sp.diags([1.0, -1], [0, -1], (m, m), format="csr")


def channel(m=16):
    """Staggered Stokes flow, and the number of its velocities."""
    D, eye = differences(m), sp.identity(m)
    K = sp.kron(D.T @ D, eye) + sp.kron(eye, D.T @ D)
    B = sp.hstack([sp.kron(D, eye), sp.kron(eye, D)])
    return sp.bmat([[sp.block_diag([K, K]), B.T], [B, None]], "csr"), 2 * m * m


def noise(A):
    return np.random.default_rng(0).standard_normal(A.shape[0])


def test_a_saddle_point_needs_no_option(error):
    A, velocities = channel()
    amg = rapamg.AMG(A)
    assert error(A, amg.solve(noise(A)), noise(A)) < 1e-6
    assert (amg.report.method, amg.report.schur_approximation) == ("schur", "diagonal")
    assert [level.report.part for level in amg.levels[:2]] == ["whole", "first-field"]
    assert abs(amg.levels[1].A - A[:velocities, :velocities]).max() == 0
    assert "first-field" in str(amg)


def test_coordinates_may_be_those_of_the_first_field(error):
    K = rapamg.generate("elasticity:6x3x3")
    C = sp.eye(12, K.shape[0], K.shape[0] - 12)
    A = sp.bmat([[K, C.T], [C, None]], "csr")
    points = rapamg.coordinates("elasticity:6x3x3")
    amg = rapamg.AMG(A, coordinates=points)
    assert amg.levels[1].P.shape == rapamg.AMG(K, coordinates=points).levels[0].P.shape
    assert error(A, amg.solve(noise(A)), noise(A)) < 1e-6


@pytest.mark.parametrize("in_place", [True, False])
def test_an_update_reads_the_schur_matrix_again(in_place):
    A, velocities = channel()
    mass = sp.identity(A.shape[0] - velocities, format="csr")
    amg = rapamg.AMG(A, schur_matrix=mass)
    before = amg.apply(noise(A))[velocities:]
    if in_place:
        mass.data *= 4
    else:
        mass.data = 4 * mass.data
    amg.update(A)
    assert np.allclose(4 * amg.apply(noise(A))[velocities:], before)


def reservoir(m=20):
    """A pressure and a saturation in each cell, whose accumulation the rows' sum cancels."""
    D, eye = differences(m), sp.identity(m)
    flux, pores = sp.kron(D.T @ D, eye) + sp.kron(eye, D.T @ D), sp.identity(m * m)
    return (sp.kron(flux, [[1, 0], [3, 0]]) + sp.kron(pores, [[0, 1], [0, -1]])).tocsr(), flux


def test_an_update_reads_the_pressure_weights_again(error):
    A, flux = reservoir()
    assert abs(rapamg.AMG(A, method="cpr", block_size=2).levels[1].A - 4 * flux).max() < 1e-6
    weights = np.ones(A.shape[0])
    amg = rapamg.AMG(A, block_size=2, pressure_weights=weights)
    weights *= 2
    amg.update(A)
    assert (amg.report.method, amg.levels[1].report.part) == ("cpr", "pressure")
    assert abs(amg.levels[1].A - 8 * flux).max() == 0
    assert error(A, amg.solve(noise(A)), noise(A)) < 1e-6
