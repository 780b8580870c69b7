"""`lowrank mark`: mark written answers."""

from pathlib import Path

from autograder.commands.terminal import tell
from autograder.course.folder import Course
from autograder.marking.formgrader import run_formgrader


def run(course: Path, port: int, no_browser: bool) -> None:
    def announce(address: str) -> None:
        tell(f"Mark at {address}", "Marks are saved as you type. Press Ctrl+C when you are done.")

    run_formgrader(Course.open(course), port, open_browser=not no_browser, on_ready=announce)
