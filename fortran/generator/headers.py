"""Reads the declarations of the C headers."""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cffi
import pycparser
from pycparser import c_ast

INTEGERS = {"int32_t", "int64_t", "uint8_t", "uint32_t", "size_t"}
SOURCE = """#include <rapamg/mpi.h>
enum { NONE = RAP_NONE, VERSION_MAJOR = RAP_VERSION_MAJOR, VERSION_MINOR = RAP_VERSION_MINOR,
       VERSION_PATCH = RAP_VERSION_PATCH };
"""


@dataclass(frozen=True)
class Variable:
    """A field, an argument or a result."""

    name: str
    base: str
    pointers: int = 0
    is_const: bool = False
    length: int = 0


@dataclass(frozen=True)
class Function:
    name: str
    result: Variable
    arguments: list[Variable]


@dataclass(frozen=True)
class Struct:
    name: str
    size: int
    fields: list[Variable]


def preprocess(include: Path) -> str:
    with tempfile.TemporaryDirectory() as stubs:
        Path(stubs, "stddef.h").touch()
        Path(stubs, "stdint.h").touch()
        Path(stubs, "mpi.h").write_text("typedef int MPI_Comm;")
        command = ["cc", "-E", "-P", "-nostdinc", "-U__GNUC__", f"-I{stubs}", f"-I{include}", "-"]
        return subprocess.check_output(command, input=SOURCE, text=True)


def variable(name: str, node: Any) -> Variable:
    pointers = length = 0
    while not isinstance(node, c_ast.TypeDecl):
        if isinstance(node, c_ast.ArrayDecl):
            length = int(node.dim.value)
        else:
            pointers += 1
        node = node.type
    return Variable(name, node.type.names[0], pointers, "const" in node.quals, length)


def function(name: str, node: Any) -> Function:
    arguments = [variable(each.name, each.type) for each in node.args.params if each.name]
    return Function(name, variable(name, node.type), arguments)


class Headers:
    def __init__(self, include: Path) -> None:
        self.enums: dict[str, dict[str, int]] = {}
        self.handles: list[str] = []
        self.structs: dict[str, Struct] = {}
        self.callbacks: dict[str, Function] = {}
        self.functions: list[Function] = []
        text = preprocess(include)
        # cffi knows the sizes and the values, but drops the names of arguments.
        self._ffi = cffi.FFI()
        self._ffi.cdef(text)
        prelude = "".join(f"typedef int {name};" for name in INTEGERS)
        for node in pycparser.CParser().parse(prelude + text).ext:
            self._add(node)

    def _values(self, enum: Any) -> dict[str, int]:
        constants = self._ffi.dlopen(None)
        names = [each.name for each in enum.values.enumerators]
        return {re.sub("^(RAP_)?", "RAP_", name): getattr(constants, name) for name in names}

    def _add(self, node: Any) -> None:
        inner = getattr(node.type, "type", None)
        if isinstance(node.type, c_ast.Enum):
            self.enums["macros"] = self._values(node.type)
        elif isinstance(node.type, c_ast.FuncDecl):
            self.functions.append(function(node.name, node.type))
        elif isinstance(inner, c_ast.FuncDecl):
            self.callbacks[node.name] = function(node.name, inner)
        elif isinstance(inner, c_ast.Enum):
            self.enums[node.name] = self._values(inner)
        elif isinstance(inner, c_ast.Struct) and inner.decls:
            fields = [variable(each.name, each.type) for each in inner.decls]
            self.structs[node.name] = Struct(node.name, self._ffi.sizeof(node.name), fields)
        elif isinstance(inner, c_ast.Struct):
            self.handles.append(node.name)
