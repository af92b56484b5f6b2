"""Unstructured, graded meshes in Gmsh's own order. Only making one needs Gmsh."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

# Adds a body to the model. Returns its dimension, and the nodes of its mesh at size 1.
Shape = Callable[[Any], tuple[int, float]]

SIMPLEX_TYPES = {2: 2, 3: 4}
HXT_ALGORITHM = 10


def bracket(cad: Any) -> tuple[int, float]:
    """An L-shaped part with three bores."""
    foot, back = cad.addBox(0, 0, 0, 3, 1, 0.5), cad.addBox(0, 0, 0, 0.5, 1, 2)
    body, _ = cad.fuse([(3, foot)], [(3, back)])
    bores = [cad.addCylinder(x, 0.5, -1, 0, 0, 2, 0.2) for x in (1.3, 2.4)]
    bores.append(cad.addCylinder(-1, 0.5, 1.4, 2, 0, 0, 0.25))
    cad.cut(body, [(3, bore) for bore in bores])
    return 3, 5.5


def wake(cad: Any) -> tuple[int, float]:
    """A channel with two obstacles."""
    channel = cad.addRectangle(0, 0, 0, 3, 1)
    obstacles = cad.addDisk(0.6, 0.48, 0, 0.12, 0.12), cad.addDisk(1.4, 0.6, 0, 0.2, 0.04)
    cad.cut([(2, channel)], [(2, obstacle) for obstacle in obstacles])
    return 2, 7.0


def grade(gmsh: Any, size: float) -> None:
    """The cells grow with their distance from the line x = z = 0.5."""
    fields = gmsh.model.mesh.field
    field = fields.add("MathEval")
    fields.setString(field, "F", f"{size} * (0.45 + 0.4 * sqrt((x - 0.5)^2 + (z - 0.5)^2))")
    fields.setAsBackgroundMesh(field)
    gmsh.option.setNumber("Mesh.MeshSizeExtendFromBoundary", 0)
    gmsh.option.setNumber("Mesh.MeshSizeFromPoints", 0)


def make_mesh(shape: Shape, nodes: int, path: Path) -> None:
    """Writes a mesh of about that many nodes, as `points` and the transpose of `cells`."""
    import gmsh

    gmsh.initialize()
    gmsh.option.setNumber("General.Verbosity", 1)
    dims, density = shape(gmsh.model.occ)
    gmsh.model.occ.synchronize()
    grade(gmsh, (density / nodes) ** (1 / dims))
    gmsh.option.setNumber("Mesh.Algorithm3D", HXT_ALGORITHM)
    gmsh.model.mesh.generate(dims)
    tags, points, _ = gmsh.model.mesh.getNodes()
    _, corners = gmsh.model.mesh.getElementsByType(SIMPLEX_TYPES[dims])
    gmsh.finalize()

    used, cells = np.unique(corners, return_inverse=True)
    by_tag = np.zeros((int(tags.max()) + 1, 3))
    by_tag[tags] = points.reshape(-1, 3)
    cells = np.sort(cells.reshape(-1, dims + 1), axis=1)
    cells = cells[np.lexsort(cells.T[::-1])]
    np.savez_compressed(
        path, points=by_tag[used, :dims].astype("f4"), cells=cells.T.astype("i4", order="C")
    )
