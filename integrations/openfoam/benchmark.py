#!/usr/bin/env python3
"""Times the pressure solves of OpenFOAM's tutorials, with their own GAMG and with rapamg.

Run it in OpenFOAM's environment, after Allwmake. The two runs of a tutorial differ only in the word
after `solver`. Seconds are OpenFOAM's own profile of lduMatrix::solver on the slowest rank, and so
include every setup. Prints a Markdown table.
"""

import argparse
import re
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from foam_case import Case, FoamError, Tutorial, difference, solves_in

# In the dictionaries of p, p_rgh and pcorr.
PRESSURE_SOLVER = r'(\n\s*"?p\S*\s*\{[^}]*?)solver\s+GAMG;'

TUTORIALS = {
    "windAroundBuildings": Tutorial(
        "incompressible/simpleFoam/windAroundBuildings", 30, ("./Allrun.pre",)
    ),
    "backwardFacingStep2D": Tutorial(
        "incompressible/simpleFoam/backwardFacingStep2D", 15, ("blockMesh", "refineMesh -overwrite")
    ),
    "pitzDaily": Tutorial(
        "incompressible/pimpleFoam/RAS/pitzDaily", 20, ("blockMesh", "refineMesh -overwrite")
    ),
    "damBreakWithObstacle": Tutorial(
        "multiphase/interFoam/laminar/damBreakWithObstacle",
        64,
        ("blockMesh", "topoSet", "subsetMesh -overwrite c0 -patch walls", "setFields"),
        "p_rgh",
        {
            "constant/dynamicMeshDict": "dynamicFvMesh staticFvMesh;",
            "system/blockMeshDict": "blocks (hex (0 1 2 3 4 5 6 7) (48 48 48) grading (1 1 1));",
        },
    ),
    "periodicPlaneChannel": Tutorial(
        "incompressible/pimpleFoam/LES/periodicPlaneChannel",
        10,
        ("blockMesh", "renumberMesh -overwrite -constant"),
    ),
    "squareBend": Tutorial("compressible/rhoSimpleFoam/squareBend", 20),
    # No default was tuned on the rest.
    "buoyantCavity": Tutorial("heatTransfer/buoyantSimpleFoam/buoyantCavity", 20, pressure="p_rgh"),
    "pitzDailyLES": Tutorial("incompressible/pisoFoam/LES/pitzDaily", 5),
    "mixerVesselAMI2D": Tutorial(
        "incompressible/pimpleFoam/laminar/mixerVesselAMI2D/mixerVesselAMI2D",
        100,
        ("./Allrun.pre",),
    ),
}


@dataclass(frozen=True)
class Result:
    seconds: float
    solves: int
    iterations: int
    pressure: list[float]
    velocity: list[float]


def prepare(name: str, ranks: int, folder: Path) -> Case:
    """The case at its first time, which is made once."""
    path = folder / f"{name}-{ranks}"
    if not path.exists():
        unfinished = path.with_suffix(".part")
        if ranks == 1:
            TUTORIALS[name].mesh(unfinished)
        else:
            prepare(name, 1, folder).copy(unfinished).decompose(ranks)
        unfinished.rename(path)
    return Case(path, ranks)


def seconds_in(time_folder: Path, fields: set[str]) -> float:
    profile = (time_folder / "uniform/profiling").read_text()
    entries = re.findall(r'"lduMatrix::solver\.(\w+)";[^}]*?totalTime\s+([^;]+);', profile)
    return sum(float(seconds) for name, seconds in entries if name in fields)


def measure(tutorial: Tutorial, case: Case, solver: str, options: argparse.Namespace) -> Result:
    if solver != "GAMG":
        case.substitute(
            "system/fvSolution", PRESSURE_SOLVER, rf"\1solver {solver}; {options.entries}"
        )
    if options.tight:
        case.tighten()
    case.amend("system/controlDict", "profiling { active true; }")
    log = case.solve(tutorial.application, options.steps or tutorial.steps)
    solves = [each for each in solves_in(log) if each.field.startswith("p")]
    if {each.solver for each in solves} != {solver}:
        raise FoamError(f"{case.path}: not all pressure solves were by {solver}")
    fields = {each.field for each in solves}
    return Result(
        max(seconds_in(folder, fields) for folder in case.last_times()),
        len(solves),
        sum(each.iterations for each in solves),
        case.values(tutorial.pressure),
        case.values("U"),
    )


def compare(name: str, start: Case, options: argparse.Namespace) -> float:
    """Prints a row of the table, and returns its ratio."""
    gamg, ours = (
        measure(TUTORIALS[name], start.copy(options.folder / solver), solver, options)
        for solver in ("GAMG", "rapamg")
    )
    ratio = gamg.seconds / ours.seconds
    print(
        f"| {name} | {len(ours.pressure):,} | {start.ranks} | {ours.solves} "
        f"| {gamg.seconds:.2f} | {ours.seconds:.2f} | {ratio:.2f} "
        f"| {gamg.iterations} | {ours.iterations} "
        f"| {difference(ours.pressure, gamg.pressure):.0e} "
        f"| {difference(ours.velocity, gamg.velocity):.0e} |",
        flush=True,
    )
    return ratio


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the meshes, which are kept, and the runs")
    parser.add_argument("--only", nargs="+", choices=TUTORIALS, default=list(TUTORIALS))
    parser.add_argument("--ranks", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--entries", default="", help="for rapamg, such as 'reuse galerkin;'")
    parser.add_argument("--steps", type=int, help="in place of each tutorial's number")
    parser.add_argument("--prepare", action="store_true", help="only make the meshes")
    parser.add_argument(
        "--tight", action="store_true", help="tolerance 1e-11 for all, to compare the fields"
    )
    return parser.parse_args()


def main() -> None:
    options = read_options()
    starts = {
        ranks: {name: prepare(name, ranks, options.folder) for name in options.only}
        for ranks in options.ranks
    }
    if options.prepare:
        return
    print(
        "| Tutorial | Cells | Ranks | Solves | GAMG, s | rapamg, s | Ratio | GAMG's iterations "
        "| rapamg's iterations | Difference in p | Difference in U |\n|---|" + "--:|" * 10
    )
    for ranks, cases in starts.items():
        mean = geometric_mean(compare(name, start, options) for name, start in cases.items())
        print(f"| Geometric mean | | {ranks} | | | | {mean:.2f} | | | | |", flush=True)


if __name__ == "__main__":
    main()
