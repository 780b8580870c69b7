"""Choose the files of an attempt that are stored in the course, and their names there."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.course.assignment import Assignment
from autograder.course.side_files import may_hold_work, side_files
from autograder.course.submission import MOST_CANDIDATES, TIMESTAMP, Choice, Chooser, is_notebook
from autograder.intake.download.records import Attempt, File

LONGEST_NAME = 60
_UNOPENED_ARCHIVE = re.compile(r"(?i)\.(rar|7z|tgz|tar(\.\w+)?)$")


@dataclass
class Stored:
    """What goes into a student's folder in `submitted/`, and what the receipt says about it."""

    files: dict[str, bytes]
    notes: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)


def may_be_notebook(name: str) -> bool:
    return is_notebook(name) or bool(_UNOPENED_ARCHIVE.search(name))


def may_hold_notebook(attempt: Attempt, choose: Chooser) -> bool:
    """A file that was lost, or that cannot be opened, may be a notebook too."""
    readers = {file.name: file.read for file in attempt.files}
    return bool(attempt.problem or any(map(may_be_notebook, readers)) or choose(readers).files)


def files_to_grade(attempt: Attempt, assignment: Assignment, choose: Chooser) -> Stored:
    """Return the notebooks under the names that nbgrader expects, with the files beside them."""
    by_name = {file.name: file for file in attempt.files}
    notebooks = [name for name in by_name if is_notebook(name)]
    if len(notebooks) == len(assignment.sheets) == 1:
        choice = Choice({assignment.sheets[0].name: notebooks[0]})
    else:
        choice = choose({name: file.read for name, file in by_name.items()})
    if not choice.files:
        # Grading will see the same files, and say what is wrong with them.
        kept = ([by_name[name] for name in notebooks] or attempt.files)[:MOST_CANDIDATES]
        files = dict(zip(flat_names(kept), (file.read() for file in kept), strict=True))
        return Stored(files, set_aside=_left_out(attempt, assignment, [f.name for f in kept]))
    chosen = list(choice.files.values())
    files = {f"{sheet}.ipynb": by_name[name].read() for sheet, name in choice.files.items()}
    stored = with_side_files(files, attempt, assignment, chosen)
    rivals = [_own_name(by_name[name]) for name in choice.rivals]
    return Stored(stored.files, choice.notes, rivals + stored.set_aside)


def with_side_files(
    files: Mapping[str, bytes], attempt: Attempt, assignment: Assignment, notebooks: list[str]
) -> Stored:
    """Add to `files` what lies in the folder of the attempt's notebooks, or else of all of it."""
    paths = [PurePosixPath(name) for name in notebooks[:1] or [f.name for f in attempt.files]]
    home = next(p for p in paths[0].parents if all(path.is_relative_to(p) for path in paths))
    beside = {}
    for file in attempt.files:
        path = PurePosixPath(file.name)
        if path.is_relative_to(home) and file.name not in notebooks:
            folders = path.relative_to(home).parts[:-1]
            beside["/".join([*map(_safe, folders), _own_name(file)])] = file
    sizes = {name: len(content) for name, content in files.items()}
    sizes |= {name: file.size for name, file in beside.items()}
    ours = [*filter(is_notebook, files), *assignment.files]
    wanted = side_files(sizes, ours)
    added = {name: beside[name] for name in wanted if name in beside}
    kept = {name: files[name] for name in files if is_notebook(name) or name in wanted}
    left_out = _left_out(attempt, assignment, [*notebooks, *(f.name for f in added.values())])
    left_out += [name.rpartition("/")[2] for name in files if name not in kept]
    return Stored(kept | {name: file.read() for name, file in added.items()}, set_aside=left_out)


def _left_out(attempt: Attempt, assignment: Assignment, stored: Iterable[str]) -> list[str]:
    names = set(stored)
    others = [(f, _own_name(f)) for f in attempt.files if f.size and f.name not in names]
    return [
        name
        for file, name in others
        if may_hold_work(str(PurePosixPath(file.name).parent / name), assignment.files)
    ]


def flat_names(files: list[File]) -> list[str]:
    names = [_own_name(file) for file in files]
    distinct = len({name.casefold() for name in [*names, TIMESTAMP]}) > len(names)
    return names if distinct else [f"{number}-{name}" for number, name in enumerate(names, 1)]


def _own_name(file: File) -> str:
    return _safe(file.own_name or file.name.rpartition("/")[2])


def _safe(name: str) -> str:
    """Return a name that every file system takes. Its end, with the suffix, is what is kept."""
    plain = re.sub(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]', "_", name)
    return plain[-LONGEST_NAME:].rstrip(". ") or "_"
