"""Keep a notebook that is built from Markdown in step with it, so that no edit is lost or ignored.

The notebook's metadata holds a digest of the Markdown, and one of the cells as they were built.
"""

import json
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from autograder.course.errors import UserError
from autograder.course.files import digest, write_whole
from autograder.course.folder import Course
from labkit.notebooks.document import Unreadable
from labkit.notebooks.labels import grade_id_of, label_of
from labkit.notebooks.reading import read_notebook

_STAMP = "lowrank"
_ROLES = ("grade", "solution", "task", "locked")


def notebook_file(course: Course, name: str) -> Path:
    return course.source(name) / f"{name}.ipynb"


def read_markdown(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{file} is not UTF-8 text. Save it with that encoding.") from None


def stamp(notebook: NotebookNode, markdown: str) -> None:
    notebook.metadata[_STAMP] = {"markdown": digest([markdown]), "cells": _cells_digest(notebook)}


def write_built(course: Course, name: str, built: NotebookNode) -> None:
    write_whole(notebook_file(course, name), nbformat.writes(built))


def require_current(course: Course, name: str) -> None:
    """Refuse an assignment whose notebook is not the one that its Markdown describes."""
    markdown = course.markdown(name)
    if not markdown.exists():
        return
    if refuse_edited(course, name).get("markdown") != digest([read_markdown(markdown)]):
        raise UserError(
            f"{markdown} has changes that are not in {notebook_file(course, name)} yet. "
            f"Run `lowrank release {name}` first. It keeps all marks."
        )


def refuse_edited(course: Course, name: str, built: NotebookNode | None = None) -> dict[str, str]:
    """Refuse a notebook with changes of its own, unless `built` has them too. Return its stamp."""
    file = notebook_file(course, name)
    if not file.exists():
        return {}
    try:
        notebook = read_notebook(file.read_bytes())
    except Unreadable:
        raise UserError(
            f"{file} is damaged. Delete it, and run `lowrank release {name}` to build it again."
        ) from None
    found = dict(notebook.metadata.get(_STAMP, {}))
    if _cells_digest(notebook) not in (found.get("cells"), built and _cells_digest(built)):
        raise UserError(
            f"{file} has changes that are not in {course.markdown(name)}, from which it is built. "
            "Nothing was changed. Choose one:\n"
            "  Keep the Markdown: copy your changes into it, delete the notebook, and run "
            f"`lowrank release {name}`.\n"
            "  Keep the notebook, and edit only that: move the Markdown out of its folder."
        )
    return found


def _cells_digest(notebook: NotebookNode) -> str:
    """Running and saving a notebook is no change, so outputs and empty cells do not count."""
    return digest(
        json.dumps(
            [
                *(cell.cell_type, cell.source.strip(), cell.metadata.get("tags") or []),
                *(grade_id_of(cell), str(label_of(cell).get("points", "")).removesuffix(".0")),
                [role for role in _ROLES if label_of(cell).get(role)],
            ]
        )
        for cell in notebook.cells
        if cell.source.strip() or grade_id_of(cell)
    )
