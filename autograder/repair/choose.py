"""Find, among the files that a student handed in, the notebooks of the assignment."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from nbformat import NotebookNode

from autograder.course.assignment import Assignment
from autograder.course.cells import is_answer
from autograder.course.result import State
from autograder.course.submission import MOST_CANDIDATES, Choice, is_hidden, is_notebook
from autograder.repair.draft import Draft
from autograder.repair.resemblance import SAME_ASSIGNMENT, resemblance
from autograder.repair.steps import Repaired, repair
from autograder.repair.template import template_of
from labkit.notebooks.document import Unreadable
from labkit.notebooks.reading import read_notebook


@dataclass
class RepairedChoice(Choice):
    """The chosen notebooks, by the name of their sheet. If there is none, `state` says why."""

    notebooks: dict[str, Repaired] = field(default_factory=dict)
    state: State = State.GRADED
    cause: str = ""


def choose(
    assignment: Assignment, files: Mapping[str, Callable[[], bytes]], set_aside: Sequence[str] = ()
) -> RepairedChoice:
    """Choose by content, and repair what is chosen. `set_aside` names files that are not here."""
    # Browsers save notebooks as .json or .txt, so other names count where no .ipynb is found.
    candidates = [name for name in files if is_notebook(name)] or list(files)
    candidates.sort(key=lambda name: name.count("/"))
    readable, causes = {}, {}
    for name in candidates[:MOST_CANDIDATES]:
        try:
            readable[name] = read_notebook(files[name]())
        except Unreadable as cause:
            causes[name] = str(cause)
    choice = RepairedChoice()
    own = [name for name in files if name not in {*candidates, *assignment.files}]
    own = [name for name in own if not name.startswith(("labkit/", "."))]
    _choose_for_each_sheet(assignment, readable, [*own, *set_aside], choice)
    # A blank copy beside a damaged notebook is not the student's work, and must not score 0.
    if causes and not any(repaired.answered for repaired in choice.notebooks.values()):
        return RepairedChoice(state=State.UNREADABLE, cause=next(iter(causes.values())))
    if not choice.files:
        return _mistaken(assignment, readable) if files else RepairedChoice(state=State.NO_FILE)
    choice.notes += [f"{_short(name)} could not be read: {why}." for name, why in causes.items()]
    missing = [s.name for s in assignment.sheets if s.has_work and s.name not in choice.files]
    choice.notes += [f"{name}.ipynb was not handed in." for name in missing]
    unread = filter(is_notebook, [*causes, *candidates[MOST_CANDIDATES:]])
    rivals = {*choice.rivals, *unread} - {*choice.files.values()}
    choice.rivals = sorted(name for name in rivals if not is_hidden(name))
    return choice


def _choose_for_each_sheet(
    assignment: Assignment,
    readable: dict[str, NotebookNode],
    other_files: list[str],
    choice: RepairedChoice,
) -> None:
    for sheet in assignment.sheets:
        own_name = f"{sheet.name}.ipynb"
        siblings = {f"{other.name}.ipynb" for other in assignment.sheets} - {own_name}
        drafts = {
            name: Draft(notebook, template_of(sheet))
            for name, notebook in readable.items()
            if _short(name) not in siblings and name not in choice.files.values()
        }
        fits = [
            name
            for name, draft in drafts.items()
            if (siblings and _short(name) == own_name)
            or (sheet in assignment.source.main_sheets and resemblance(draft) >= SAME_ASSIGNMENT)
        ]
        # A notebook that the student began from nothing may hold a written answer.
        own = [n for n in drafts if n not in fits and _is_own_work(readable[n], n, assignment)]
        fitting = {name: repair(drafts[name], [*other_files, *own]) for name in fits}
        choice.rivals += own
        if not fitting:
            continue
        ranks = {n: (r.answered, -n.count("/"), _short(n) == own_name) for n, r in fitting.items()}
        *others, best = sorted(fitting, key=ranks.__getitem__)
        if any(fitting[n].answered and readable[n].cells != readable[best].cells for n in others):
            choice.notes.append(f"Of several notebooks with answers, {best} was graded.")
        seen = _answers(fitting[best].notebook) | _answers(sheet.student)
        choice.rivals += [
            n for n in others if fitting[n].answered and _answers(fitting[n].notebook) - seen
        ]
        choice.files[sheet.name], choice.notebooks[sheet.name] = best, fitting[best]


def _is_own_work(notebook: NotebookNode, name: str, assignment: Assignment) -> bool:
    is_given = name in assignment.files or any(map(is_answer, notebook.cells))
    return not (is_given or is_hidden(name)) and any(c.source.strip() for c in notebook.cells)


def _answers(notebook: NotebookNode) -> set[str]:
    return {cell.source.strip() for cell in notebook.cells if is_answer(cell)}


def _mistaken(assignment: Assignment, readable: dict[str, NotebookNode]) -> RepairedChoice:
    likeness = [
        (resemblance(Draft(notebook, template_of(sheet))), other.name)
        for other in assignment.others
        for sheet in other.sheets
        for notebook in readable.values()
    ]
    best, name = max(likeness, default=(0, ""))
    if best >= SAME_ASSIGNMENT:
        return RepairedChoice(state=State.WRONG_ASSIGNMENT, cause=f"this is {name}", other=name)
    cause = "the notebook holds none of its exercises"
    return RepairedChoice(state=State.WRONG_ASSIGNMENT, cause=cause)


def _short(name: str) -> str:
    return PurePosixPath(name).name
