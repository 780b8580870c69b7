"""The builder's guards, on pages of a few lines."""

import json
import shutil

import pytest

from autograder.course.errors import UserError
from autograder.site import execute
from autograder.site.build import build_site
from autograder.site.copying import MANIFEST, copy_site


def write_page(folder, code, prose=""):
    path = folder / "page.md"
    path.write_text(f"# Page\n\n```{{code-cell}} ipython3\n{code}\n```\n\n{prose}\n", "utf-8")
    return path


def test_a_page_runs_again_only_when_its_code_or_kit_changes(tmp_path, monkeypatch):
    data = tmp_path / "data.txt"
    data.write_text("0.25")
    monkeypatch.setattr(execute, "kit_files", lambda code: {"data.txt": data})
    code = "import uuid\nprint(uuid.uuid4())\nshare = float(open('data.txt').read())"

    def run(prose):
        page = write_page(tmp_path, code, prose)
        cells = execute.executed(page, tmp_path / "cache").notebook.cells
        return cells[1].outputs[0].text, cells[2].source

    stamp, prose = run("Keeps {eval}`share:.0%`.")
    assert prose == "Keeps 25%."
    assert run("Holds {eval}`share:.0%`.") == (stamp, "Holds 25%.")
    data.write_text("0.5")
    assert run("Holds {eval}`share:.0%`.")[1] == "Holds 50%."


def test_a_page_gets_this_python_and_its_own_kit(tmp_path, monkeypatch):
    kernel = tmp_path / "kernels/python3/kernel.json"
    kernel.parent.mkdir(parents=True)
    kernel.write_text(json.dumps({"argv": ["false"], "display_name": "x", "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    code = "import os, labkit\nprint(os.path.relpath(labkit.__file__))"
    notebook = execute.executed(write_page(tmp_path, code), tmp_path / "cache").notebook
    assert notebook.cells[1].outputs[0].text == "labkit/__init__.py\n"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("assert 1 > 2, 'a false claim'", "AssertionError: a false claim"),
        ("import warnings\nwarnings.warn('did not converge')", "gave a warning"),
        ("import solutions", "ModuleNotFoundError"),
        ("import matplotlib.pyplot as plt\nplt.plot([1])", "figure, caption and alt"),
        (":tags: [open\n\n1", "not valid YAML"),
    ],
)
def test_a_faulty_cell_is_reported_with_its_page(tmp_path, code, message):
    with pytest.raises(UserError, match=rf"(?s)page\.md.*{message}"):
        execute.executed(write_page(tmp_path, code), tmp_path / "cache")


def test_a_missing_browser_is_reported_before_building(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(UserError, match="Chromium"):
        build_site(tmp_path / "out", pdf=True)


def folder_of(path, **files):
    path.mkdir(exist_ok=True)
    for name, text in files.items():
        (path / name).write_text(text)
    return path


def test_publishing_replaces_only_what_it_wrote(tmp_path):
    out = folder_of(tmp_path / "out", CNAME="mine")
    copy_site(folder_of(tmp_path / "first", index="1", dropped="1"), out)
    copy_site(folder_of(tmp_path / "second", index="2"), out)
    held = {path.name: path.read_text() for path in out.iterdir() if path.name != MANIFEST}
    assert held == {"CNAME": "mine", "index": "2", ".nojekyll": ""}


def test_publishing_refuses_to_overwrite_someone_elses_file(tmp_path):
    out = folder_of(tmp_path / "out", index="mine")
    with pytest.raises(UserError, match="already holds index"):
        copy_site(folder_of(tmp_path / "site", index="1"), out)
    assert (out / "index").read_text() == "mine"
    with pytest.raises(UserError, match="Cannot write"):
        copy_site(tmp_path / "site", out / "index")
