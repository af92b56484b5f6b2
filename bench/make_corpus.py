"""Writes the corpus into a folder, as NAME.petsc, with a solid's coordinates in NAME.xyz.mtx."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path

from corpus import files
from corpus.arrays import share_gpu
from corpus.problems import PROBLEMS, SIZES, OnMesh


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path)
    add("names", nargs="*", metavar="name", help=f"of {', '.join(PROBLEMS)}; default: all")
    add("--size", choices=SIZES, default="full", help="eighth: of the rows; tiny: for tests")
    add("--meshes", type=Path, help="where Gmsh's meshes are kept; default: FOLDER/meshes")
    add("--only-meshes", action="store_true", help="make them for a machine without Gmsh")
    add("--jobs", type=int, default=1, help="problems to make at once; default 1")
    options = parser.parse_intermixed_args()
    for name in options.names:
        if name not in PROBLEMS:
            parser.error(f"'{name}' is not one of {', '.join(PROBLEMS)}")
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    options.names = list(dict.fromkeys(options.names or PROBLEMS))
    options.meshes = options.meshes or options.folder / "meshes"
    return options


def make_meshes(pool: ProcessPoolExecutor, options: argparse.Namespace) -> None:
    folder, size = options.meshes, options.size
    problems = [PROBLEMS[name] for name in options.names]
    needed = {problem.mesh for problem in problems if isinstance(problem, OnMesh)}
    missing = sorted(mesh for mesh in needed if not mesh.path(folder, size).exists())
    if not missing:
        return
    if not find_spec("gmsh"):
        sys.exit(
            f"{missing[0].path(folder, size)} is missing, and making it needs Gmsh's Python "
            "module (Debian: python3-gmsh); --only-meshes makes it on another machine"
        )
    folder.mkdir(parents=True, exist_ok=True)
    for job in [pool.submit(mesh.make, folder, size) for mesh in missing]:
        job.result()


def write_problem(name: str, options: argparse.Namespace) -> None:
    system = PROBLEMS[name].assemble(options.meshes, options.size)
    path = options.folder / f"{name}.petsc"
    files.write(path, system)
    print(f"{path}: {system.matrix.shape[0]} rows, {system.matrix.nnz} entries", flush=True)


def write_problems(pool: ProcessPoolExecutor, options: argparse.Namespace) -> None:
    options.folder.mkdir(parents=True, exist_ok=True)
    jobs = {name: pool.submit(write_problem, name, options) for name in options.names}
    # One that failed beside others may have lacked only the GPU memory that they held.
    for name in [name for name, job in jobs.items() if job.exception()]:
        print(f"{name} is tried again alone, after {jobs[name].exception()!r}", file=sys.stderr)
        pool.submit(write_problem, name, options).result()


def main() -> None:
    options = parse_arguments()
    # CUDA does not survive a fork.
    with ProcessPoolExecutor(options.jobs, get_context("spawn"), share_gpu) as pool:
        make_meshes(pool, options)
        if not options.only_meshes:
            write_problems(pool, options)


if __name__ == "__main__":
    main()
