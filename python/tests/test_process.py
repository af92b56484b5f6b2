"""Finalisers, threads and child processes."""

import sys
import threading
from types import SimpleNamespace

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
