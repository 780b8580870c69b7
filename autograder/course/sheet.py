"""One notebook of an assignment. Ours have one; other nbgrader courses may have several."""

import copy
import re
from urllib.parse import unquote

from nbformat import NotebookNode
from nbgrader import preprocessors, utils
from nbgrader.nbgraderformat import SCHEMA_VERSION, ValidationError
from traitlets.config import Config

from autograder.course.cell_metadata import CheckCellMetadata, validator
from autograder.course.cells import has_points, is_answer, tested_exercise
from autograder.course.errors import UserError
from labkit.notebooks.labels import grade_id_of, label_of
from labkit.notebooks.reading import clean_cell, give_ids

_RELEASE_STEPS = (
    preprocessors.LockCells,
    preprocessors.ClearSolutions,
    preprocessors.ClearOutput,
    CheckCellMetadata,
    preprocessors.ClearHiddenTests,
    preprocessors.ClearMarkScheme,
    preprocessors.ComputeChecksums,
)
_SHOWN_POINTS = re.compile(r"^(#+ .*)\((?:[\d.]+ )?points?\)[ \t]*$", re.MULTILINE)
# Other metadata can hold anything: an extension's copy of the cell, a widget's state, a note.
_CELL_METADATA = {"nbgrader", "tags", "deletable", "editable", "id", "jupyter", "slideshow"}
_CELL_METADATA |= {"format", "raw_mimetype"}
_LABEL = {"grade", "solution", "locked", "task", "grade_id", "points"}
_LABEL |= {"schema_version", "cell_type", "checksum"}
_NOTEBOOK_METADATA = {"kernelspec", "language_info"}
_LINK = r"""(?m)attachment:{}\s*(?:[)"'>]|$)"""


class Sheet:
    """`cells` are the student's as the grader runs them: with hidden tests, but with no answer."""

    def __init__(self, name: str, instructor: NotebookNode, student: NotebookNode) -> None:
        self.name, self.instructor, self.student = name, instructor, student
        self.cells = [cell for cell in map(clean_cell, student.cells) if cell is not None]
        self.released = [cell.source for cell in self.cells]
        self.full_sources = {grade_id_of(cell): cell.source for cell in instructor.cells}
        self.exercises = list(filter(None, map(tested_exercise, instructor.cells)))
        self.has_work = any(is_answer(cell) or has_points(cell) for cell in instructor.cells)
        give_ids(self.cells)
        for number, cell in enumerate(self.cells, 1):
            self._complete(cell, number)
        grade_ids = list(filter(None, map(grade_id_of, self.cells)))
        if len(set(grade_ids)) < len(grade_ids):
            raise UserError("Two cells of the assignment have the same nbgrader id. Rename one.")

    def _complete(self, cell: NotebookNode, number: int) -> None:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
        if not label_of(cell):
            cell.metadata.pop("nbgrader", None)
            return
        if not grade_id_of(cell):
            raise UserError(f"Cell {number} of the assignment has no nbgrader id. Give it one.")
        if utils.is_locked(cell) and not utils.is_task(cell):
            cell.source = self.full_sources.get(grade_id_of(cell), cell.source)
        _renew_label(cell)


def student_notebook(
    instructor: NotebookNode, config: Config | None = None, needs_roles: bool = True
) -> NotebookNode:
    """Return the same cells without answers, model answers, hidden tests or outputs."""
    notebook = copy.deepcopy(instructor)
    show_points(notebook)
    for kind in _RELEASE_STEPS:
        step = kind(config=config or Config())
        step.check_attachment_leakage = False  # Such a picture is removed below.
        if not needs_roles:
            step.enforce_metadata = False
        if step.enabled or kind is not preprocessors.LockCells:
            notebook, _ = step.preprocess(notebook, {})
    _keep_only(notebook.metadata, _NOTEBOOK_METADATA)
    for cell in notebook.cells:
        _keep_only(cell.metadata, _CELL_METADATA)
        _keep_only(cell.metadata.get("nbgrader", {}), _LABEL)
        pictures, text = cell.get("attachments", {}), unquote(cell.source)
        shown = {name for name in pictures if re.search(_LINK.format(re.escape(name)), text)}
        _keep_only(pictures, shown)
    return notebook


def _keep_only(entries: dict[str, object], keys: set[str]) -> None:
    for key in entries.keys() - keys:
        del entries[key]


def show_points(notebook: NotebookNode) -> None:
    """Fill in each heading that ends in "(points)" or "(3 points)" from the cells below it."""
    below = 0.0
    for cell in reversed(notebook.cells):
        below += float(cell.metadata.get("nbgrader", {}).get("points", 0))
        if cell.cell_type == "markdown" and _SHOWN_POINTS.search(cell.source):
            shown = f"({below:g} point{'' if below == 1 else 's'})"
            cell.source = _SHOWN_POINTS.sub(rf"\1{shown}", cell.source)
            below = 0.0


def _renew_label(cell: NotebookNode) -> None:
    """Bring the nbgrader metadata to today's schema, with the checksum of the cell as it is now."""
    label = validator().upgrade_cell_metadata(cell).metadata.nbgrader
    label.update(schema_version=SCHEMA_VERSION, cell_type=cell.cell_type)
    label.pop("checksum", None)
    try:
        validator().validate_cell(cell)
    except ValidationError as error:
        fault = error.message.partition(":")[0]
        raise UserError(f"Fix the nbgrader metadata of cell {label.grade_id}: {fault}.") from None
    label.checksum = utils.compute_checksum(cell)
