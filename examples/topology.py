"""Finds the stiffest cantilever that fills 40% of a rectangle, and draws it.

usage: topology.py PICTURE.png [ELEMENTS_IN_HEIGHT [STEPS]]
"""

import itertools
import sys

import numpy as np
import torch
from matplotlib.figure import Figure
from rapamg.torch import Assembly, Solver
from torch import Tensor

VOLUME, POISSON, VOID, MOVE = 0.4, 0.3, 1e-4, 0.2


def element_matrix() -> Tensor:
    """Of a square in plane stress, by Gauss's rule. Its corners are 00, 01, 10 and 11 in x, y."""
    hooke = torch.tensor([[1, POISSON, 0], [POISSON, 1, 0], [0, 0, (1 - POISSON) / 2]])
    slope, matrix = torch.tensor([-1.0, 1.0]), torch.zeros(8, 8)
    for x, y in itertools.product(0.5 + slope / 12**0.5, repeat=2):
        strain = torch.zeros(3, 8)
        strain[0, 0::2] = strain[2, 1::2] = torch.kron(slope, torch.stack([1 - y, y]))
        strain[1, 1::2] = strain[2, 0::2] = torch.kron(torch.stack([1 - x, x]), slope)
        matrix += strain.T @ hooke @ strain / (4 * (1 - POISSON**2))
    return matrix


def smooth(design: Tensor, radius: int) -> Tensor:
    """The mean over a cone, which gives the struts a least width."""
    span = torch.arange(-radius, radius + 1.0)
    cone = (radius + 0.5 - torch.hypot(span[:, None], span)).clamp(min=0)
    both = torch.stack([design, torch.ones_like(design)])[:, None]
    total, weight = torch.conv2d(both, cone[None, None], padding=radius)[:, 0]
    return total / weight


def improve(design: Tensor, gain: Tensor, cost: Tensor) -> Tensor:
    """The optimality criterion, with the price of material found by bisection."""
    low, high = 1e-9, 1e15
    for _ in range(40):
        price = (low * high) ** 0.5
        new = design * (gain.clamp(min=0) / (price * cost)).sqrt()
        new = new.clamp(design - MOVE, design + MOVE).clamp(1e-3, 1)
        low, high = (price, high) if (cost * new).sum() > VOLUME else (low, price)
    return new


def main(path: str, height: int = 100, steps: int = 80) -> None:
    torch.set_default_dtype(torch.float64)
    torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
    width, element = 2 * height, element_matrix()
    # The nodes on the wall get negative numbers, which the assembly leaves out.
    nodes = torch.arange(-height - 1, width * (height + 1)).reshape(width + 1, height + 1)
    corners = nodes.unfold(0, 2, 1).unfold(1, 2, 1)
    unknowns = (2 * corners[..., None] + torch.arange(2)).flatten(2)
    rows, cols = torch.broadcast_tensors(unknowns[..., :, None], unknowns[..., None, :])
    load = torch.zeros(2 * width * (height + 1))
    load[2 * nodes[-1, height // 2] + 1] = -1

    assemble = Assembly(rows, cols, (len(load), len(load)))
    solve = Solver(coordinates=np.argwhere(np.ones((width, height + 1))), tol=1e-6)
    design = torch.full((width, height), VOLUME)
    for step in range(steps):
        density = smooth(design.requires_grad_(), radius=1 + height // 40)
        stiffness = VOID + (1 - VOID) * density**3
        compliance = load @ solve(assemble(stiffness[..., None, None] * element), load)
        (cost,) = torch.autograd.grad(density.mean(), design, retain_graph=True)
        (gain,) = torch.autograd.grad(-compliance, design)
        print(f"step {step}: compliance {compliance:.2f}, volume {density.mean():.3f}")
        design = improve(design.detach(), gain, cost)

    figure = Figure(figsize=(8, 4))
    axes = figure.add_axes((0, 0, 1, 1), frameon=False, xticks=[], yticks=[])
    axes.imshow(density.numpy(force=True).T, cmap="Greys", vmin=0, vmax=1, origin="lower")
    figure.savefig(path)


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    main(sys.argv[1], *map(int, sys.argv[2:]))
