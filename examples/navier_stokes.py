"""Steady flow in a driven cavity, by Newton's method on scikit-fem's Taylor-Hood elements.

rapamg gets nothing but each Jacobian. Every step is checked against a direct solve.

usage: navier_stokes.py [SIDE [REYNOLDS]]
"""

import sys
from typing import Any

import numpy as np
import rapamg
import scipy.sparse
import scipy.sparse.linalg
import skfem
from numpy.typing import NDArray
from skfem.helpers import ddot, div, dot, grad, mul

Vector = NDArray[np.float64]


def linearised_convection(u: Any, v: Any, given: Any) -> Any:
    return dot(mul(grad(u), given.wind) + mul(grad(given.wind), u), v)


class Cavity:
    """The unknowns are the velocities and then the pressures, whose constant is free."""

    def __init__(self, side: int) -> None:
        ticks = np.linspace(0, 1, side + 1)
        element = skfem.ElementVector(skfem.ElementTriP2())
        self.velocity = skfem.Basis(skfem.MeshTri.init_tensor(ticks, ticks), element, intorder=5)
        self.pressure = self.velocity.with_element(skfem.ElementTriP1())
        viscous = skfem.BilinearForm(lambda u, v, _: ddot(grad(u), grad(v)))
        divergence = skfem.BilinearForm(lambda u, q, _: -div(u) * q)
        self.K = viscous.assemble(self.velocity)
        self.B = divergence.assemble(self.velocity, self.pressure)

        self.x = np.zeros(self.velocity.N + self.pressure.N)
        lid = self.velocity.get_dofs(lambda point: point[1] == 1).all("u^1")
        along = self.velocity.doflocs[0, lid]
        self.x[lid] = (along > 0) & (along < 1)
        self.free = np.setdiff1d(np.arange(len(self.x)), self.velocity.get_dofs().all())

    def newton_system(self, reynolds: float) -> tuple[Any, Vector]:
        u = self.x[: self.velocity.N]
        form = skfem.BilinearForm(linearised_convection)
        N = form.assemble(self.velocity, wind=self.velocity.interpolate(u))
        J: Any = scipy.sparse.bmat([[self.K / reynolds + N, self.B.T], [self.B, None]], "csr")
        residual = J @ self.x
        residual[: len(u)] -= N @ u / 2
        return J[self.free][:, self.free], -residual[self.free]

    def error(self, J: Any, b: Vector, step: Vector) -> float:
        """The direct solve sets the last pressure to zero."""
        direct = np.append(scipy.sparse.linalg.spsolve(J[:-1, :-1].tocsc(), b[:-1]), 0)
        direct[-self.pressure.N :] += step[-1]
        return float(np.linalg.norm(step - direct) / np.linalg.norm(direct))


def main(side: int = 32, last_reynolds: int = 400) -> None:
    cavity = Cavity(side)
    amg = None
    for number in range(12):
        reynolds = last_reynolds / 2 ** max(0, 3 - number)
        J, b = cavity.newton_system(reynolds)
        if amg is None:
            amg = rapamg.AMG(J)
        else:
            amg.update(J)
        residuals: list[float] = []
        step = amg.solve(b, residuals=residuals)
        cavity.x[cavity.free] += step

        change = np.linalg.norm(step) / np.linalg.norm(cavity.x)
        error = cavity.error(J, b, step)
        print(
            f"Re {reynolds:g}: change {change:.1e}, {amg.report.reuse},"
            f" {amg.report.schur_approximation}, {len(residuals) - 1} iterations,"
            f" {error:.1e} from the direct solve"
        )
        if not error < 1e-5:
            sys.exit("the step differs from the direct solve's")
        if change < 1e-5:
            return
    sys.exit("Newton's method has not converged")


if __name__ == "__main__":
    if len(sys.argv) > 3:
        sys.exit(__doc__)
    main(*map(int, sys.argv[1:]))
