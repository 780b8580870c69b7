"""An assignment is known by its exercises, and not by what all assignments share."""

import json
import pickle

import pytest

from autograder.course.sheet import student_notebook
from autograder.exercises.markdown import assignment_names
from autograder.repair.resemblance import SAME_ASSIGNMENT
from labkit.notebooks.reading import read_notebook
from tests.courses import sheet
from tests.repair.course import (
    FUNCTIONS,
    INSTRUCTOR,
    QUESTION,
    RELEASED,
    TEMPLATE,
    Submission,
    answer,
    code,
    repair,
    resemblance,
    template_from,
    text,
    work_done,
)


def score(*cells):
    return resemblance(read_notebook(json.dumps({"cells": cells}).encode()), TEMPLATE)


def another_assignment():
    """Return this one's boilerplate around other exercises."""
    nb = Submission(filled=False)
    cells = [text("# Assignment 2"), nb["setup"]]
    for name in ("one_hot", "kmeans", "assign_clusters"):
        cells += [text(f"## Write {name}"), code(answer(name)), code(f"check({name})")]
    return [*cells, text("Why does it stop?"), text(nb[QUESTION]["source"]), nb.cells[-1]]


@pytest.mark.parametrize("nb", [Submission(), Submission(filled=False), Submission().strip()])
def test_a_whole_copy_resembles_it_fully(nb):
    assert resemblance(nb.read(), TEMPLATE) == 1


@pytest.mark.parametrize("name", FUNCTIONS)
def test_one_bare_def_among_helpers_is_enough(name):
    assert SAME_ASSIGNMENT < score(*(code(answer(f)) for f in ("a", "b", "c", name))) < 1


def test_boilerplate_counts_for_nothing():
    assert score(*another_assignment()) == 0


def test_a_function_borrowed_for_another_assignment_does_not_make_it_this_one():
    assert score(*another_assignment(), code(answer("pca_fit"))) < SAME_ASSIGNMENT


def test_work_done_tells_the_filled_copy_from_the_blank():
    assert work_done(Submission().read(), TEMPLATE) == len(FUNCTIONS) + 1
    assert work_done(Submission(filled=False).read(), TEMPLATE) == 0
    assert work_done(Submission(filled=False).strip().read(), TEMPLATE) == 0


def test_a_template_can_be_pickled_and_holds_no_answer():
    stored = pickle.dumps(TEMPLATE)
    for full, released in zip(INSTRUCTOR.cells, RELEASED.cells, strict=True):
        if full.metadata.get("nbgrader", {}).get("solution"):
            secret = max(set(full.source.split("\n")) - set(released.source.split("\n")), key=len)
            assert secret.encode() not in stored
    submitted = Submission().strip().read()
    assert repair(submitted, pickle.loads(stored)) == repair(submitted, TEMPLATE)


def test_no_assignment_of_the_course_is_taken_for_another():
    for name in set(assignment_names()) - {"03-pca"}:
        instructor = sheet(name).instructor
        template = template_from(instructor=instructor, student=student_notebook(instructor))
        nb = Submission(student_notebook(instructor), filled=False)
        for submitted in (nb.read(), nb.strip().read()):
            assert resemblance(submitted, template) == 1
            assert resemblance(submitted, TEMPLATE) < SAME_ASSIGNMENT
            assert repair(submitted, template).notes == []
