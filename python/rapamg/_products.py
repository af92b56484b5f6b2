"""Sparse products that are planned once, and recomputed for new values."""

from typing import Any

import numpy as np

from ._arrays import address, is_on_device
from ._context import Context
from ._layouts import Sparse
from ._library import CData, ffi, lib, new_options, new_struct
from ._matrices import export_matrix, new_operands


class Product:
    """The plan of A @ B. Call it with matrices of the same patterns, or with fewer entries, to get
    their product.

    `plan_budget` limits the plan's bytes; with 0 it is smallest, and slower.
    """

    def __init__(
        self,
        A: Sparse,
        B: Sparse,
        *,
        plan_budget: int | None = None,
        backend: str = "auto",
        threads: int | None = None,
        index_dtype: Any = None,
    ) -> None:
        context = self._context = Context(is_on_device(A), backend, threads, None)
        with context.in_use():
            self._operands = new_operands(context, {"A": A, "B": B}, index_dtype)
            self._one = np.ones(1, self._operands[0].dtype)
            options = new_options("rap_csrgemm_options", {"plan_budget": plan_budget})
            self._plan = context.make(
                "csrgemm_info", lib.rap_csrgemm_info_create, context.pointer, options
            )
            self._result = context.make(
                "matrix", lib.rap_csrgemm, context.pointer, self._terms(), self._plan.pointer
            )

    def _terms(self) -> CData:
        a, b = self._operands
        return new_struct("rap_csrgemm_terms", alpha=address(self._one), a=a.pointer, b=b.pointer)

    def __call__(self, A: Sparse, B: Sparse) -> Sparse:
        with self._context.in_use():
            for operand, matrix in zip(self._operands, (A, B), strict=True):
                operand.refill(matrix)
            result = self._result.pointer
            self._context.check(lib.rap_csrgemm_numeric(self._plan.pointer, self._terms(), result))
            return export_matrix(self._context, result, is_on_device(A))


class Galerkin:
    """The plan of R @ A @ P, where R is by default the conjugate transpose of P. Call it with
    matrices of the same patterns, or with fewer entries, to get their product."""

    def __init__(
        self,
        A: Sparse,
        P: Sparse,
        R: Sparse = None,
        *,
        plan_budget: int | None = None,
        backend: str = "auto",
        threads: int | None = None,
        comm: Any = None,
        index_dtype: Any = None,
    ) -> None:
        context = self._context = Context(is_on_device(A), backend, threads, comm)
        with context.in_use():
            given = {"A": A, "P": P} if R is None else {"A": A, "P": P, "R": R}
            self._operands = new_operands(context, given, index_dtype)
            with context.together():
                options = new_options("rap_csrgemm_options", {"plan_budget": plan_budget})
                self._plan = context.make(
                    "galerkin", lib.rap_galerkin_create, context.pointer, options
                )
            self._result = context.make("matrix", lib.rap_galerkin_setup, *self._arguments())

    def _arguments(self) -> list[CData]:
        a, p, *r = (operand.pointer for operand in self._operands)
        return [self._plan.pointer, r[0] if r else ffi.NULL, a, p]

    def __call__(self, A: Sparse, P: Sparse, R: Sparse = None) -> Sparse:
        given = [A, P] if R is None else [A, P, R]
        context = self._context
        with context.in_use():
            with context.together():
                if len(given) != len(self._operands):
                    raise ValueError("give R exactly if the plan was made with one")
            for operand, matrix in zip(self._operands, given, strict=True):
                operand.refill(matrix)
            context.check(lib.rap_galerkin_numeric(*self._arguments(), self._result.pointer))
            with context.together():
                return export_matrix(context, self._result.pointer, is_on_device(A))
