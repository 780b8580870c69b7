"""The served page in a real browser: no mark is lost or given to the wrong text."""

import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from tests.browser import free_port, needs_chromium, started_server
from tests.courses import (
    PCA,
    command,
    edit_source,
    feedback,
    grade,
    hand_in,
    position,
    scores,
    solved,
)
from tests.marking.support import (
    STUDENTS,
    assert_inert,
    essay,
    marks,
    on_show,
    open_essays,
    press,
    served,
    wait_until_saved,
)
from tests.sandbox.helpers import eventually

pytestmark = [needs_chromium, pytest.mark.slow, pytest.mark.xdist_group("marking")]


def test_keys_mark_a_class_and_the_results_follow(course, page, tmp_path):
    arguments = command("mark", "--course", course.root, "--port", free_port(), "--no-browser")
    with started_server(arguments, tmp_path) as address:
        page.set_viewport_size({"width": 1280, "height": 720})
        page.goto(address)
        # The held exercise is first in the same queue.
        expect(page.locator("#note")).to_contain_text("it needs a package")
        press(page, "f", "Enter")
        given = {}
        for keys in (["1", "2", "3"], ["2"], ["0"], ["1", "3", "3"]):
            student = on_show(page)
            assert student not in page.inner_text("body")
            given[student] = len({key for key in keys if keys.count(key) % 2} - {"0"})
            press(page, *keys, "c")
            page.keyboard.type(f"X*W, {student[-1]}")
            press(page, "Enter")
        expect(page.locator("#answer")).to_contain_text("Nothing is left to mark")
        press(page, "1", "Enter", "f", "ArrowLeft")
        assert page.locator("#answer math").count() and page.locator("#rubric math").count()
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
        assert page.locator("#model").bounding_box()["y"] < 720
        wait_until_saved(page)
        finals = {name: str(13 + score) for name, score in given.items()}
        assert eventually(lambda: {n: row["final"] for n, row in scores(course).items()} == finals)
    assert given.keys() == set(STUDENTS)
    assert "X*W, 2" in feedback(course, "synthetic2")


def test_a_typed_score_is_read_one_way_or_refused(course, server, page):
    student = open_essays(page, server.address)
    for typed in ("2/3", "1,000", "4", "-1", "1e0"):
        press(page, "s")
        page.keyboard.type(typed)
        press(page, "Enter")
        expect(page.locator("#refusal")).to_contain_text(f"“{typed}” was not saved")
        assert on_show(page) == student
        page.fill("#score", "")
        press(page, "Escape")
    assert marks(course) == {}
    press(page, "s")
    page.keyboard.type("1,5")
    page.mouse.wheel(0, 200)
    press(page, "Enter")
    wait_until_saved(page)
    assert marks(course) == {student: 1.5}


def test_a_careless_key_or_click_gives_no_wrong_mark(course, server, page):
    first = open_essays(page, server.address)
    page.get_by_text("The question", exact=True).click()
    press(page, "1", "Enter")
    second = on_show(page)
    press(page, "2")
    page.keyboard.type("Fine, but explain")
    expect(page.locator("#refusal")).to_contain_text("press C first")
    page.fill("#find", "synthetic")
    page.locator("#work").click()
    expect(page.locator("#answer")).to_contain_text("4 ids here contain")
    expect(page.get_by_role("button", name="Full")).to_be_disabled()
    wait_until_saved(page)
    assert marks(course) == {first: 1, second: 1}


def test_a_rubric_line_changes_every_mark_that_used_it(course, server, page):
    first = open_essays(page, server.address)
    press(page, "1", "2", "Enter")
    second = on_show(page)
    press(page, "2")
    wait_until_saved(page)
    page.get_by_text("Change the rubric").click()
    page.locator("#editor input").first.fill("0,25")
    press(page, "Enter")
    expect(page.locator("#rubric")).to_contain_text("+0.25")
    assert marks(course) == {first: 1.25, second: 1}

    def halve(notebook):
        cell = notebook.cells[position(notebook, "strangers")]
        cell.source = cell.source.replace("1 point: that", "0.5 points: that")

    edit_source(course, halve)
    assert on_show(page) == second
    press(page, "3")
    expect(page.locator("#rubric")).to_contain_text("+0.5")
    assert marks(course) == {first: 0.75, second: 1.5}
    assert "0 run now" in grade(course)


def test_two_markers_at_once_overwrite_nothing(course, server, page):
    other = page.context.browser.new_page()
    student = open_essays(page, server.address)
    assert open_essays(other, server.address) == student
    press(page, "1", "2", "Enter")
    second = on_show(page)
    press(page, "f")
    wait_until_saved(page)
    # The second marker passes through the first one's score, and is not interrupted.
    for key in ("ArrowRight", "ArrowLeft", "2", "3", "2"):
        press(other, key)
        wait_until_saved(other)
    expect(other.locator("#refusal")).to_contain_text("There is another mark")
    press(other, "Enter")
    expect(other.locator("#disputes")).to_contain_text("2 of 3, by first marker")
    press(other, "1")
    assert marks(course) == {student: 2, second: 3}
    grade(course)
    assert "two marks differ" in scores(course)[student]["notes"]
    assert scores(course)[student]["final"] == ""
    other.get_by_role("button", name="Use this mark").click()
    wait_until_saved(other)
    assert marks(course) == {student: 1, second: 3}
    press(other, "Enter")
    assert on_show(other) not in (student, second)


def test_a_reload_or_a_stopped_server_loses_nothing(course, page):
    with served(course) as server:
        first = open_essays(page, server.address)
        press(page, "1", "c")
        page.keyboard.type("Half a thou")
        page.reload()
        expect(page.locator("#comment")).to_have_value("Half a thou")
        assert on_show(page) == first
        wait_until_saved(page)
    press(page, "Enter")
    second = on_show(page)
    press(page, "2", "3")
    expect(page.locator("#status")).to_contain_text("Marks kept in this browser until then: 1")
    expect(page.locator("#download")).to_be_visible()
    assert marks(course) == {first: 1}
    with served(course, server.server_port) as again:
        open_essays(page, again.address)
        wait_until_saved(page)
    assert marks(course) == {first: 1, second: 2}


def test_a_regrade_under_an_open_tab_gives_no_mark_to_the_new_text(course, server, page, tmp_path):
    student = open_essays(page, server.address)
    rewritten = solved(essay=f"{essay(student)} Rewritten.")
    hand_in(tmp_path / "again", **{student: rewritten})
    grade(course, tmp_path / "again" / f"{student}.ipynb")
    press(page, "f")
    wait_until_saved(page)
    press(page, "Enter")
    expect(page.locator("#disputes")).to_contain_text("for an earlier text")
    expect(page.locator("#answer")).to_contain_text("Rewritten")
    assert marks(course) == {}
    page.get_by_role("button", name="Keep the present mark").click()
    press(page, "1")
    wait_until_saved(page)
    assert marks(course) == {student: 1}


def test_students_text_pictures_and_links_stay_inert(server, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(server.address)
    expect(page.locator("#answer")).to_contain_text("absent.k")
    assert_inert(page)
    open_essays(page, server.address)
    page.fill("#find", STUDENTS[-1])
    press(page, "Enter")
    expect(page.locator("#answer")).to_contain_text("<script>")
    assert page.locator("#answer img").evaluate("image => image.naturalWidth") > 0
    assert_inert(page)
    assert all(url.startswith(server.address.partition("?")[0]) for url in requests)


@pytest.mark.parametrize("path", ["", "?token=wrong", "questions", "save?token="])
def test_nothing_is_served_without_the_token(server, path):
    assert server.server_address[0] == "127.0.0.1"
    for body in (None, b"{}"):
        with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
            urllib.request.urlopen(server.address.partition("?")[0] + path, body)
        assert PCA not in refusal.value.read().decode()
