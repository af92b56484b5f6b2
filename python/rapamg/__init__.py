"""Algebraic multigrid whose setup is reused when only the values of the matrix change."""

from ._amg import AMG, Level
from ._assembly import Assembly
from ._errors import Error, InputError, NotConverged, OutOfMemory
from ._library import Report, lib, text
from ._problems import coordinates, generate
from ._products import Galerkin, Product

__version__ = text(lib.rap_version())

__all__ = [
    "AMG",
    "Assembly",
    "Error",
    "Galerkin",
    "InputError",
    "Level",
    "NotConverged",
    "OutOfMemory",
    "Product",
    "Report",
    "coordinates",
    "generate",
]
