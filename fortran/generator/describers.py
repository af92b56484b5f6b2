"""The generic functions that describe Fortran arrays, once for each type."""

VALUES = {
    "d": ("real(c_double)", "RAP_VALUE_DOUBLE"),
    "s": ("real(c_float)", "RAP_VALUE_FLOAT"),
    "z": ("complex(c_double_complex)", "RAP_VALUE_COMPLEX_DOUBLE"),
    "c": ("complex(c_float_complex)", "RAP_VALUE_COMPLEX_FLOAT"),
}
INDEX_BITS = {"32": (32, 32), "mixed": (64, 32), "64": (64, 64)}
TARGET = "pointer, contiguous, intent(in)"


def csr(name: str, index: str, value: str, tag: str) -> str:
    offset_bits, column_bits = INDEX_BITS[index]
    # An array that is too short shows as an nnz that the last offset does not match.
    return f"""function {name}(row_offsets, columns, values) result(csr)
    integer(c_int{offset_bits}_t), {TARGET} :: row_offsets(:)
    integer(c_int{column_bits}_t), {TARGET} :: columns(:)
    {value}, {TARGET} :: values(:)
    type(rap_csr) :: csr
    csr = rap_csr(value_type={tag}, index_type=RAP_INDEX_{index.upper()}, base=1)
    csr%rows = size(row_offsets, kind=c_int64_t) - 1
    csr%cols = csr%rows
    if (csr%rows < 0) return
    csr%row_offsets = c_loc(row_offsets)
    csr%nnz = row_offsets(ubound(row_offsets, 1, c_int64_t)) - 1
    csr%nnz = min(csr%nnz, size(columns, kind=c_int64_t), size(values, kind=c_int64_t))
    if (csr%nnz > 0) csr%columns = c_loc(columns)
    if (csr%nnz > 0) csr%values = c_loc(values)
end function"""


def array(name: str, rank: int, value: str, tag: str) -> str:
    return f"""function {name}(values) result(array)
    {value}, {TARGET} :: values({", ".join(":" * rank)})
    type(rap_array) :: array
    array = rap_array(rows=size(values, 1, c_int64_t), value_type={tag})
    array%cols = {"size(values, 2, c_int64_t)" if rank == 2 else "1"}
    if (array%rows > 0 .and. array%cols > 0) array%values = c_loc(values)
end function"""


def triplets(name: str, bits: int) -> str:
    # Arrays of different lengths get a count that the library refuses.
    return f"""function {name}(rows, row_indices, column_indices) result(triplets)
    integer(c_int{bits}_t), intent(in) :: rows
    integer(c_int{bits}_t), {TARGET} :: row_indices(:), column_indices(:)
    type(rap_triplets) :: triplets
    triplets = rap_triplets(rows=rows, index_type=RAP_INDEX_{bits}, base=1)
    triplets%count = size(row_indices, kind=c_int64_t)
    if (triplets%count /= size(column_indices, kind=c_int64_t)) triplets%count = -1
    if (triplets%count > 0) triplets%row_indices = c_loc(row_indices)
    if (triplets%count > 0) triplets%column_indices = c_loc(column_indices)
end function"""


def generics() -> dict[str, dict[str, str]]:
    """For each generic name, its specific functions by name."""
    csrs, arrays = {}, {}
    for letter, (value, tag) in VALUES.items():
        for index in INDEX_BITS:
            name = f"csr_of_{letter}_{index}"
            csrs[name] = csr(name, index, value, tag)
        for rank in (1, 2):
            name = f"array_of_{letter}_{rank}"
            arrays[name] = array(name, rank, value, tag)
    by_bits = {f"triplets_of_{bits}": triplets(f"triplets_of_{bits}", bits) for bits in (32, 64)}
    return {"rap_csr_of": csrs, "rap_array_of": arrays, "rap_triplets_of": by_bits}


def generic_interface(name: str, specifics: list[str]) -> list[str]:
    listed = ", ".join(specifics)
    return [
        f"interface {name}",
        f"    module procedure {listed}",
        "end interface",
        f"private :: {listed}",
    ]
