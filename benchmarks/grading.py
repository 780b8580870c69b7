"""`lowrank grade` against stock `nbgrader autograde` and `generate_feedback`, in wall time."""

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from nbgrader.api import Gradebook

from autograder.commands.init import create_course
from autograder.commands.synthetic_class import honest_class
from autograder.course.assignment import load_assignment
from autograder.course.folder import Course
from benchmarks.classes import copy_of, outside_course, student, submit, write_class
from benchmarks.timing import lowrank, print_table, seconds

IN_FULL = "03-pca"
PLUGIN_STUDENTS = 30


def stock_seconds(graded: Course, blank: Course, name: str, size: int, sample: int) -> float:
    """Time stock nbgrader on the first `sample` students, check its scores, and scale it up."""
    blank.config_file.unlink(missing_ok=True)
    for number in range(sample):
        shutil.copytree(*(course.submitted(name, student(number)) for course in (graded, blank)))

    def both_steps() -> float:
        steps = ("autograde", "generate_feedback")
        return sum(seconds("-m", "nbgrader", step, name, cwd=blank.root) for step in steps)

    timed = both_steps()
    _require_same_scores(graded, blank, name)
    # With nothing left to do, a second run costs only the start, which is not to be scaled up.
    start = both_steps() if sample < size else 0
    return start + (timed - start) * size / sample


def _require_same_scores(graded: Course, by_stock: Course, name: str) -> None:
    ours, stock = _scores(graded, name), _scores(by_stock, name)
    if different := {key: (ours[key], score) for key, score in stock.items() if ours[key] != score}:
        raise RuntimeError(f"Scores differ from stock nbgrader's: {different}")


def _scores(course: Course, name: str) -> dict[tuple[str, str, str], float | None]:
    with Gradebook(f"sqlite:///{course.gradebook}") as gradebook:
        return {
            (submission.student_id, notebook.name, grade.name): grade.auto_score
            for submission in gradebook.assignment_submissions(name)
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def assignment_row(empty: Course, name: str, root: Path, options: argparse.Namespace) -> list[str]:
    size = options.students
    folder, course = write_class(root / "class", empty, name, size), copy_of(empty, root / "ours")
    ours = lowrank("grade", name, folder, "--course", course.root)
    sample = size if name == IN_FULL and not options.quick else min(size, options.sample)
    stock = stock_seconds(course, copy_of(empty, root / "stock"), name, size, sample)
    return _row(name, stock, sample, ours)


def _row(name: str, stock: float, sample: int, ours: float) -> list[str]:
    return [name, f"{stock:.0f} s ({sample})", f"{ours:.1f} s", f"{stock / ours:.1f}×"]


def plugin_row(empty: Course, root: Path) -> list[str]:
    """Both sides are `nbgrader autograde`. Only ours has the course's `nbgrader_config.py`."""
    (sheet,) = load_assignment(empty, IN_FULL).sheets
    ours, stock = copy_of(empty, root / "ours"), copy_of(empty, root / "stock")
    stock.config_file.unlink()
    times = []
    for course in (stock, ours):
        for number, notebook in enumerate(honest_class(sheet, PLUGIN_STUDENTS)):
            submit(course, IN_FULL, student(number), [(f"{IN_FULL}.ipynb", notebook)])
        times.append(seconds("-m", "nbgrader", "autograde", IN_FULL, cwd=course.root))
    _require_same_scores(ours, stock, IN_FULL)
    return _row(f"`nbgrader autograde {IN_FULL}`", times[0], PLUGIN_STUDENTS, times[1])


def outside_row(root: Path, options: argparse.Namespace) -> list[str]:
    size, sample = options.students, min(options.students, options.sample)
    course, blank = outside_course(root / "ours", size), outside_course(root / "stock", 0)
    for released in (course, blank):
        seconds("-m", "nbgrader", "generate_assignment", "ps1", cwd=released.root)
    ours = lowrank("grade", "ps1", "--course", course.root)
    stock = stock_seconds(course, blank, "ps1", size, sample)
    return _row("nbgrader's ps1", stock, sample, ours)


def rows(options: argparse.Namespace) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        empty, _ = create_course(Path(scratch, "empty"))
        for name in options.assignments or [*empty.assignments(), "ps1", "plugin"]:
            with tempfile.TemporaryDirectory() as root:
                if name == "ps1":
                    yield outside_row(Path(root), options)
                elif name == "plugin":
                    yield plugin_row(empty, Path(root))
                else:
                    yield assignment_row(empty, name, Path(root), options)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*", help="by default all, then ps1 and plugin")
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--sample", type=int, default=10, help="students to time stock nbgrader on")
    parser.add_argument("--quick", action="store_true", help=f"sample {IN_FULL} like the others")
    options = parser.parse_args(arguments)
    print(f"\n{options.students} students. In brackets: how many stock nbgrader was timed on.")
    print_table(["assignment", "stock", "ours", "ratio"], rows(options))


if __name__ == "__main__":
    main()
