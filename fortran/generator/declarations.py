"""The Fortran for each kind of C declaration, as lines."""

from headers import Function, Headers, Struct, Variable

NUMBERS = {
    "int": "integer(c_int)",
    "int32_t": "integer(c_int32_t)",
    "uint32_t": "integer(c_int32_t)",
    "int64_t": "integer(c_int64_t)",
    "uint8_t": "integer(c_int8_t)",
    "size_t": "integer(c_size_t)",
    "double": "real(c_double)",
    "char": "character(kind=c_char)",
}
# A C pointer does not say whether it points to one value or to many.
ARRAY_ARGUMENTS = {"reports", "is_coarse"}
ZEROS = {
    "type(c_ptr)": "c_null_ptr",
    "type(c_funptr)": "c_null_funptr",
    NUMBERS["char"]: "c_null_char",
}


def indented(lines: list[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]


def is_text(v: Variable) -> bool:
    return v.base == "char" and v.pointers == 1


def has_text(f: Function) -> bool:
    return any(is_text(v) for v in [f.result, *f.arguments])


def handle(name: str) -> list[str]:
    return [f"type, bind(c) :: {name}", "    type(c_ptr) :: address = c_null_ptr", "end type"]


def enum(name: str, values: dict[str, int]) -> list[str]:
    return [f"! {name}"] + [f"integer(c_int), parameter :: {k} = {v}" for k, v in values.items()]


def base_type(h: Headers, base: str) -> str:
    if base in h.enums:
        return NUMBERS["int"]
    return "type(c_funptr)" if base in h.callbacks else NUMBERS.get(base, f"type({base})")


def value_type(h: Headers, v: Variable) -> str:
    """The type that holds the C variable itself. A handle stands for one pointer."""
    is_direct = v.pointers == (1 if v.base in h.handles else 0)
    return base_type(h, v.base) if is_direct else "type(c_ptr)"


def field(h: Headers, owner: Struct, v: Variable) -> str:
    kind = value_type(h, v)
    zero = f"{v.base}()" if kind == f"type({v.base})" else ZEROS.get(kind, "0")
    shape = f"({v.length})" if v.length else ""
    return f"{kind} :: {v.name}{shape} = {owner.size if v.name == 'struct_size' else zero}"


def struct(h: Headers, s: Struct) -> list[str]:
    return [f"type, bind(c) :: {s.name}", *indented([field(h, s, v) for v in s.fields]), "end type"]


def argument(h: Headers, v: Variable, is_callback: bool = False) -> str:
    if v.base in h.handles and v.pointers == 2:
        return f"type({v.base}), intent(out) :: {v.name}"
    # Without `target`, gfortran assumes that the library keeps no address that it is given, and
    # optimises away what a later call reads or writes through it.
    target = ", target" if v.base in ("void", *h.structs) and not is_callback else ""
    if v.base in h.handles or v.base == "void" or v.pointers == 0:
        return f"{value_type(h, v)}, value{target} :: {v.name}"
    intent = "in" if v.is_const else "inout"
    shape = "(*)" if is_text(v) or v.name in ARRAY_ARGUMENTS else ""
    return f"{base_type(h, v.base)}, intent({intent}){target} :: {v.name}{shape}"


def names_of(f: Function) -> str:
    return ", ".join(v.name for v in f.arguments)


def interface(h: Headers, f: Function, name: str, binding: str = "c") -> list[str]:
    is_subroutine = f.result.base == "void" and f.result.pointers == 0
    kind = "subroutine" if is_subroutine else "function"
    body = ["import", *(argument(h, v, f.name in h.callbacks) for v in f.arguments)]
    if not is_subroutine:
        body.append(f"{value_type(h, f.result)} :: {name}")
    return [f"{kind} {name}({names_of(f)}) bind({binding})", *indented(body), f"end {kind}"]


def text_wrapper(h: Headers, f: Function) -> list[str]:
    """A function that takes and returns Fortran strings in place of C's."""
    actuals = (f"trim({v.name})//c_null_char" if is_text(v) else v.name for v in f.arguments)
    call = f"in_c({', '.join(actuals)})"
    result = "character(:), allocatable" if is_text(f.result) else value_type(h, f.result)
    body = [
        f"character(*), intent(in) :: {v.name}" if is_text(v) else argument(h, v)
        for v in f.arguments
    ]
    body += [f"{result} :: answer", "interface"]
    body += indented(interface(h, f, "in_c", f"c, name='{f.name}'"))
    body += ["end interface", f"answer = {f'rap_text({call})' if is_text(f.result) else call}"]
    return [f"function {f.name}({names_of(f)}) result(answer)", *indented(body), "end function"]
