"""Serve a built site to its author. An open page reloads after a build, or shows why it failed."""

import contextlib
import functools
import io
import json
import uuid
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from typing import Any, BinaryIO

from autograder.course.local_server import LocalServer

STATE_PATH = "/.build"
RELOADER = Path(__file__).with_name("reloader.js")


class SiteServer(LocalServer):
    def __init__(self, site: Path, port: int) -> None:
        super().__init__(port, functools.partial(_Handler, directory=site))
        self.show(None)

    def building(self) -> None:
        self.message = "Building…"

    def show(self, draft: Path | None) -> None:
        """Reload the open pages. Until the build ends, the files in `draft` come first."""
        self.draft, self.build, self.message = draft, uuid.uuid4().hex, ""

    def built(self) -> None:
        self.draft = None

    def failed(self, reason: str) -> None:
        self.draft = None
        self.message = f"The build failed, so this is the last good one.\n\n{reason}"


class _Handler(SimpleHTTPRequestHandler):
    server: SiteServer

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # A browser may leave at any time.
            super().handle()

    def translate_path(self, path: str) -> str:
        file, draft = super().translate_path(path), self.server.draft
        if draft and (newer := draft / Path(file).relative_to(self.directory)).exists():
            return str(newer)
        return file

    def send_head(self) -> BinaryIO | None:
        if self.path == STATE_PATH:
            state = {"build": self.server.build, "message": self.server.message}
            return self._reply(json.dumps(state).encode(), "application/json")
        file = Path(self.translate_path(self.path))
        page = file / "index.html" if file in (Path(self.directory), self.server.draft) else file
        if page.suffix != ".html" or not page.is_file():
            return super().send_head()
        # Added here, so that the files stay fit to upload.
        script = f'<script data-build="{self.server.build}">{RELOADER.read_text("utf-8")}</script>'
        return self._reply(page.read_bytes() + script.encode(), "text/html; charset=utf-8")

    def _reply(self, body: bytes, kind: str) -> BinaryIO:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return io.BytesIO(body)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is for the builds."""
