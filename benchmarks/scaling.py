"""Grading against itself: a large class, a full gradebook, and one resubmission."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from autograder.commands.init import create_course
from autograder.course.assignment import load_assignment
from autograder.course.folder import Course
from autograder.course.gradebook.ledger import open_ledger
from autograder.course.result import Result
from autograder.course.submission import read_submission
from benchmarks.classes import copy_of, student, write_class
from benchmarks.timing import lowrank, measure, print_table

NAME = "03-pca"


def fill_gradebook(course: Course, size: int) -> None:
    """Give every student a row for each cell of each other assignment."""
    for name in set(course.assignments()) - {NAME}:
        assignment = load_assignment(course, name)
        scores = {question.key: 1.0 for question in assignment.questions}
        with open_ledger(assignment) as ledger:
            for who in map(student, range(size)):
                result = Result(who, "", scores=dict(scores))
                ledger.save(result, read_submission(course, name, who))
            ledger.commit()


def per_student(course: Course, folder: Path, size: int) -> tuple[float, float]:
    arguments = ("grade", NAME, write_class(folder, course, NAME, size), "--course", course.root)
    elapsed, peak = measure("-m", "autograder", *arguments, memory=True)
    return elapsed / size, peak


def resubmission(empty: Course, root: Path, size: int) -> float:
    """Return the best of three regrades of the whole download, each with one notebook changed."""
    course = copy_of(empty, root / f"regrade {size}")
    folder = write_class(root / f"resubmitted {size}", empty, NAME, size)
    notebook, times = folder / f"{student(0)}.ipynb", []
    for _ in range(4):
        times.append(lowrank("grade", NAME, folder, "--course", course.root))
        notebook.write_text(notebook.read_text().replace("# synthetic", "# synthetic, again,"))
    return min(times[1:])


def rows(root: Path) -> Iterator[list[str]]:
    empty, _ = create_course(root / "empty")
    base, peak = per_student(copy_of(empty, root / "200"), root / "class 200", 200)
    yield ["200 students", f"{base * 1000:.0f} ms a student", "", f"{peak:.0f} MB"]
    fill_gradebook(term := copy_of(empty, root / "term"), 1000)
    cases = [
        ("2,000 students", copy_of(empty, root / "2000"), 2000),
        ("200, with 1,000 × 11 others in the gradebook", term, 200),
    ]
    for number, (label, course, size) in enumerate(cases):
        each, peak = per_student(course, root / f"class of case {number}", size)
        yield [label, f"{each * 1000:.0f} ms a student", f"{each / base:.2f}×", f"{peak:.0f} MB"]
    alone, among = resubmission(empty, root, 1), resubmission(empty, root, 300)
    yield ["a resubmission in a class of 1", f"{alone:.2f} s", "", ""]
    yield ["a resubmission in a class of 300", f"{among:.2f} s", f"{among / alone:.2f}×", ""]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["work", "time", "ratio", "peak memory"], rows(Path(scratch)))


if __name__ == "__main__":
    main()
