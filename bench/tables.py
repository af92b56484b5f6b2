"""Prints the Markdown tables of docs/performance.md from the JSON of the benchmark."""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import Any

Run = dict[str, Any]
Measurement = dict[str, Any]
Table = list[list[str]]  # its headings, and then its rows

MISSING = "-"
HOST_ARRAYS = "C on host arrays"
FIGURES = {
    "Step": "step",
    "Solve": "solve",
    "Setup plus solve": "setup+solve",
    "Peak memory": "peak bytes",
}
VS_RANKS = {
    heading: f"hierarchy {name} vs rapamg ranks"
    for heading, name in {**FIGURES, "Setup": "setup", "Update": "update"}.items()
}


def vs_best(peer: str) -> dict[str, str]:
    return {heading: f"hierarchy {name} vs {peer} best" for heading, name in FIGURES.items()}


def problem_name(run: Run) -> str:
    return Path(run["problem"]).name.removesuffix(".petsc")


def number(value: float | None, scale: float = 1) -> str:
    """To three digits, but with all those before the point."""
    if value is None:
        return MISSING
    scaled = value * scale
    return f"{scaled:.{2 if scaled < 9.995 else 1 if scaled < 99.95 else 0}f}"


def losses_in_bold(ratio: float | None) -> str:
    return f"**{number(ratio)}**" if ratio is not None and ratio < 1 else number(ratio)


def find(run: Run, part: str, task: str, library: str = "rapamg") -> Measurement:
    rows = {(row["part"], row["task"], row["library"]): row for row in run["measurements"]}
    found: Measurement = rows.get((part, task, library), {})
    return found


def summary(columns: list[list[float | None]], how: Callable[[Any], float]) -> list[float | None]:
    """A column with a gap has none, so that a failure cannot improve it."""
    return [None if None in column else how(column) for column in columns]


def ratio_table(title: str, runs: list[Run], names: dict[str, str], of_peer: bool = True) -> Table:
    """For a peer, a large ratio is good; for rapamg's own ranks, a small one."""
    show = losses_in_bold if of_peer else number
    rows = [(problem_name(run), [run["ratios"].get(n) for n in names.values()]) for run in runs]
    if not any(any(ratios) for _, ratios in rows):
        return []
    if len(runs) > 1:
        columns = [list(column) for column in zip(*(ratios for _, ratios in rows), strict=True)]
        worst, best = (min, max) if of_peer else (max, min)
        rows.append(("*Worst*", summary(columns, worst)))
        rows.append(("*Geometric mean*", summary(columns, geometric_mean)))
        rows.append(("*Best*", summary(columns, best)))
    return [[title, *names], *([name, *map(show, ratios)] for name, ratios in rows)]


def settings_table(title: str, runs: list[Run], peer: str) -> Table:
    def winner(run: Run, name: str) -> str:
        best = run["best"].get(name)
        return f"`{best['setting'].removeprefix(f'{peer} ')}`" if best else MISSING

    names = vs_best(peer)
    rows = [[problem_name(run), *(winner(run, n) for n in names.values())] for run in runs]
    has_winners = any(name in run["best"] for run in runs for name in names.values())
    return [[title, *names], *rows] if has_winners else []


def own_table(runs: list[Run]) -> Table:
    tasks = ("step", "solve", "setup", "update")
    headings = ["rapamg", "Rows", *(f"{task.title()}, ms" for task in tasks), "Iterations"]
    table = [[*headings, "Held, MB", "Held over A", "Peak over A"]]
    for run in runs:
        step = find(run, "hierarchy", "step")
        row = [problem_name(run), f"{run['rows']:,}"]
        row += [number(find(run, "hierarchy", task).get("seconds"), 1e3) for task in tasks]
        row += [str(step.get("iterations", MISSING)), number(step.get("held_bytes"), 1e-6)]
        for kind in ("held", "peak"):
            row.append(number(run["figures"].get(f"{kind} bytes over the bytes of A")))
        table.append(row)
    return table


def products_table(runs: list[Run]) -> Table:
    names = [name for run in runs for name in run["ratios"] if name.startswith("rap ")]
    wanted = [name for name in names if name.split()[1] in ("numeric", "scratch")]
    return ratio_table("RAP, ratio", runs, {name.removeprefix("rap "): name for name in wanted})


def interface_row(run: Run, row: Measurement) -> list[str]:
    """C on host arrays is compared with C in the back end's memory, and the others with it."""
    library, task = row["library"], row["task"]
    on_host = find(run, "interfaces", task, HOST_ARRAYS) if library != HOST_ARRAYS else {}
    theirs, of_c = row.get("seconds"), (on_host or find(run, "interfaces", task)).get("seconds")
    cells = number(theirs, 1e3), number(of_c, 1e3), number(theirs and of_c and theirs / of_c)
    return [problem_name(run), library + (", one cycle" if task == "cycle" else ""), *cells]


def interfaces_table(runs: list[Run]) -> Table:
    rows = [
        interface_row(run, row)
        for run in runs
        for row in run["measurements"]
        if row["part"] == "interfaces" and row["library"] != "rapamg"
    ]
    return [["A step of", "Through", "Time, ms", "From C, ms", "Over C"], *rows]


def with_part(runs: list[Run], part: str) -> list[Run]:
    return [run for run in runs if any(row["part"] == part for row in run["measurements"])]


def with_library(runs: list[Run], prefix: str) -> list[Run]:
    """Also the runs that ended at rapamg's setup, so that they show as gaps."""
    return [
        run
        for run in runs
        if "failure" in find(run, "hierarchy", "setup")
        or any(row["library"].startswith(prefix) for row in run["measurements"])
    ]


def tables(runs: list[Run]) -> Iterator[Table]:
    solved = with_part(runs, "hierarchy")
    with_hypre = with_library(solved, "hypre")
    with_amgcl = with_library(solved, "AMGCL")
    with_petsc = [run for run in solved if "hierarchy step vs PETSc best" in run["ratios"]]
    with_both = [run for run in with_hypre if run in with_amgcl + with_petsc]
    with_ranks = with_library(solved, "rapamg ranks")
    for peer, whose, compared in (
        ("overall", "the peers'", with_both),
        ("hypre", "hypre's", with_hypre),
        ("AMGCL", "AMGCL's", with_amgcl),
        ("PETSc", "PETSc's", with_petsc),
    ):
        yield ratio_table(f"Ratio to {whose} best", compared, vs_best(peer))
        yield settings_table(f"{whose.replace('the', 'The')} best setting", compared, peer)
    with_peer = with_hypre + with_amgcl + with_petsc
    yield own_table([run for run in solved if run in with_peer or run not in with_ranks])
    yield ratio_table("On ranks, over threads", with_ranks, VS_RANKS, of_peer=False)
    yield products_table(with_part(runs, "rap"))
    yield interfaces_table(runs)


def markdown(table: Table) -> str:
    columns = list(zip(*table[1:], strict=True))
    is_numeric = [all(cell.lstrip("*")[0] in "-0123456789" for cell in c) for c in columns]
    lines = [f"| {' | '.join(row)} |" for row in table]
    lines.insert(1, f"|{'|'.join('--:' if numeric else '---' for numeric in is_numeric)}|")
    return "\n".join(lines)


def read_runs(path: Path) -> list[Run]:
    try:
        return list(json.loads(path.read_text())["runs"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"tables.py: {path} is not the benchmark's JSON: {error}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    groups: dict[str, list[Run]] = {}
    for path in parser.parse_args().files:
        for run in read_runs(path):
            groups.setdefault(f"{run['device']}, to {run['tolerance']:g}", []).append(run)
    for heading, runs in groups.items():
        made = [markdown(table) for table in tables(runs) if len(table) > 1]
        print(f"### {heading}", *made, sep="\n\n", end="\n\n")


if __name__ == "__main__":
    main()
