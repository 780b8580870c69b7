"""Gradescope's scripts, run on a local copy of its folder layout."""

import json
import os
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from autograder.sandbox.support import SIMULATE
from tests.courses import (
    ENVIRONMENT,
    PCA,
    hand_in,
    lowrank,
    needs_confinement,
    new_course,
    run,
    solved,
)

pytestmark = [needs_confinement, pytest.mark.xdist_group("gradescope")]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("course"))
    lowrank("gradescope", "--course", course.root)
    # Open to all users, as /autograder is.
    with tempfile.TemporaryDirectory(prefix="auto grader") as name:
        root = Path(name)
        root.chmod(0o755)
        with zipfile.ZipFile(course.root / "gradescope" / f"{PCA}.zip") as archive:
            assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
            archive.extractall(root / "source")
        shutil.copy(root / "source" / "run_autograder", root)
        (root / "venv").symlink_to(sys.prefix)
        yield root


def results(root, work, **variables):
    shutil.rmtree(root / "submission", ignore_errors=True)
    hand_in(root / "submission", **{"Copy of pca": work})
    run(["bash", root / "run_autograder"], env=ENVIRONMENT | variables)
    return json.loads((root / "results" / "results.json").read_text())


def test_setup_installs_the_grader_s_libraries(root, tmp_path):
    """Python is a stand-in that notes its calls, because the real one would need the network."""
    copy = shutil.copytree(root / "source", tmp_path / "source")
    (tmp_path / "venv" / "bin").mkdir(parents=True)
    for python in (tmp_path / "python3", tmp_path / "venv" / "bin" / "python"):
        python.write_text(f'#!/bin/sh\necho "$@" >> "{tmp_path}/calls"\n')
        python.chmod(0o755)
    run(["bash", copy / "setup.sh"], env={"PATH": f"{tmp_path}:{os.defpath}"})
    calls = (tmp_path / "calls").read_text().splitlines()
    assert calls[-2:] == ["-m venv ../venv", "-m pip install --quiet -r requirements.txt"]
    assert "nbgrader" in (copy / "requirements.txt").read_text()


@pytest.mark.parametrize("landlock", [True, False])
def test_scores_and_hints_with_the_answers_out_of_reach(root, landlock):
    if not landlock and os.geteuid():
        pytest.skip("Gradescope runs as root, and changing user needs that")

    def peek(function, path):
        return f"def {function}(*_):\n    open({str(root / path)!r}, 'rb')"

    work = solved(
        pca_reconstruct="def pca_reconstruct(Z, mean, W):\n    return Z @ W.T",
        pca_transform=peek("pca_transform", "source/packages/solutions/pca.py"),
        choose_k=peek("choose_k", "source/course/secret_seed.txt"),
    )
    found = results(root, work, **({} if landlock else {SIMULATE: "no Landlock"}))
    tests = {test["name"]: test for test in found["tests"]}
    assert [test["score"] for test in tests.values()] == [4, 0, 0, 3, 0]
    assert [test["max_score"] for test in tests.values()] == [4, 2, 2, 3, 2]
    assert "around the origin" in tests["pca_reconstruct"]["output"]
    assert all("PermissionError" in tests[name]["output"] for name in ("pca_transform", "choose_k"))
    assert "strangers" in found["output"]


def test_an_unreadable_file_is_explained(root):
    assert "PDF" in results(root, b"%PDF-1.7")["output"]
