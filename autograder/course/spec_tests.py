"""Refuse a test cell that was meant to run a spec, and would give wrong scores as it stands."""

import re
from pathlib import Path

from nbformat import NotebookNode

from autograder.course.cells import (
    added_code,
    is_answer,
    is_test,
    spec_test_source,
    tested_exercise,
)
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.course.gradebook.editions import stored_editions
from autograder.course.markers import cell_name
from labkit.notebooks.labels import grade_id_of

_OUR_CHECK = re.compile(
    r"from labkit import (?:\([^)]*|.*)(?:\bcheck\b|\*)|labkit\.check\b|autograder\.hidden"
)
_CHECKED = re.compile(r"^[^#\n]*?(?<![\w.])(?:labkit\.)?check\(\s*(\w+)\s*\)", re.MULTILINE)
_HIDDEN = re.compile(
    r"(?m)^[^#\n]*(?:(?:from|import) autograder|import hidden_test|hidden_test *\()"
)
_DOES_NOTHING = re.compile(r"\s*(?:pass|\.\.\.|from labkit import .*)?\s*(?:#.*)?")


def check_spec_tests(course: Course, file: Path, notebook: NotebookNode) -> None:
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    if not _OUR_CHECK.search(code):
        return  # Another course's `check` is its own.
    answers = "\n".join(cell.source for cell in notebook.cells if is_answer(cell))
    functions = set(re.findall(r"(?m)^def (\w+)", answers))
    tested = list(filter(None, map(tested_exercise, notebook.cells)))
    has_own_check = bool(re.search(r"(?m)^def check\(", code))
    for number, cell in enumerate(notebook.cells, 1):
        if not is_test(cell) or not float(cell.metadata.nbgrader.get("points", 0)):
            continue
        checked = [] if has_own_check else _CHECKED.findall(cell.source)
        names = [grade_id_of(cell), *checked, tested_exercise(cell) or ""]
        meant = next((one for one in names if one in functions), names[-1] or names[0])
        if fault := _fault(cell, meant, checked, tested):
            advice = "Write its test, or give it 0 points."
            if meant in functions:
                advice = _lines_to_put_back(meant, stored_editions(course, file.parent.name))
            place = f"{file.name}, {cell_name(number, cell)}"
            raise UserError(f"{place}: {fault}, so its scores would be wrong. {advice}")


def _lines_to_put_back(name: str, editions: dict[str, int]) -> str:
    if name in editions:
        return f"Put these lines back:\n\n{spec_test_source(name, editions[name])}"
    return (
        "The gradebook has no copy of this test. The lines below run the first edition of its "
        f'spec. If it had a later one, name that too: `hidden_test("{name}", edition=2)`. '
        f"Put these lines back:\n\n{spec_test_source(name)}"
    )


def _fault(cell: NotebookNode, meant: str, checked: list[str], tested: list[str]) -> str | None:
    if name := tested_exercise(cell):
        if name != meant or (checked and name not in checked):
            return f"its check, its id and its hidden test of {name} are not for one exercise"
        if tested.count(name) > 1 and grade_id_of(cell) != name:
            return f"another cell also runs the hidden test of {name}"
        if len(re.findall(r"(?m)^hidden_test\(", cell.source)) > 1:
            return "it holds two hidden tests, and only the first would run"
    if _HIDDEN.search(added_code(cell.source, name) if name else cell.source):
        return "its hidden test is misspelt or incomplete"
    is_second_test = set(checked) <= set(tested) and "assert" in cell.source
    if not name and checked and not is_second_test:
        return "it has lost its hidden test, and `check` gives no points"
    if all(map(_DOES_NOTHING.fullmatch, cell.source.splitlines())):
        return "it tests nothing"
    return None
