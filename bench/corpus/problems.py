"""The eleven problems, and their sizes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from . import elements, meshing, simplices, volumes
from .arrays import System

SIZES = ("full", "eighth", "tiny")


class MeshRecipe(NamedTuple):
    name: str
    shape: meshing.Shape
    nodes: tuple[int, int, int]  # at each size

    def path(self, folder: Path, size: str) -> Path:
        ending = ("", "8", "-tiny")[SIZES.index(size)]
        return folder / f"{self.name}{ending}.npz"

    def make(self, folder: Path, size: str) -> None:
        meshing.make_mesh(self.shape, self.nodes[SIZES.index(size)], self.path(folder, size))


class OnMesh(NamedTuple):
    discretise: Callable[[simplices.Mesh], System]
    mesh: MeshRecipe
    refinements: int = 0

    def assemble(self, meshes: Path, size: str) -> System:
        return self.discretise(simplices.load(self.mesh.path(meshes, size), self.refinements))


class OnGrid(NamedTuple):
    discretise: Callable[[int], System]
    sides: tuple[int, int, int]  # at each size

    def assemble(self, meshes: Path, size: str) -> System:
        return self.discretise(self.sides[SIZES.index(size)])


LARGE = MeshRecipe("large", meshing.bracket, (400_000, 50_000, 400))
SMALL = MeshRecipe("small", meshing.bracket, (40_000, 5_000, 100))
FLAT = MeshRecipe("flat", meshing.wake, (350_000, 44_000, 200))

PROBLEMS: dict[str, OnMesh | OnGrid] = {
    "tets": OnMesh(elements.diffusion, LARGE, 1),
    "unordered": OnMesh(partial(elements.diffusion, banded=False), LARGE, 1),
    "small-tets": OnMesh(elements.diffusion, LARGE),
    "triangles": OnMesh(elements.diffusion, FLAT, 2),
    "p2": OnMesh(partial(elements.diffusion, order=2), LARGE),
    "q2": OnGrid(elements.hexahedra, (50, 25, 5)),
    "cells": OnMesh(volumes.two_phases, LARGE),
    "reservoir": OnGrid(volumes.reservoir, (150, 75, 12)),
    "channel": OnGrid(volumes.channel, (128, 64, 10)),
    "solid-p1": OnMesh(elements.elasticity, LARGE),
    "solid-p2": OnMesh(partial(elements.elasticity, order=2), SMALL),
}
