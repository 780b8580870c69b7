"""The files that lie in a notebook's folder while it is graded."""

from collections.abc import Mapping
from pathlib import Path

from nbgrader import utils

from autograder.course.assignment import Assignment
from autograder.course.side_files import side_files
from autograder.course.submission import Submission


def files_for(
    assignment: Assignment, submission: Submission, chosen: Mapping[str, str]
) -> dict[str, Path]:
    """Return the files by name. `chosen` names the submission's file for each sheet."""
    ours = assignment.files | _notebooks(assignment, submission, chosen)
    sizes = {
        name: file.stat().st_size
        for name, file in submission.files.items()
        if not assignment.source.nbgrader.ignores(name)
    }
    return {name: submission.files[name] for name in side_files(sizes, ours)} | ours


def files_for_model(assignment: Assignment) -> dict[str, Path]:
    """The instructor's solution gets the source's version of all that a student would hand in."""
    source = assignment.source
    own = [*source.students_own, *(f"{sheet.name}.ipynb" for sheet in assignment.sheets)]
    return assignment.files | {n: source.folder / n for n in own if (source.folder / n).is_file()}


def _notebooks(
    assignment: Assignment, submission: Submission, chosen: Mapping[str, str]
) -> dict[str, Path]:
    """A notebook may open itself, or `%run` another. It finds the student's, as under nbgrader."""
    source, found = assignment.source, {}
    for sheet in assignment.sheets:
        name = f"{sheet.name}.ipynb"
        if sheet.name in chosen:
            found[name] = submission.files[chosen[sheet.name]]
        if sheet.has_work or sheet.released != [cell.source for cell in sheet.instructor.cells]:
            continue  # The source's version holds answers.
        # A notebook of helpers need not be handed in, and a read-only one cannot be changed.
        is_locked = any(cell.cell_type == "code" and utils.is_locked(cell) for cell in sheet.cells)
        needs_ours = name in source.for_students and (is_locked or name not in found)
        if needs_ours or name in source.for_tests:
            found[name] = source.folder / name
    return found
