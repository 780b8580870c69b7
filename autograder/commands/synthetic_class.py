"""A synthetic class: notebooks with right answers, known mistakes, gaps and everyday damage."""

import copy
import json
import random
from collections.abc import Iterator

from nbformat import NotebookNode

from autograder.course.sheet import Sheet
from autograder.exercises.answers import standalone
from autograder.specs.catalogue import built_in_exercises

WRITTEN = "A synthetic answer, number {}, that mentions $k < d$ and waits for its mark."


def answered(sheet: Sheet, answers: dict[str, str]) -> NotebookNode:
    """Return the student's notebook with these sources, by grade id, in place of its stubs."""
    notebook = copy.deepcopy(sheet.student)
    for cell in notebook.cells:
        cell.source = answers.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
    return notebook


def honest_class(sheet: Sheet, size: int, seed: int = 0) -> Iterator[NotebookNode]:
    """Yield distinct notebooks from students of every ability."""
    rng, exercises = random.Random(seed), built_in_exercises()
    labels = [cell.metadata.get("nbgrader", {}) for cell in sheet.student.cells]
    for number in range(size):
        ability, answers = rng.betavariate(4, 1.3), {}
        for label in filter(lambda label: label.get("solution"), labels):
            exercise = exercises.get(label.grade_id.removesuffix("-answer"))
            if rng.random() < 0.25 * (1 - ability):
                continue
            if exercise is None:
                answers[label.grade_id] = WRITTEN.format(number)
                continue
            # Specs list the commonest mistakes first.
            weights = [1 / rank**1.5 for rank, _ in enumerate(exercise.mistakes, 1)]
            (mistake,) = rng.choices(exercise.mistakes, weights)
            function = exercise.reference if rng.random() < ability else mistake.function
            source = standalone(function, exercise.name)
            answers[label.grade_id] = f"# synthetic student {number}\n{source}"
        yield answered(sheet, answers)


def _strip_metadata(notebook: NotebookNode) -> bytes:
    for cell in notebook.cells:
        cell.metadata = {}
    return saved(notebook)


def _copy_a_cell(notebook: NotebookNode) -> bytes:
    index = next(i for i, cell in enumerate(notebook.cells) if "nbgrader" in cell.metadata)
    notebook.cells.insert(index, notebook.cells[index])
    return saved(notebook)


def _import_solutions(notebook: NotebookNode) -> bytes:
    cell = next(cell for cell in notebook.cells if "nbgrader" in cell.metadata)
    cell.source = f"from solutions import {cell.metadata.nbgrader.grade_id.removesuffix('-answer')}"
    return saved(notebook)


def _cut_off(notebook: NotebookNode) -> bytes:
    return saved(notebook)[:2000]


def saved(notebook: NotebookNode) -> bytes:
    return json.dumps(notebook, indent=1).encode()


def varied_class(sheet: Sheet, size: int) -> Iterator[bytes]:
    """Yield the files of an honest class in which every seventh notebook has had an accident."""
    accidents = [_strip_metadata, _copy_a_cell, _import_solutions, _cut_off]
    for number, notebook in enumerate(honest_class(sheet, size), 1):
        turn, remainder = divmod(number, 7)
        yield saved(notebook) if remainder else accidents[turn % len(accidents)](notebook)
