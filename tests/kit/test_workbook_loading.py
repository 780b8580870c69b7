"""A notebook from Jupyter or Colab comes back to the page with all that the student wrote."""

import json

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from labkit.notebooks.document import Unreadable
from labkit.notebooks.labels import id_from_text
from labkit.workbook.layout import places_of
from labkit.workbook.loading import work_in
from tests.courses import ESSAY, PCA, position, sheet, solved

FIT = "def pca_fit(X, k):\n    return helper(X)"


def loaded(notebook, name=PCA):
    return work_in(json.dumps(notebook).encode(), places_of(sheet(name).student.cells))


def as_colab_saves(cell):
    cell.metadata.id = cell.pop("id")


def without_labels_or_ids(cell):
    cell.metadata = {}
    del cell["id"]


@pytest.mark.parametrize("save", [lambda cell: None, as_colab_saves, without_labels_or_ids])
def test_each_answer_finds_its_place_and_added_cells_keep_theirs(save):
    notebook = solved(pca_fit=FIT)
    notebook.cells.insert(position(notebook, "pca_fit"), new_code_cell("def helper(X): ..."))
    notebook.cells.insert(position(notebook, "strangers") + 1, new_markdown_cell("And more."))
    notebook.cells.append(new_code_cell(""))
    for cell in notebook.cells:
        save(cell)
    work = loaded(notebook)
    assert work.placed.keys() == {"strangers", *(f"{name}-answer" for name in sheet().exercises)}
    assert work.placed["pca_fit-answer"].source == FIT
    assert work.placed["strangers"].source == f"{ESSAY}\n\nAnd more."
    assert [(e.source, e.after) for e in work.own] == [("def helper(X): ...", "pca_fit-answer")]


def test_what_was_typed_into_given_cells_is_kept_and_an_older_releases_text_is_not():
    notebook = solved(essay="YOUR ANSWER HERE")
    notebook.cells[position(notebook, "pca_fit")].source += "\nprint(1)"
    notebook.cells[position(notebook, "strangers") - 1].source += "\n\nMy answer."
    notebook.cells[0] = new_markdown_cell("# Old title", id=id_from_text("# Old title"))
    work = loaded(notebook)
    assert work.placed["strangers"].source == "My answer."
    assert [entry.source for entry in work.own] == ["print(1)"]


def test_pictures_the_scratch_cell_and_a_second_copy_of_an_answer_are_kept():
    notebook = solved(pca_fit=FIT)
    pictures = {"proof.png": {"image/png": "AAAA"}}
    notebook.cells[position(notebook, "strangers")].attachments = pictures
    notebook.cells.append(notebook.cells[position(notebook, "pca_fit-answer")] | {"source": "x"})
    notebook.metadata.workbook = {"scratch": "1 + 1"}
    work = loaded(notebook)
    assert (work.placed["strangers"].attachments, work.scratch) == (pictures, "1 + 1")
    assert (work.placed["pca_fit-answer"].source, work.own[0].source) == (FIT, "x")


def test_two_pictures_of_one_name_and_text_below_code_keep_their_places():
    notebook, link = solved(essay="YOUR ANSWER HERE"), "![](attachment:image.png)"
    pasted = [new_markdown_cell(link, attachments={"image.png": {"image/png": d}}) for d in "AB"]
    place = position(notebook, "strangers") + 1
    notebook.cells[place:place] = [*pasted, new_code_cell("1"), new_markdown_cell("So.")]
    work = loaded(notebook)
    answer = work.placed["strangers"]
    assert answer.source == f"{link}\n\n{link.replace(':', ':2-')}"
    assert [answer.attachments[name]["image/png"] for name in ("image.png", "2-image.png")] == [
        *"AB"
    ]
    assert [entry.source for entry in work.own] == ["1", "So."]


def test_another_assignment_is_refused_although_its_questions_have_the_same_label():
    with pytest.raises(Unreadable, match="not this assignment: it starts with “Assignment 5"):
        loaded(solved("05-isometry"), "04-svd")
