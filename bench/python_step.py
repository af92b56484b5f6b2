"""Times a step through Python beside the same step through the C calls alone."""

import argparse
import json
import statistics
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import rapamg
from corpus import files
from corpus.arrays import Array, System
from rapamg._arrays import wrap_dense
from rapamg._library import ffi, lib, text


def parse_step_arguments(parser: argparse.ArgumentParser, backend_help: str) -> argparse.Namespace:
    """Adds what every benchmark of a step takes."""
    add = parser.add_argument
    add("problems", nargs="+", help="files of the corpus, or problems such as poisson7:100")
    add("--backend", choices=("cpu", "gpu"), default="cpu", help=backend_help)
    add("--tol", type=float, default=1e-8)
    add("--repeats", type=int, default=15, help="timed steps after the warm-up; default 15")
    options = parser.parse_intermixed_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    return options


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--cupy", action="store_true", help="the arrays are on the GPU; default: SciPy's")
    add("--json", type=Path, help="write the results there too, in rapamg-bench's form")
    return parse_step_arguments(parser, "for SciPy's arrays")


def load(problem: str) -> System:
    if problem.endswith(".petsc"):
        return files.read(Path(problem))
    is_solid = problem.startswith("elasticity")
    return System(rapamg.generate(problem), rapamg.coordinates(problem) if is_solid else None)


class Program:
    """One hierarchy for A x = b with b all ones, and two ways to take a step with it."""

    def __init__(self, system: System, options: argparse.Namespace) -> None:
        self.xp: Any = import_module("cupy") if options.cupy else np
        self.a, points = system
        if options.cupy:
            self.a = import_module("cupyx.scipy.sparse").csr_matrix(self.a)
        self.amg = rapamg.AMG(
            self.a,
            coordinates=None if points is None else self.xp.asarray(points),
            backend="gpu" if options.cupy else options.backend,
        )
        self.tolerance, self.factor = options.tol, 2.0
        self.b, self.x = self.xp.ones(self.a.shape[0]), self.xp.zeros(self.a.shape[0])
        self.context = self.amg._context
        self.vectors = [wrap_dense(self.context, vector) for vector in (self.b, self.x)]
        self.c_options = ffi.new("rap_solve_options *")
        self.c_options.struct_size = ffi.sizeof("rap_solve_options")
        self.c_options.tolerance = self.tolerance

    def through_python(self) -> Array:
        self.amg.update(self.a, reuse="galerkin")
        return self.amg.solve(self.b, tol=self.tolerance)

    def through_c(self) -> Array:
        handle, matrix = self.amg._handle.pointer, self.amg._a.pointer
        b, x = (vector.pointer for vector in self.vectors)
        self.context.check(lib.rap_amg_update(handle, matrix, lib.RAP_REUSE_GALERKIN))
        self.context.check(lib.rap_amg_solve(handle, b, x, self.c_options, ffi.NULL))
        return self.x

    def clock(self) -> float:
        self.context.check(lib.rap_context_synchronize(self.context.pointer))
        return time.perf_counter()

    def seconds(self, step: Callable[[], Array]) -> float:
        self.a.data *= self.factor
        self.factor = 1 / self.factor
        start = self.clock()
        step()
        return self.clock() - start

    def verified_residual(self, step: Callable[[], Array]) -> float:
        self.a.data *= 2
        norm = self.xp.linalg.norm
        residual = float(norm(self.b - self.a @ step()) / norm(self.b))
        if not residual <= 2 * self.tolerance:
            sys.exit(f"python_step.py: {step.__name__} leaves a residual of {residual:.1e}")
        return residual

    def describe_device(self) -> dict[str, Any]:
        report = ffi.new("rap_context_report *", {"struct_size": ffi.sizeof("rap_context_report")})
        self.context.check(lib.rap_context_get_report(self.context.pointer, report))
        return {"device": text(report.device_name), "threads": report.threads}


def measure(problem: str, options: argparse.Namespace) -> dict[str, Any]:
    program = Program(load(problem), options)
    name = "Python with CuPy" if options.cupy else "Python with SciPy"
    steps = {"rapamg": program.through_c, name: program.through_python}
    errors = [program.verified_residual(step) for step in steps.values()]
    pairs = [[program.seconds(step) for step in steps.values()] for _ in range(options.repeats)]
    c, python = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"{problem}: {name} {1e3 * python:.2f} ms, C {1e3 * c:.2f} ms, ratio {python / c:.3f}")
    measurements = [
        {"part": "interfaces", "task": "step", "library": library, "seconds": taken, "error": error}
        for library, taken, error in zip(steps, (c, python), errors, strict=True)
    ]
    return {
        "problem": problem,
        **program.describe_device(),
        "tolerance": options.tol,
        "measurements": measurements,
        "figures": {},
        "ratios": {f"interfaces step vs {name}": python / c},
        "best": {},
    }


def main() -> None:
    options = parse_arguments()
    try:
        runs = [measure(problem, options) for problem in options.problems]
    except (OSError, ValueError, rapamg.Error) as error:
        sys.exit(f"python_step.py: {error}")
    if options.json:
        options.json.write_text(json.dumps({"version": rapamg.__version__, "runs": runs}, indent=1))


if __name__ == "__main__":
    main()
