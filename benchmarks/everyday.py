"""The small waits: each command that no other benchmark times, imports, loaders and checks."""

import argparse
import functools
import json
import re
import tempfile
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path

from autograder.commands.demo import ASSIGNMENT, ROSTER
from autograder.commands.synthetic_class import answered, saved
from autograder.course.assignment import load_assignment
from autograder.course.cells import is_answer
from autograder.course.folder import Course
from autograder.course.people import read_class
from autograder.course.spreadsheet import csv_bytes
from autograder.exercises.recorder import VISIBLE_SEED, record
from autograder.exercises.spec import Exercise
from autograder.specs.catalogue import built_in_exercises
from benchmarks.timing import lowrank, print_table, seconds
from labkit import datasets
from labkit.checking.calling import call_unwatched
from labkit.checking.judging import judge
from labkit.notebooks.labels import grade_id_of

Timings = Iterator[tuple[str, float]]
MARKERS = 6
SMALL_CLASS = 30


def best(action: Callable[[], object]) -> float:
    return min(timeit.repeat(action, number=1, repeat=3))


def for_a_course(root: Path) -> Timings:
    course = Course(root)
    yield "`lowrank --help`", best(functools.partial(lowrank, "--help"))
    yield "`init`", lowrank("init", root)
    yield "`init`, with nothing to add", lowrank("init", root)
    for step in ("new own", "release own", f"release {ASSIGNMENT}", f"gradescope {ASSIGNMENT}"):
        yield f"`{step}`", lowrank(*step.split(), "--course", root)
    names = [name for name in course.assignments() if name != "own"]
    checks = {name: last_check(course, name) for name in names}
    for word, choose in {"quickest": min, "slowest": max}.items():
        name = choose(checks, key=checks.__getitem__)
        yield f"the {word} last check of model answers, {name}", checks[name]


def last_check(course: Course, name: str) -> float:
    (sheet,) = load_assignment(course, name).sheets
    answers = {grade_id_of(cell): cell.source for cell in filter(is_answer, sheet.instructor.cells)}
    notebook = course.release(name) / f"{name}.ipynb"
    notebook.write_bytes(saved(answered(sheet, answers)))
    return seconds("-m", "labkit", notebook.name, cwd=notebook.parent)


def for_the_kit() -> Timings:
    for module in ("numpy", "labkit"):
        yield f"`import {module}`", best(functools.partial(seconds, "-c", f"import {module}"))
    loaders = {name: best(getattr(datasets, name)) for name, own in datasets.FILES.items() if own}
    checks = {name: warm_check(exercise) for name, exercise in built_in_exercises().items()}
    for kind, times in {"loader": loaders, "warm check": checks}.items():
        slowest = max(times, key=times.__getitem__)
        yield f"the slowest {kind}, `{slowest}`", times[slowest]


def warm_check(exercise: Exercise) -> float:
    recording, function = record(exercise, VISIBLE_SEED), exercise.reference
    return best(lambda: judge(recording, lambda c: call_unwatched(function, c.arguments, c.repeat)))


def for_a_class(root: Path, size: int) -> Timings:
    """Take one graded assignment from the roster to the term's table."""

    def timed(*arguments: object) -> float:
        return lowrank(*arguments, "--course", root)

    yield "`demo`, which grades the class", lowrank("demo", "--out", root, "--students", size)
    yield "`roster FILE`", timed("roster", root / ROSTER)
    yield "`roster`", timed("roster")
    ids = [person.id for person in read_class(Course(root)).people]
    groups = [(who, f"team {number // 3}") for number, who in enumerate(ids)]
    (root / "groups.csv").write_bytes(csv_bytes([("student", "group"), *groups]))
    yield "`groups`", timed("groups", root / "groups.csv")
    times = [(who, "2027-02-01 10:30") for who in ids]
    (root / "times.csv").write_bytes(csv_bytes([("student", "time"), *times]))
    yield "`times`", timed("times", root / "times.csv", "--assignment", ASSIGNMENT)
    yield f"`mark --split {MARKERS}`", timed("mark", "--split", MARKERS)
    marks = map(mark_every_answer, sorted(root.glob("marking/*.html")))
    yield "`mark --import`, every answer", timed("mark", "--import", *marks)
    yield "`export`", timed("export", ASSIGNMENT, "--to", "canvas", "--roster", root / ROSTER)
    yield "`term`", timed("term")


def mark_every_answer(page: Path) -> Path:
    """Write the file that a marker downloads from an offline page."""
    (settings,) = re.findall(r'id="settings">(.*)</script>', page.read_text("utf-8"))
    shown = [view["mark"] for one in json.loads(settings)["questions"] for view in one["views"]]
    marks = [
        mark | {"score": 1, "sitting": page.stem, "seen": mark["seen"] | {page.stem: edit}}
        for edit, mark in enumerate(shown, 1)
    ]
    (file := page.with_suffix(".json")).write_text(json.dumps({"lowrank_marks": 1, "marks": marks}))
    return file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000, help="in the large class")
    large = parser.parse_args().students
    with tempfile.TemporaryDirectory() as scratch:
        steps = [*for_a_course(Path(scratch, "course")), *for_the_kit()]
        print_table(["step", "seconds"], ((step, f"{time:.2f}") for step, time in steps))
        classes = zip(
            for_a_class(Path(scratch, "small"), SMALL_CLASS),
            for_a_class(Path(scratch, "large"), large),
            strict=True,
        )
        header = ["command", f"{SMALL_CLASS} students, seconds", f"{large} students, seconds"]
        print_table(header, ((step, f"{a:.1f}", f"{b:.1f}") for (step, a), (_, b) in classes))


if __name__ == "__main__":
    main()
