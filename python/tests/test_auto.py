"""What reuse="auto" learns from loops that are not the library's."""

import inspect

import numpy as np
import pytest
import rapamg
import scipy.sparse.linalg as linalg

STEPS = 30
TOLERANCE = "rtol" if "rtol" in inspect.signature(linalg.cg).parameters else "tol"


def solve(A, b, M, tol=1e-8, method=linalg.cg):
    x, info = method(A, b, M=M, atol=0, **{TOLERANCE: tol})
    assert info == 0
    return x


def count_rebuilds(A, work):
    """Each step has new values, which need the same hierarchy."""
    amg, rebuilds = rapamg.AMG(A), 0
    for step in range(STEPS):
        work(amg, step)
        A.data *= 1.01
        amg.update(A)
        rebuilds += amg.report.reuse == "rebuild"
    return rebuilds


@pytest.mark.parametrize("method", [linalg.cg, linalg.gmres, linalg.bicgstab])
def test_more_solves_in_a_step_cause_no_rebuild(A, b, method):
    def work(amg, step):
        M = amg.aspreconditioner()
        for _ in range(1 + step // 4):
            solve(A, b, M, method=method)

    assert count_rebuilds(A, work) == 0


@pytest.mark.parametrize("tolerances", [[[1e-2, 1e-8]], [[1e-2], [1e-8]], [[1e-8], [1e-2]]])
def test_tolerances_that_take_turns_cause_no_rebuild(A, b, tolerances):
    def work(amg, step):
        for tol in tolerances[step % len(tolerances)]:
            solve(A, b, amg.aspreconditioner(), tol)

    assert count_rebuilds(A, work) == 0


def test_bursts_of_single_cycles_cause_no_rebuild(A, b):
    def work(amg, step):
        for _ in range(40 if step % 2 else 10):
            amg.apply(b)

    assert count_rebuilds(A, work) == 0


@pytest.mark.parametrize("reports", [lambda amg, b: amg.record_solve(10), rapamg.AMG.solve])
def test_a_report_replaces_the_count(A, b, reports):
    def work(amg, step):
        for _ in range(1 + 3 * step):
            amg.apply(b)
        reports(amg, b)

    assert count_rebuilds(A, work) == 0


def test_a_recorded_solve_is_judged_by_its_rate(A):
    def steady(amg, step):
        amg.record_solve(*((4, 1e-2) if step < 3 else (np.int32(16), np.float32(1e-8))))

    assert count_rebuilds(A, steady) == 0
    assert count_rebuilds(A, lambda amg, step: amg.record_solve(12, 1e-8 if step < 3 else 0.1)) > 0
    assert count_rebuilds(A, lambda amg, step: amg.record_solve(12, converged=step != 3)) == 1
    with pytest.raises(rapamg.InputError, match="reduction"):
        rapamg.AMG(A).record_solve(12, np.nan)


@pytest.mark.parametrize("through", ["aspreconditioner", "apply"])
def test_counted_cycles_show_a_hierarchy_that_no_longer_fits(through, error):
    A, b = rapamg.generate("diffusion2d:48"), np.ones(48 * 48)
    amg, depths = rapamg.AMG(A), []
    M = amg.aspreconditioner()
    if through == "apply":
        M = linalg.LinearOperator(A.shape, amg.apply, dtype=A.dtype)
    for step in range(1, STEPS):
        x = solve(A, b, M)
        assert error(A, x, b) < 1e-6
        A = rapamg.generate(f"diffusion2d:48,time={0.01 * step}")
        amg.update(A)
        depths.append(amg.report.reuse)
    assert 0 < depths.count("rebuild") < STEPS / 2
