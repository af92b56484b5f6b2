"""The C library. Its structs and enums are read from its own headers."""

from collections.abc import Callable
from functools import cache
from os.path import commonprefix
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeAlias

import cffi

CData: TypeAlias = Any

FOLDER = Path(__file__).parent

ffi: Any = cffi.FFI()
ffi.cdef((FOLDER / "declarations.h").read_text())
lib: Any = ffi.dlopen(str(FOLDER / "librapamg.so.0"))


def text(string: CData) -> str:
    return str(ffi.string(string), errors="replace")


@cache
def choices(enum: CData) -> dict[str, int]:
    """An enum's values, by names such as "l1-jacobi" for RAP_SMOOTHER_L1_JACOBI."""
    prefix = commonprefix(list(enum.relements)).rpartition("_")[0] + "_"
    return {
        name.removeprefix(prefix).lower().replace("_", "-"): value
        for name, value in sorted(enum.relements.items(), key=lambda item: item[1])
    }


def choose(enum: CData, option: str, name: object) -> int:
    names = choices(enum)
    if not isinstance(name, str) or name.lower() not in names:
        raise ValueError(f"{option} is {name!r}; it must be one of {', '.join(names)}")
    return names[name.lower()]


@cache
def field_types(struct: str) -> dict[str, CData]:
    fields = ffi.typeof(struct).fields
    return {name: field.type for name, field in fields if name not in ("struct_size", "reserved")}


@cache
def _pointer_and_size(struct: str) -> tuple[CData, int]:
    return ffi.typeof(f"{struct} *"), ffi.sizeof(struct)


def new_struct(struct: str, **fields: object) -> CData:
    """It keeps nothing alive that its fields point to."""
    pointer, fields["struct_size"] = _pointer_and_size(struct)
    return ffi.new(pointer, fields)


@cache
def _option_types(struct: str) -> dict[str, CData]:
    """Pointers and functions are not for users to set."""
    types = field_types(struct).items()
    return {name: kind for name, kind in types if kind.kind not in ("pointer", "function")}


def new_options(struct: str, options: dict[str, object], **fields: object) -> CData:
    """The struct for a user's options. None takes the default, and 0 is a true zero."""
    types = _option_types(struct)
    made = new_struct(struct, **fields)
    for name, value in options.items():
        if name not in types or name in fields:
            raise TypeError(f"there is no option {name!r}")
        if value is None:
            continue
        if types[name].kind == "enum":
            value = choose(types[name], name, value)
        try:
            setattr(made, name, lib.NONE if value == 0 and types[name].kind != "enum" else value)
        except (TypeError, OverflowError) as error:
            raise type(error)(f"{name} is {value!r}: {error}") from None
    return made


class Report(SimpleNamespace):
    """The fields of one of the library's reports, with enums as names."""


@cache
def _readers(struct: str) -> dict[str, Callable[[Any], object] | None]:
    """For each field of a report, what converts it, or None for a number."""
    readers: dict[str, Callable[[Any], object] | None] = {}
    for name, kind in field_types(struct).items():
        if kind.kind == "enum":
            names = {number: key for key, number in reversed(choices(kind).items())}
            readers[name] = names.__getitem__
        elif kind.kind == "primitive":
            readers[name] = None
        elif kind.item.cname == "char":
            readers[name] = text
    return readers


def read_report(struct: str, report: CData) -> Report:
    made = Report()
    fields = vars(made)
    for name, read in _readers(struct).items():
        value = getattr(report, name)
        fields[name] = read(value) if read else value
    return made
