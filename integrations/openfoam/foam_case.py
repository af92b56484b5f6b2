"""Edits, runs and reads OpenFOAM cases, for the tests and the benchmark."""

import math
import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

RESIDUAL_LINE = re.compile(
    r"^(\w+):  Solving for (\S+), Initial residual = (\S+), "
    r"Final residual = (\S+), No Iterations (\d+)$",
    re.MULTILINE,
)


class FoamError(Exception):
    """A program has failed. The message is the end of its output."""


@dataclass(frozen=True)
class Solve:
    solver: str
    field: str
    initial: float
    final: float
    iterations: int


def solves_in(log: str) -> list[Solve]:
    return [
        Solve(solver, field, float(initial), float(final), int(iterations))
        for solver, field, initial, final, iterations in RESIDUAL_LINE.findall(log)
    ]


def difference(values: list[float], reference: list[float]) -> float:
    """Relative, in the 2-norm."""
    return math.dist(values, reference) / math.hypot(*reference)


@dataclass(frozen=True)
class Case:
    path: Path
    ranks: int = 1

    def copy(self, path: Path) -> "Case":
        shutil.rmtree(path, ignore_errors=True)
        shutil.copytree(self.path, path)
        return Case(path, self.ranks)

    def write(self, name: str, text: str) -> None:
        file = self.path / name
        header = f"version 2.0; format ascii; class dictionary; object {file.name};"
        file.write_text(f"FoamFile {{ {header} }}\n{text}\n")

    def amend(self, name: str, text: str) -> None:
        """OpenFOAM merges later entries of a dictionary into earlier ones."""
        with (self.path / name).open("a") as file:
            file.write(f"\n{text}\n")

    def substitute(self, name: str, pattern: str, text: str) -> None:
        file = self.path / name
        file.write_text(re.sub(pattern, text, file.read_text()))

    def run(self, command: str) -> str:
        """Returns the output, which is kept in the case too."""
        done = subprocess.run(
            command.split(),
            cwd=self.path,
            env={**os.environ, "PWD": str(self.path.resolve())},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
            timeout=1800,
        )
        (self.path / f"log.{Path(command.split()[0]).name}").write_text(done.stdout)
        if done.returncode != 0:
            raise FoamError(f"{command} in {self.path}:\n{done.stdout[-4000:]}")
        return done.stdout

    def tighten(self) -> None:
        self.substitute("system/fvSolution", r"\btolerance\s[^;]+;", "tolerance 1e-11;")
        self.substitute("system/fvSolution", r"\brelTol\s[^;]+;", "relTol 0;")

    def solve(self, application: str, steps: int) -> str:
        """Writes the fields after the last step, and runs none of the case's function objects."""
        self.amend(
            "system/controlDict",
            f"""#remove functions
            libs (rapamgFoam); stopAt nextWrite; writeControl timeStep; writeInterval {steps};
            writeFormat ascii; writePrecision 12; writeCompression off;""",
        )
        if self.ranks == 1:
            return self.run(application)
        return self.run(f"mpirun -np {self.ranks} {application} -parallel")

    def decompose(self, ranks: int, method: str = "method scotch;") -> "Case":
        if ranks > 1:
            self.write("system/decomposeParDict", f"numberOfSubdomains {ranks}; {method}")
            self.run("decomposePar -force")
        return Case(self.path, ranks)

    def last_times(self) -> list[Path]:
        """Each rank's folder of the latest time."""
        parts = sorted(self.path.glob("processor*")) if self.ranks > 1 else [self.path]
        return [
            max(
                (each for each in part.iterdir() if re.fullmatch(r"[\d.e+-]+", each.name)),
                key=lambda each: float(each.name),
            )
            for part in parts
        ]

    def values(self, name: str) -> list[float]:
        """All components in all cells at the latest time, which must be written as text."""
        values: list[float] = []
        for folder in self.last_times():
            text = (folder / name).read_text().partition("internalField")[2].partition(";")[0]
            values += map(float, re.findall(r"[^\s()]+", text[text.index("(") :]))
        return values


@dataclass(frozen=True)
class Tutorial:
    path: str
    steps: int
    meshing: tuple[str, ...] = ("blockMesh",)
    pressure: str = "p"
    amendments: dict[str, str] = field(default_factory=dict)

    @property
    def application(self) -> str:
        return self.path.split("/")[1]

    def mesh(self, path: Path) -> Case:
        """A copy at its first time. The first command of the meshing runs without any fields."""
        case = Case(Path(os.environ["FOAM_TUTORIALS"], self.path)).copy(path)
        for name, text in self.amendments.items():
            case.amend(name, text)
        first, *others = self.meshing
        case.run(first)
        if (path / "0.orig").exists():
            shutil.copytree(path / "0.orig", path / "0", dirs_exist_ok=True)
        for command in others:
            case.run(command)
        return case
