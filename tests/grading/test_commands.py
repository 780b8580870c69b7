"""Mistakes at the command line, and machines that cannot confine."""

import re
import sys

import pytest
from click.testing import CliRunner

from autograder.commands.cli import commands
from autograder.commands.workers import _worker_count
from autograder.course.folder import FORMAT
from autograder.sandbox.support import SIMULATE
from tests.courses import (
    AUTOMATIC,
    ENVIRONMENT,
    PCA,
    grade,
    hand_in,
    nbgrader,
    new_course,
    run,
    scores,
    solved,
    submit,
)

pytestmark = pytest.mark.slow


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file.txt").write_text("text")
    (tmp_path / "nothing").mkdir()
    return new_course(tmp_path / "course")


def refusal(line):
    unconfined = ["--no-sandbox"] if line.startswith("grade") else []
    result = CliRunner().invoke(commands, line.split() + unconfined, catch_exceptions=False)
    assert result.exit_code
    return result.output


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("grade 3-PCA --course course", "Did you mean 03-pca?"),
        ("grade 03-pca absent.zip --course course", "'absent.zip' does not exist"),
        ("grade 03-pca --course absent", "absent is not a course: it does not exist"),
        ("grade 03-pca", "has no source/ folder"),
        ("grade 03-pca --course course", "holds nothing for 03-pca"),
        ("grade 03-pca nothing --course course", "holds no submissions"),
        ("grade 03-pca course --course course", "the course's own folder"),
        ("grade 03-pca file.txt --course course", "file.txt"),
        ("export 03-pca --to canvas --roster file.txt --course course", "lowrank grade 03-pca"),
        ("export 03-pca --to sakai --roster file.txt", "'canvas'"),
        ("term --course course", "Nothing has been handed in"),
        ("init file.txt", "is a file"),
    ],
)
def test_a_mistake_is_named(course, line, cause):
    assert cause in refusal(line)


def test_a_newer_format_is_refused(course):
    course.format_file.write_text(str(FORMAT + 1))
    assert "Upgrade" in refusal("grade 03-pca --course course")
    assert "Upgrade" in refusal("init course")


def test_a_broken_source_or_gradebook_is_named(course):
    course.gradebook.write_text("not a database, though long enough to be taken for one" * 9)
    assert "gradebook.db" in refusal("grade 03-pca --course course")
    (course.source(PCA) / f"{PCA}.ipynb").write_text("{")
    assert "not a valid nbgrader notebook" in refusal("grade 03-pca --course course")


def test_the_demo_keeps_out_of_a_real_course(course):
    submit(course, "someone", solved())
    assert "real students" in refusal("demo --out course")


@pytest.mark.parametrize("system", ["macOS", "Windows"])
def test_with_no_confinement_nothing_runs_unless_asked(course, tmp_path, system):
    witness = tmp_path / "ran"
    notebook = solved()
    notebook.cells[2].source += f"\nopen({str(witness)!r}, 'w').close()"
    submit(course, "synthetic", notebook)
    elsewhere = {"env": ENVIRONMENT | {SIMULATE: system}}
    line = [sys.executable, "-m", "autograder", "grade", PCA, "--course", "course"]
    told = run(line, fails=True, **elsewhere)
    assert all(way in told for way in ("Linux", "container", "Gradescope", "--no-sandbox"))
    assert "--no-sandbox" in nbgrader(course, "autograde", PCA, fails=True, **elsewhere)
    assert not witness.exists()
    download = hand_in(tmp_path / "class", second=solved())
    run([*line, str(download), "--no-sandbox", "--jobs", "2"], **elsewhere)
    assert {float(row["total"]) for row in scores(course).values()} == {AUTOMATIC}
    assert witness.exists()


@pytest.mark.exhaustive
def test_the_demo_runs_without_confinement(tmp_path):
    line = [sys.executable, "-m", "autograder", "demo", "--students", "2", "--out", tmp_path]
    assert "2 of 2 submissions scored" in run(line, env=ENVIRONMENT | {SIMULATE: "macOS"})


def test_verbose_tells_each_stage(course, tmp_path):
    told = grade(course, hand_in(tmp_path / "class", synthetic=solved()), "-v")
    stages = re.findall(r"(?m)^\[ *[\d.]+ s\] (\w+):", told)
    assert list(dict.fromkeys(stages)) == ["intake", "grading", "specs", "sandbox", "results"]
    assert "synthetic: graded" in told
    assert " s] " not in grade(course)


@pytest.mark.parametrize(
    ("submissions", "jobs", "workers"), [(8, None, 1), (9, None, 2), (200, None, 4), (2, 3, 2)]
)
def test_a_worker_is_started_only_where_it_saves_time(monkeypatch, submissions, jobs, workers):
    monkeypatch.setattr("autograder.commands.workers._all_cores", lambda: 4)
    assert _worker_count(submissions, jobs) == workers


def crash(*_):
    raise KeyError("a fault of ours")


def test_a_crash_of_a_command_keeps_its_traceback(course, monkeypatch):
    monkeypatch.setattr("autograder.commands.grade.read_submissions", crash)
    assert "crashes.log" in refusal("grade 03-pca --course course")
    assert "in crash\n" in (course.root / "crashes.log").read_text()


def test_a_crash_on_one_notebook_keeps_its_traceback_and_is_tried_again(course, monkeypatch):
    submit(course, "synthetic", solved())
    line = ["grade", PCA, "--course", "course", "--no-sandbox"]
    with monkeypatch.context() as patch:
        patch.setattr("autograder.grading.grader.choose", crash)
        assert "crashes.log" in CliRunner().invoke(commands, line).output
    assert "synthetic" in (log := (course.root / "crashes.log").read_text()) and "in crash\n" in log
    assert scores(course)["synthetic"]["final"] == ""
    assert "1 run now" in CliRunner().invoke(commands, line).output
    assert float(scores(course)["synthetic"]["total"]) == AUTOMATIC


def test_the_pdf_names_the_extra_that_it_needs(monkeypatch):
    monkeypatch.delitem(sys.modules, "autograder.site.pdf", raising=False)
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    assert 'pip install ".[pdf]"' in refusal("book --pdf")
