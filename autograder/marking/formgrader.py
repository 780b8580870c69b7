"""nbgrader's Formgrader, on this machine alone and behind a fresh token."""

import os
import secrets
import sys
from collections.abc import Callable
from pathlib import Path

from autograder.course.errors import UserError
from autograder.course.folder import Course

START_PAGE = "/formgrader/gradebook"


def run_formgrader(
    course: Course, port: int, open_browser: bool, on_ready: Callable[[str], None]
) -> None:
    """Serve until interrupted. `on_ready` is given the address."""
    if not course.gradebook.exists():
        raise UserError(
            f"There is nothing to mark in {course.root} yet. Run `lowrank grade` first."
        )
    from jupyter_server.serverapp import ServerApp

    # nbgrader reads its settings from the current folder, and calls programs of its environment.
    os.chdir(course.root)
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    token = secrets.token_hex(24)
    # As arguments, these override whatever the instructor's own Jupyter settings say.
    server = ServerApp.instance()
    server.initialize(
        [
            "--ip=127.0.0.1",
            f"--port={port}",
            "--allow-root",
            "--log-level=ERROR",
            f"--IdentityProvider.token={token}",
            f"--ServerApp.root_dir={course.root}",
            f"--ServerApp.default_url={START_PAGE}",
            "--ServerApp.base_url=/",
            f"--ServerApp.open_browser={open_browser}",
            "--ServerApp.terminals_enabled=False",
            "--ServerApp.answer_yes=True",
            "--ServerApp.jpserver_extensions=nbgrader.server_extensions.formgrader=True",
        ],
        find_extensions=False,
    )
    on_ready(f"http://127.0.0.1:{server.port}{START_PAGE}?token={token}")
    server.start()
