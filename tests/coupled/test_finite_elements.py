"""The coupled methods on finite elements, with default options. scripts/scikit-fem runs this."""

import numpy as np
import pytest
import rapamg
import scipy.sparse as sp
import skfem
from scipy.sparse.linalg import splu
from skfem.helpers import curl, ddot, div, dot, grad, sym_grad


def square(side):
    ticks = np.linspace(0, 1, side + 1)
    return skfem.MeshTri.init_tensor(ticks, ticks)


def solve_directly(A, b):
    """Refined in extended precision: around a stiff inclusion, LU alone is off by 1e-3."""
    factors = splu(A.tocsc())
    x = factors.solve(b)
    for _ in range(4):
        x += factors.solve((b - A.astype(np.longdouble) @ x).astype(float))
    return x


def iterations(A, b, pressures=0, **options):
    """Checks x too. The last `pressures` unknowns have a free constant."""
    amg = rapamg.AMG(A, **options)
    x = amg.solve(b)
    if pressures:
        direct = np.append(solve_directly(A[:-1, :-1], b[:-1]), 0)
        direct[-pressures:] += x[-1]
    else:
        direct = solve_directly(A, b)
    assert np.linalg.norm(x - direct) <= 1e-5 * np.linalg.norm(direct)
    return amg.last_solve.iterations


VISCOSITIES = {
    "uniform": lambda x, y: 1 + 0 * x,
    "layer": lambda x, y: np.where(y > 0.5, 1e4, 1),
    "smooth": lambda x, y: 1e6**x,
    "bubble": lambda x, y: np.where(np.hypot(x - 0.5, y - 0.5) < 0.2, 1e-4, 1),
    "stone": lambda x, y: np.where(np.hypot(x - 0.5, y - 0.5) < 0.2, 1e6, 1),
    "gravel": lambda x, y: np.where(np.sin(15 * x) * np.sin(13 * y) > 0.5, 1e4, 1),
}


def sinking(side, viscosity, is_by_node=True, slips=False):
    """Stokes flow with the strain rate, which couples the components; and each row's kind."""
    mesh = square(side)
    velocity = skfem.Basis(mesh, skfem.ElementVector(skfem.ElementTriP2()), intorder=4)
    pressure = velocity.with_element(skfem.ElementTriP1())
    eta = VISCOSITIES[viscosity](*mesh.p[:, mesh.t].mean(axis=1))[:, None]
    K = skfem.BilinearForm(lambda u, v, _: 2 * eta * ddot(sym_grad(u), sym_grad(v)))
    B = skfem.BilinearForm(lambda u, q, _: -div(u) * q).assemble(velocity, pressure)
    weight = skfem.LinearForm(lambda v, w: -v[1] * np.exp(-20 * ((w.x - 0.5) ** 2).sum(axis=0)))
    A = sp.bmat([[K.assemble(velocity), B.T], [B, None]], "csr")
    b = np.append(weight.assemble(velocity), np.zeros(pressure.N))
    fixed = velocity.get_dofs().all()
    if slips:
        fixed = fixed[np.isin(velocity.doflocs[fixed % 2, fixed], [0, 1])]
    free = np.setdiff1d(np.arange(velocity.N), fixed)
    if not is_by_node:
        free = np.append(free[free % 2 == 0], free[free % 2 == 1])
    rows = np.append(free, velocity.N + np.arange(pressure.N))
    return A[rows][:, rows], b[rows], np.where(rows < velocity.N, rows % 2, 2)


def iterations_of_flow(A, b, kinds, **options):
    return iterations(A, b, np.count_nonzero(kinds == 2), **options)


@pytest.mark.parametrize(
    ("viscosity", "most"),
    [
        ("uniform", 32),
        ("layer", 36),
        ("smooth", 40),
        ("bubble", 55),
        ("stone", 110),
        ("gravel", 260),
    ],
)
def test_viscosities(viscosity, most):
    assert iterations_of_flow(*sinking(24, viscosity)) <= most


@pytest.mark.parametrize("slips", [False, True])
def test_components_may_follow_each_other(slips):
    assert iterations_of_flow(*sinking(24, "uniform", is_by_node=False, slips=slips)) <= 32


def test_slip_conditions_need_no_kinds():
    A, b, kinds = sinking(24, "uniform", slips=True)
    assert iterations_of_flow(A, b, kinds) <= 32
    assert iterations_of_flow(A, b, kinds, row_kinds=kinds) <= 32


def test_a_pressure_may_be_pinned_by_an_identity_row():
    A, b, _ = sinking(16, "uniform")
    is_pinned = np.arange(len(b)) == len(b) - 1
    assert iterations((sp.diags(1.0 - is_pinned) @ A + sp.diags(1.0 * is_pinned)).tocsr(), b) <= 50


def test_a_source_moves_a_stone_in_the_mantle():
    A, _, kinds = sinking(16, "stone")
    A, is_pressure = A[:-1, :-1], kinds[:-1] == 2
    b = is_pressure * np.linspace(-1, 1, len(is_pressure)) ** 3
    units = np.where(is_pressure, 1e21, 1)
    x = rapamg.AMG((sp.diags(1e21 / units) @ A @ sp.diags(1 / units)).tocsr()).solve(b)
    flow = solve_directly(A, b)[~is_pressure]
    assert np.linalg.norm(x[~is_pressure] - flow) <= 1e-5 * np.linalg.norm(flow)


def test_a_complex_flow_has_components_too():
    A, b, kinds = sinking(16, "uniform")
    A = (A + sp.diags(0.3j * (kinds < 2))).tocsr()[:-1, :-1]
    amg = rapamg.AMG(A)
    direct = splu(A.tocsc()).solve(b[:-1] + 0j)
    assert np.linalg.norm(amg.solve(b[:-1]) - direct) <= 1e-5 * np.linalg.norm(direct)
    assert amg.last_solve.iterations <= 75


@pytest.mark.parametrize(
    ("flux", "pressure", "contrast"),
    [
        (skfem.ElementTriRT0(), skfem.ElementTriP0(), 1e6),
        (skfem.ElementTriBDM1(), skfem.ElementTriP0(), 1e3),
        (skfem.ElementTriRT2(), skfem.ElementTriDG(skfem.ElementTriP1()), 1),
    ],
)
def test_mixed_darcy_flow(flux, pressure, contrast):
    counts = []
    for side in (8, 32):
        fluxes = skfem.Basis(square(side), flux)
        pressures = fluxes.with_element(pressure)
        k = contrast ** np.random.default_rng(0).random((fluxes.nelems, 1))
        M = skfem.BilinearForm(lambda u, v, w: dot(u, v) / w.k).assemble(fluxes, k=k)
        B = skfem.BilinearForm(lambda u, q, _: div(u) * q).assemble(fluxes, pressures)
        b = np.append(np.zeros(fluxes.N), skfem.LinearForm(lambda q, _: q).assemble(pressures))
        counts.append(iterations(sp.bmat([[M, B.T], [B, None]], "csr"), b))
    assert counts[1] <= min(40, 1.5 * counts[0])


def projection(form, nodal, edges):
    """The edge element's coefficients of a field that it can represent, found cell by cell."""
    mass = skfem.BilinearForm(lambda u, v, _: dot(u, v)).elemental(edges).tolocal()
    mixed = skfem.BilinearForm(form).elemental(nodal, edges).data
    local = np.linalg.solve(mass, mixed.reshape(nodal.Nbfun, edges.Nbfun, -1).T)
    rows, cols = np.broadcast_arrays(
        edges.element_dofs.T[:, :, None], nodal.element_dofs.T[:, None]
    )
    kept = np.abs(local) > 1e-9 * np.abs(local).max()
    sums = sp.csr_matrix((local[kept], (rows[kept], cols[kept])), (edges.N, nodal.N))
    return sp.diags(1 / np.bincount(edges.element_dofs.ravel())) @ sums


@pytest.mark.parametrize("conductivity", [1e-3, 1e3])
def test_second_order_edges_on_triangles(conductivity):
    counts = []
    for side in (8, 32):
        edges = skfem.Basis(square(side), skfem.ElementTriN2())
        linear = edges.with_element(skfem.ElementTriP1())
        quadratic = edges.with_element(skfem.ElementTriP2())
        form = skfem.BilinearForm(lambda u, v, _: curl(u) * curl(v) + conductivity * dot(u, v))
        b = skfem.LinearForm(lambda v, w: v[0] * w.x[1] ** 2 + v[1]).assemble(edges)
        free = np.setdiff1d(np.arange(edges.N), edges.get_dofs().all())
        G = projection(lambda u, v, _: dot(grad(u), v), quadratic, edges)
        X = projection(lambda u, v, _: u * v[0], linear, edges)
        Y = projection(lambda u, v, _: u * v[1], linear, edges)
        A = form.assemble(edges)[free][:, free]
        operands = {"gradient": G[free], "edge_interpolations": [X[free], Y[free]]}
        counts.append(iterations(A, b[free], **operands))
    assert counts[1] <= min(25, 1.5 * counts[0])


def second_order_cubes(side):
    """A, the gradient and the interpolations, as products of matrices on a line.

    There the nodal space is continuous and quadratic, and its derivatives are linear in each cell.
    """

    def line(local, row_step):
        local = np.array(local, float)
        matrix = sp.lil_matrix((row_step * (side - 1) + len(local), 2 * side + 1))
        for cell in range(side):
            matrix[row_step * cell : row_step * cell + len(local), 2 * cell : 2 * cell + 3] += local
        return matrix.tocsr()[:, 1:-1]

    def cube(along, across, axis):
        x, y, z = (along if k == axis else across for k in range(3))
        return sp.kron(sp.kron(x, y), z, "csr")

    nodal_mass = line([[4, 2, -1], [2, 16, 2], [-1, 2, 4]], 2)[1:-1] / (30 * side)
    edge_mass = sp.kron(sp.identity(side), np.array([[2, 1], [1, 2]]) / (6 * side))
    derivative = side * line([[-3, 4, -1], [1, -4, 3]], 2)
    linear_part = line([[2, 2, -1], [-1, 2, 2]], 2) / 3
    same, same_edges = sp.identity(2 * side - 1), sp.identity(2 * side)

    A = sp.block_diag([cube(edge_mass, nodal_mass, axis) for axis in range(3)])
    for normal in range(3):
        row = [sp.csr_matrix(((2 * side) ** 2 * (2 * side - 1), A.shape[0] // 3))] * 3
        for sign, component in ((1, (normal + 1) % 3), (-1, (normal + 2) % 3)):
            x, y, z = (
                same if k == normal else same_edges if k == component else derivative
                for k in range(3)
            )
            row[component] = sign * sp.kron(sp.kron(x, y), z)
        C = sp.hstack(row)
        A = A + C.T @ cube(nodal_mass, edge_mass, normal) @ C
    G = sp.vstack([cube(derivative, same, axis) for axis in range(3)], "csr")
    directions = [sp.kron(np.eye(3)[:, [k]], cube(linear_part, same, k), "csr") for k in range(3)]
    return A.tocsr(), G, directions


def test_second_order_edges_on_cubes():
    counts = []
    for side in (3, 8):
        A, G, directions = second_order_cubes(side)
        exact = np.random.default_rng(0).random(A.shape[0])
        amg = rapamg.AMG(A, gradient=G, edge_interpolations=directions)
        x = amg.solve(A @ exact, tol=1e-10)
        assert np.linalg.norm(x - exact) <= 1e-6 * np.linalg.norm(exact)
        counts.append(amg.last_solve.iterations)
    assert counts[1] <= min(30, 1.5 * counts[0])
