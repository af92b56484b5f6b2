"""Steps through a diffusion problem whose coefficient moves, and plots the run.

usage: time_stepping.py PLOT.png [SIDE [STEPS]]
"""

import sys
import time

import numpy as np
import rapamg
from matplotlib.figure import Figure


def main(path: str, side: int = 300, steps: int = 12) -> None:
    figure = Figure(figsize=(10, 4), layout="constrained")
    convergence, cost = figure.add_subplot(1, 2, 1), figure.add_subplot(1, 2, 2)
    b = np.ones(side * side)
    amg = None
    for step in range(steps):
        A = rapamg.generate(f"diffusion2d:{side},time={0.002 * step}")
        residuals: list[float] = []
        start = time.perf_counter()
        if amg is None:
            amg = rapamg.AMG(A)
        else:
            amg.update(A)
        ready = time.perf_counter()
        amg.solve(b, residuals=residuals)
        prepare, solve = 1e3 * (ready - start), 1e3 * (time.perf_counter() - ready)

        print(f"step {step}: {amg.report.reuse}, {len(residuals) - 1} iterations")
        convergence.semilogy(residuals, color="C0", alpha=(step + 1) / steps)
        cost.bar(step, prepare, color="C1", label="setup or update" if step == 0 else None)
        cost.bar(step, solve, bottom=prepare, color="C0", label="solve" if step == 0 else None)
    convergence.set(xlabel="iteration", ylabel="relative residual", title="Later steps are darker")
    cost.set(xlabel="step", ylabel="ms", title="Time of each step")
    cost.legend()
    figure.savefig(path)


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    main(sys.argv[1], *map(int, sys.argv[2:]))
