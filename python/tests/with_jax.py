"""rapamg.jax against JAX's dense solve, on the GPU if JAX has one."""

import copy
import unittest

import jax
import jax.numpy as jnp
import numpy as np
import rapamg
from jax.experimental import sparse
from jax.test_util import check_grads
from rapamg.jax import Assembly, Matrix, Solver
from small_systems import OPTIONS, assert_close, noise, nonsymmetric, rows_of, run_manual, springs

jax.config.update("jax_enable_x64", True)


class System:
    def __init__(self, side=4, dtype=np.float64, columns=(), **options):
        self.scipy = A = nonsymmetric(side, dtype)
        self.inputs = self.values, self.b = A.data, noise((side**2, *columns), dtype)
        self.A, self.solver = Matrix(A.data, A.indices, A.indptr), Solver(**OPTIONS | options)

    def solve(self, values, b):
        return self.solver(self.A.with_values(values), b)

    def reference(self, values, b):
        dense = jnp.zeros(self.A.shape, values.dtype)
        return jnp.linalg.solve(dense.at[rows_of(self.scipy), self.scipy.indices].set(values), b)

    def compare(self, transform, *inputs, tolerance=1e-9):
        """What it makes of our solve must be what it makes of the dense one, on the CPU."""
        inputs = inputs or self.inputs
        found = jax.jit(transform(self.solve))(*inputs)
        with jax.default_device(jax.devices("cpu")[0]):
            expected = jax.jit(transform(self.reference))(*inputs)
        jax.tree.map(lambda *pair: assert_close(*pair, tolerance), found, expected)


def loss(solve):
    return lambda *inputs: (abs(solve(*inputs)) ** 3).sum()


def gradients(solve):
    return jax.value_and_grad(loss(solve), argnums=(0, 1))


class Derivatives(unittest.TestCase):
    def test_each_type(self):
        shapes = {np.float64: (), np.complex128: (5,), np.float32: (1,), np.complex64: ()}
        for dtype, columns in shapes.items():
            with self.subTest(dtype=dtype):
                is_single = np.finfo(dtype).bits == 32
                system = System(12, dtype, columns, tol=1e-5 if is_single else 1e-12)
                system.compare(gradients, tolerance=1e-3 if is_single else 1e-9)
                self.assertGreater(system.solver.report.levels, 1)

    def test_against_differences_without_jit(self):
        system = System()
        check_grads(system.solve, system.inputs, order=2, eps=1e-5)

    def test_hessian(self):
        System().compare(lambda solve: jax.hessian(loss(solve), argnums=(0, 1)))

    def test_vmap_over_right_sides_is_one_solve(self):
        system = System()

        def twice(solve):
            return jax.vmap(jax.vmap(solve, (None, 1)), (None, 2))

        system.compare(twice, system.values, noise((16, 3, 2)))
        self.assertEqual(len(system.solver.last_solve), 6)
        system.compare(lambda solve: gradients(twice(solve)), system.values, noise((16, 3, 2)))

    def test_vmap_over_matrices(self):
        system = System()
        values = system.values * (1 + 0.1 * noise((3, system.scipy.nnz)))
        system.compare(lambda solve: jax.vmap(gradients(solve), (0, None)), values, system.b)

    def test_a_backward_pass_is_for_its_own_matrix(self):
        system = System(12)
        scales = np.stack([10 ** noise((144,), seed=k)[rows_of(system.scipy)] for k in range(3)])

        def steps(solve):
            def run(values, b):
                return jax.lax.scan(lambda x, s: (solve(s * values, x), None), b, scales)[0]

            return gradients(run)

        system.compare(steps)

    def test_a_backward_pass_after_another_pattern(self):
        first, second = System(4), System(12)
        _, backward = jax.vjp(first.solve, *first.inputs)
        x = first.solver(second.A, second.b)
        assert_close(x, np.linalg.solve(second.scipy.toarray(), second.b))
        assert_close(backward(first.b)[1], np.linalg.solve(first.scipy.toarray().T, first.b))


class Assemblies(unittest.TestCase):
    def test_the_manual(self):
        assert_close(run_manual("jax")["gradient"], np.full(100, -0.25), 1e-7)

    def test_springs_in_series(self):
        """The end moves by the sum of 1 / k."""
        rows, cols, element = springs(50)
        assembly, solver = Assembly(rows, jnp.asarray(cols), (50, 50)), Solver(**OPTIONS)

        def end(k, assemble=assembly):
            return solver(assemble(k[:, None, None] * element), np.eye(50)[-1])[-1]

        k = 2 + noise((50,))
        assert_close(end(k), (1 / k).sum())
        assert_close(jax.jit(jax.grad(end))(k, assembly), -1 / k**2)
        assert_close(jax.jit(jax.hessian(end))(k), np.diag(2 / k**3))
        assert_close(jax.jit(jax.vmap(end))(np.stack([k, 2 * k])), (1 / k).sum() / np.array([1, 2]))

    def test_against_differences(self):
        rows, cols, _ = springs(4)
        assemble, values = Assembly(rows, cols, (4, 4)), noise((4, 2, 2))
        check_grads(lambda v: assemble(v).values, (values,), order=1)
        expected = rapamg.Assembly(rows, cols, (4, 4))(values).toarray()
        assert_close(assemble(values) @ np.eye(4), expected, 0)


class Inputs(unittest.TestCase):
    def test_padded_sparse_matrices_as_arguments(self):
        system = System()
        dense = system.scipy.toarray()
        x = np.linalg.solve(dense, system.b)
        y = np.linalg.solve(dense.T, 3 * x * abs(x))
        with_gradient = jax.jit(sparse.value_and_grad(loss(system.solver)))
        for kind in (sparse.BCOO, sparse.BCSR):
            A = kind.fromdense(dense, nse=system.scipy.nnz + 3)
            value, gradient = with_gradient(A, system.b)
            assert_close(value, (abs(x) ** 3).sum())
            assert_close(gradient.data, np.append(-np.outer(y, x)[dense != 0], np.zeros(3)))
        assert_close(system.solver(system.scipy.tocoo(), system.b), x)

    def test_negative_indices_count_from_the_end(self):
        system = System()
        A = system.scipy
        wrapped = sparse.BCOO((A.data, np.stack([rows_of(A) - 16, A.indices], 1)), shape=A.shape)
        assert_close(system.solver(wrapped, system.b), np.linalg.solve(A.toarray(), system.b))

    def test_numpy_arrays_may_be_overwritten_while_a_solve_waits(self):
        """JAX borrows an array aligned to 64 bytes, and runs long work in the background."""
        system, room = System(), np.zeros(24)
        b = room[-room.ctypes.data % 64 // 8 :][:16]
        delayed = jax.jit(lambda values, square: values + 0 * (square @ square)[0, 0])
        square, found = jnp.ones((500, 500)), []
        for k in range(1, 4):
            b[:] = k * system.b
            found.append(system.solve(delayed(system.A.values, square), b))
        x = np.linalg.solve(system.scipy.toarray(), system.b)
        assert_close(found, np.outer([1, 2, 3], x))

    def test_a_copy_of_a_used_solver_has_its_own_hierarchy(self):
        system = System()
        x = system.solve(*system.inputs).block_until_ready()
        solver = copy.deepcopy(system.solver)
        assert_close(solver(system.A, system.b), x)
        self.assertEqual(solver.report.reuse, "rebuild")

    def test_the_hierarchy_is_kept(self):
        system = System(12)
        step = jax.jit(gradients(system.solve))
        for factor, depth in ((1, "rebuild"), (2, "galerkin"), (3, "galerkin")):
            jax.block_until_ready(step(factor * system.values, system.b))
            self.assertEqual(system.solver.report.reuse, depth)

    def test_errors(self):
        system = System(12)
        solver, A, b = system.solver, system.A, system.b
        wide = A.columns.astype(np.int64) + 2**32
        for message, call in (
            ("no option 'tolerance'", lambda: Solver(tolerance=1e-3)),
            ("A must be", lambda: solver(np.eye(144), b)),
            (r"b has shape \(143,\)", lambda: solver(A, b[1:])),
            ("values has shape", lambda: A.with_values(b)),
            ("column", lambda: solver(Matrix(A.values, wide, A.offsets), b)),
            ("finite", lambda: solver(A.with_values(A.values / 0), b)),
            ("iteration limit", lambda: Solver(maxiter=1)(A, b)),
        ):
            kinds = TypeError, ValueError, jax.errors.JaxRuntimeError
            with self.subTest(message), self.assertRaisesRegex(kinds, message):
                call().block_until_ready()
        assert_close(solver(A, b), np.linalg.solve(system.scipy.toarray(), b))


if __name__ == "__main__":
    unittest.main()
