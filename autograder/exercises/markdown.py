"""Build the instructor's notebook from an assignment's text source in `solutions/assignments`.

The source is Jupytext Markdown. An empty code cell with `exercise="name" points=2` becomes the
answer and its test; a region with `question="name" points=2` holds a model answer and a rubric.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict

import solutions
from autograder.course.cells import id_from_text, spec_test_source
from autograder.course.sheet import Sheet, show_points, student_notebook
from autograder.exercises.answers import answer_cell
from autograder.exercises.spec import Exercise

SOURCES = Path(solutions.__file__).parent / "assignments"
HAND_IN = Path(__file__).with_name("hand_in.md")
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def assignment_names() -> list[str]:
    return sorted(source.stem for source in SOURCES.glob("*.md"))


def sheet_from_markdown(name: str, exercises: Mapping[str, Exercise]) -> Sheet:
    # Slow to import, and grading never needs it.
    import jupytext

    text = (SOURCES / f"{name}.md").read_text("utf-8")
    text += "\n\n" + HAND_IN.read_text("utf-8").format(name=name)
    written = [
        cell for cell in jupytext.reads(text, fmt="md").cells if cell.source or cell.metadata
    ]
    cells = [cell for entry in written for cell in _expand(entry, exercises)]
    notebook = from_dict({"nbformat": 4, "nbformat_minor": 5, "metadata": METADATA, "cells": cells})
    show_points(notebook)
    return Sheet(name, notebook, student_notebook(notebook))


def _expand(cell: NotebookNode, exercises: Mapping[str, Exercise]) -> Iterator[dict[str, Any]]:
    if name := cell.metadata.get("exercise"):
        answer = answer_cell(exercises[name].reference)
        yield _nbgrader_cell("code", answer, f"{name}-answer", solution=True)
        yield _nbgrader_cell("code", spec_test_source(name), name, points=cell.metadata.points)
    elif name := cell.metadata.get("question"):
        model = f"### BEGIN SOLUTION\n{cell.source.strip()}\n### END SOLUTION"
        yield _nbgrader_cell("markdown", model, name, solution=True, points=cell.metadata.points)
    else:
        tags = {"tags": cell.metadata.tags} if "tags" in cell.metadata else {}
        yield _cell(cell.cell_type, cell.source.strip(), id_from_text(cell.source), tags)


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
