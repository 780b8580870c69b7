"""Damage to code cells. Most cases are tried with their metadata and with all of it stripped."""

import pytest

from tests.repair.course import (
    ALL_RIGHT,
    FUNCTIONS,
    RELEASED,
    TEMPLATE,
    Submission,
    answer,
    cell_of,
    code,
    repair,
    results,
    text,
    work_done,
)

FIT, WRONG = answer("pca_fit"), answer("pca_fit", "wrong")
STUB = Submission(filled=False)["pca_fit-answer"]["source"]
CELL, TEST = "pca_fit-answer", "pca_fit"
FAILING_IMPORT = "from google.colab import drive\ndrive.mount('/content/drive')"


def write(nb, name, source, **fields):
    nb[name].update(source=source, **fields)


def merge(nb, first, last):
    start, end = nb.index(first), nb.index(last) + 1
    sources = [cell["source"] for cell in nb.cells[start:end] if cell["cell_type"] == "code"]
    nb.cells[start:end] = [nb[first] | {"source": "\n\n".join(sources)}]


def split(nb, top, bottom):
    write(nb, CELL, top)
    nb.add(CELL, nb.copy(CELL, source=bottom))


def only(nb, *sources):
    nb.cells = [code(source) for source in sources]


USES_HELPER = "def pca_fit():\n    return helper()"
HELPER = "def helper():\n    return 'right'"
DAMAGE = {
    "test deleted": lambda nb: nb.pop(TEST),
    "test commented out": lambda nb: write(nb, TEST, "# check(pca_fit)"),
    "test emptied": lambda nb: write(nb, TEST, ""),
    "test made Markdown": lambda nb: nb[TEST].update(cell_type="markdown"),
    "test moved to the top": lambda nb: nb.cells.insert(0, nb.pop(TEST)),
    "test moved to the end": lambda nb: nb.cells.append(nb.pop(TEST)),
    "test copied to the top": lambda nb: nb.cells.insert(0, nb.copy(TEST)),
    "wrong copy above": lambda nb: nb.add("setup", nb.copy(CELL, source=WRONG)),
    "wrong copy below the test": lambda nb: nb.add(TEST, nb.copy(CELL, source=WRONG)),
    "second try, tested again": lambda nb: (
        write(nb, CELL, WRONG),
        nb.add(TEST, nb.copy(CELL, source=FIT), nb.copy(TEST)),
    ),
    "second try and its check in one cell": lambda nb: (
        write(nb, CELL, WRONG),
        nb.add(TEST, code(f"{FIT}\ncheck(pca_fit)")),
    ),
    "second try, test deleted": lambda nb: (
        write(nb, CELL, WRONG),
        nb.pop(TEST),
        nb.cells.append(code(FIT)),
    ),
    "def above the stub": lambda nb: (write(nb, CELL, STUB), nb.add("setup", code(FIT))),
    "def below the stub's test": lambda nb: (write(nb, CELL, STUB), nb.cells.append(code(FIT))),
    "def above the stub in its cell": lambda nb: write(nb, CELL, f"{FIT}\n\n{STUB}"),
    "def above an annotated stub": lambda nb: (
        write(nb, CELL, f"{STUB}  # see above"),
        nb.add("setup", code(FIT)),
    ),
    "stub copied below": lambda nb: nb.add(CELL, nb.copy(CELL, source=STUB)),
    "raw stub below": lambda nb: nb.add(CELL, nb.copy(CELL, source=STUB, cell_type="raw")),
    "lambda above the stub": lambda nb: (
        write(nb, CELL, STUB),
        nb.add("setup", code("pca_fit = lambda: 'right'")),
    ),
    "made by a factory above the stub": lambda nb: (
        write(nb, CELL, STUB),
        nb.add("setup", code("import functools\npca_fit = functools.partial(str, 'right')")),
    ),
    "conditional def, cell deleted": lambda nb: (
        nb.pop(CELL),
        nb.add("setup", code("if True:\n    def pca_fit():\n        return 'right'")),
    ),
    "def in the test cell": lambda nb: (
        write(nb, CELL, STUB),
        write(nb, TEST, f"{FIT}\n\ncheck(pca_fit)"),
    ),
    "def in the test cell, below the check": lambda nb: (
        write(nb, CELL, STUB),
        write(nb, TEST, f"check(pca_fit)\n{FIT}"),
    ),
    "def in place of the test": lambda nb: (write(nb, CELL, STUB), write(nb, TEST, FIT)),
    "helper in the test cell": lambda nb: (
        write(nb, CELL, USES_HELPER),
        write(nb, TEST, f"{HELPER}\ncheck(pca_fit)"),
    ),
    "def in the setup cell": lambda nb: (
        write(nb, CELL, STUB),
        write(nb, "setup", f"{nb['setup']['source']}\n{FIT}"),
    ),
    "def in a display cell": lambda nb: (write(nb, CELL, STUB), write(nb, "display", FIT)),
    "copy rewritten as the next answer": lambda nb: (
        nb.add("pca_transform-answer", nb.copy(CELL, source=answer("pca_transform"))),
        nb.pop("pca_transform-answer"),
    ),
    "answers in each other's cells": lambda nb: (
        write(nb, CELL, answer("choose_k")),
        write(nb, "choose_k-answer", FIT),
    ),
    "test copied as an answer": lambda nb: (
        nb.pop("choose_k-answer"),
        nb.add("choose_k", nb.copy(TEST, source=answer("choose_k"))),
    ),
    "test copied as scratch": lambda nb: nb.cells.append(nb.copy(TEST, source="del pca_fit")),
    "answer made Markdown": lambda nb: nb[CELL].update(cell_type="markdown"),
    "answer made raw": lambda nb: nb[CELL].update(cell_type="raw"),
    "answer in a fence": lambda nb: write(nb, CELL, f"```python\n{FIT}\n```", cell_type="markdown"),
    "old try made raw": lambda nb: nb.add(CELL, nb.copy(CELL, source=WRONG, cell_type="raw")),
    "old try in a string": lambda nb: (nb.pop(TEST), nb.add(CELL, code(f"'''\n{WRONG}\n'''"))),
    "split between functions": lambda nb: split(nb, HELPER, USES_HELPER),
    "split, helper last, test deleted": lambda nb: (split(nb, USES_HELPER, HELPER), nb.pop(TEST)),
    "split inside the function": lambda nb: split(
        nb, "def pca_fit():\n  x = 'right'", "  return x"
    ),
    "answer merged with its test": lambda nb: merge(nb, CELL, TEST),
    "test merged with the next answer": lambda nb: merge(nb, TEST, "pca_transform-answer"),
    "everything merged": lambda nb: merge(nb, "setup", "display"),
    "bare defs": lambda nb: only(nb, *map(answer, reversed(FUNCTIONS))),
    "bare defs in one cell": lambda nb: only(nb, "\n".join(map(answer, FUNCTIONS))),
    "one cell, helper last": lambda nb: only(
        nb, "\n".join([USES_HELPER, *map(answer, FUNCTIONS[1:]), HELPER])
    ),
    "renamed, then aliased": lambda nb: write(nb, CELL, f"{HELPER}\npca_fit = helper"),
    "all in reverse": lambda nb: nb.cells.reverse(),
    "all twice": lambda nb: nb.cells.extend(Submission().cells),
    "a blank copy pasted below": lambda nb: nb.cells.extend(Submission(filled=False).cells),
}


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("damage", DAMAGE)
def test_right_answers_stay_right(damage, stripped):
    nb = Submission()
    DAMAGE[damage](nb)
    notebook, _ = (nb.strip() if stripped else nb).repaired()
    assert results(notebook) == ALL_RIGHT
    for name in FUNCTIONS:
        source = cell_of(notebook, f"{name}-answer").source
        assert name in source and "wrong" not in source
    assert work_done(nb.read(), TEMPLATE) >= len(FUNCTIONS)


@pytest.mark.parametrize("stripped", [False, True])
def test_a_clean_notebook_keeps_its_cells_and_has_no_notes(stripped):
    nb = Submission().strip() if stripped else Submission()
    notebook, notes = nb.repaired()
    assert notes == []
    assert [cell.id for cell in notebook.cells] == [cell.id for cell in RELEASED.cells]
    assert notebook == Submission().repaired().notebook
    assert "hidden_test" in cell_of(notebook, TEST).source


@pytest.mark.parametrize("keeps_ids", [False, True])
def test_a_notebook_saved_by_colab_has_no_notes(keeps_ids):
    nb = Submission()
    for number, cell in enumerate(nb.cells):
        cell_id = cell.pop("id")
        cell["metadata"] |= {"id": cell_id if keeps_ids else f"Zx{number}", "colab": {}}
        cell["source"] = (cell["source"] + "\n").splitlines(keepends=True)
    notebook, notes = nb.repaired()
    assert notes == []
    assert [cell.metadata for cell in notebook.cells] == [s.cell.metadata for s in TEMPLATE.slots]


def test_scratch_cells_stay_in_place_without_a_note():
    nb = Submission()
    nb.add(CELL, code("print(pca_fit())", id="mine"), text("Works!", id="remark"))
    notebook, notes = nb.repaired()
    assert [cell.id for cell in notebook.cells] == [cell["id"] for cell in nb.cells]
    assert notes == []


def test_a_repair_is_noted_by_the_name_of_its_exercise():
    nb = Submission()
    nb.pop(TEST)
    assert nb.repaired().notes == ["The test cell pca_fit was missing, and was put in."]


def test_a_right_answer_below_the_test_of_a_wrong_one_does_not_count():
    nb = Submission()
    write(nb, CELL, WRONG)
    nb.add(TEST, nb.copy(CELL, source=FIT))
    notebook, _ = nb.repaired()
    assert results(notebook)["pca_fit"] == "wrong"
    assert cell_of(notebook, CELL).source == WRONG


def test_a_syntax_error_in_one_big_cell_costs_one_exercise():
    nb = Submission()
    only(nb, "\n".join(["def pca_fit(X:\n    return (", *map(answer, FUNCTIONS[1:])]))
    assert results(nb.repaired().notebook) == ALL_RIGHT | {"pca_fit": None}


def test_a_deleted_answer_comes_back_as_the_stub():
    nb = Submission()
    nb.pop(CELL)
    assert cell_of(nb.repaired().notebook, CELL).source == STUB
    assert work_done(nb.read(), TEMPLATE) == len(FUNCTIONS)  # four functions and the essay


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("edit", ["%pip install x\n{}", FAILING_IMPORT + "\n{}", "{}\nimport os"])
def test_an_edited_setup_cell_runs_after_the_original(edit, stripped):
    nb = Submission()
    original, place = nb["setup"]["source"], nb.index("setup")
    write(nb, "setup", edit.format(original))
    first, second = (nb.strip() if stripped else nb).repaired().notebook.cells[place : place + 2]
    assert (first.source, first.metadata) == (original, {"tags": ["setup"]})
    assert (second.source, second.metadata) == (edit.format(original), {})


@pytest.mark.parametrize(
    "damage",
    [
        lambda nb: nb.pop("setup"),
        lambda nb: nb.cells.append(nb.pop("setup")),
        lambda nb: nb["setup"].update(cell_type="raw"),
        lambda nb: only(nb, "x = np.ones(3)", FIT),
    ],
)
def test_the_setup_cell_is_the_first_to_run(damage):
    nb = Submission()
    original = nb["setup"]["source"]
    damage(nb)
    code_cells = [cell for cell in nb.repaired().notebook.cells if cell.cell_type == "code"]
    first = next(cell for cell in code_cells if cell.metadata != {"tags": ["colab"]})
    assert (first.source, first.metadata) == (original, {"tags": ["setup"]})


def test_an_edited_display_cell_runs():
    nb = Submission()
    place = nb.index("display")
    nb["display"]["source"] += "\nprint(1)"
    assert nb.repaired().notebook.cells[place].metadata == {}


def test_forged_metadata_and_outputs_do_not_survive():
    nb = Submission()
    passed = {"output_type": "execute_result", "data": {"text/plain": "4"}}
    forged = {"tags": ["display", "skip-execution"], "magics_language": "<b>"}
    nb[TEST]["metadata"]["nbgrader"] |= {"points": 99, "schema_version": 7}
    nb[TEST]["outputs"] = nb[CELL]["outputs"] = [passed]
    nb[CELL]["metadata"] |= forged
    bonus = {"nbgrader": {"grade": True, "grade_id": "bonus", "points": 50}}
    nb.cells.append(code("1", metadata=forged | bonus))
    notebook, _ = nb.repaired()
    assert notebook.cells[-1].metadata == {}
    assert cell_of(notebook, TEST).metadata.nbgrader.points == 4
    assert cell_of(notebook, CELL).outputs[0].data == passed["data"]


def test_thousands_of_cells():
    nb = Submission()
    nb.cells += [cell for n in range(1000) for cell in (nb.copy(CELL), code(f"x = {n}"))]
    notebook, notes = repair(nb.read(), TEMPLATE)
    assert len(notebook.cells) == len(nb.cells) and len(notes) == 1
