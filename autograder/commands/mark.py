"""`lowrank mark`: serve the marking page, write it as offline files, or take marks back."""

import contextlib
import getpass
import threading
import time
import webbrowser
from collections.abc import Collection, Iterable
from pathlib import Path

from autograder.commands.grade import update_results
from autograder.commands.terminal import keep_traceback, stop_as_on_ctrl_c, tell
from autograder.commands.workers import Options
from autograder.course.assignment import Assignment, load_assignment
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.course.gradebook.ledger import Ledger, open_ledger
from autograder.course.submission import read_timings
from autograder.marking.desk import Taken
from autograder.marking.offline import marker_names, read_marks, split
from autograder.marking.room import MarkingRoom
from autograder.marking.server import MarkingServer
from autograder.results.standing import counted_submissions

SECONDS_BEFORE_RESULTS = 1.0


def run(
    names: tuple[str, ...],
    course: Path,
    port: int,
    no_browser: bool,
    marker: str | None,
    markers: str | None,
    imports: tuple[Path, ...],
) -> None:
    opened = Course.open(course)
    if imports and markers:
        raise UserError("Give --split or --import, not both.")
    if imports:
        # A shell turns `--import *.json` into one option and more arguments.
        files = [*imports, *(Path(name) for name in names if name not in opened.assignments())]
        _import(open_room(opened, []), files)
        return
    for name in names:
        opened.check_assignment(name)
    graded = [name for name in names or opened.assignments() if opened.students(name)]
    if not graded:
        raise UserError(
            f"There is nothing to mark in {opened.root} yet. Run `lowrank grade` first."
        )
    people = marker_names(markers) if markers is not None else []
    room = open_room(opened, graded)
    for name in graded:
        with room.desk(name):  # Opening a desk applies any change to the rubric.
            pass
    tell(*_update_results(opened, graded).values())
    if people:
        written = split(room, people)
        tell(*(f"{count} to mark: {file}" for file, count in written.items()))
        if earlier := sorted(f.name for f in {*opened.root.glob("marking/*.html")} - {*written}):
            tell(f"From an earlier split, and perhaps with the same answers: {', '.join(earlier)}.")
        tell("These files hold the model answers. Take marks back with `lowrank mark --import`.")
    else:
        _serve(room, marker or getpass.getuser(), port, open_browser=not no_browser)


def open_room(course: Course, names: list[str]) -> MarkingRoom:
    def counted(assignment: Assignment, ledger: Ledger) -> Collection[str]:
        return counted_submissions(assignment, read_timings(course, assignment.name), ledger)

    return MarkingRoom(course, names, counted)


def _import(room: MarkingRoom, files: list[Path]) -> None:
    marks = {file: read_marks(file) for file in files}
    for file, given in marks.items():
        try:
            room.check_all(given)
        except UserError as error:
            raise UserError(
                f"{file}: {error} Is it for another course? Nothing was changed."
            ) from None
    for file, given in marks.items():
        counts = room.take_all(given)
        tell(
            f"{file}: {counts[Taken.NEW]} taken, {counts[Taken.KNOWN]} known already, "
            f"{counts[Taken.DISPUTED]} disputed."
        )
        if counts[Taken.DISPUTED]:
            tell("  Each differs from another mark, or its text changed. Decide in `lowrank mark`.")
        if count := counts[Taken.NO_QUESTION]:
            tell(f"  {count} more were left out: their question is no longer in the assignment.")
    names = {mark.assignment for given in marks.values() for mark in given}
    if failures := _update_results(room.course, names):
        raise UserError("\n".join(failures.values()))


def _serve(room: MarkingRoom, marker: str, port: int, open_browser: bool) -> None:
    def on_crash() -> str:
        return f"Low Rank crashed. See {keep_traceback(room.course.root, 'lowrank mark')}."

    server = MarkingServer(room, marker, port, on_crash)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    stop_as_on_ctrl_c()
    changed: set[str] = set()

    def follow_the_marks() -> None:
        changed.update(server.api.changed.get() for _ in range(server.api.changed.qsize()))
        failures = _update_results(room.course, changed, jobs=1)  # Threads make a fork unsafe.
        changed.intersection_update(failures)
        if (warning := " ".join(failures.values())) and warning != server.api.warning:
            tell(warning)
        server.api.warning = warning

    with contextlib.suppress(KeyboardInterrupt):
        tell(
            f"Mark at {server.address}",
            "Marks are saved as you go. Press Ctrl+C when you are done.",
        )
        if open_browser:
            webbrowser.open(server.address)
        while True:
            time.sleep(SECONDS_BEFORE_RESULTS)
            follow_the_marks()
    with server.one_at_a_time:
        server.socket.close()
        follow_the_marks()


def _update_results(
    course: Course, names: Iterable[str], jobs: int | None = None
) -> dict[str, str]:
    """Return why each assignment's results could not be written. Marking can go on anyway."""
    failures = {}
    for name in sorted(names):
        try:
            assignment = load_assignment(course, name)
            with course.locked(), open_ledger(assignment) as ledger:
                update_results(assignment, ledger, Options(jobs=jobs, only_outdated=True))
        except (UserError, OSError) as error:
            failures[name] = f"The marks are saved, but the results of {name} are not. {error}"
    return failures
