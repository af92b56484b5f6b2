/* What the programs share to build a system and to check its solution. Every rank goes through all
 * entries, and keeps those of its own rows. */
#ifndef RAPAMG_PETSC_TESTS_SUPPORT_H
#define RAPAMG_PETSC_TESTS_SUPPORT_H

#include <petscksp.h>

/* In [0, 1), and the same on every rank. */
PetscReal noise(PetscInt seed);

/* The rows of a node stay on one rank. */
PetscErrorCode create_matrix(PetscInt nodes, PetscInt node_rows, PetscInt row_entries, Mat *a);

/* Skips a negative row or column. */
PetscErrorCode add_entry(Mat a, PetscInt row, PetscInt column, PetscReal value);

/* An edge of a graph Laplacian. */
PetscErrorCode add_link(Mat a, PetscInt i, PetscInt j, PetscReal weight);

PetscErrorCode assemble(Mat a);

/* Converts it to the type that the option names, if there is one. */
PetscErrorCode convert_as_asked(const char *option, Mat *a);

/* Takes the rank's part of `all`. */
PetscErrorCode set_vector(Vec v, const PetscReal *all);

/* Two-point fluxes through `layers` rows of `width` cells with the conductivities k, from a
 * pressure of 1 before the first to 0 after the last. Replaces the values of a, b and exact. */
PetscErrorCode fill_layers(const PetscReal *k, PetscInt layers, PetscInt width, Mat a, Vec b,
                           Vec exact);

/* Fails unless the latest solve has converged, with max|x - exact| <= limit * max|exact|. */
PetscErrorCode check_solution(KSP ksp, Vec x, Vec exact, PetscReal limit);

/* Solves for b = A exact, where every rank gives all of `exact`, and checks x so. */
PetscErrorCode solve_and_check(KSP ksp, Mat a, const PetscReal *exact, PetscReal limit);

#endif
