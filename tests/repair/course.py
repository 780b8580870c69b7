"""A real assignment, and the means to hand it in as a student would."""

import collections
import contextlib
import copy
import functools
import json

import nbformat
from nbgrader.preprocessors import CheckCellMetadata
from nbgrader.utils import compute_checksum, determine_grade, is_locked

from autograder.course.sheet import Sheet, student_notebook
from autograder.repair import resemblance as likeness
from autograder.repair import steps
from autograder.repair.draft import Draft
from autograder.repair.template import Template
from labkit.notebooks.labels import grade_id_of
from labkit.notebooks.reading import read_notebook
from tests.courses import sheet


def template_from(instructor, student):
    return Template(Sheet("sheet", instructor, student))


def repair(submitted, template):
    """Return the notebook and the notes."""
    repaired = steps.repair(Draft(submitted, template))
    return Outcome(repaired.notebook, repaired.notes)


def resemblance(submitted, template):
    return likeness.resemblance(Draft(submitted, template))


def work_done(submitted, template):
    return steps.repair(Draft(submitted, template)).answered


Outcome = collections.namedtuple("Outcome", "notebook notes")
INSTRUCTOR = sheet("03-pca").instructor
RELEASED = student_notebook(INSTRUCTOR)
TEMPLATE = template_from(instructor=INSTRUCTOR, student=RELEASED)
FUNCTIONS = list(TEMPLATE.by_function)
ALL_RIGHT = dict.fromkeys(FUNCTIONS, "right")
QUESTION = next(s.grade_id for s in TEMPLATE.slots if s.grade_id and not s.is_code)
ESSAY = "Their span is small, so something is always left over."


def answer(name, result="right"):
    return f'def {name}(*arguments):\n    return "{result}"'


def code(source, **fields):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": [], **fields}


def text(source, **fields):
    return {"cell_type": "markdown", "metadata": {}, "source": source, **fields}


class Submission:
    """The released cells as plain JSON, found by their released id or tag."""

    def __init__(self, released=RELEASED, filled=True):
        self.cells = json.loads(json.dumps(released.cells))
        if filled:
            for name in FUNCTIONS:
                self[f"{name}-answer"]["source"] = answer(name)
            self[QUESTION]["source"] = ESSAY

    def index(self, name):
        names = ([cell.get("id"), *cell["metadata"].get("tags", [])] for cell in self.cells)
        return next(number for number, own in enumerate(names) if name in own)

    def __getitem__(self, name):
        return self.cells[self.index(name)]

    def pop(self, name):
        return self.cells.pop(self.index(name))

    def copy(self, name, **fields):
        return copy.deepcopy(self[name]) | {"id": "copy"} | fields

    def add(self, after, *cells):
        place = self.index(after) + 1
        self.cells[place:place] = cells

    def strip(self):
        for cell in self.cells:
            cell["metadata"] = {}
            cell.pop("id", None)
        return self

    def read(self):
        return read_notebook(json.dumps({"cells": self.cells, "nbformat": 4}).encode())

    def repaired(self, template=TEMPLATE):
        result = repair(self.read(), template)
        assert_sound(result.notebook, template)
        return result


def assert_sound(notebook, template=TEMPLATE):
    """Assert what holds of every repaired notebook."""
    assert nbformat.validator.isvalid(notebook), list(nbformat.validator.iter_validate(notebook))
    assert len({cell.id for cell in notebook.cells}) == len(notebook.cells)
    json.dumps(notebook, allow_nan=False, ensure_ascii=False).encode()
    _check_cell_metadata(template)
    assert notebook.metadata == template.metadata
    labelled = [cell for cell in notebook.cells if "nbgrader" in cell.metadata]
    assert sorted(map(grade_id_of, labelled)) == sorted(template.by_grade_id)
    for cell in labelled:
        given = template.by_grade_id[grade_id_of(cell)].cell
        assert (cell.cell_type, cell.metadata) == (given.cell_type, given.metadata)
        if is_locked(cell):
            assert compute_checksum(cell) == cell.metadata.nbgrader.checksum
        if is_locked(cell) and cell.metadata.nbgrader.grade:
            assert not cell.get("outputs")
    for cell in notebook.cells:
        if cell.metadata and "nbgrader" not in cell.metadata:
            assert any(
                (cell.metadata, cell.source) == (slot.cell.metadata, slot.cell.source)
                or (
                    cell.metadata == slot.cell.metadata and cell.metadata.get("tags") == ["display"]
                )
                for slot in template.slots
            )


@functools.cache
def _check_cell_metadata(template):
    """Once a template is enough: `assert_sound` holds each result to the template's metadata."""
    bare = Submission()
    bare.cells = [code("")]
    CheckCellMetadata().preprocess(repair(bare.read(), template).notebook, {})


def cell_of(notebook, grade_id):
    return next(cell for cell in notebook.cells if grade_id_of(cell) == grade_id)


def written_grade(notebook, grade_id=QUESTION):
    return determine_grade(cell_of(notebook, grade_id))[0]


def results(notebook):
    """Run the cells as the grader does, and return what each test's function gives at that test."""
    namespace, found = {"check": lambda function: None}, {}
    for cell in notebook.cells:
        name = grade_id_of(cell)
        if cell.cell_type != "code" or cell.metadata.get("tags") == ["display"]:
            continue
        if cell.metadata.get("tags") == ["setup"]:
            namespace.update(Matrix=object, Vector=object, np=None)
        elif is_locked(cell):
            found[name] = None
            with contextlib.suppress(Exception):
                found[name] = namespace[name]()
        else:
            with contextlib.suppress(Exception):  # without pyplot, which is slow and opens figures
                exec(cell.source.replace("import matplotlib", "# import matplotlib"), namespace)
    return found
