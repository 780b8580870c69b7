"""An unconfined child that is a new process, for systems where forking is unsafe or absent."""

import contextlib
import json
import os
import sys
import threading
import time
from pathlib import Path

import psutil

from labkit.running import scratch
from labkit.running.inside.like_grader import hide_the_rest
from labkit.running.inside.serving import prepare_for_students, serve
from labkit.running.inside.shell import Shell


def main() -> None:
    settings = json.loads(sys.argv[1])
    root = Path(settings["root"])
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    grader = psutil.Process(settings["grader"])
    follower = threading.Thread(target=_follow, args=(grader, root), daemon=True)
    follower.start()
    shell = Shell.create()
    prepare_for_students(root)
    if "packages" in settings:
        hide_the_rest(root, settings["packages"])
    try:
        serve(shell, reader, writer, root, confine=lambda: None)
    finally:
        follower.join(timeout=2)  # if the grader has died, the follower must clean up
        os._exit(1)


def _follow(grader: psutil.Process, root: Path) -> None:
    """Leave nothing behind if the grader dies."""
    with contextlib.suppress(psutil.Error):
        while grader.is_running() and grader.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    try:
        for process in psutil.Process().children(recursive=True):
            process.kill()
        os.chdir(root.parent)
        scratch.remove(root)
    finally:
        os._exit(1)


if __name__ == "__main__":
    main()
