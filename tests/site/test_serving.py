"""`lowrank book --serve`, with a build that only copies a page."""

import os
import queue
import signal
import threading
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from autograder.commands import book
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.site.edits import Edits
from tests.browser import free_port, local_page, needs_chromium


@pytest.fixture
def course(tmp_path):
    (tmp_path / "source").mkdir()
    return Course(tmp_path)


def test_an_edit_is_noticed_even_in_a_new_folder(course):
    edits, page = Edits(course), course.pages / "syllabus.md"
    course.pages.mkdir()
    (course.pages / ".syllabus.md.swp").touch()
    (course.root / "gradebook.db").touch()
    page.write_text("One")
    assert edits.wait() == page
    page.unlink()
    assert edits.wait() == page
    course.settings_file.touch()
    assert edits.wait() == course.settings_file


@needs_chromium
@pytest.mark.slow
def test_an_open_page_follows_edits_and_shows_a_failed_build(course, monkeypatch):
    source, out, opened = course.root / "source/page", course.root / "site", queue.SimpleQueue()

    def build(_out, _pdf, _course, _sphinx, show=lambda draft: None):
        if (text := source.read_text()) == "stop":
            raise KeyboardInterrupt
        if "fault" in text:
            raise UserError(f"page.md: {text}")
        out.mkdir(exist_ok=True)
        (out / "index.html").write_text(f"<h1>{text}</h1>")
        show(out)

    def edit(text):
        (course.root / "draft").write_text(text)
        os.replace(course.root / "draft", source)

    edit("One")
    monkeypatch.setattr(book, "_build", build)
    monkeypatch.setattr(book.webbrowser, "open", opened.put)
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # only the main thread may
    arguments = (out, False, course.root, True, free_port(), False)
    command = threading.Thread(target=book.run, args=arguments, daemon=True)
    command.start()
    with local_page() as page:
        page.goto(address := opened.get(timeout=60))
        edit("Two")
        expect(page.locator("h1")).to_have_text("Two")
        edit("a <b>fault</b>")
        expect(page.get_by_role("status")).to_contain_text("a <b>fault</b>")
        expect(page.locator("h1")).to_have_text("Two")
        edit("Three")
        expect(page.locator("h1")).to_have_text("Three")
    with pytest.raises(urllib.error.HTTPError, match="404"):
        urllib.request.urlopen(f"{address}../source/page")
    edit("stop")
    command.join(30)
    assert not command.is_alive()
    assert (out / "index.html").read_text() == "<h1>Three</h1>"
