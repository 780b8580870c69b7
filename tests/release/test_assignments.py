"""Each assignment, as released and as graded."""

import dataclasses
import functools
import io
import re
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

import solutions
from autograder.commands.init import create_course
from autograder.commands.workers import make_grader
from autograder.course.assignment import load_assignment
from autograder.course.submission import read_submission
from autograder.exercises.answers import standalone
from autograder.exercises.markdown import assignment_names
from autograder.sandbox.session import Sandbox
from autograder.sandbox.support import confinement_gap
from autograder.specs.catalogue import built_in_exercises
from labkit.running.limits import Limits
from tests.courses import init_course, run, solved, submit, whole_sheet

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("assignments")]
each_assignment = pytest.mark.parametrize("name", assignment_names())
ROOT = Path(__file__).parents[2]
EXERCISES = built_in_exercises()


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return init_course(
        tmp_path_factory.mktemp("course"), names=assignment_names(), source=whole_sheet
    )


@pytest.fixture(scope="module")
def grade(course):
    @functools.cache
    def grader_of(name):
        return make_grader(load_assignment(course, name))

    with Sandbox(Limits(), [course.root], confined=not confinement_gap()) as sandbox:

        def grade(name, notebook, run_all=False):
            submit(course, "synthetic", notebook, name)
            grader = dataclasses.replace(grader_of(name), run_all=run_all)
            result, notebooks = grader.grade(read_submission(course, name, "synthetic"), sandbox)
            return result, notebooks[name]

        yield grade


def test_every_exercise_is_in_one_assignment(course):
    listed = [e for name in assignment_names() for e in load_assignment(course, name).exercises]
    assert sorted(listed) == sorted(EXERCISES)
    assert sum(getattr(solutions, name, None) is EXERCISES[name].reference for name in listed) >= 42
    assert sum(len({m.name for m in exercise.mistakes}) for exercise in EXERCISES.values()) >= 100


@each_assignment
def test_the_reference_runs_whole_and_gets_full_marks(name, grade):
    result, notebook = grade(name, solved(name, source=whole_sheet), run_all=True)
    assert {verdict.credit for verdict in result.verdicts.values()} == {1}
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert 1 <= list(result.scores.values()).count(None) <= 3
    assert result.notes == []
    nbformat.validate(notebook)


@each_assignment
@pytest.mark.exhaustive
def test_the_blank_notebook_gets_nothing(name, grade):
    result, _ = grade(name, whole_sheet(name).student)
    assert set(result.scores.values()) == {0}
    assert {verdict.status for verdict in result.verdicts.values()} == {"not attempted"}


@each_assignment
def test_mistakes_are_named_across_the_pipe(name, course, grade):
    first = {e: EXERCISES[e].mistakes[0] for e in load_assignment(course, name).exercises}
    result, _ = grade(
        name,
        solved(
            name, source=whole_sheet, **{e: standalone(m.function, e) for e, m in first.items()}
        ),
    )
    assert {v.name: v.mistake for v in result.verdicts.values()} == {
        e: m.name for e, m in first.items()
    }


def secrets_of(name):
    """Return the lines of answers, model answers and hidden tests that are long enough to tell."""
    marked = r"(?s)### BEGIN (?:SOLUTION|HIDDEN TESTS)(.*?)### END"
    regions = [
        r for cell in whole_sheet(name).instructor.cells for r in re.findall(marked, cell.source)
    ]
    lines = {line.strip() for region in regions for line in region.splitlines()}
    return {
        line for line in lines if len(line) > 20 and not line.startswith(("def ", "for ", "from s"))
    }


@each_assignment
def test_a_handout_holds_no_secret(name, course):
    with zipfile.ZipFile(course.handout(name)) as archive:
        texts = [
            archive.read(n).decode(errors="replace") for n in archive.namelist() if ".npz" not in n
        ]
        notebook = nbformat.read(io.TextIOWrapper(archive.open(f"{name}/{name}.ipynb"), "utf-8"), 4)
    text = "\n".join([*texts, *(cell.source for cell in notebook.cells)])
    secrets = {line for other in assignment_names() for line in secrets_of(other)}
    assert len(secrets) > 100
    assert [line for line in {*secrets, course.seed()} if line in text] == []
    assert not any("(points)" in cell.source for cell in notebook.cells)


def test_two_releases_are_identical(course, tmp_path):
    again, _ = create_course(tmp_path, ["03-pca"])
    assert again.handout("03-pca").read_bytes() == course.handout("03-pca").read_bytes()
    assert again.seed() != course.seed()


def test_each_cited_section_is_in_the_book():
    cited = {s for e in EXERCISES.values() for s in [e.section, *(m.section for m in e.mistakes)]}
    headings = {
        f'"{title}" in chapter {int(chapter.name[:2])}'
        for chapter in ROOT.glob("book/[0-9]*.md")
        for title in re.findall(r"(?m)^##+ (.*)$", chapter.read_text("utf-8"))
    }
    assert cited - headings == set()


def test_the_notebooks_pass_ruff(tmp_path):
    for name in assignment_names():
        nbformat.write(whole_sheet(name).instructor, tmp_path / f"{name}.ipynb")
    # Each hidden test imports for itself, so that it stands when other cells are changed.
    options = ["--config", ROOT / "pyproject.toml", "--ignore", "E402,F811,I001", "--no-cache"]
    assert "All checks passed" in run([sys.executable, "-m", "ruff", "check", *options, tmp_path])
