"""A solve is for what the matrix last given now holds, and for b as it was given, or it raises."""

import numpy as np
import pytest
import rapamg
import scipy.sparse as sp
import scipy.sparse.linalg as linalg

SIDE = 20
ROWS = SIDE * SIDE


@pytest.fixture
def A():
    """Of whole numbers, and not symmetric, so that a value in a wrong place shows."""
    matrix = sp.csr_matrix(rapamg.generate(f"poisson5:{SIDE}").sign())
    matrix.data *= np.random.default_rng(1).integers(4, 8, matrix.nnz)
    matrix.setdiag(28)
    return matrix


def unsorted(A):
    order = np.lexsort((-A.indices, np.repeat(np.arange(ROWS), np.diff(A.indptr))))
    return sp.csr_matrix((A.data[order], A.indices[order], A.indptr.copy()))


def csr_with_duplicates(A):
    halves = np.column_stack([A.data + 1, -np.ones(A.nnz)]).ravel()
    return sp.csr_matrix((halves, np.repeat(A.indices, 2), 2 * A.indptr))


def coo_with_duplicates(A):
    triplets = csr_with_duplicates(A).tocoo()
    order = np.random.default_rng(2).permutation(triplets.nnz)
    return sp.coo_matrix((triplets.data[order], (triplets.row[order], triplets.col[order])))


def with_arrays(A, **arrays):
    A = A.copy()
    vars(A).update(arrays)
    return A


FORMS = {
    "csr": lambda A: A.copy(),
    "csr_array": lambda A: sp.csr_array(A, copy=True),
    "csc": lambda A: A.tocsc(),
    "csc_array": lambda A: sp.csc_array(A),
    "bsr": lambda A: A.tobsr((2, 4)),
    "coo": lambda A: A.tocoo(copy=True),
    "dia": lambda A: A.todia(),
    "unsorted": unsorted,
    "csr with duplicates": csr_with_duplicates,
    "coo with duplicates": coo_with_duplicates,
    "integer": lambda A: A.astype(np.int32),
    "integer with duplicates": lambda A: coo_with_duplicates(A).astype(np.int64, copy=False),
    "strided values": lambda A: with_arrays(A, data=np.repeat(A.data, 2)[::2]),
    "spare room": lambda A: with_arrays(A, data=np.r_[A.data, 9], indices=np.r_[A.indices, 0]),
    "wide indices": lambda A: with_arrays(
        A, indices=A.indices.astype(np.int64), indptr=A.indptr.astype(np.int64)
    ),
}
INDEXABLE = {
    "csr": FORMS["csr"],
    "csc": FORMS["csc"],
    "lil": lambda A: A.tolil(),
    "dok": lambda A: A.todok(),
    "dense": lambda A: A.toarray(),
    "dense by columns": lambda A: A.toarray(order="F"),
}


@pytest.mark.parametrize("form", FORMS)
def test_new_data_is_followed(A, b, form, error):
    given = FORMS[form](A)
    amg = rapamg.AMG(given)
    given.data *= 2
    assert abs(amg.levels[0].A - 2 * A).max() == 0
    assert error(2 * A, amg.solve(b), b) < 1e-6

    replaced, kept = given.data, given.data.copy()
    given.data = 3 * given.data
    assert abs(amg.levels[0].A - 6 * A).max() == 0
    assert error(6 * A.T, amg.solve(b, trans="T"), b) < 1e-6
    np.testing.assert_array_equal(replaced, kept)
    given.data *= -1
    assert error(-6 * A, amg.solve(b), b) < 1e-6


@pytest.mark.parametrize("form", ["csr", "csc", "coo with duplicates"])
def test_each_type_is_followed(A, b, form, dtype, error):
    given, b = FORMS[form](A), b.astype(dtype)
    given.data = given.data.astype(dtype)
    amg = rapamg.AMG(given)
    factor = 2 + 1j if dtype.kind == "c" else 2
    given.data *= factor
    assert error(factor * A, amg.solve(b, tol=1e-5), b) < 1e-3


@pytest.mark.parametrize("form", FORMS)
def test_only_the_matrix_last_given_is_followed(A, b, form, error):
    first, second = A.copy(), FORMS[form](2 * A)
    amg = rapamg.AMG(first)
    amg.update(second)
    np.testing.assert_array_equal(first.data, A.data)
    first.data[:] = np.nan
    second.data *= 2
    assert error(4 * A, amg.solve(b), b) < 1e-6


@pytest.mark.parametrize("form", FORMS)
def test_an_operator_is_taken_as_it_is(A, b, form, error):
    amg, given = rapamg.AMG(A), FORMS[form](A)
    for factor in (2, 4):
        given.data *= 2
        assert error(factor * A, amg.solve(b, operator=given), b) < 1e-6


@pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
@pytest.mark.parametrize("form", INDEXABLE)
def test_entries_are_followed_within_the_pattern(A, b, form, error):
    given = INDEXABLE[form](A)
    amg = rapamg.AMG(given)
    for place, value in [((5, 5), 99), ((0, 1), 0), ((0, 1), -2)]:
        given[place] = value
        assert error(given, amg.solve(b), b) < 1e-6
    given[0, 7] = -1
    with pytest.raises(rapamg.InputError, match="call update"):
        amg.solve(b)
    with pytest.raises(rapamg.InputError, match="pattern"):
        amg.update(given, reuse="galerkin")
    with pytest.raises(rapamg.Error, match="last update failed"):
        amg.solve(b)
    amg.update(given)
    assert amg.report.reuse == "rebuild" and error(given, amg.solve(b), b) < 1e-6


def drop_an_entry(matrix):
    matrix.data[matrix.data == -4] = 0
    if matrix.format != "dia":
        matrix.eliminate_zeros()


@pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
@pytest.mark.parametrize(
    ("form", "change"),
    [
        ("unsorted", lambda A: A.sort_indices()),
        ("csr with duplicates", lambda A: A.sum_duplicates()),
        ("coo with duplicates", lambda A: A.sum_duplicates()),
        ("spare room", lambda A: A.prune()),
        *((form, drop_an_entry) for form in ["csr", "csc", "coo", "bsr", "dia"]),
        *((form, lambda A: A.setdiag(40)) for form in ["csr", "csc", "coo", "dia"]),
    ],
)
def test_values_that_move_within_the_arrays_are_followed(A, b, form, change, error):
    given = FORMS[form](A)
    amg = rapamg.AMG(given)
    change(given)
    assert error(given, amg.solve(b), b) < 1e-6
    given.data *= 2
    assert error(given, amg.solve(b), b) < 1e-6


def test_indices_that_are_written_to_are_followed(A, b, error):
    """SciPy goes on believing that the rows are sorted."""
    assert A.has_canonical_format
    amg = rapamg.AMG(A)
    A.data[1:3] = -1, -9
    A.indices[1:3] = A.indices[2], A.indices[1]
    assert error(A.toarray(), amg.solve(b), b) < 1e-6


def add_to(name, position, step=1):
    def change(matrix):
        getattr(matrix, name)[position] += step

    return change


@pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
@pytest.mark.parametrize(
    ("form", "change"),
    [
        ("csr", add_to("indices", 2)),
        ("csc", add_to("indices", 2)),
        ("bsr", add_to("indices", 1)),
        ("coo", add_to("col", 2)),
        ("dia", add_to("offsets", -1)),
        ("csr", add_to("indptr", 2, -1)),
        ("csr", lambda A: A.setdiag(-1, 3)),
        ("dia", lambda A: A.data.__setitem__(A.data == 0, -1)),
    ],
)
def test_new_entries_need_an_update(A, b, form, change, error):
    A.setdiag(60)
    given = FORMS[form](A)
    amg = rapamg.AMG(given)
    change(given)
    with pytest.raises(ValueError, match="call update"):
        amg.solve(b)
    assert abs(amg.levels[0].A - given.toarray()).max() == 0
    amg.update(given)
    assert error(given.toarray(), amg.solve(b), b) < 1e-6


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "dia"])
def test_another_size_needs_an_update(A, b, form, error):
    given = FORMS[form](A)
    amg = rapamg.AMG(given)
    given.resize((300, 300))
    with pytest.raises(ValueError, match="call update"):
        amg.solve(b)
    amg.update(given)
    assert error(given, amg.solve(b[:300]), b[:300]) < 1e-6


@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_broken_arrays_raise(A, b, form):
    given = FORMS[form](A)
    amg = rapamg.AMG(given)
    data, given.data = given.data, given.data[:-1]
    with pytest.raises(ValueError):
        amg.solve(b)
    given.data = data
    (given.col if form == "coo" else given.indices)[-1] = 10**9
    with pytest.raises(ValueError):
        amg.solve(b)


def test_sorted_csr_is_borrowed_and_other_formats_are_converted_once(A, b, monkeypatch):
    assert np.shares_memory(rapamg.AMG(A)._a._borrowed, A.data)
    given = coo_with_duplicates(A)
    amg = rapamg.AMG(given)
    monkeypatch.setattr(rapamg._layouts.Layout, "_plan", None)
    amg.update(coo_with_duplicates(2 * A))
    amg.solve(b)


@pytest.mark.parametrize("form", ["csr", "csc"])
@pytest.mark.parametrize("change", ["scale", "replace", "prune"])
def test_a_preconditioner_stays_one_while_the_matrix_changes(form, change, error):
    """New values under the old smoother would make the cycle indefinite."""
    given, b = rapamg.generate("poisson5:20").asformat(form), np.ones(ROWS)
    M, steps = rapamg.AMG(given).aspreconditioner(), []
    if change == "scale":
        given.data *= 50
    elif change == "replace":
        given.data = 50 * given.data
    else:
        given[0, 1] = given[1, 0] = 0
        given.eliminate_zeros()
    x, info = linalg.cg(given, b, M=M, atol=0, callback=steps.append)
    assert info == 0 and len(steps) < 12 and error(given, x, b) < 1e-4


@pytest.mark.parametrize(
    "mistake",
    [
        lambda A: ("a.mtx",),
        lambda A: (2 * A, "best"),
        lambda A: (2j * A,),
        lambda A: (np.nan * A,),
        lambda A: (A[:, :-1],),
    ],
)
def test_nothing_answers_after_a_failed_update(A, b, mistake, error):
    amg = rapamg.AMG(A)
    M, finest = amg.aspreconditioner(), amg.levels[0]
    M @ b
    with pytest.raises((TypeError, ValueError)):
        amg.update(*mistake(A))
    for use in (lambda: amg.solve(b), lambda: M @ b, lambda: finest.A, lambda: amg.report):
        with pytest.raises(rapamg.Error, match="last update failed") as caught:
            use()
        assert caught.value.status == "RAP_ERROR_STAGE_ORDER"
    amg.update(3 * A)
    assert error(3 * A, amg.solve(b), b) < 1e-6


def test_single_precision_refuses_to_round_the_problem(A, b, single, error):
    narrow = A.astype(single)
    amg, wide = rapamg.AMG(narrow), np.result_type(single, np.float64)
    for rounded in (b, b.astype(wide), np.full(ROWS, 1e-60), np.full(ROWS, 1e60), [2**24 + 1]):
        with pytest.raises(TypeError, match=f"b has .* would be rounded to {single}"):
            amg.solve(rounded)
    with pytest.raises(rapamg.InputError, match="NaN"):
        amg.solve(np.full(ROWS, np.nan))
    ones = np.ones(ROWS)
    assert error(A, amg.solve(ones, x0=b, tol=1e-4), ones) < 1e-3
    with pytest.raises(TypeError, match="the operator has"):
        amg.solve(ones, operator=A / 3)
    narrow.data = A.data / 3
    with pytest.raises(TypeError, match="A has"):
        amg.solve(ones)
    with pytest.raises(TypeError, match="A has"):
        amg.update(A / 3)
    amg.update(A / 4)
    assert error(A / 4, amg.solve(ones, tol=1e-4), ones) < 1e-3


@pytest.mark.parametrize("single", [np.float32], indirect=True)
def test_single_precision_preconditions_double(b, single, error):
    A = rapamg.generate(f"diffusion2d:{SIDE}")
    x, info = linalg.cg(A, b, M=rapamg.AMG(A.astype(single)).aspreconditioner(), atol=0)
    assert info == 0 and x.dtype == np.float64 and error(A, x, b) < 1e-4
