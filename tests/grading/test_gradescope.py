"""Gradescope's scripts, run on a local copy of its folder layout."""

import json
import os
import shutil
import sys
import sysconfig
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell
from packaging.utils import canonicalize_name

from autograder.commands.gradescope.requirements import PROJECT, requirements
from autograder.commands.gradescope.resources import Resources
from autograder.course.assignment import load_assignment
from autograder.course.folder import Course
from autograder.course.settings import read_settings
from autograder.sandbox.support import SIMULATE
from tests.courses import (
    ENVIRONMENT,
    PCA,
    edit_source,
    hand_in,
    lowrank,
    needs_confinement,
    new_course,
    run,
    solved,
)

pytestmark = [needs_confinement, pytest.mark.slow, pytest.mark.xdist_group("gradescope")]
PYTHON = f"python3.{sys.version_info.minor}"


def pins(root):
    lines = (root / "source" / "requirements.txt").read_text().split()
    return dict(line.split("==") for line in lines)


def hide_other_libraries(root):
    """Make the grader and the notebook run on what the bundle installs, and nothing more."""
    kept = {PROJECT, *pins(root)}
    found = metadata.packages_distributions()
    hidden = [top for top in found if kept.isdisjoint(map(canonicalize_name, found[top]))]
    # Not the copies that setuptools carries inside itself.
    hidden = [top for top in hidden if Path(sysconfig.get_path("purelib"), top).exists()]
    code = f"import sys\nsys.modules.update(dict.fromkeys({hidden}))"
    (root / "source" / "packages" / "sitecustomize.py").write_text(code)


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
        hide_other_libraries(root)
        yield root


def results(root, work, **variables):
    shutil.rmtree(root / "submission", ignore_errors=True)
    hand_in(root / "submission", **{"Copy of pca": work})
    run(["bash", root / "run_autograder"], env=ENVIRONMENT | variables)
    return json.loads((root / "results" / "results.json").read_text())


def run_setup(root, folder, at_first, in_the_archive="final"):
    """Return what setup.sh calls. Stand-ins note it, because the real ones need the network."""
    source = shutil.copytree(root / "source", folder / "source")
    (folder / "venv" / "bin").mkdir(parents=True)
    (folder / "level").write_text(at_first)
    scripts = {
        PYTHON: f'[ "$1" != -c ] || grep -q final "{folder}/level"',
        "add-apt-repository": f'echo {in_the_archive} > "{folder}/level"',
        "apt-get": "",
        "venv/bin/python": "",
    }
    for name, script in scripts.items():
        (folder / name).write_text(f'#!/bin/sh\necho {name} "$@" >> "{folder}/calls"\n{script}\n')
        (folder / name).chmod(0o755)
    path = {"PATH": f"{folder}:{os.defpath}"}
    run(["bash", source / "setup.sh"], env=path, fails=in_the_archive != "final")
    return (folder / "calls").read_text()


@pytest.mark.parametrize("at_first", ["final", "candidate"])
def test_setup_installs_the_pins_on_a_released_python(root, tmp_path, at_first):
    calls = run_setup(root, tmp_path, at_first)
    assert ("ppa:deadsnakes/ppa" in calls) == (at_first == "candidate")
    assert f"{PYTHON} -m venv ../venv" in calls
    assert "pip install --quiet --no-deps -r requirements.txt" in calls


def test_setup_stops_if_it_gets_only_a_release_candidate(root, tmp_path):
    assert "-m venv" not in run_setup(root, tmp_path, "candidate", in_the_archive="candidate")


def test_requirements_are_the_versions_in_use_and_leave_out_the_book(root):
    assert {"nbgrader", "numpy", "scikit-learn", "pyseccomp"} <= pins(root).keys()
    assert {"jupyter-book", "sphinx", "jupyterlab", "pytest"}.isdisjoint(pins(root))
    assert all(metadata.version(name) == version for name, version in pins(root).items())


def test_the_instructor_s_imports_are_pinned_and_a_mac_still_asks_for_landlock(
    tmp_path, monkeypatch
):
    def as_on_a_mac(name, find=metadata.distribution):
        return find("absent" if name == "py-landlock" else name)

    course = new_course(tmp_path)
    edit_source(course, lambda notebook: notebook.cells.append(new_code_cell("import pytest")))
    monkeypatch.setattr(metadata, "distribution", as_on_a_mac)
    files = requirements(load_assignment(course, PCA))
    assert f"pytest=={pytest.__version__}" in files["requirements.txt"]
    assert files["unpinned.txt"] == ["py-landlock>=0.1.1"]


def test_the_bundle_fits_768_mb_and_10_minutes(root):
    limits = read_settings(Course(root / "source" / "course")).limits
    assert (limits.memory_mb, limits.result_mb, limits.notebook_seconds) == (448, 8, 240)
    assert (root / "source" / "seconds.txt").read_text() == "580"


@pytest.mark.parametrize(
    ("limit", "value", "seconds", "advice"),
    [
        ("memory_mb", 2048, 580, "choose 3 GB of memory and a timeout of 10 minutes"),
        ("notebook_seconds", 900, 2380, "choose 0.75 GB of memory and a timeout of 40 minutes"),
        ("memory_mb", 8000, 580, "more than Gradescope offers"),
        ("memory_mb", 300, 580, "fits Gradescope's default"),
    ],
)
def test_the_instructor_s_limits_are_kept_with_advice(tmp_path, limit, value, seconds, advice):
    course = new_course(tmp_path, f"[limits]\n{limit} = {value}")
    resources = Resources.of(load_assignment(course, PCA))
    assert (getattr(resources.limits, limit), resources.seconds_to_grade) == (value, seconds)
    assert advice in resources.advice


@pytest.mark.parametrize("fault", ["exit 1", "kill -9 $$", "exec sleep 600"])
def test_a_grader_that_fails_leaves_a_result_that_says_so(root, tmp_path, fault):
    shutil.copy(root / "run_autograder", tmp_path)
    (shutil.copytree(root / "source", tmp_path / "source") / "seconds.txt").write_text("0.3")
    (python := tmp_path / "venv" / "bin" / "python").parent.mkdir(parents=True)
    python.write_text(f"#!/bin/sh\n{fault}\n")
    python.chmod(0o755)
    run(["bash", tmp_path / "run_autograder"], fails=True)
    found = json.loads((tmp_path / "results" / "results.json").read_text())
    assert (found["score"], found["extra_data"]) == (0, {"graded": False})
    assert "This 0 is not your grade" in found["output"]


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
    assert "known faces and strangers" in found["output"]


def test_an_unreadable_file_is_explained(root):
    assert "PDF" in results(root, b"%PDF-1.7")["output"]
