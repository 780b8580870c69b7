"""Offline files in a real browser, and the marks that come back from them."""

import json

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from autograder.commands.cli import commands
from tests.browser import needs_chromium
from tests.courses import grade, hand_in, scores, solved
from tests.marking.support import (
    STUDENTS,
    assert_inert,
    download,
    marks,
    on_show,
    open_essays,
    press,
)

pytestmark = [needs_chromium, pytest.mark.slow, pytest.mark.xdist_group("marking")]


def mark(course, *arguments, fails=False):
    line = ["mark", "--course", course.root, *arguments]
    done = CliRunner().invoke(commands, list(map(str, line)), catch_exceptions=False)
    assert bool(done.exit_code) == fails, done.output
    return done.output


def test_a_file_saves_as_it_goes_and_is_imported_once(course, page, tmp_path):
    assert "5 to mark" in mark(course, "--split", "ann")
    file = course.root / "marking" / "ann.html"
    assert not any(student in file.read_text("utf-8") for student in STUDENTS)
    first = open_essays(page, file.as_uri())
    press(page, "1", "Enter")
    second = on_show(page)
    press(page, "f")
    early = download(page, tmp_path / "early.json")
    page.reload()
    assert on_show(page) == second
    expect(page.locator("#score")).to_have_value("3")
    press(page, "2")
    late = download(page, tmp_path / "late.json")

    assert "2 taken" in mark(course, "--import", early)
    assert marks(course) == {first: 1, second: 3}
    told = mark(course, "--import", late, early, late)
    assert "1 taken, 2 known already, 0 disputed" in told
    assert marks(course) == {first: 1, second: 1}
    assert scores(course)[second]["strangers"] == "1"
    assert "0 taken" in mark(course, "--import", early)
    assert marks(course) == {first: 1, second: 1}


def test_a_second_mark_or_a_changed_text_waits_for_a_decision(course, page, tmp_path):
    files = []
    for marker, key in [("ann", "1"), ("bo", "f")]:
        mark(course, "--split", marker)
        first = open_essays(page, (course.root / "marking" / f"{marker}.html").as_uri())
        press(page, key, "Enter")
        second = on_show(page)
        press(page, "0")
        files.append(download(page, tmp_path / f"{marker}.json"))
    hand_in(tmp_path, **{second: solved(essay="Rewritten.")})
    grade(course, tmp_path / f"{second}.ipynb")
    told = mark(course, "--import", *files)
    assert "1 taken, 0 known already, 1 disputed" in told and "2 disputed" in told
    assert marks(course) == {first: 1}
    assert scores(course)[first]["final"] == scores(course)[second]["final"] == ""


def test_every_answer_goes_to_one_marker_and_stays_inert(course, page):
    mark(course, "--split", "3")
    seen = []
    for file in sorted((course.root / "marking").iterdir()):
        page.goto(file.as_uri())
        count = page.evaluate("settings.questions.flatMap(question => question.views).length")
        for _ in range(count):
            expect(page.locator("#mark")).not_to_have_attribute("disabled", "")
            assert_inert(page)
            seen.append(page.inner_text("#answer"))
            press(page, "0", "Enter")
    assert len(set(seen)) == len(seen) == 5
    assert sum("<script>" in text for text in seen) == 2


def test_a_bad_file_is_named_and_changes_nothing(course, page, tmp_path):
    mark(course, "--split", "ann")
    html = course.root / "marking" / "ann.html"
    open_essays(page, html.as_uri())
    press(page, "1", "Enter", "2")
    good = download(page, tmp_path / "good.json")

    def spoilt(**changes):
        content = json.loads(good.read_bytes())
        content["marks"][1] |= changes
        return json.dumps(content)

    for text, cause in [
        (good.read_text()[:-40], "is damaged"),
        (spoilt(score="1,5"), "marks.1.score"),
        (spoilt(answer="nobody"), "another course"),
        (spoilt(assignment="99-absent"), "no assignment 99-absent"),
    ]:
        (tmp_path / "bad.json").write_text(text)
        assert cause in mark(course, "--import", good, tmp_path / "bad.json", fails=True)
    assert "is the page itself" in mark(course, "--import", html, fails=True)
    assert "different names" in mark(course, "--split", "ann,Ann", fails=True)
    assert marks(course) == {}
    good.write_text(spoilt(question="03-pca/removed"))
    assert "1 more were left out" in mark(course, "--import", good)
    assert list(marks(course).values()) == [1]
