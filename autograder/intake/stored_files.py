"""Choose the files of an attempt that are stored in the course, and their names there."""

import re
from pathlib import PurePosixPath

from autograder.course.assignment import Assignment
from autograder.course.side_files import side_files
from autograder.course.submission import MOST_CANDIDATES, TIMESTAMP, Chooser, is_notebook
from autograder.intake.download.records import Attempt, File
from autograder.intake.lms import SYSTEMS

LONGEST_NAME = 60


def files_to_grade(
    attempt: Attempt, assignment: Assignment, choose: Chooser
) -> tuple[dict[str, bytes], list[str]]:
    """Return the notebooks under the names that nbgrader expects, with the files beside them."""
    by_name = {file.name: file for file in attempt.files}
    notebooks = [name for name in by_name if is_notebook(name)]
    if len(notebooks) == len(assignment.sheets) == 1:
        chosen, notes = {assignment.sheets[0].name: notebooks[0]}, []
    else:
        choice = choose({name: file.read for name, file in by_name.items()})
        chosen, notes = choice.files, choice.notes
    if not chosen:
        # Grading will see the same files, and say what is wrong with them.
        kept = ([by_name[name] for name in notebooks] or attempt.files)[:MOST_CANDIDATES]
        return dict(zip(flat_names(attempt, kept), (file.read() for file in kept), strict=True)), []
    files = {f"{sheet}.ipynb": by_name[name].read() for sheet, name in chosen.items()}
    beside = _beside(attempt, list(chosen.values()))
    sizes = {name: file.size for name, file in beside.items()}
    wanted = side_files(sizes, [*files, *assignment.files])
    return files | {name: beside[name].read() for name in wanted}, notes


def _beside(attempt: Attempt, notebooks: list[str]) -> dict[str, File]:
    home, found = PurePosixPath(notebooks[0]).parent, {}
    for file in attempt.files:
        path = PurePosixPath(file.name)
        if path.is_relative_to(home) and file.name not in notebooks:
            folders = path.relative_to(home).parts[:-1]
            parts = [*folders, SYSTEMS[attempt.student.system].own_name(file)]
            found["/".join(map(_safe, parts))] = file
    return found


def flat_names(attempt: Attempt, files: list[File]) -> list[str]:
    names = [_safe(SYSTEMS[attempt.student.system].own_name(file)) for file in files]
    distinct = len({name.casefold() for name in [*names, TIMESTAMP]}) > len(names)
    return names if distinct else [f"{number}-{name}" for number, name in enumerate(names, 1)]


def _safe(name: str) -> str:
    """Return a name that every file system takes. Its end, with the suffix, is what is kept."""
    plain = re.sub(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]', "_", name)
    return plain[-LONGEST_NAME:].rstrip(". ") or "_"
