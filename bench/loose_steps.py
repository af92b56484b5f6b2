"""Times the steps of a sequence whose solves only go to a tenth of their first residual."""

import argparse
import time

import numpy as np
import rapamg

TOLERANCE = 0.1


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("problems", nargs="+", help="such as diffusion3d:50; they must have a time")
    add("--time-steps", type=float, nargs="+", default=[0.0002, 0.002], metavar="DT")
    add("--steps", type=int, default=40)
    return parser.parse_intermixed_args()


def iterations_of(amg: rapamg.AMG) -> int:
    assert isinstance(amg.last_solve, rapamg.Report)
    return int(amg.last_solve.iterations)


def run(problem: str, time_step: float, steps: int) -> str:
    """The matrix changes in place, and each solve starts from the last solution."""
    a = rapamg.generate(problem)
    amg = rapamg.AMG(a, backend="cpu", threads=1)
    b = np.ones(a.shape[0])
    x = amg.solve(b)
    updating = solving = 0.0
    iterations = 0
    for step in range(1, steps + 1):
        a.data[:] = rapamg.generate(f"{problem},time={step * time_step}").data
        first_residual = np.linalg.norm(b - a @ x)
        start = time.perf_counter()
        amg.update(a)
        updated = time.perf_counter()
        x = amg.solve(b, x, TOLERANCE, relative_to="first-residual", norm="plain")
        solving += time.perf_counter() - updated
        updating += updated - start
        iterations += iterations_of(amg)
        if np.linalg.norm(b - a @ x) > 1.001 * TOLERANCE * first_residual:
            raise SystemExit(f"{problem}: step {step} misses its tolerance")
    return (
        f"{problem}, time step {time_step:g}: {1e3 * (updating + solving) / steps:.2f} ms a step, "
        f"{iterations / steps:.1f} iterations, updates {updating / (updating + solving):.0%}"
    )


if __name__ == "__main__":
    options = parse_arguments()
    for name in options.problems:
        for length in options.time_steps:
            print(run(name, length, options.steps))
