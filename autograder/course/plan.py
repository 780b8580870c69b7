"""Describe a sheet to the runner in `labkit`: with its hidden tests, or as a student may see it."""

import functools
import importlib.metadata
from collections.abc import Sequence
from dataclasses import replace

from nbgrader import utils

from autograder.course.cells import added_code, has_points, is_test, tested_exercise
from autograder.course.headings import heading_above
from autograder.course.sheet import Sheet
from labkit.notebooks.labels import DISPLAY_TAG, SETUP_TAG, Cell, grade_id_of, has_tag, label_of
from labkit.notebooks.statements import split_statements
from labkit.running.limits import Limits
from labkit.running.plan import Plan, Question, Test, dump_plans, text_key


def plan_of(sheet: Sheet, limits: Limits, hidden: bool) -> Plan:
    cells = list(zip(sheet.cells, sheet.released, strict=True))
    code = [(cell, released) for cell, released in cells if cell.cell_type == "code"]
    return Plan(
        tests=[_test(cell, released, hidden) for cell, released in code if is_test(cell)],
        questions=[
            _question(sheet, number)
            for number, cell in enumerate(sheet.cells)
            if has_points(cell) and utils.is_solution(cell) and label_of(cell)["points"]
        ],
        setup=[released for cell, released in code if has_tag(cell, SETUP_TAG)],
        locked={
            grade_id_of(cell): cell.source if hidden else released
            for cell, released in code
            if utils.is_locked(cell) and not is_test(cell)
        },
        stubs={
            statement.function: statement.key
            for cell, released in code
            if utils.is_solution(cell)
            for statement in split_statements(released)
            if statement.function and statement.text not in sheet.full_sources[grade_id_of(cell)]
        },
        display=[text_key(released) for cell, released in code if has_tag(cell, DISPLAY_TAG)],
        prose=[text_key(text) for cell, text in cells if not _is_code_or_answer(cell)],
        limits=limits,
    )


def plans_for_students(sheets: Sequence[Sheet], limits: Limits, files: list[str]) -> bytes:
    """Return what the last check reads. The grader will give the notebook these `files`."""
    plans = {sheet.name: plan_of(sheet, limits, hidden=False) for sheet in sheets}
    packages = _installed_packages()
    return dump_plans({n: replace(p, files=files, packages=packages) for n, p in plans.items()})


@functools.cache
def _installed_packages() -> list[str]:
    """Return the packages that a notebook can import on this machine."""
    names = importlib.metadata.packages_distributions().keys() - {"autograder", "solutions"}
    return sorted(name for name in names if name.isidentifier())


def _is_code_or_answer(cell: Cell) -> bool:
    return cell["cell_type"] == "code" or bool(label_of(cell).get("solution"))


def _test(cell: Cell, released: str, hidden: bool) -> Test:
    source, exercise = cell["source"] if hidden else released, tested_exercise(cell)
    source = added_code(source, exercise) if exercise else source
    return Test(grade_id_of(cell), float(label_of(cell)["points"]), exercise, source, released)


def _question(sheet: Sheet, number: int) -> Question:
    cell, above = sheet.cells[number], sheet.released[number - 1] if number else ""
    title = heading_above(sheet.student, cell) or grade_id_of(cell)
    points = label_of(cell)["points"]
    return Question(
        grade_id_of(cell), title, float(points), sheet.released[number], text_key(above)
    )
