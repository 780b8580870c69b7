"""Synthetic classes of distinct notebooks, in scratch courses."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import nbformat
import nbgrader
from nbformat import NotebookNode

from autograder.commands.synthetic_class import honest_class, saved
from autograder.course.assignment import load_assignment
from autograder.course.folder import Course

GUIDE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"


def student(number: int) -> str:
    return f"synthetic{number:04}"


def write_class(folder: Path, course: Course, name: str, size: int, seed: int = 0) -> Path:
    """Write a folder of `<student>.ipynb`. A smaller class is the start of a larger one."""
    folder.mkdir()
    (sheet,) = load_assignment(course, name).sheets
    for number, notebook in enumerate(honest_class(sheet, size, seed)):
        (folder / f"{student(number)}.ipynb").write_bytes(saved(notebook))
    return folder


def copy_of(course: Course, target: Path) -> Course:
    return Course(shutil.copytree(course.root, target))


def submit(
    course: Course, name: str, who: str, notebooks: Iterable[tuple[str, NotebookNode]]
) -> None:
    course.submitted(name, who).mkdir(parents=True)
    for file, notebook in notebooks:
        (course.submitted(name, who) / file).write_bytes(saved(notebook))


def outside_course(root: Path, size: int) -> Course:
    """Return nbgrader's example course, with its two sample submissions varied into a class."""
    course = Course(root)
    shutil.copytree(GUIDE / "source" / "ps1", course.source("ps1"))
    samples = sorted(GUIDE.glob("submitted/*/ps1"))
    for number in range(size):
        files = samples[number % len(samples)].glob("*.ipynb")
        notebooks = [(file.name, nbformat.read(file, 4)) for file in files]
        for _, notebook in notebooks:
            answer = next(
                c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("solution")
            )
            answer.source += f"\n# synthetic student {number}"
        submit(course, "ps1", student(number), notebooks)
    return course
