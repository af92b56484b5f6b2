"""The adapter in OpenFOAM's own applications. Run pytest in OpenFOAM's environment, after Allwmake.

The reference for a field is the same run with the tutorial's own solvers.
"""

import re
from dataclasses import replace

import pytest
from foam_case import FoamError, Tutorial, difference, solves_in

RANKS = pytest.mark.parametrize("ranks", [1, 2])
ITERATIVE = r"\bsolver\s+(GAMG|PCG|PBiCGStab|smoothSolver);"
HALVES = "method simple; coeffs { n (1 2 1); }"

CAVITY = Tutorial(
    "incompressible/icoFoam/cavity/cavity",
    2,
    amendments={
        "system/blockMeshDict": "blocks (hex (0 1 2 3 4 5 6 7) (48 48 1) simpleGrading (1 1 1));",
        "system/controlDict": "deltaT 0.001;",
    },
)


def sector(pressure_patches):
    """A sixth of the gap between two cylinders, of which the inner one turns."""
    corners = [(1, -1), (2, -2), (2, 2), (1, 1)]
    vertices = " ".join(f"({x * 3**0.5} {y} {z})" for z in (0, 1) for x, y in corners)
    rotation = "type cyclic; transform rotational; rotationAxis (0 0 1); rotationCentre (0 0 0);"
    mesh = f"""vertices ({vertices});
        blocks (hex (0 1 2 3 4 5 6 7) (48 48 1) simpleGrading (1 1 1));
        boundary (
            movingWall {{ type wall; faces ((0 4 7 3)); }}
            fixedWalls {{ type wall; faces ((1 2 6 5)); }}
            frontAndBack {{ type empty; faces ((0 3 2 1) (4 5 6 7)); }}
            sideA {{ {rotation} neighbourPatch sideB; faces ((0 1 5 4)); }}
            sideB {{ {rotation} neighbourPatch sideA; faces ((3 7 6 2)); }});"""
    turning = "type rotatingWallVelocity; origin (0 0 0); axis (0 0 1); omega 5;"
    velocity = f'movingWall {{ {turning} }} "side.*" {{ type cyclic; }}'
    return replace(
        CAVITY,
        amendments={
            **CAVITY.amendments,
            "system/blockMeshDict": mesh,
            "0/U": f"boundaryField {{ {velocity} }}",
            "0/p": f'boundaryField {{ "side.*" {{ {pressure_patches} }} }}',
        },
    )


REFINING = Tutorial(
    "multiphase/interFoam/laminar/damBreakWithObstacle",
    3,
    ("blockMesh", "topoSet", "subsetMesh -overwrite c0 -patch walls", "setFields"),
    "p_rgh",
    {"system/blockMeshDict": "blocks (hex (0 1 2 3 4 5 6 7) (8 8 8) simpleGrading (1 1 1));"},
)
MOVING = Tutorial("incompressible/pimpleFoam/laminar/movingCone", 2)
SLIDING = Tutorial(
    "incompressible/pimpleFoam/laminar/mixerVesselAMI2D/mixerVesselAMI2D", 2, ("./Allrun.pre",)
)
OVERSET = Tutorial("basic/overLaplacianDyMFoam/heatTransfer", 2, ("./Allrun.pre",), "T")


def run_both(folder, tutorial, ranks, fields, method="method scotch;", entries=""):
    """Solves every equation with rapamg, checks the fields, and returns the log."""
    start = tutorial.mesh(folder / "start").decompose(ranks, method)
    start.tighten()
    theirs, ours = start.copy(folder / "theirs"), start.copy(folder / "ours")
    ours.substitute("system/fvSolution", ITERATIVE, f"solver rapamg; log 2; {entries}")
    theirs.solve(tutorial.application, tutorial.steps)
    log = ours.solve(tutorial.application, tutorial.steps)
    assert {each.solver for each in solves_in(log)} == {"rapamg"}
    assert max(each.final for each in solves_in(log)) <= 1e-11
    for name in fields:
        assert difference(ours.values(name), theirs.values(name)) < 1e-6, name
    return log


def updates_of(log, field):
    return re.findall(rf"^rapamg:  Update for {field}: (\w+)", log, re.MULTILINE)


def most_iterations(log):
    return max(each.iterations for each in solves_in(log))


def assert_patches_are_in_matrix(log):
    assert "with OpenFOAM's own product" not in log
    assert most_iterations(log) <= 20


def pressure_solves(folder, entries, ranks=1, solver="rapamg"):
    """One step of the cavity, in which each system is solved twice in a row."""
    case = CAVITY.mesh(folder).decompose(ranks)
    case.write(
        "system/fvSolution",
        f"""solvers {{
            "p.*" {{ solver {solver}; {entries} }}
            U {{ solver smoothSolver; smoother GaussSeidel; }} }}
        PISO {{ nCorrectors 1; nNonOrthogonalCorrectors 1; pRefCell 0; pRefValue 0; }}""",
    )
    log = case.solve(CAVITY.application, 1)
    return [each for each in solves_in(log) if each.field == "p"], log


@RANKS
def test_symmetric_and_asymmetric_matrices_keep_their_hierarchies(tmp_path, ranks):
    """The two correctors of a step have the same matrix."""
    log = run_both(tmp_path, CAVITY, ranks, ["p", "U"])
    assert_patches_are_in_matrix(log)
    assert updates_of(log, "p") == ["rebuild", "galerkin"]
    assert updates_of(log, "Ux") == ["rebuild", "galerkin"]


@RANKS
def test_rotational_cyclic_patches_also_between_ranks(tmp_path, ranks):
    log = run_both(tmp_path, sector("type cyclic;"), ranks, ["p", "U"], HALVES, "rankRows 0;")
    assert_patches_are_in_matrix(log)


def test_pressure_jump(tmp_path):
    jump = "type fixedJump; patchType cyclic; jump uniform 3; value uniform 0;"
    assert_patches_are_in_matrix(run_both(tmp_path, sector(jump), 1, ["p", "U"]))


@RANKS
def test_mesh_that_is_refined(tmp_path, ranks):
    log = run_both(tmp_path, REFINING, ranks, ["p_rgh", "U"])
    assert log.count("Refined from") >= 2
    assert updates_of(log, "p_rgh").count("rebuild") >= 2


def test_mesh_that_moves(tmp_path):
    log = run_both(tmp_path, MOVING, 1, ["p", "U"])
    assert updates_of(log, "p").count("rebuild") == 1


@RANKS
def test_sliding_ami_patches(tmp_path, ranks):
    """A hierarchy that does not see across the patches takes over 70 iterations."""
    assert most_iterations(run_both(tmp_path, SLIDING, ranks, ["p", "U"])) <= 25


@RANKS
def test_overset_mesh(tmp_path, ranks):
    run_both(tmp_path, OVERSET, ranks, ["T"], HALVES)


@RANKS
def test_residuals_are_openfoams(tmp_path, ranks):
    """The second solve starts with OpenFOAM's own measure of what the first has left."""
    entries = "norm none; tolerance 0; relTol 1e-3;"
    (first, second), _ = pressure_solves(tmp_path / "ours", entries, ranks)
    assert first.final < 1e-3 * first.initial
    assert second.initial == pytest.approx(first.final, rel=1e-6)


def test_tolerance_is_relative_to_openfoams_factor(tmp_path):
    (ours, _), _ = pressure_solves(tmp_path / "ours", "tolerance 1e-5;")
    (theirs, _), _ = pressure_solves(tmp_path / "pcg", "preconditioner DIC;", solver="PCG")
    (cut, _), _ = pressure_solves(
        tmp_path / "cut", f"tolerance 1e-5; maxIter {ours.iterations - 1};"
    )
    assert ours.initial == theirs.initial
    assert ours.final < 1e-5 < cut.final
    assert cut.iterations == ours.iterations - 1


@pytest.mark.parametrize(
    ("entries", "iterations"),
    [
        ("tolerance 2;", 0),
        ("tolerance 2; minIter 3;", 3),
        ("tolerance 0; minIter 3; maxIter 2;", 3),
        ("tolerance 0; maxIter 2; krylov gmres; smoother gauss-seidel; aggressiveLevels 0;", 2),
    ],
)
def test_limits_on_iterations(tmp_path, entries, iterations):
    solves, log = pressure_solves(tmp_path, entries)
    assert [each.iterations for each in solves] == [iterations, iterations]
    assert "Warning" not in log


def test_options_reach_the_library(tmp_path):
    entries = "log 2; method aggregation; smoother l1-jacobi; maxLevels 2; reuse rebuild;"
    _, log = pressure_solves(tmp_path, f"{entries} minIter 1;")
    assert log.count("rebuild, coarse lag 0, 2 levels, aggregation, l1-jacobi") == 2


def test_gamgs_entries_are_named_once_and_ignored(tmp_path):
    entries = "smoother DICGaussSeidel; nPreSweeps 1; sweps 2; minIter 1; log 2;"
    _, log = pressure_solves(tmp_path, entries)
    assert log.count("rapamg ignores (nPreSweeps sweps)") == 1
    assert "classical, chebyshev" in log


def test_coarsest_level_of_gamg(tmp_path):
    """That level's mesh has no registry to keep a hierarchy in."""
    entries = "smoother DIC; coarsestLevelCorr { solver rapamg; relTol 1e-3; log 2; }"
    (first, _), log = pressure_solves(tmp_path, entries, 2, "GAMG")
    assert first.final < 1e-6
    assert "rapamg:  Update for coarsestLevelCorr" in log


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ("smoother chebychev;", r"no smoother 'chebychev'\. Choose from .*chebyshev"),
        ("reuse galerkn; tolerance 2;", r"no reuse 'galerkn'\. Choose from .*galerkin"),
        ("sweeps two;", r"(?s)two.*fvSolution"),
        ("sweeps 99;", r"cannot solve for p: .*sweeps.*99"),
        ("threads -3;", r"cannot solve for p: .*threads"),
    ],
)
def test_bad_entries_are_fatal(tmp_path, entries, message):
    with pytest.raises(FoamError, match=message):
        pressure_solves(tmp_path, entries)


def test_a_failure_ends_all_ranks(tmp_path):
    """MPI_Abort may cut off the message, which the test above checks."""
    with pytest.raises(FoamError, match="mpirun"):
        pressure_solves(tmp_path, "sweeps 99;", 2)
