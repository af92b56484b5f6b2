"""rapamg.torch against PyTorch's dense inverse, on the GPU if PyTorch has one."""

import copy
import pickle
import unittest
import warnings
import weakref
from unittest import mock

import numpy as np
import rapamg
import scipy.sparse.linalg
import small_systems
import torch
from rapamg.torch import Assembly, Matrix, Solver
from small_systems import OPTIONS, noise, nonsymmetric, rows_of, run_manual, springs
from torch.autograd import forward_ad, grad, gradcheck, gradgradcheck

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def setUpModule():
    warnings.filterwarnings("ignore", "Sparse ... tensor support is in beta")


def tensor(array, requires_grad=False):
    return torch.tensor(array, device=DEVICE, requires_grad=requires_grad)


def assert_close(found, expected, tolerance=1e-9):
    pair = (a.numpy(force=True) if torch.is_tensor(a) else a for a in (found, expected))
    small_systems.assert_close(*pair, tolerance)


class System:
    def __init__(self, side=4, dtype=np.float64, columns=(), **options):
        self.scipy = A = nonsymmetric(side, dtype)
        self.values, self.b = tensor(A.data, True), tensor(noise((side**2, *columns), dtype), True)
        self.inputs = self.values, self.b
        self.A, self.solver = Matrix(self.values, A.indices, A.indptr), Solver(**OPTIONS | options)

    def solve(self, values, b):
        return self.solver(self.A.with_values(values), b)

    def reference(self, values, b):
        places = tensor(rows_of(self.scipy)), tensor(self.scipy.indices).long()
        return torch.linalg.inv(values.new_zeros(self.A.shape).index_put(places, values)) @ b

    def compare(self, transform, *inputs, tolerance=1e-9):
        """What it makes of our solve must be what it makes of the dense one."""
        results = [
            transform(solve)(*inputs or self.inputs) for solve in (self.solve, self.reference)
        ]
        for found, expected in zip(*(r if type(r) is tuple else [r] for r in results), strict=True):
            assert_close(found, expected, tolerance)


def loss(solve):
    return lambda *inputs: solve(*inputs).abs().pow(3).sum()


def gradients(solve):
    return lambda *inputs: (solve(*inputs), *grad(loss(solve)(*inputs), inputs))


class Derivatives(unittest.TestCase):
    def test_each_type_and_shape(self):
        for dtype in (np.float64, np.complex128, np.float32, np.complex64):
            is_single = np.finfo(dtype).bits == 32
            for columns in ((), (1,), (5,)):
                with self.subTest(dtype=dtype, columns=columns):
                    system = System(12, dtype, columns, tol=1e-5 if is_single else 1e-12)
                    system.compare(gradients, tolerance=1e-3 if is_single else 1e-9)
                    self.assertGreater(system.solver.report.levels, 1)

    def test_against_differences(self):
        for dtype, columns in ((np.float64, ()), (np.complex128, (2,))):
            with self.subTest(dtype=dtype):
                system = System(3, dtype, columns)
                # The hierarchy changes between solves, which moves x within the tolerance.
                checks = {"nondet_tol": 1e-8, "fast_mode": dtype != np.float64 or DEVICE != "cpu"}
                gradcheck(system.solve, system.inputs, check_forward_ad=True, **checks)
                gradgradcheck(system.solve, system.inputs, check_fwd_over_rev=True, **checks)

    def test_hessians(self):
        system, func = System(3), torch.func
        for outer in (func.jacfwd, func.jacrev):
            for inner in (func.jacfwd, func.jacrev):
                with self.subTest(outer=outer.__name__, inner=inner.__name__):
                    system.compare(lambda solve, f=outer, g=inner: f(g(loss(solve))))

    def test_third_derivatives(self):
        system = System(3, np.complex128, (2,))

        def thrice(solve):
            def run(*inputs):
                result = loss(solve)(*inputs)
                for _ in range(3):
                    found = grad(result, inputs, create_graph=True)
                    result = sum(each.abs().pow(2).sum() for each in found) ** 0.25
                return found

            return run

        system.compare(thrice)

    def test_vmap(self):
        system = System()
        values = system.values * (1 + 0.1 * tensor(noise((3, system.scipy.nnz))))
        many = tensor(noise((16, 3, 2)))
        system.compare(lambda solve: torch.vmap(solve, (None, 1)), system.values, many)
        self.assertEqual(len(system.solver.last_solve), 6)
        system.compare(lambda solve: torch.vmap(solve, (0, 1)), values, many)
        system.compare(lambda f: torch.vmap(torch.func.grad(loss(f)), (0, None)), values, system.b)
        system.compare(lambda f: torch.vmap(torch.func.grad(loss(f)), (None, 1)), values[0], many)

    def test_a_backward_pass_is_for_its_own_matrix(self):
        for reuse in ("auto", "galerkin", "rebuild"):
            system = System(12, reuse=reuse)
            scales = tensor(10 ** noise((144,))[rows_of(system.scipy)])

            def chain(solve, scales=scales):
                return gradients(lambda v, b: solve(-3 * v, solve(scales * v, solve(v, b))))

            system.compare(chain)

    def test_a_backward_pass_after_another_pattern(self):
        first, second = System(6), System(9)
        x = first.solve(*first.inputs)
        assert_close(first.solver(second.A, second.b), second.reference(*second.inputs))
        transposed = first.scipy.T.tocsr()[::-1, ::-1] @ first.scipy
        first.solver(transposed, first.b)
        expected = grad(first.reference(*first.inputs).sum(), first.values)
        assert_close(grad(x.sum(), first.values)[0], expected[0])

    def test_another_pattern_rebuilds_at_any_depth(self):
        system = System(6, reuse="galerkin")
        wider = system.scipy @ system.scipy
        x = system.solver(wider, system.solve(*system.inputs))
        expected = torch.linalg.inv(tensor(wider.toarray())) @ system.reference(*system.inputs)
        assert_close(grad(x.sum(), system.values)[0], grad(expected.sum(), system.values)[0])

    def test_derivatives_for_the_latest_matrix_make_no_update(self):
        system, lib = System(6, reuse="rebuild"), rapamg._library.lib
        system.solve(*system.inputs)

        def twice_backward():
            (first,) = grad(loss(system.solve)(*system.inputs), system.values, create_graph=True)
            grad(first.sum(), system.inputs)

        for run in (
            twice_backward,
            lambda: torch.func.jvp(system.solve, system.inputs, system.inputs),
        ):
            update = mock.Mock(wraps=lib.rap_amg_update)
            with mock.patch.dict(vars(lib), rap_amg_update=update):
                run()
            self.assertEqual(update.call_count, 1)

    def test_forward_mode_under_no_grad_records_nothing(self):
        system = System()
        with torch.no_grad(), forward_ad.dual_level():
            b = forward_ad.make_dual(system.b, system.b)
            x, tangent = forward_ad.unpack_dual(system.solve(system.values, b))
        assert_close(tangent, x)
        self.assertFalse(tangent.requires_grad)

    def test_a_sparse_tensor_may_change_before_the_backward_pass(self):
        system = System()
        A = system.scipy
        (expected,) = grad(system.reference(*system.inputs).sum(), system.b)
        places = tensor(np.stack([rows_of(A), A.indices]))
        for make in (
            lambda v: torch.sparse_csr_tensor(tensor(A.indptr), tensor(A.indices), v, A.shape),
            lambda v: torch.sparse_coo_tensor(places, v, A.shape, is_coalesced=True),
        ):
            values = tensor(A.data)
            x = system.solver(make(values), system.b)
            values.mul_(2)
            assert_close(grad(x.sum(), system.b)[0], expected)

    def test_overwritten_values_are_solved_for_and_refused_backward(self):
        system = System()
        x = system.solve(*system.inputs)
        with torch.no_grad():
            system.values.mul_(2)
        assert_close(system.solve(*system.inputs), x / 2)
        with self.assertRaisesRegex(RuntimeError, "modified by an inplace operation"):
            x.sum().backward()

    def test_a_matrix_of_scipy_may_change_before_the_backward_pass(self):
        system = System()
        x = system.solver(system.scipy, system.b)
        system.scipy.data *= 2
        expected = grad(system.reference(*system.inputs).sum(), system.b)
        assert_close(grad(x.sum(), system.b)[0], expected[0])

    def test_a_singular_system(self):
        rows, cols, element = springs(40)
        assemble = Assembly(rows[1:], cols[1:], (40, 40), device=DEVICE)
        solver, b = Solver(null_space="constant", **OPTIONS), tensor(np.eye(40)[0] - np.eye(40)[-1])
        k = tensor(2 + noise((39,)), True)
        (b @ solver(assemble(k[:, None, None] * tensor(element)), b)).backward()
        assert_close(k.grad, -1 / k**2)


class Assemblies(unittest.TestCase):
    def test_the_manual(self):
        assert_close(run_manual("torch")["gradient"], np.full(100, -0.25), 1e-7)

    def test_springs_in_series(self):
        """The end moves by the sum of 1 / k."""
        rows, cols, element = springs(50)
        assemble, solver = Assembly(tensor(rows), tensor(cols), (50, 50)), Solver(**OPTIONS)

        def end(k):
            return solver(assemble(k[:, None, None] * tensor(element)), tensor(np.eye(50)[-1]))[-1]

        k = tensor(2 + noise((50,)), True)
        assert_close(end(k), (1 / k).sum())
        assert_close(grad(end(k), k)[0], -1 / k**2)
        assert_close(torch.func.hessian(end)(k), torch.diag(2 / k**3))
        assert_close(
            torch.vmap(end)(torch.stack([k, 2 * k])), (1 / k).sum() * tensor(np.array([1, 0.5]))
        )

    def test_against_differences(self):
        rows, cols, _ = springs(4)
        assemble, values = (
            Assembly(rows, cols, (4, 4), device=DEVICE),
            tensor(noise((4, 2, 2)), True),
        )
        gradcheck(lambda v: assemble(v).values, values, check_forward_ad=True)
        gradgradcheck(lambda v: assemble(v).values ** 2, values, nondet_tol=1e-12)
        expected = rapamg.Assembly(rows, cols, (4, 4))(values.numpy(force=True)).toarray()
        assert_close(assemble(values) @ tensor(np.eye(4)), expected, 0)


class Inputs(unittest.TestCase):
    def test_sparse_tensors(self):
        system = System()
        x, for_values, _ = gradients(system.reference)(*system.inputs)
        dense = tensor(system.scipy.toarray())
        for A in (dense.to_sparse_csr(), dense.to_sparse_coo()):
            assert_close(system.solver(A.requires_grad_(), system.b), x)
            (found,) = grad(loss(system.solver)(A, system.b), A)
            assert_close(found.to_dense()[dense != 0], for_values)
        for A in (dense.to_sparse_csc(), dense.to_sparse_bsr((2, 2))):
            assert_close(system.solver(A, system.b), x)
        assert_close(system.solver(system.scipy.tocoo(), system.b), x)

    def test_complex_triplets_with_duplicates(self):
        system = System(dtype=np.complex128)
        A = system.scipy
        places = tensor(np.tile([rows_of(A), A.indices], 2))

        def solve(values, b):
            split = torch.cat([0.25 * values, 0.75 * values])
            return system.solver(torch.sparse_coo_tensor(places, split, A.shape), b)

        system.solve = solve
        system.compare(gradients)

    def test_copies_of_a_used_solver_and_assembly(self):
        rows, cols, element = springs(20)
        values, b = tensor(np.tile(element, (20, 1, 1))), tensor(np.eye(20)[-1])
        pair = Solver(**OPTIONS), Assembly(rows, cols, (20, 20), device=DEVICE)
        pair[0](pair[1](values), b)
        for solver, assemble in (copy.deepcopy(pair), pickle.loads(pickle.dumps(pair))):
            assert_close(solver(assemble(values), b), np.arange(1, 21))
            self.assertGreater(solver.report.levels, 1)

    def test_a_graph_does_not_outlive_its_results(self):
        system = System()
        values = system.solve(*system.inputs).sum() * system.values
        system.solve(values, system.b)
        solver = weakref.ref(system.solver._solver)
        del system, values
        self.assertIsNone(solver())

    def test_unsorted_rows_with_duplicates(self):
        system = System()
        A = system.scipy
        order = np.lexsort((noise((2 * A.nnz,)), np.tile(rows_of(A), 2)))

        def solve(values, b):
            split = torch.cat([0.25 * values, 0.75 * values])[order]
            return system.solver(Matrix(split, np.tile(A.indices, 2)[order], 2 * A.indptr), b)

        system.solve = solve
        system.compare(gradients)

    def test_views(self):
        system = System(dtype=np.complex128, columns=(4,))
        system.compare(lambda f: gradients(lambda v, b: f(v.conj(), b.conj()[:, 1::2]).conj()))
        real = System()
        real.compare(lambda f: gradients(lambda v, b: f(v, (b * 1j).conj().imag)))

    def test_types_are_promoted(self):
        system = System()
        ones = torch.ones(16, dtype=torch.int32, device=DEVICE)
        assert_close(system.solver(system.A, ones), system.reference(system.values, ones.double()))

    def test_no_columns(self):
        system = System(columns=(0,))
        self.assertEqual(
            float(grad(system.solve(*system.inputs).sum(), system.values)[0].norm()), 0
        )

    def test_coordinates(self):
        A, points = rapamg.generate("elasticity:4"), rapamg.coordinates("elasticity:4")
        solver, b = Solver(coordinates=tensor(points), tol=1e-12), noise(A.shape[:1])
        assert_close(solver(A, tensor(b)), scipy.sparse.linalg.spsolve(A.tocsc(), b))
        self.assertEqual(solver.report.method, "aggregation")

    def test_the_hierarchy_is_kept(self):
        system = System(20)
        for factor, depth in ((1, "rebuild"), (2, "galerkin"), (3, "galerkin")):
            system.solve(factor * system.values, system.b).sum().backward()
            self.assertEqual(system.solver.report.reuse, depth)

    def test_within_a_compiled_function(self):
        system = System()
        system.solve = torch.compile(system.solve, backend="aot_eager")
        system.compare(gradients)

    def test_nested_guards_restore_the_current_device(self):
        """With a stand-in for the devices, which like PyTorch's remembers one previous device."""
        current = ["first"]

        class Device:
            def __init__(self, device):
                self.device = device

            def __enter__(self):
                self.previous, current[0] = current[0], self.device

            def __exit__(self, *raised):
                current[0] = self.previous

        with mock.patch("torch.cuda.device", Device), mock.patch("torch.cuda.current_stream"):
            guard = rapamg.torch._current_stream(torch.device("cuda:1")).device
            with guard, guard:
                self.assertEqual(current, [torch.device("cuda:1")])
        self.assertEqual(current, ["first"])

    def test_errors(self):
        system = System(8)
        solver, A, b = system.solver, system.A, system.b
        wide = A.columns.long() + 2**32
        for kind, message, call in (
            (TypeError, "no option 'tolerance'", lambda: Solver(tolerance=1e-3)),
            (ValueError, "krylov is 'lu'", lambda: Solver(krylov="lu")),
            (TypeError, "A must be", lambda: solver(torch.eye(64), b)),
            (ValueError, "must be square", lambda: solver(system.scipy[:3], b)),
            (ValueError, r"b has shape \(63,\)", lambda: solver(A, b[1:])),
            (TypeError, "b has the layout", lambda: solver(A, b.detach().to_sparse())),
            (TypeError, "x is a ndarray", lambda: A @ np.ones(64)),
            (TypeError, "one of SciPy's", lambda: Solver(schur_matrix=A)),
            (ValueError, "dense dimension", lambda: solver(torch.eye(64).to_sparse(1), b)),
            (
                NotImplementedError,
                "traced",
                lambda: torch.func.linearize(lambda v: solver(A, v), b),
            ),
            (ValueError, "values has shape", lambda: A.with_values(b)),
            (TypeError, "float16", lambda: solver(A.with_values(A.values.half()), b.half())),
            (ValueError, "column", lambda: solver(Matrix(A.values, wide, A.offsets), b)),
            (ValueError, "offset", lambda: solver(Matrix(A.values, A.columns, -A.offsets), b)),
            (rapamg.Error, "finite", lambda: solver(A.with_values(A.values / 0), b)),
            (rapamg.NotConverged, "iteration limit", lambda: Solver(maxiter=1)(A, b)),
        ):
            with self.subTest(message), self.assertRaisesRegex(kind, message):
                call()
        system.compare(gradients)


@unittest.skipIf(DEVICE == "cpu", "there is no GPU")
class OnTheDevice(unittest.TestCase):
    def test_work_is_in_the_order_of_the_current_stream(self):
        """The inputs are written only after a wait on that stream, and are NaN before it."""
        system = System(24)
        expected = gradients(system.reference)(*system.inputs)
        for stream in (torch.cuda.Stream(), torch.cuda.default_stream(), torch.cuda.Stream()):
            for _ in range(2):
                inputs = [torch.full_like(a, torch.nan) for a in system.inputs]
                torch.cuda.synchronize()
                with torch.cuda.stream(stream):
                    torch.cuda._sleep(10**8)
                    for late, given in zip(inputs, system.inputs, strict=True):
                        late.copy_(given.detach()).requires_grad_()
                    for pair in zip(gradients(system.solve)(*inputs), expected, strict=True):
                        assert_close(*pair)

    def test_devices_must_agree(self):
        system = System()
        with self.assertRaisesRegex(ValueError, "same device"):
            system.solver(system.A, system.b.cpu())
        assert_close(system.solver(system.scipy, system.b.cpu()), system.solve(*system.inputs))


if __name__ == "__main__":
    unittest.main()
