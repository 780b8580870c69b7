"""Tell an assignment's page what its cells are, or say why it can only offer a download."""

import ast
import html
import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import nbformat
from nbformat import NotebookNode

from autograder.course.files import digest
from autograder.course.plan import plan_of
from autograder.course.sheet import Sheet
from autograder.exercises.handout import zipped
from labkit.notebooks.document import MAX_MEGABYTES
from labkit.notebooks.reading import read_notebook
from labkit.running.limits import MB, Limits
from labkit.running.plan import Plan, Test, dump_plans
from labkit.workbook.layout import Place, Role, places_of, role_of

DESCRIPTION, CHECKS = ".workbook.json", ".workbook.zip"  # beside a staged page
MOST_MEGABYTES = 2048  # of memory: half of all that WebAssembly can address
# The last two are for hidden tests and for Colab, which the page never runs.
IMPORTABLE = {*sys.stdlib_module_names, "numpy", "labkit", "autograder", "google"}
NEED_MATPLOTLIB = {"labkit.plots", "labkit.interactive"}
Description = dict[str, Any]


class NotForBrowser(Exception):
    """The message is the reason, as a clause."""


@dataclass(frozen=True)
class Workbook:
    """All of it is public. `checks` is the handout without `labkit` and its data, as a zip."""

    description: Description
    checks: bytes

    def staged(self, name: str, page: NotebookNode, first: int = 0) -> dict[str, bytes]:
        """Return the files to stage. The `page` has the notebook's cells from `first` on."""
        released = self.description["notebook"].cells
        for number, (cell, own) in enumerate(zip(page.cells[first:], released, strict=True)):
            _mark(cell, role_of(own), f"cell-{number}")
        return {
            f"{name}.ipynb": nbformat.writes(page).encode(),
            name + DESCRIPTION: json.dumps(self.description).encode(),
            name + CHECKS: self.checks,
        }


def workbook_of(sheets: Sequence[Sheet], handout: Mapping[str, bytes], limits: Limits) -> Workbook:
    if len(sheets) != 1:
        raise NotForBrowser("it has several notebooks")
    [sheet] = sheets
    files = {name: content for name, content in handout.items() if not name.startswith("labkit/")}
    _refuse_missing_packages(sheet, files)
    notebook = read_notebook(files.pop(f"{sheet.name}.ipynb"))
    plan, places = plan_of(sheet, limits, hidden=False), places_of(notebook.cells)
    checks = zipped(files)
    description = {
        "file": f"{sheet.name}.ipynb",
        "notebook": notebook,
        "places": list(_described(places, plan, digest([checks]))),
        "plan": dump_plans({sheet.name: plan}).decode(),
        "hasColab": any(place.role is Role.COLAB for place in places),
        "memoryMb": min(limits.memory_mb, MOST_MEGABYTES),
        "largestFile": MAX_MEGABYTES * MB,
    }
    return Workbook(description, checks)


def _mark(cell: NotebookNode, role: Role, tag: str) -> None:
    """MyST-NB turns a code cell's tag into a class, by which the page's script finds the cell."""
    if role is Role.WRITTEN:
        cell.source = f'<p class="tag_{tag}">{html.escape(" ".join(cell.source.split()))}</p>'
    elif role is not Role.PROSE:
        cell.metadata.tags = ["remove-cell" if role is Role.COLAB else tag]


def _described(places: list[Place], plan: Plan, checks: str) -> Iterator[Description]:
    tests = {test.id: test for test in plan.tests}
    answer, counts = None, dict.fromkeys(Role, 0)
    for place in places:
        counts[place.role] += 1
        fields = {"key": place.key, "role": place.role, "isEditable": place.role.is_editable}
        fields["name"] = _name(place, counts[place.role])
        if test := tests.get(place.key):
            fields |= _test_fields(test, answer, checks)
        answer = place.key if place.role is Role.ANSWER else answer
        yield fields


def _test_fields(test: Test, answer: str | None, checks: str) -> Description:
    return {
        "name": test.name,
        "points": test.points,
        "answer": answer,
        "isSpec": bool(test.exercise) and answer == f"{test.exercise}-answer",
        "mayHideMore": not test.exercise,
        "version": digest([checks, test.released, str(test.points)]),
    }


def _name(place: Place, count: int) -> str:
    if place.role in (Role.SETUP, Role.CODE, Role.CLOSING, Role.COLAB):
        return f"{place.role.value} cell {count}"
    return place.key.removesuffix("-answer")


def _refuse_missing_packages(sheet: Sheet, files: Mapping[str, bytes]) -> None:
    """The instructor's answers count too: students would need what they use."""
    own = {name: content for name, content in files.items() if name.endswith(".py")}
    beside = {PurePosixPath(name).parts[0].removesuffix(".py") for name in own}
    cells = [cell.source for cell in sheet.instructor.cells if cell.cell_type == "code"]
    for name in (name for source in [*cells, *own.values()] for name in _imported(source)):
        if name in NEED_MATPLOTLIB or name.partition(".")[0] not in IMPORTABLE | beside:
            raise NotForBrowser(f"it imports {name}, and the page has only NumPy")


def _imported(source: str | bytes) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        line = (error.text or "").strip()
        raise NotForBrowser(f"its line `{line}` is not plain Python") from None
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module=str(module), names=names, level=0):
                yield from (module, *(f"{module}.{alias.name}" for alias in names))
