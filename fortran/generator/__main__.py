"""Prints the Fortran module: python3 fortran/generator >fortran/rapamg.f90"""

import textwrap
from collections.abc import Iterable
from pathlib import Path
from string import Template

import declarations
import describers
from headers import Function, Headers

HERE = Path(__file__).resolve().parent
WIDTH = 100
# Fortran has no MPI_Comm of C's, so the call for its handles takes the plain name.
MPI_CALL = "rap_mpi_context_create"


def folded(line: str) -> str:
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    return " &\n".join(textwrap.wrap(line, WIDTH - 2, subsequent_indent=indent))


def section(items: Iterable[list[str]], depth: int = 1) -> str:
    paragraphs = ("\n".join(folded("    " * depth + line) for line in item) for item in items)
    return "\n\n".join(paragraphs)


def binding(h: Headers, f: Function) -> list[str]:
    if f.name == f"{MPI_CALL}_fortran":
        return declarations.interface(h, f, MPI_CALL, f"c, name='{f.name}'")
    return declarations.interface(h, f, f.name)


def module(h: Headers) -> str:
    generics = describers.generics()
    plain = [f for f in h.functions if not declarations.has_text(f) and f.name != MPI_CALL]
    wrappers = [declarations.text_wrapper(h, f) for f in h.functions if declarations.has_text(f)]
    specifics = [text.splitlines() for each in generics.values() for text in each.values()]
    return Template((HERE / "rapamg.f90.in").read_text()).substitute(
        handles=section(declarations.handle(name) for name in h.handles if name != "rap_vector"),
        constants=section(declarations.enum(name, values) for name, values in h.enums.items()),
        structs=section(declarations.struct(h, s) for s in h.structs.values()),
        callbacks=section((declarations.interface(h, f, f.name) for f in h.callbacks.values()), 2),
        functions=section((binding(h, f) for f in plain), 2),
        generics=section(describers.generic_interface(k, list(v)) for k, v in generics.items()),
        procedures=section(wrappers + specifics),
    )


print(module(Headers(HERE.parents[1] / "include")), end="")
