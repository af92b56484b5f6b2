"""Times a step through Python beside the same step through the C calls alone.

usage: python_step.py PROBLEM [cupy]
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import rapamg
from rapamg._arrays import wrap_dense
from rapamg._library import ffi, lib

REPEATS = 31


def main(spec: str, on_device: bool) -> None:
    host = rapamg.generate(spec)
    A: Any = host
    xp: Any = np
    if on_device:
        import cupy as xp  # type: ignore[no-redef]
        from cupyx.scipy.sparse import csr_matrix

        A = csr_matrix(host)
    amg = rapamg.AMG(A, backend="gpu" if on_device else "cpu")
    b, x = xp.ones(A.shape[0]), xp.zeros(A.shape[0])
    context, handle, matrix = amg._context, amg._handle.pointer, amg._a.pointer
    vectors = [wrap_dense(context, vector) for vector in (b, x)]

    def through_python() -> Any:
        amg.update(A, reuse="galerkin")
        return amg.solve(b)

    def through_c() -> Any:
        context.check(lib.rap_amg_update(handle, matrix, lib.RAP_REUSE_GALERKIN))
        context.check(lib.rap_amg_solve(handle, *(v.pointer for v in vectors), ffi.NULL, ffi.NULL))
        return x

    def seconds(step: Callable[[], Any]) -> float:
        start = time.perf_counter()
        step()
        return time.perf_counter() - start

    for step in (through_python, through_c):
        assert xp.linalg.norm(b - A @ step()) <= 1e-8 * xp.linalg.norm(b)
    pairs = [(seconds(through_python), seconds(through_c)) for _ in range(REPEATS)]
    python, c = (1e3 * statistics.median(times) for times in zip(*pairs, strict=True))
    ratio = statistics.median(ours / bare for ours, bare in pairs)
    print(f"{spec}: Python {python:.2f} ms, C {c:.2f} ms, median ratio {ratio:.3f}")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:] == ["cupy"])
