"""slow_link.py NAME NAME MICROSECONDS: two network interfaces, joined by a link with that delay.

It prints a line once they exist. It uses TUN devices, since some kernels lack netem.
"""

import contextlib
import fcntl
import os
import select
import struct
import sys
import time
from collections import deque

TUNSETIFF = 0x400454CA
IFF_TUN_WITHOUT_HEADER = 0x1001
LARGEST_PACKET = 1 << 16


def open_interface(name):
    end = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(end, TUNSETIFF, struct.pack("16sH22x", name.encode(), IFF_TUN_WITHOUT_HEADER))
    return end


def relay(first, second, delay):
    under_way = deque()
    while True:
        wait = max(0, under_way[0][0] - time.monotonic()) if under_way else None
        for end in select.select([first, second], [], [], wait)[0]:
            other = second if end == first else first
            under_way.append((time.monotonic() + delay, other, os.read(end, LARGEST_PACKET)))
        while under_way and under_way[0][0] <= time.monotonic():
            _, other, packet = under_way.popleft()
            with contextlib.suppress(OSError):  # that interface is not up yet
                os.write(other, packet)


ends = [open_interface(name) for name in sys.argv[1:3]]
print("ready", flush=True)
relay(*ends, float(sys.argv[3]) * 1e-6)
