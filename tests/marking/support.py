"""A small class to mark, the server in this process, and a marker at the page."""

import contextlib
import re
import threading

from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect

from autograder.commands.mark import open_room
from autograder.marking.server import MarkingServer
from tests.browser import free_port
from tests.courses import PCA, gradebook, solved

expect.set_options(timeout=30_000)
STUDENTS = ["synthetic1", "synthetic2", "synthetic3", "synthetic4"]
RAN = "window.studentScriptRan=1"
HTML = f'</script><script>{RAN}</script><img src=x onerror="{RAN}"><svg onload="{RAN}"></svg>'
ACTIVE = [
    HTML,
    f'![a" onerror="{RAN}](x "b\\" onerror=\\"{RAN}")',
    f"[link](javascript:{RAN}) <javascript:{RAN}> <a href='https://example.org'>a</a>",
    "![far](https://example.org/a.png) ![](data:image/svg+xml;base64,AAAA)",
    f"$$\\href{{javascript:{RAN}}}{{x}} \\text{{<img src=x onerror={RAN}>}}$$",
]


def essay(student):
    return f"Essay {student[-1]}: the span has dimension $k < d$."


def with_scripts(start):
    """Its exercise is held, so that a marker sees its other cells too."""
    needy = f"import absent\ndef choose_k(*_):\n    return absent.k({HTML!r})"
    notebook = solved(essay="\n\n".join([start, "![s](sketch.jpg)", *ACTIVE]), choose_k=needy)
    data = {"text/html": HTML, "image/svg+xml": HTML, "image/png": f'" onerror="{RAN}'}
    shown = new_code_cell("0", outputs=[new_output("display_data", data=data)])
    notebook.cells += [*map(new_markdown_cell, ACTIVE), shown]
    return notebook


@contextlib.contextmanager
def served(course, port=None, marker="first marker"):
    server = MarkingServer(open_room(course, [PCA]), marker, port or free_port(), lambda: "crash")
    threading.Thread(target=server.serve_forever, args=(0.02,)).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


def open_essays(page, address):
    page.goto(address)
    expect(page.locator("#answer")).to_have_attribute("data-id", re.compile("."))
    page.select_option("#questions", index=page.locator("#questions option").count() - 1)
    return on_show(page)


def on_show(page):
    """Return the student whose essay is on the page."""
    expect(page.locator("#answer")).to_contain_text("Essay")
    return f"synthetic{re.search(r'Essay (.)', page.inner_text('#answer'))[1]}"


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def download(page, file):
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download marks").click()
    saved.value.save_as(file)
    return file


def wait_until_saved(page):
    expect(page.locator("#status")).to_have_text("All marks saved")


def marks(course, cell="strangers"):
    with gradebook(course) as book:
        found = {name: book.find_grade(cell, PCA, PCA, name).manual_score for name in STUDENTS}
    return {name: score for name, score in found.items() if score is not None}


def assert_inert(page):
    assert page.evaluate("window.studentScriptRan") is None
    found = page.evaluate(
        """[...document.querySelectorAll('#answer *')].flatMap(e => [...e.attributes])
           .filter(a => /^on|href|src/.test(a.name)).map(a => a.value.slice(0, 16))"""
    )
    assert set(found) <= {"data:image/jpeg;"}
    assert page.locator("#answer :is(script, svg, a)").count() == 0
