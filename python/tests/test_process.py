"""Finalisers, threads and child processes."""

import multiprocessing
import sys
import threading
from types import SimpleNamespace

import numpy as np
import pytest
import rapamg
from rapamg._context import Context, Handle


class Device:
    """Stands for CuPy's."""

    depth = 0

    def __enter__(self):
        self.depth += 1

    def __exit__(self, *_):
        self.depth -= 1


def test_finalisers_run_with_the_context_s_device_current(monkeypatch):
    device, depths = Device(), []
    cupy = SimpleNamespace(cuda=SimpleNamespace(Device=lambda: device))
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    monkeypatch.setattr(Context, "_is_on_gpu", lambda _: True)
    context = Context(False, "cpu", None, None)
    Handle(context._access, None, lambda _: depths.append(device.depth))
    assert depths == [1] and device.depth == 0


def test_a_finaliser_neither_interrupts_nor_waits_for_another_thread_s_call(A):
    context, destroyed = rapamg.AMG(A)._context, []
    handle = Handle(context._access, "it", destroyed.append)
    with context.in_use():
        thread = threading.Thread(target=handle.close)
        thread.start()
        thread.join(timeout=60)
        assert not thread.is_alive() and not destroyed
    assert destroyed == ["it"]


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("inherits", [False, True])
def test_a_forked_child_solves_after_its_parent_used_threads(inherits, error):
    A = rapamg.generate("poisson5:200")
    b = np.ones(A.shape[0])
    amg = rapamg.AMG(A, backend="cpu", threads=2)
    x = amg.solve(b)
    assert error(A, x, b) < 1e-6

    def solve_again():
        mine = amg if inherits else rapamg.AMG(A, backend="cpu", threads=2)
        np.testing.assert_array_equal(mine.solve(b), x)

    child = multiprocessing.get_context("fork").Process(target=solve_again)
    child.start()
    child.join(timeout=120)
    status = child.exitcode
    child.kill()
    assert status == 0
    np.testing.assert_array_equal(amg.solve(b), x)
