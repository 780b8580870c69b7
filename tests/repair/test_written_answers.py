"""Written answers reach the marker, and a revised assignment still fits older copies."""

import copy

import pytest

from autograder.course.sheet import student_notebook
from tests.repair.course import (
    ALL_RIGHT,
    ESSAY,
    INSTRUCTOR,
    QUESTION,
    Submission,
    cell_of,
    code,
    results,
    template_from,
    text,
    written_grade,
)

STUB = "YOUR ANSWER HERE"
MORE = "So I would choose from the other curve."
both_ways = pytest.mark.parametrize("stripped", [False, True])


def blank():
    nb = Submission()
    nb[QUESTION]["source"] = STUB
    return nb


def near(nb, offset):
    return nb.cells[nb.index(QUESTION) + offset]


def append(cell, words):
    cell["source"] += words


def over_the_question(nb):
    near(nb, -1)["source"] = ESSAY


def into(name, form):
    return lambda nb: append(nb[name], "\n" + form.format(ESSAY))


# These are moved into the answer's cell.
BESIDE = {
    "below": lambda nb: nb.add(QUESTION, text(ESSAY)),
    "above": lambda nb: nb.cells.insert(nb.index(QUESTION), text(ESSAY)),
    "instead": lambda nb: (nb.add(QUESTION, text(ESSAY)), nb.pop(QUESTION)),
    "raw": lambda nb: nb.add(QUESTION, text(ESSAY, cell_type="raw")),
    "comment": lambda nb: nb.add(QUESTION, code(f"# {ESSAY}")),
    "string": lambda nb: nb.add(QUESTION, code(f'"""\n{ESSAY}\n"""')),
    "printed": lambda nb: nb.add(QUESTION, code(f'print("{ESSAY}")')),
    "bare words in code": lambda nb: nb.add(QUESTION, code(ESSAY)),
    "below scratch code": lambda nb: nb.add(QUESTION, code("print(1)"), text(ESSAY)),
    "in a copy": lambda nb: nb.add(QUESTION, nb.copy(QUESTION, source=ESSAY)),
    "turned to code": lambda nb: nb[QUESTION].update(cell_type="code", source=f"# {ESSAY}"),
    "next cell deleted": lambda nb: (nb.cells.pop(), nb.add(QUESTION, text(ESSAY))),
}
# These are copied there, and stay where they were typed.
ELSEWHERE = {
    "on the question": lambda nb: append(near(nb, -1), f"\n\n{ESSAY}"),
    "on the question's last line": lambda nb: append(near(nb, -1), f" {ESSAY}"),
    "over the question": over_the_question,
    "at the top of the next cell": lambda nb: near(nb, 1).update(
        source=f"{ESSAY}\n\n{near(nb, 1)['source']}"
    ),
    "merged with the question": lambda nb: (
        append(near(nb, -1), f"\n\n{ESSAY}"),
        nb.pop(QUESTION),
    ),
    "merged with the next cell": lambda nb: (
        nb[QUESTION].update(source=f"{ESSAY}\n\n{near(nb, 1)['source']}"),
        nb.cells.pop(),
    ),
    "question and cell deleted": lambda nb: (
        nb.add(QUESTION, text(ESSAY)),
        nb.cells.remove(near(nb, -1)),
        nb.pop(QUESTION),
    ),
    "moved far away": lambda nb: (nb.pop(QUESTION), nb.add("pca_fit", text(ESSAY))),
    "at the very top": lambda nb: nb.cells.insert(0, text(ESSAY)),
    "at the very end": lambda nb: nb.cells.append(text(ESSAY)),
    "printed at the very end": lambda nb: nb.cells.append(code(f'x = 1\nprint("{ESSAY}")')),
    "as code at the very end": lambda nb: nb.cells.append(code(ESSAY)),
    "a comment in a display cell": into("display", "# {}"),
    "a comment in a test cell": into("choose_k", "# {}"),
    "assigned in the setup cell": into("setup", "answer = '{}'"),
    "returned by a function": lambda nb: nb.cells.append(
        code(f'def answer():\n  return "{ESSAY}"')
    ),
}


@both_ways
@pytest.mark.parametrize("place", BESIDE | ELSEWHERE)
def test_an_answer_typed_elsewhere_is_queued(place, stripped):
    nb = blank()
    (BESIDE | ELSEWHERE)[place](nb)
    notebook, _ = (nb.strip() if stripped else nb).repaired()
    assert cell_of(notebook, QUESTION).source == ESSAY
    assert written_grade(notebook) is None
    assert place in ELSEWHERE or sum(ESSAY in cell.source for cell in notebook.cells) == 1


def test_a_long_comment_under_an_exercise_is_queued():
    nb = blank()
    append(nb["pca_fit-answer"], f"\n# {ESSAY}\n# {MORE}")
    assert cell_of(nb.repaired().notebook, QUESTION).source == f"{ESSAY}\n{MORE}"


def test_a_pasted_picture_or_a_text_with_no_spaces_is_queued():
    nb, picture = blank(), {"a.png": {"image/png": "AAAA"}}
    nb.cells += [
        text("![](attachment:a.png)", attachments=picture),
        code("# 已知的脸只张成很少的维数"),
    ]
    cell = cell_of(nb.repaired().notebook, QUESTION)
    assert cell.source == "![](attachment:a.png)\n\n已知的脸只张成很少的维数"
    assert cell.attachments == picture


@both_ways
def test_an_answer_in_several_cells_is_joined_with_its_pictures(stripped):
    nb = Submission()
    picture = {"plot.png": {"image/png": "AAAA"}}
    nb.add(QUESTION, text(MORE, attachments=picture), text("### Why\nIt is held out."))
    cell = cell_of((nb.strip() if stripped else nb).repaired().notebook, QUESTION)
    assert cell.source == f"{ESSAY}\n\n{MORE}\n\n### Why\nIt is held out."
    assert cell.attachments == picture


NO_ANSWER = {
    "untouched": lambda nb: None,
    "white space": lambda nb: nb[QUESTION].update(source=f" {STUB} \r\n\r\n"),
    "emptied": lambda nb: nb[QUESTION].update(source=""),
    "deleted": lambda nb: nb.pop(QUESTION),
    "copied": lambda nb: nb.add(QUESTION, nb.copy(QUESTION)),
    "turned to code": lambda nb: nb[QUESTION].update(cell_type="code"),
    "empty cells": lambda nb: nb.add(QUESTION, text(""), code("")),
    "scratch code": lambda nb: nb.add(QUESTION, code("print(ratios)  # have a look")),
    "merged": lambda nb: (append(near(nb, -1), f"\n\n{STUB}"), nb.pop(QUESTION)),
    "a comment in an answer": lambda nb: append(nb["pca_fit-answer"], "\n# this took a long time"),
}


@both_ways
@pytest.mark.parametrize("case", NO_ANSWER)
def test_no_answer_scores_nothing(case, stripped):
    nb = blank()
    NO_ANSWER[case](nb)
    assert written_grade((nb.strip() if stripped else nb).repaired().notebook) == 0


def revised(edit):
    """Return the template and the release after the instructor has edited the source."""
    source = Submission(INSTRUCTOR, filled=False)
    edit(source)
    instructor = copy.deepcopy(INSTRUCTOR)
    instructor.cells = source.read().cells
    student = student_notebook(instructor)
    return template_from(instructor=instructor, student=student), student


def add_question(nb):
    cell = nb.copy(QUESTION, id="second")
    cell["metadata"]["nbgrader"]["grade_id"] = "second"
    nb.add(
        QUESTION,
        text("## Another question (points)\n\nWhat does whitening change?", id="ask"),
        cell,
    )


def remove_exercise(nb):
    start = nb.index("pca_transform-answer") - 1
    del nb.cells[start : start + 3]


REVISIONS = {
    "question reworded": lambda nb: near(nb, -1).update(
        source=near(nb, -1)["source"].replace("explain why", "give the reason")
    ),
    "question shortened": lambda nb: near(nb, -1).update(source=near(nb, -1)["source"][:200]),
    "question rewritten": lambda nb: near(nb, -1).update(source="## Overfitting\n\nDiscuss it."),
    "next cell rewritten": lambda nb: near(nb, 1).update(source="## Finally\n\nUpload it."),
    "next cell removed": lambda nb: nb.cells.pop(),
    "points changed": lambda nb: nb[QUESTION]["metadata"]["nbgrader"].update(points=10),
    "test changed": lambda nb: append(nb["pca_fit"], "\nassert True"),
    "question added": add_question,
}


@pytest.mark.parametrize("answered", [False, True])
@pytest.mark.parametrize("revision", REVISIONS)
def test_an_older_copy_fits_a_revised_assignment(revision, answered):
    template, _ = revised(REVISIONS[revision])
    notebook, _ = (Submission() if answered else blank()).repaired(template)
    assert cell_of(notebook, QUESTION).source == (ESSAY if answered else STUB)
    assert results(notebook) == ALL_RIGHT


def test_changed_points_are_no_answer_even_without_ids():
    template, _ = revised(REVISIONS["points changed"])
    assert written_grade(blank().strip().repaired(template).notebook) == 0


def test_earlier_prose_that_has_lost_its_id_goes_to_a_marker():
    """Nothing tells it from the student's own."""
    template, _ = revised(REVISIONS["question rewritten"])
    assert written_grade(blank().strip().repaired(template).notebook) is None


@both_ways
def test_new_cells_go_where_the_template_has_them(stripped):
    template, student = revised(add_question)
    nb = Submission()
    remove_exercise(nb)
    notebook, _ = (nb.strip() if stripped else nb).repaired(template)
    assert [cell.id for cell in notebook.cells] == [cell.id for cell in student.cells]
    assert written_grade(notebook, "second") == 0


def test_a_withdrawn_question_and_exercise_stay_as_plain_cells():
    nb = Submission(revised(add_question)[1])
    nb["second"]["source"] = MORE
    notebook, _ = nb.repaired(revised(remove_exercise)[0])
    assert cell_of(notebook, QUESTION).source == ESSAY
    assert len(notebook.cells) == len(nb.cells)


def test_a_copy_of_one_answer_cell_under_another_question_answers_that_one():
    template, student = revised(add_question)
    nb = Submission(student)
    nb.add("second", nb.copy(QUESTION, source=MORE))
    notebook, _ = nb.repaired(template)
    assert [cell_of(notebook, name).source for name in (QUESTION, "second")] == [ESSAY, MORE]


def test_text_beside_one_filled_answer_is_offered_to_an_empty_one():
    template, student = revised(add_question)
    nb = Submission(student)
    nb.add(QUESTION, text(MORE))
    assert cell_of(nb.repaired(template).notebook, "second").source == MORE


@pytest.mark.parametrize("stub", ["x = None", "def f():\n    pass"])
def test_a_copied_code_cell_answers_the_question_that_it_stands_under(stub):
    def question(name):
        label = {"grade": True, "solution": True, "locked": False, "task": False, "points": 1}
        label |= {"grade_id": name, "schema_version": 3}
        solved = f"{stub}\n### BEGIN SOLUTION\nprint({name!r})\n### END SOLUTION"
        asked = text(f"Draw the picture that is called {name}.", id=f"ask-{name}")
        return [asked, code(solved, metadata={"nbgrader": label}, id=name)]

    nb = Submission()
    nb.cells = question("one") + question("two")
    instructor = nb.read()
    nb = Submission(student_notebook(instructor), filled=False)
    template = template_from(instructor, student_notebook(instructor))
    nb["one"]["source"] = f"{stub}\nprint('first')"
    nb.cells[3] = nb.copy("one", source=f"{stub}\nprint('second')")
    notebook, _ = nb.repaired(template)
    assert "first" in cell_of(notebook, "one").source
    assert "second" in cell_of(notebook, "two").source
