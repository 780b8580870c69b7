"""Chromium with every outside request blocked, and servers on loopback."""

import contextlib
import re
import shutil
import socket
import subprocess

import pytest
from playwright.sync_api import sync_playwright

from tests.courses import ENVIRONMENT

CHROMIUM = shutil.which("chromium")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")


# Even with no screen, Chromium draws these for each new window. That doubles the cost of a test.
OWN_PAGES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI"
)


def launch(playwright):
    # The shell is the same engine without the browser's own windows, so it needs less time.
    program = shutil.which("chromium-headless-shell") or CHROMIUM
    return playwright.chromium.launch(
        executable_path=program, args=[f"--disable-features={OWN_PAGES}"]
    )


@contextlib.contextmanager
def local_page():
    with sync_playwright() as playwright:
        browser = launch(playwright)
        page = browser.new_page(viewport={"width": 1300, "height": 1000})
        page.set_default_timeout(90_000)
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
        yield page
        browser.close()


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@contextlib.contextmanager
def started_server(arguments, home, **options):
    """Yield the address, with its token, that a server prints. Its settings go under `home`."""
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = ENVIRONMENT | {name: str(home / name) for name in folders}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(arguments, env=environment, **pipes, **options) as server:
        try:
            printed = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\S+token=\w+", printed)):
                line = server.stdout.readline()
                assert line, printed
                printed += line
            yield address[0]
        finally:
            server.terminate()
            server.communicate(timeout=60)
