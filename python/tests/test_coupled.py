"""The coupled methods."""

import numpy as np
import pytest
import rapamg
import scipy.sparse as sp
from scipy.sparse.linalg import spsolve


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


def assert_fields_near(x, exact, velocities, tolerance):
    for field in (slice(velocities), slice(velocities, None)):
        assert np.linalg.norm((x - exact)[field]) <= tolerance * np.linalg.norm(exact[field])


def in_units(A, velocities, viscosity):
    """The same flow with another viscosity, and the factors that this gives its unknowns."""
    is_velocity = np.arange(A.shape[0]) < velocities
    factors = np.where(is_velocity, 1, viscosity)
    return (sp.diags(viscosity / factors) @ A @ sp.diags(1 / factors)).tocsr(), factors


@pytest.mark.parametrize("resistance", [1e5, 1e12, 1e21])
@pytest.mark.parametrize("is_porous", [False, True])
def test_a_source_may_drive_a_flow_in_any_units(resistance, is_porous):
    A, velocities = channel()
    B = A[velocities:, :velocities]
    if is_porous:
        A = sp.bmat([[sp.identity(velocities), B.T], [B, None]], "csr")
    b = noise(A) * (np.arange(A.shape[0]) >= velocities)
    scaled, factors = in_units(A, velocities, resistance)
    amg = rapamg.AMG(scaled)
    x = amg.solve(np.c_[b, b])[:, 1]
    assert_fields_near(x / factors, spsolve(A, b), velocities, 1e-6)
    assert amg.last_solve[1].iterations <= 60
    assert amg.last_solve[1].tested_residual <= 1e-8


def test_a_high_viscosity_is_not_taken_for_a_null_space():
    A, velocities = channel()
    b = noise(A) * (np.arange(A.shape[0]) < velocities)
    amg = rapamg.AMG(in_units(A, velocities, 1e21)[0], max_levels=1, coarse_rows=1)
    with pytest.raises(rapamg.NotConverged, match="iteration limit"):
        amg.solve(b, maxiter=100, restart=2)


def test_the_pressure_under_a_stiff_lid_is_right():
    m = 16
    D, eye = differences(m), sp.identity(m)
    along, across = sp.kron(D, eye), sp.kron(eye, D)
    viscosity = sp.diags(np.where(np.arange(m * m) // m > 3 * m // 4, 1e8, 1))
    K = along.T @ viscosity @ along + across.T @ viscosity @ across
    inner = np.flatnonzero(np.arange(m * m) % m < m - 1)
    B = sp.hstack([along, across.tocsc()[:, inner]])
    A = sp.bmat([[sp.block_diag([K, K.tocsr()[inner][:, inner]]), B.T], [B, None]], "csr")
    b = noise(A) * (np.arange(A.shape[0]) < B.shape[1])
    exact = spsolve(A, b)
    exact += spsolve(A, (b - A.astype(np.longdouble) @ exact).astype(float))
    assert_fields_near(rapamg.AMG(A).solve(b), exact, B.shape[1], 1e-4)


@pytest.mark.parametrize("time_step", [1e-6, 1e3])
def test_the_unit_of_the_constraints_does_not_hide_a_saddle_point(time_step):
    A, velocities = channel()
    is_pressure = np.arange(A.shape[0]) >= velocities
    A = A - sp.diags(0.1 * is_pressure)
    amg = rapamg.AMG((sp.diags(np.where(is_pressure, time_step, 1)) @ A).tocsr())
    assert amg.report.method == "schur"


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


def test_a_phase_field_with_a_long_step_ends_on_a_large_level(error):
    m = 64
    D, eye, mass = differences(m), sp.identity(m), sp.identity(m * m)
    K = sp.kron(D.T @ D, eye) + sp.kron(eye, D.T @ D)
    A = sp.bmat([[mass, 300 * K], [0.2 * mass - K, mass]], "csr")
    by_node = np.arange(2 * m * m).reshape(2, -1).T.ravel()
    A = A[by_node][:, by_node]
    amg = rapamg.AMG(A, block_size=2)
    assert error(A, amg.solve(noise(A)), noise(A)) < 1e-5
    assert (amg.report.method, amg.report.levels) == ("nodal", 2)
    amg.update(A, "rebuild")
    amg.solve(noise(A))
    assert amg.last_solve.iterations <= 40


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


def edges(m=16):
    """The curl, the gradient and the vertices of a grid of squares."""
    D, eye = differences(m + 1)[1:], sp.identity(m + 1)
    G = sp.vstack([sp.kron(D, eye), sp.kron(eye, D)], "csr")
    curl = sp.hstack([-sp.kron(sp.identity(m), D), sp.kron(D, sp.identity(m))])
    return curl, G, np.indices((m + 1, m + 1)).reshape(2, -1).T


def test_a_sweep_over_frequencies_is_a_series_of_updates(dtype, error):
    curl, G, points = edges()
    mass = (1j if dtype.kind == "c" else 1) * sp.identity(G.shape[0])
    amg = None
    for frequency in (0.1, 0.03, 0.01):
        A = (curl.T @ curl + frequency * mass).astype(dtype).tocsr()
        if amg:
            amg.update(A, "galerkin")
        amg = amg or rapamg.AMG(A, gradient=G, coordinates=points)
        b = noise(A).astype(dtype)
        assert error(A, amg.solve(b), b) < 1000 * np.finfo(dtype).eps + 1e-6
        assert amg.last_solve.iterations <= 20


def test_interpolations_take_the_place_of_coordinates():
    curl, G, points = edges()
    A = curl.T @ curl + 0.1 * sp.identity(G.shape[0])
    given = [sp.diags(G @ x) @ abs(G) / 2 for x in points.T]
    amg = rapamg.AMG(A, gradient=G, edge_interpolations=given)
    expected = rapamg.AMG(A, gradient=G, coordinates=points).apply(noise(A))
    assert amg.report.method == "ams"
    assert np.allclose(amg.apply(noise(A)), expected)
    with pytest.raises(rapamg.InputError, match="needs the gradient"):
        rapamg.AMG(A, method="ams", coordinates=points)
