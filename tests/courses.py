"""Scratch courses, notebooks to hand in, and the `lowrank` command as an instructor runs it."""

import atexit
import csv
import functools
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import nbformat
import pytest
from nbgrader.api import Gradebook

from autograder.commands import init
from autograder.commands.synthetic_class import answered, saved
from autograder.course.folder import SEED_FILE, Course
from autograder.course.sheet import Sheet, student_notebook
from autograder.exercises import handout
from autograder.exercises.blocks import read_blocks
from autograder.exercises.markdown import notebook_from, sheet_from_markdown
from autograder.exercises.recorder import record
from autograder.sandbox.support import confinement_gap
from autograder.specs.catalogue import built_in_exercises
from tests.warm import run_warm

PCA = "03-pca"
SHORT_ASSIGNMENT = Path(__file__).with_name("short_assignment.md")
FORMATS = Path(__file__).with_name("grading") / "formats"
AUTOMATIC = 13
ESSAY = "The known faces span few dimensions."
ENVIRONMENT = os.environ | {
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
}
# As `lowrank` does, leave out a package that takes a second to import and that no notebook needs.
NBGRADER = (
    "import runpy, sys; sys.modules['rfc3987_syntax'] = None; "
    "runpy.run_module('nbgrader', run_name='__main__', alter_sys=True)"
)
needs_confinement = pytest.mark.skipif(bool(confinement_gap()), reason=str(confinement_gap()))


@functools.cache
def whole_sheet(name):
    return sheet_from_markdown(name, built_in_exercises())


@functools.cache
def sheet(name=PCA):
    """The grader's tests have a short 03-pca of their own, whose text and points never change."""
    if name != PCA:
        return whole_sheet(name)
    blocks = read_blocks(SHORT_ASSIGNMENT.read_text("utf-8"), SHORT_ASSIGNMENT.name)
    notebook = notebook_from(name, blocks, built_in_exercises())
    return Sheet(name, notebook, student_notebook(notebook))


def solved(name=PCA, essay=ESSAY, source=sheet, **changes):
    """Return a notebook with the reference answers, except for the functions in `changes`."""
    answers = {
        cell.metadata.nbgrader.grade_id: cell.source if cell.cell_type == "code" else essay
        for cell in source(name).instructor.cells
        if cell.metadata.get("nbgrader", {}).get("solution")
    }
    return answered(source(name), answers | {f"{f}-answer": code for f, code in changes.items()})


def position(notebook, cell_id):
    return [cell.id for cell in notebook.cells].index(cell_id)


@functools.cache
def _recorded(name, seed):
    return record(built_in_exercises()[name], seed)


def init_course(path, names=(PCA,), source=sheet):
    with (
        mock.patch.object(init, "sheet_from_markdown", lambda name, _: source(name)),
        mock.patch.object(handout, "record", lambda exercise, seed: _recorded(exercise.name, seed)),
    ):
        return init.create_course(path, list(names))[0]


@functools.cache
def _original(names, source):
    init_course(Path((folder := tempfile.TemporaryDirectory()).name), names, source)
    atexit.register(folder.cleanup)
    return folder.name


def new_course(path, settings="", names=(PCA,), source=sheet):
    """Return a copy of what `init_course` makes, with a seed of its own."""
    shutil.copytree(_original(tuple(names), source), path, dirs_exist_ok=True)
    course = Course(path.resolve())
    (course.root / SEED_FILE).write_text(secrets.token_hex(16) + "\n")
    if settings:
        course.settings_file.write_text(settings)
    return course


def hand_in(folder, **work):
    folder.mkdir(exist_ok=True, parents=True)
    for student, content in work.items():
        content = content if isinstance(content, bytes) else saved(content)
        (folder / f"{student}.ipynb").write_bytes(content)
    return folder


def submit(course, student, notebook, name=PCA):
    hand_in(course.submitted(name, student), **{name: notebook})


def command(*arguments):
    unconfined = ["--no-sandbox"] if arguments[0] == "grade" and confinement_gap() else []
    return [sys.executable, "-m", "autograder", *map(str, arguments), *unconfined]


def run(arguments, fails=False, **options):
    """Run a program and return all that it printed."""
    options.setdefault("env", ENVIRONMENT)
    done = subprocess.run(arguments, capture_output=True, text=True, timeout=900, **options)
    printed = done.stdout + done.stderr
    assert bool(done.returncode) == fails, printed
    return printed


def lowrank(*arguments, fails=False, cwd=".", env=None):
    """With an `env` of its own, the command starts in a new Python."""
    line = command(*arguments)
    if env:
        printed = run(line, fails, cwd=cwd, env=env)
    else:
        code, printed = run_warm(line[3:], ENVIRONMENT, Path(cwd).resolve())
        assert bool(code) == fails, printed
    assert "Traceback" not in printed, printed
    return printed


def grade(course, *arguments, name=PCA, **options):
    return lowrank("grade", name, *arguments, "--course", course.root, **options)


def nbgrader(course, *arguments, **options):
    return run([sys.executable, "-c", NBGRADER, *arguments], cwd=course.root, **options)


def table(file, key="student"):
    with file.open(encoding="utf-8-sig", newline="") as text:
        return {row[key]: row for row in csv.DictReader(text)}


def scores(course, name=PCA):
    return table(course.results(name) / "scores.csv")


def feedback(course, student, name=PCA):
    return course.feedback(name, student).read_text("utf-8")


def gradebook(course):
    return Gradebook(f"sqlite:///{course.gradebook}")


def auto_scores(course, name=PCA):
    with gradebook(course) as book:
        return {
            (submission.student_id, notebook.name, grade.name): grade.auto_score
            for submission in book.assignment_submissions(name)
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def mark(course, student, score, comment=None, cell="strangers"):
    """Store a mark as nbgrader's own tools do."""
    with gradebook(course) as book:
        found = book.find_grade(cell, PCA, PCA, student)
        found.manual_score, found.needs_manual_grade = score, False
        if comment:
            book.find_comment(cell, PCA, PCA, student).manual_comment = comment
        book.db.commit()


def edit_source(course, change, name=PCA):
    file = course.source(name) / f"{name}.ipynb"
    notebook = nbformat.read(file, 4)
    change(notebook)
    nbformat.write(notebook, file)
