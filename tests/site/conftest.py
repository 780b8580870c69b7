"""One built site and one browser for all the site's tests.

Set LOWRANK_SITE to the folder of a site that is already built, to test that one.
"""

import functools
import os
import threading
from contextlib import ExitStack
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from autograder.site.build import build_site
from tests.browser import launch
from tests.site.browsing import FigureDriver, visit

expect.set_options(timeout=60_000)  # The other worker may be using both cores.


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    ours = [item for item in items if Path(__file__).parent in item.path.parents]
    for item in ours:
        item.add_marker(pytest.mark.xdist_group(f"site {item.path.stem}"))
        if "site" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
    # One worker builds the site at the start, while the others have tests that do not wait for it.
    first = next((item.path for item in ours if "site" in item.fixturenames), None)
    items.sort(key=lambda item: item.path != first)


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    if built := os.environ.get("LOWRANK_SITE"):
        return Path(built).resolve()
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    out, finished = shared / "low rank", shared / "site is built"
    with FileLock(shared / "site.lock"):
        if not finished.exists():
            build_site(out)
            finished.touch()
    return out


@pytest.fixture(scope="session")
def site_url(site):
    """The site under a sub-path, as GitHub Pages would serve it."""

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            inside = path.startswith("/course/")
            return super().translate_path(path.removeprefix("/course") if inside else "/absent")

        def log_message(self, *args):
            pass

    handler = functools.partial(Handler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/course/"
        server.shutdown()


# Not for the whole session: Playwright's event loop would get in the way of other tests' own.
@pytest.fixture(scope="module")
def browser(site):
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def open_figure(browser, site_url):
    """open_figure("03-pca", "turn-line") gives a FigureDriver. A script error fails the test."""
    with ExitStack() as stack:

        def open_figure(page_name, figure_name, **options):
            page = stack.enter_context(visit(browser, site_url, page_name, **options))
            return FigureDriver(page, figure_name)

        yield open_figure
