"""The wheel carries all that the commands need, away from any checkout."""

import shutil
import site
import sys
import venv
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from autograder.course.folder import Course
from autograder.exercises.markdown import assignment_names
from tests.courses import (
    ENVIRONMENT,
    PCA,
    hand_in,
    needs_confinement,
    run,
    scores,
    solved,
    whole_sheet,
)

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


@needs_confinement
def test_init_and_grade_from_an_installed_wheel(tmp_path):
    run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT)
    venv.create(tmp_path / "env", symlinks=True)
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), packages, "zip")
    (packages / "libraries.pth").write_text(site.getsitepackages()[0])
    bundled = {file.name for file in (packages / "autograder" / "bundled").rglob("*")}
    assert {"_config.yml", "_toc.yml", *(page.name for page in ROOT.glob("book/*.md"))} <= bundled

    answers = packages / "solutions" / "pca.py"
    notebook = solved(source=whole_sheet)
    notebook.cells.insert(3, new_code_cell(f"open({str(answers)!r})"))
    hand_in(tmp_path / "class", synthetic=notebook)
    lowrank = [tmp_path / "env" / "bin" / "python", "-m", "autograder"]
    away = {"cwd": tmp_path, "env": ENVIRONMENT | {"PYTHONPATH": ""}}
    run([*lowrank, "init", "course"], **away)
    run([*lowrank, "grade", PCA, "class", "--course", "course", "--run-all"], **away)
    course = Course(tmp_path / "course")
    assert course.assignments() == assignment_names()
    assert float(scores(course)["synthetic"]["total"]) == 30
    graded = (course.autograded(PCA, "synthetic") / f"{PCA}.ipynb").read_text()
    assert "PermissionError" in graded
    assert "image/png" in graded
