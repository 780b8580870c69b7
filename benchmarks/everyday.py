"""The small waits: commands, imports, loaders and the student's check."""

import functools
import tempfile
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path

from autograder.course.folder import Course
from autograder.exercises.recorder import VISIBLE_SEED, record
from autograder.exercises.spec import Exercise
from autograder.specs.catalogue import built_in_exercises
from benchmarks.timing import lowrank, print_table, seconds
from labkit import datasets
from labkit.checking.calling import call_unwatched
from labkit.checking.judging import judge


def best(action: Callable[[], object]) -> float:
    return min(timeit.repeat(action, number=1, repeat=3))


def warm_check(exercise: Exercise) -> float:
    recording, function = record(exercise, VISIBLE_SEED), exercise.reference
    return best(lambda: judge(recording, lambda c: call_unwatched(function, c.arguments, c.repeat)))


def timings(root: Path) -> Iterator[tuple[str, float]]:
    yield "`lowrank --help`", best(functools.partial(lowrank, "--help"))
    yield "`lowrank init`", lowrank("init", root / "new")
    lowrank("demo", "--out", root / "demo", "--students", 300)
    roster = next(Course(root / "demo").root.glob("*roster.csv"))
    export = ("export", "03-pca", "--to", "canvas", "--roster", roster, "--course", root / "demo")
    yield "`lowrank export`, 300 students", lowrank(*export)
    for module in ("numpy", "labkit"):
        yield f"`import {module}`", best(functools.partial(seconds, "-c", f"import {module}"))
    for loader in (name for name, files in datasets.FILES.items() if files):
        yield f"`{loader}()`", best(getattr(datasets, loader))
    checks = {name: warm_check(exercise) for name, exercise in built_in_exercises().items()}
    slowest = max(checks, key=checks.__getitem__)
    yield f"the slowest warm check, `{slowest}`", checks[slowest]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["step", "seconds"], ((step, f"{t:.3f}") for step, t in timings(Path(scratch))))


if __name__ == "__main__":
    main()
