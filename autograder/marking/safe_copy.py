"""The graded notebook in `autograded/`. It is safe to open in any of Jupyter's tools."""

import json
import re
from collections.abc import Mapping

import nh3
from nbformat import NotebookNode

from autograder.course.assignment import Assignment
from autograder.course.files import files_in, mirror
from autograder.course.pictures import Picture, split_at_pictures
from autograder.course.submission import TIMESTAMP
from autograder.marking.attachments import Attachments, NotShown

# Where a tag, a link or a link's definition begins.
_ACTIVE = re.compile(r"<(?=[A-Za-z/!?]|\Z)|\](?=[:(])")


def write_for_markers(
    assignment: Assignment, student: str, notebooks: Mapping[str, NotebookNode]
) -> None:
    """Make the student's folder in `autograded/` hold these notebooks, by sheet."""
    course, files = assignment.course, {}
    submitted = course.submitted(assignment.name, student)
    attachments = Attachments(assignment.files | files_in(submitted))
    for sheet in assignment.sheets:
        if notebook := notebooks.get(sheet.name):
            _disable_scripts(notebook, set(sheet.released), attachments)
            files[f"{sheet.name}.ipynb"] = json.dumps(notebook).encode()
    stamp = submitted / TIMESTAMP
    if files and stamp.exists():
        files[TIMESTAMP] = stamp.read_bytes()
    mirror(course.autograded(assignment.name, student), files)


def _disable_scripts(notebook: NotebookNode, trusted: set[str], attachments: Attachments) -> None:
    """Keep text and pictures. Cells whose source is in `trusted` are the instructor's own."""
    for cell in notebook.cells:
        bundles = [output.get("data", {}) for output in cell.get("outputs", ())]
        for bundle in [*bundles, *cell.get("attachments", {}).values()]:
            if html := bundle.get("text/html"):
                bundle["text/html"] = nh3.clean(html, url_schemes=set(), url_relative="deny")
        if cell.cell_type != "code" and cell.source not in trusted:
            cell.cell_type = "markdown"
            _rewrite(cell, attachments)


def _rewrite(cell: NotebookNode, attachments: Attachments) -> None:
    """Leave no tag or link in the cell, and no picture but an attachment that it has."""
    pasted, cell["attachments"] = cell.get("attachments", {}), {}
    parts = []
    for part in split_at_pictures(cell.source):
        if not isinstance(part, Picture):
            parts.append(_disabled(part))
            continue
        try:
            cell["attachments"][part.key] = attachments.bundle(part, pasted)
            parts.append(f"![picture](attachment:{part.key})")
        except NotShown as cause:
            parts.append(_disabled(f"**Missing picture {part.name}: {cause}.**"))
    cell.source = "".join(parts)


def _disabled(markdown: str) -> str:
    # A space disables each, and changes nothing in a formula such as $k<d$.
    return _ACTIVE.sub(r"\g<0> ", markdown)
