"""Which assignments become workbooks, and what the builder does without their libraries."""

import json
import logging
import shutil

import pytest
from nbformat.v4 import new_code_cell

from autograder.course.sheet import Sheet, student_notebook
from autograder.site import stage
from autograder.site.build import build_site
from autograder.site.libraries import fetch
from autograder.site.workbook.describe import NotForBrowser, workbook_of
from labkit.running.limits import Limits
from tests.site.own_course import lab_notebook


def workbook(*code, **beside):
    notebook = lab_notebook(*map(new_code_cell, code))
    sheet = Sheet("lab", notebook, student_notebook(notebook))
    files = {f"{name}.py": text.encode() for name, text in beside.items()}
    return workbook_of([sheet], files | {"lab.ipynb": json.dumps(sheet.student).encode()}, Limits())


def test_a_plain_assignment_is_described_without_its_secrets():
    described = workbook("import math, helper\nfrom numpy import linalg", helper="").description
    assert [(place["role"], place["name"]) for place in described["places"]] == [
        ("code", "code cell 1"),
        ("answer", "answer"),
        ("test", "test"),
        ("written", "why"),
    ]
    assert "private" not in json.dumps(described)
    assert described["places"][2]["mayHideMore"]


@pytest.mark.parametrize(
    ("code", "helper", "reason"),
    [
        ("def f():\n    import pandas as pd", "", "it imports pandas"),
        ("from labkit import check, plots", "", "it imports labkit.plots"),
        ("import helper", "from scipy import stats", "it imports scipy"),
        ("%matplotlib inline", "", "`%matplotlib inline` is not plain Python"),
    ],
)
def test_an_assignment_that_needs_more_than_numpy_is_a_download(code, helper, reason):
    with pytest.raises(NotForBrowser, match=reason):
        workbook(code, helper=helper)


@pytest.mark.slow
def test_without_npm_the_site_has_downloads_and_the_command_says_why(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("LOWRANK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(shutil, "which", lambda name: None)
    monkeypatch.setattr(stage, "assignment_names", lambda: ["03-pca"])
    root = tmp_path / "source"
    shutil.copytree(stage.source_root() / "book", root / "book")
    shutil.copy(stage.source_root() / "_config.yml", root)
    parts = [{"chapters": [{"glob": "assignments/*"}]}]
    (root / "_toc.yml").write_text(
        json.dumps({"format": "jb-book", "root": "index", "parts": parts})
    )
    (root / "book/index.md").write_text("# Welcome\n")
    with caplog.at_level(logging.WARNING):
        site = build_site(tmp_path / "out", root=root).parent
    assert "downloads only" in caplog.text and "npm is not on the PATH" in caplog.text
    page = (site / "assignments/03-pca.html").read_text("utf-8")
    assert 'href="03-pca.zip"' in page and "_workbook" not in page
    assert (site / "assignments/03-pca.zip").is_file()


def test_a_failed_download_is_named_and_leaves_nothing_to_be_used(tmp_path, monkeypatch):
    npm = tmp_path / "npm"
    npm.write_text("#!/bin/sh\necho 'npm error code ENOTFOUND' >&2\nexit 1\n")
    npm.chmod(0o755)
    monkeypatch.setenv("LOWRANK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(fetch.Unavailable, match=r"Check the network.*ENOTFOUND"):
        fetch.fetch()
    assert fetch.fetched() is None
