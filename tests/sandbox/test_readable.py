"""Which paths are opened, for layouts that this machine does not have."""

import sys

import pytest

from autograder.sandbox.inside import readable

LIBRARY = "lib/python3.11/site-packages"


@pytest.fixture
def is_open(tmp_path, monkeypatch):
    def check(name, venv, secrets=(), on_path=()):
        installed = [f"{venv}/{LIBRARY}/{part}" for part in ("numpy-2.dist-info/a", "solutions/a")]
        for file in [name, *installed, "home/checkout/solutions/a"]:
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).touch()
        with monkeypatch.context() as patch:
            patch.setattr(sys, "prefix", str(tmp_path / venv))
            patch.setattr(sys, "path", [str(tmp_path / p) for p in [f"{venv}/{LIBRARY}", *on_path]])
            paths = readable.readable_paths([tmp_path / s for s in secrets], [tmp_path / "home"])
        return any((tmp_path / name).is_relative_to(path) for path in paths)

    return check


@pytest.mark.parametrize(
    "venv", ["home/checkout/.venv", "home/course/.venv", "home/course", "home"]
)
def test_libraries_are_open_wherever_the_venv_lies(is_open, venv):
    layout = {"venv": venv, "secrets": ["home/course"], "on_path": ["home/checkout", "home"]}
    assert is_open(f"{venv}/{LIBRARY}/numpy/core.py", **layout)
    for name in (
        f"{venv}/{LIBRARY}/solutions/pca.py",
        f"{venv}/lib/python3.13/site-packages/autograder/specs.py",
        "home/checkout/tests/answers.py",
        "home/course/source/a.ipynb",
        "home/notes",
    ):
        assert not is_open(name, **layout), name


@pytest.mark.parametrize("course", ["venv/course", "venv/lib/course", f"venv/{LIBRARY}/course"])
def test_a_course_inside_the_venv_is_closed(is_open, course):
    assert not is_open(f"{course}/seed", "venv", [course])


@pytest.mark.parametrize("entry", ["courses", "courses/this", "courses/this/source"])
def test_a_course_on_the_import_path_is_closed(is_open, entry):
    assert not is_open("courses/this/source/a.py", "venv", ["courses/this"], [entry])


def test_an_editable_library_in_the_home_folder_is_open(is_open):
    assert is_open("home/tool/tool.py", "venv", on_path=["home/tool"])
