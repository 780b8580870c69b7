"""Build the instructor's notebook from Markdown: ours in `solutions/assignments`, or a course's.

The source is Jupytext Markdown. An empty code cell with `exercise="name" points=2` becomes the
answer and its test; a region with `question="name" points=2` holds a model answer and a rubric.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict

import solutions
from autograder.course.cells import spec_test_source
from autograder.course.sheet import Sheet, show_points, student_notebook
from autograder.exercises.answers import answer_cell
from autograder.exercises.blocks import Block, Kind, read_blocks
from autograder.exercises.spec import Exercise
from labkit.notebooks.labels import id_from_text

SOURCES = Path(solutions.__file__).parent / "assignments"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def assignment_names() -> list[str]:
    return sorted(source.stem for source in SOURCES.glob("*.md"))


def sheet_from_markdown(name: str, exercises: Mapping[str, Exercise]) -> Sheet:
    """Build one of our own assignments."""
    file = SOURCES / f"{name}.md"
    notebook = notebook_from(name, read_blocks(file.read_text("utf-8"), file.name), exercises)
    return Sheet(name, notebook, student_notebook(notebook))


def notebook_from(
    name: str, blocks: Sequence[Block], exercises: Mapping[str, Exercise]
) -> NotebookNode:
    if exercises:  # Only then does the handout have `labkit` and its last check.
        start = next(n for n, block in enumerate(blocks) if block.cell_type == "code")
        first, last = _added("first_cell.md", name), _added("hand_in.md", name)
        blocks = [*blocks[:start], *first, *blocks[start:], *last]
    cells = [cell for block in blocks for cell in _expand(block, exercises)]
    ids: set[str] = set()
    for cell in cells:
        while cell["id"] in ids:  # The same text may stand twice.
            cell["id"] = id_from_text(cell["id"])
        ids.add(cell["id"])
    notebook = from_dict({"nbformat": 4, "nbformat_minor": 5, "metadata": METADATA, "cells": cells})
    show_points(notebook)
    return notebook


def _added(file: str, name: str) -> list[Block]:
    return read_blocks(Path(__file__).with_name(file).read_text("utf-8").format(name=name), file)


def _expand(block: Block, exercises: Mapping[str, Exercise]) -> Iterator[dict[str, Any]]:
    name, source, points = block.name, block.source, block.points
    match block.kind:
        case Kind.EXERCISE:
            answer = answer_cell(exercises[name].reference)
            yield _nbgrader_cell("code", answer, f"{name}-answer", solution=True)
            test = spec_test_source(name, exercises[name].edition)
            yield _nbgrader_cell("code", test, name, points=points)
        case Kind.QUESTION:
            if block.cell_type == "markdown":
                source = f"### BEGIN SOLUTION\n{source}\n### END SOLUTION"
            yield _nbgrader_cell(block.cell_type, source, name, solution=True, points=points)
        case Kind.ANSWER:
            yield _nbgrader_cell("code", source, f"{name}-answer", solution=True)
        case Kind.TEST:
            yield _nbgrader_cell("code", source, name, points=points)
        case Kind.GIVEN:
            tags = {"tags": block.tags} if block.tags else {}
            yield _cell(block.cell_type, source, id_from_text(source), tags)


def _nbgrader_cell(
    kind: str, source: str, grade_id: str, solution: bool = False, points: float | None = None
) -> dict[str, Any]:
    nbgrader = {
        "grade": points is not None,
        "grade_id": grade_id,
        "locked": not solution,
        "schema_version": 3,
        "solution": solution,
        "task": False,
    } | ({} if points is None else {"points": points})
    return _cell(kind, source, grade_id, {"nbgrader": nbgrader})


def _cell(kind: str, source: str, cell_id: str, metadata: dict[str, Any]) -> dict[str, Any]:
    run: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "id": cell_id, "metadata": metadata, "source": source, **run}
