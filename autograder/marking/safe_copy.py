"""The copy of a graded notebook that markers see. The Formgrader runs any script it is given."""

import json
import re
from collections.abc import Mapping

import nh3
from nbformat import NotebookNode

from autograder.course.assignment import Assignment
from autograder.course.files import mirror
from autograder.course.submission import TIMESTAMP

# Where a tag, a link or a link's definition begins. A pasted picture may stay.
_ACTIVE = re.compile(r"<(?=[A-Za-z/!?])|\](?=:|\((?!attachment:))")


def write_for_markers(
    assignment: Assignment, student: str, notebooks: Mapping[str, NotebookNode]
) -> None:
    """Make the student's folder in `autograded/` hold these notebooks, by sheet."""
    course, files = assignment.course, {}
    for sheet in assignment.sheets:
        if notebook := notebooks.get(sheet.name):
            _disable_scripts(notebook, trusted=set(sheet.released))
            files[f"{sheet.name}.ipynb"] = json.dumps(notebook).encode()
    stamp = course.submitted(assignment.name, student) / TIMESTAMP
    if files and stamp.exists():
        files[TIMESTAMP] = stamp.read_bytes()
    mirror(course.autograded(assignment.name, student), files)


def _disable_scripts(notebook: NotebookNode, trusted: set[str]) -> None:
    """Keep text and pictures. Cells whose source is in `trusted` are the instructor's own."""
    for cell in notebook.cells:
        bundles = [output.get("data", {}) for output in cell.get("outputs", ())]
        for bundle in [*bundles, *cell.get("attachments", {}).values()]:
            if html := bundle.get("text/html"):
                bundle["text/html"] = nh3.clean(html, url_schemes=set(), url_relative="deny")
        if cell.cell_type != "code" and cell.source not in trusted:
            cell.cell_type = "markdown"
            # A space disables each, and changes nothing in a formula such as $k<d$.
            cell.source = _ACTIVE.sub(r"\g<0> ", cell.source)
