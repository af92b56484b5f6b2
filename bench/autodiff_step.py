"""Times a forward and a backward pass through PyTorch or JAX, beside an update and two solves in C.

Both take new values at each step, and solve with the same two right sides on the same memory.
The backward pass gives the gradients for b and for all of A's values.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any, Protocol

import numpy as np
import rapamg
from corpus.arrays import System
from python_step import load, parse_step_arguments
from rapamg._arrays import wrap_dense
from rapamg._library import ffi, lib, new_struct


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("framework", choices=("torch", "jax"))
    add("--cpu-time", action="store_true", help="the process's CPU time, for one busy core")
    return parse_step_arguments(parser, "gpu needs CuPy, for C's arrays")


class Program(Protocol):
    """It solves A x = b and differentiates weights . x. Each call waits for the GPU."""

    def scale(self, factor: float) -> None: ...

    def step(self) -> Any:
        """x, the gradient for b, and that for the values if there is one."""

    def to_numpy(self, array: Any) -> Any: ...


class InC:
    def __init__(self, system: System, b: Any, weights: Any, options: argparse.Namespace) -> None:
        self.on_gpu = options.backend == "gpu"
        xp: Any = import_module("cupy") if self.on_gpu else np
        sparse: Any = import_module("cupyx.scipy.sparse" if self.on_gpu else "scipy.sparse")
        self.a = sparse.csr_matrix(system[0].copy())
        self.amg = rapamg.AMG(self.a, coordinates=system[1], backend=options.backend)
        self.context = self.amg._context
        self.results = [xp.empty(len(b)), xp.empty(len(b))]
        ops = lib.RAP_OP_NONE, lib.RAP_OP_TRANSPOSE
        self.solves = [
            (
                wrap_dense(self.context, xp.asarray(right_side)),
                wrap_dense(self.context, x),
                new_struct("rap_solve_options", tolerance=options.tol, op=op),
            )
            for right_side, x, op in zip((b, weights), self.results, ops, strict=True)
        ]

    def scale(self, factor: float) -> None:
        self.a.data *= factor
        self.context.check(lib.rap_context_synchronize(self.context.pointer))

    def step(self) -> Any:
        amg, check = self.amg._handle.pointer, self.context.check
        check(lib.rap_amg_update(amg, self.amg._a.pointer, lib.RAP_REUSE_GALERKIN))
        for b, x, options in self.solves:
            check(lib.rap_amg_solve(amg, b.pointer, x.pointer, options, ffi.NULL))
        check(lib.rap_context_synchronize(self.context.pointer))
        return self.results

    def to_numpy(self, array: Any) -> Any:
        return array.get() if self.on_gpu else array


class InTorch:
    def __init__(self, system: System, b: Any, weights: Any, options: argparse.Namespace) -> None:
        self.torch, ours = import_module("torch"), import_module("rapamg.torch")
        a, self.on_gpu = system[0], options.backend == "gpu"
        values, self.b, self.weights = (
            self.torch.tensor(array, device="cuda" if self.on_gpu else "cpu")
            for array in (a.data, b, weights)
        )
        self.a = ours.Matrix(values, a.indices, a.indptr)
        self.solver = ours.Solver(coordinates=system[1], reuse="galerkin", tol=options.tol)

    def wait(self) -> None:
        if self.on_gpu:
            self.torch.cuda.synchronize()

    def scale(self, factor: float) -> None:
        self.a = self.a.with_values(factor * self.a.values.detach())
        self.wait()

    def step(self) -> Any:
        inputs = self.b.requires_grad_(), self.a.values.requires_grad_()
        x = self.solver(self.a, self.b)
        gradients = self.torch.autograd.grad(x, inputs, self.weights)
        self.wait()
        return x, *gradients

    def to_numpy(self, array: Any) -> Any:
        return array.numpy(force=True)


class InJax:
    def __init__(self, system: System, b: Any, weights: Any, options: argparse.Namespace) -> None:
        jax = self.jax = import_module("jax")
        ours, a = import_module("rapamg.jax"), system[0]
        jax.config.update("jax_enable_x64", True)
        jax.config.update("jax_default_device", jax.devices(options.backend)[0])
        self.a = ours.Matrix(a.data, a.indices, a.indptr)
        self.vectors = jax.device_put((b, weights))
        solver = ours.Solver(coordinates=system[1], reuse="galerkin", tol=options.tol)

        def both_passes(a: Any, b: Any, weights: Any) -> Any:
            x, backward = jax.vjp(lambda b, values: solver(a.with_values(values), b), b, a.values)
            return x, *backward(weights)

        self.both_passes = jax.jit(both_passes)

    def scale(self, factor: float) -> None:
        self.a = self.jax.block_until_ready(self.a.with_values(factor * self.a.values))

    def step(self) -> Any:
        return self.jax.block_until_ready(self.both_passes(self.a, *self.vectors))

    def to_numpy(self, array: Any) -> Any:
        return np.asarray(array)


def verify(program: Program, a: Any, b: Any, weights: Any, tolerance: float) -> None:
    """By SciPy's products, with the values doubled."""
    program.scale(2)
    x, y, *for_values = (program.to_numpy(array) for array in program.step())
    program.scale(0.5)
    pairs = [(2 * (a @ x), b), (2 * (a.T @ y), weights)]
    pairs += [(found, -np.repeat(y, np.diff(a.indptr)) * x[a.indices]) for found in for_values]
    for found, expected in pairs:
        error = np.linalg.norm(found - expected) / np.linalg.norm(expected)
        if not error <= 2 * tolerance:
            sys.exit(f"autodiff_step.py: {type(program).__name__} has an error of {error:.1e}")


def seconds(program: Program, factor: float, clock: Callable[[], float]) -> float:
    program.scale(factor)
    start = clock()
    program.step()
    return clock() - start


def measure(problem: str, options: argparse.Namespace) -> None:
    system = load(problem)
    b = np.ones(system[0].shape[0])
    weights = np.linspace(1, 2, len(b))
    kinds = InC, InTorch if options.framework == "torch" else InJax
    programs: list[Program] = [kind(system, b, weights, options) for kind in kinds]
    for program in programs:
        program.step()
        verify(program, system[0], b, weights, options.tol)
    clock = time.process_time if options.cpu_time else time.perf_counter
    factors = [0.5 if k % 2 else 2.0 for k in range(options.repeats)]
    pairs = [[seconds(program, factor, clock) for program in programs] for factor in factors]
    c, ours = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(
        f"{problem}: {options.framework} {1e3 * ours:.2f} ms, C {1e3 * c:.2f} ms, "
        f"ratio {ours / c:.3f}"
    )


def main() -> None:
    options = parse_arguments()
    try:
        for problem in options.problems:
            measure(problem, options)
    except (OSError, ValueError, rapamg.Error) as error:
        sys.exit(f"autodiff_step.py: {error}")


if __name__ == "__main__":
    main()
