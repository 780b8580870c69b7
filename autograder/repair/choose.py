"""Find, among the files that a student handed in, the notebooks of the assignment."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from nbformat import NotebookNode

from autograder.course.assignment import Assignment, Sheet
from autograder.course.submission import MOST_CANDIDATES, is_notebook
from autograder.repair.reading import Unreadable, read_notebook
from autograder.repair.steps import SAME_ASSIGNMENT, resemblance, work_done


@dataclass
class Choice:
    """`files` names the file chosen for each sheet. If there is none, `status` says why."""

    files: dict[str, str] = field(default_factory=dict)
    notebooks: dict[str, NotebookNode] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    status: str = ""
    other: str = ""  # the assignment that was handed in instead


def choose(
    files: Mapping[str, Callable[[], bytes]],
    assignment: Assignment,
    others: Callable[[], Iterable[Assignment]] = tuple,
) -> Choice:
    """Choose by content. `others` gives the course's assignments, to name one sent in error."""
    # Browsers save notebooks as .json or .txt, so other names count where no .ipynb is found.
    candidates = [name for name in files if is_notebook(name)] or list(files)
    candidates.sort(key=lambda name: name.count("/"))
    readable, causes = {}, {}
    for name in candidates[:MOST_CANDIDATES]:
        try:
            readable[name] = read_notebook(files[name]())
        except Unreadable as cause:
            causes[name] = str(cause)
    choice = Choice()
    for sheet in assignment.sheets:
        _choose_for(sheet, assignment, readable, choice)
    worked = any(
        work_done(choice.notebooks[sheet.name], sheet.template)
        for sheet in assignment.sheets
        if causes and sheet.name in choice.notebooks
    )
    # A blank copy beside a damaged notebook is not the student's work, and must not score 0.
    if causes and not worked:
        return Choice(status=f"unreadable: {next(iter(causes.values()))}")
    if not choice.files:
        return _mistaken(readable, others) if files else Choice(status="no file was handed in")
    choice.notes += [f"{_short(name)} could not be read: {why}." for name, why in causes.items()]
    missing = [sheet.name for sheet in assignment.sheets if sheet.name not in choice.files]
    choice.notes += [f"{name}.ipynb was not handed in." for name in missing]
    return choice


def _choose_for(
    sheet: Sheet, assignment: Assignment, readable: dict[str, NotebookNode], choice: Choice
) -> None:
    siblings = {f"{other.name}.ipynb" for other in assignment.sheets if other is not sheet}
    fitting = [
        name
        for name, notebook in readable.items()
        if _short(name) not in siblings
        and name not in choice.files.values()
        and (
            resemblance(notebook, sheet.template) >= SAME_ASSIGNMENT
            or (bool(siblings) and _short(name) == f"{sheet.name}.ipynb")
        )
    ]
    if len(fitting) > 1:
        done = {name: work_done(readable[name], sheet.template) for name in fitting}
        fitting.sort(
            key=lambda name: (done[name], -name.count("/"), _short(name) == f"{sheet.name}.ipynb")
        )
        if done[fitting[-2]] and readable[fitting[-2]].cells != readable[fitting[-1]].cells:
            choice.notes.append(f"Of several notebooks with answers, {fitting[-1]} was graded.")
    if fitting:
        choice.files[sheet.name] = fitting[-1]
        choice.notebooks[sheet.name] = readable[fitting[-1]]


def _mistaken(
    readable: dict[str, NotebookNode], others: Callable[[], Iterable[Assignment]]
) -> Choice:
    likeness = [
        (resemblance(notebook, sheet.template), other.name)
        for other in others()
        for sheet in other.sheets
        for notebook in readable.values()
    ]
    best, name = max(likeness, default=(0, ""))
    if best >= SAME_ASSIGNMENT:
        return Choice(status=f"wrong assignment: this is {name}", other=name)
    return Choice(status="wrong assignment: the notebook holds none of its exercises")


def _short(name: str) -> str:
    return PurePosixPath(name).name
