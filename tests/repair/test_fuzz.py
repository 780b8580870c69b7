"""Reading and repair hold their promises for any JSON and any sequence of edits."""

import contextlib
import copy
import json
import os

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from autograder.repair.resemblance import SAME_ASSIGNMENT
from labkit.notebooks.document import Unreadable
from labkit.notebooks.labels import grade_id_of
from labkit.notebooks.reading import read_notebook
from labkit.notebooks.statements import split_statements
from tests.repair.course import (
    ALL_RIGHT,
    ESSAY,
    FUNCTIONS,
    QUESTION,
    TEMPLATE,
    Submission,
    answer,
    assert_sound,
    cell_of,
    code,
    repair,
    resemblance,
    results,
    text,
    work_done,
)

seeded = settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 60)),
    suppress_health_check=list(HealthCheck),
)
RELEASED = Submission(filled=False).cells
FRAGMENTS = [
    *(
        "\n",
        "\r",
        "    ",
        "#",
        '"""',
        "'",
        "\\",
        "(",
        ")",
        "@a\n",
        "%%time\n",
        "```",
        "\0",
        "\ud800",
    ),
    *("def pca_fit():", "return 1", "check(pca_fit)", "import google.colab", "pca_fit = f", "x"),
]
sources = st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)
words = st.sampled_from(
    [
        *("cells", "cell_type", "source", "metadata", "nbgrader", "grade_id", "solution", "points"),
        *("code", "markdown", "heading", "output_type", "data", "text", "png", "image/png", "id"),
        *("pca_fit", "pca_fit-answer", QUESTION, "tags", "worksheets"),
    ]
)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | words | sources,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=4),
    max_leaves=8,
)
kinds = st.sampled_from(["stream", "error", "display_data", "execute_result", "pyout", "pyerr"])
outputs = st.builds(
    lambda kind, rest: [rest | {"output_type": kind}],
    kinds,
    st.dictionaries(words, anything, max_size=3),
)
labels = st.dictionaries(words, anything, max_size=2).map(
    lambda rest: {"nbgrader": {"grade": True, "grade_id": "pca_fit"} | rest}
)
junk = st.one_of(
    st.tuples(st.sampled_from([*RELEASED[1], "attachments", "input"]), anything),
    st.tuples(st.just("source"), sources),
    st.tuples(st.just("outputs"), outputs),
    st.tuples(st.just("metadata"), labels),
    st.tuples(st.just("cell_type"), st.sampled_from(["code", "markdown", "raw"])),
)
places = st.integers(0, 60)


def assert_repairable(submitted):
    before = json.dumps(submitted, allow_nan=False)
    result = repair(submitted, TEMPLATE)
    assert_sound(result.notebook)
    assert json.dumps(result) == json.dumps(repair(submitted, TEMPLATE))
    assert 0 <= resemblance(submitted, TEMPLATE) <= 1
    assert 0 <= work_done(submitted, TEMPLATE) <= len(FUNCTIONS) + 1
    assert json.dumps(submitted) == before
    return result.notebook


@seeded
@given(st.binary(max_size=30) | anything.map(lambda cells: json.dumps({"cells": cells}).encode()))
def test_any_bytes_are_read_or_refused(content):
    with contextlib.suppress(Unreadable):
        assert_repairable(read_notebook(content))


@seeded
@given(sources)
def test_splitting_code_loses_nothing(source):
    assert "\n".join(statement.text for statement in split_statements(source)) == source


def copied(cells, a, b):
    cells.insert(b, copy.deepcopy(cells[a]))


def moved(cells, a, b):
    cells.insert(b, cells.pop(a))


def stripped(cells, a, b):
    for cell in cells[min(a, b) : max(a, b) + 1]:
        cell.update(metadata={}, id=None)


def holds_work(cell):
    return '"right"' in cell["source"] or ESSAY in cell["source"]


def deleted(cells, a, b):
    if not holds_work(cells[a]):
        del cells[a]


def merged(cells, a, b):
    below = [n for n in range(a + 1, len(cells)) if cells[n]["cell_type"] == cells[a]["cell_type"]]
    # Code that fails above a def in its cell costs the def in the student's own run too.
    may_fail = any(sign in cells[a]["source"] for sign in ("1 / 0", "faces", "known"))
    if below and not (may_fail and cells[a]["cell_type"] == "code"):
        cells[a]["source"] += "\n\n" + cells.pop(below[0])["source"]


def retyped(cells, a, b):
    if grade_id_of(cells[a]):
        cells[a]["cell_type"] = "raw"


def stub_pasted(cells, a, b):
    cells.insert(b, copy.deepcopy(RELEASED[a % len(RELEASED)]))


def copy_rewritten(cells, a, b):
    source = [*map(answer, FUNCTIONS), "x = 1"][b % (len(FUNCTIONS) + 1)]
    cells.insert(b, copy.deepcopy(cells[a]) | {"source": source, "cell_type": "code"})


def scratch_added(cells, a, b):
    cells.insert(b, [code("1 / 0"), text("A remark."), code("")][a % 3])


HARMLESS = [copied, moved, stripped, deleted, merged, retyped, stub_pasted, copy_rewritten]
edits = st.lists(
    st.tuples(st.sampled_from([*HARMLESS, scratch_added]), places, places), max_size=12
)


def edited(steps):
    nb = Submission()
    for edit, a, b in steps:
        edit(nb.cells, a % len(nb.cells), b % len(nb.cells))
    return nb


@seeded
@given(edits)
def test_right_answers_survive_any_editing(steps):
    submitted = edited(steps).read()
    notebook = assert_repairable(submitted)
    assert results(notebook) == ALL_RIGHT
    assert any(ESSAY in cell.source for cell in notebook.cells)
    assert resemblance(submitted, TEMPLATE) >= SAME_ASSIGNMENT
    if any(grade_id_of(cell) == QUESTION and ESSAY in cell.source for cell in submitted.cells):
        assert ESSAY in cell_of(notebook, QUESTION).source


@seeded
@given(edits, st.lists(st.tuples(places, junk), max_size=8))
def test_junk_in_any_field_still_gives_a_sound_notebook(steps, changes):
    nb = edited(steps)
    for place, (field, value) in changes:
        nb.cells[place % len(nb.cells)][field] = value
    assert_repairable(nb.read())
