"""rapamg.petsc with petsc4py, and the manual's lines if there is FEniCSx.

usage: with_petsc4py.py [PLUGIN_FOR_ANOTHER_PETSC]
"""

import re
import sys
import unittest
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import rapamg.petsc
import scipy.sparse.linalg


class Registration(unittest.TestCase):
    def test_one_call_gives_the_type(self):
        rapamg.petsc.register()
        from petsc4py import PETSc

        A = rapamg.generate("diffusion2d:30")
        ksp = PETSc.KSP().create(PETSc.COMM_SELF)
        matrix = PETSc.Mat().createAIJ(A.shape, csr=(A.indptr, A.indices, A.data), comm=ksp.comm)
        ksp.setOperators(matrix)
        ksp.getPC().setType("rapamg")
        ksp.setTolerances(rtol=1e-10, max_it=20)
        x, b = matrix.createVecs()
        b.set(1)
        ksp.solve(b, x)
        np.testing.assert_allclose(x.array, scipy.sparse.linalg.spsolve(A, b.array), rtol=1e-7)

    @unittest.skipUnless(sys.argv[1:], "there is no plug-in for another PETSc")
    def test_a_plugin_for_another_petsc_says_so(self):
        with self.assertRaisesRegex(rapamg.Error, "this plug-in was built for (a )?PETSc"):
            rapamg.petsc.register(sys.argv[1])

    @unittest.skipUnless(find_spec("dolfinx"), "there is no FEniCSx")
    def test_the_manual(self):
        page = (Path(__file__).resolve().parents[2] / "docs/petsc.md").read_text()
        names = {}
        exec(re.search(r"^```python\n(.*?)^```", page, re.M | re.S)[1], names)
        x = names["V"].tabulate_dof_coordinates()[:, 0]
        np.testing.assert_allclose(names["solution"].x.array, x - x**2 / 2, atol=1e-8)
        self.assertEqual(names["problem"].solver.getPC().getType(), "rapamg")
        self.assertLess(names["problem"].solver.getIterationNumber(), 25)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
