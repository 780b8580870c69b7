"""Grade submissions on all cores. Each worker judges for itself and owns one sandbox."""

import gc
import logging
import math
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from pathlib import Path

import psutil

from autograder.commands.terminal import CRASH_LOG, keep_traceback
from autograder.course.assignment import Assignment
from autograder.course.errors import UserError
from autograder.course.result import Result, State, fingerprint
from autograder.course.submission import Submission
from autograder.exercises.recorder import record
from autograder.grading.grader import Grader
from autograder.marking.safe_copy import write_for_markers
from autograder.sandbox.session import Sandbox
from autograder.sandbox.support import confinement_gap
from autograder.specs.catalogue import course_exercises

FEW_SUBMISSIONS = 8  # One worker grades these in about the time that another takes to start.
log = logging.getLogger(__name__)
_worker: tuple[Grader, Sandbox]


@dataclass(frozen=True)
class Options:
    """The options of `lowrank grade`."""

    run_all: bool = False
    force: bool = False
    jobs: int | None = None
    confined: bool = True
    download: Path | None = None
    only_outdated: bool = False  # for commands that need current scores, but are not `grade`


def require_confinement() -> None:
    if gap := confinement_gap():
        raise UserError(
            f"Students' code cannot be confined here: {gap}. No notebook was run. On macOS or "
            'Windows, grade in a container: see "Grading on macOS or Windows" in the manual. Or '
            "use another Linux machine, or Gradescope (`lowrank gradescope`). If you trust every "
            "notebook with all of your files, use `lowrank grade --no-sandbox`."
        )


def make_grader(assignment: Assignment, run_all: bool = False) -> Grader:
    """Draw the hidden inputs once, so that a faulty spec stops a run before it starts."""
    course = assignment.course
    exercises = course_exercises(course.exercises, assignment.editions)
    log.info("specs: drawing the hidden inputs of %d exercises", len(exercises))
    recordings = {name: record(exercise, course.seed()) for name, exercise in exercises.items()}
    return Grader(assignment, recordings, run_all)


def make_sandbox(assignment: Assignment, options: Options) -> Sandbox:
    secrets = filter(None, [assignment.course.root, options.download])
    return Sandbox(assignment.settings.limits, secrets, options.confined)


def grade_one(grader: Grader, submission: Submission, sandbox: Sandbox) -> Result:
    """Grade a submission, and write its copy for the markers."""
    assignment, student = grader.assignment, submission.student.id
    try:
        result, notebooks = grader.grade(submission, sandbox)
    except (UserError, OSError):
        raise
    except Exception as error:
        # A fault of ours that one notebook shows must not stop the class.
        keep_traceback(assignment.course.root, f"grading {assignment.name} of {student}")
        cause = f"{type(error).__name__} (see {CRASH_LOG})"
        result = Result(student, fingerprint(assignment, submission), State.CRASHED, cause)
        notebooks = {}
    write_for_markers(assignment, student, notebooks)
    return result


def grade_all(grader: Grader, submissions: list[Submission], options: Options) -> Iterator[Result]:
    """Yield each result as it is ready."""
    if options.confined:
        require_confinement()
    workers = _worker_count(len(submissions), options.jobs)
    log.info("sandbox: starting %d, %s", workers, "confined" if options.confined else "unconfined")
    gc.freeze()  # Otherwise the collector walks through all of the libraries again and again.
    if workers > 1:
        yield from _in_parallel(grader, submissions, options, workers)
        return
    with make_sandbox(grader.assignment, options) as sandbox:
        yield from (grade_one(grader, submission, sandbox) for submission in submissions)


def _worker_count(submissions: int, jobs: int | None) -> int:
    worthwhile = math.ceil(submissions / FEW_SUBMISSIONS)
    return min(jobs, submissions) if jobs else min(_all_cores(), worthwhile)


def _all_cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


def _in_parallel(
    grader: Grader, submissions: list[Submission], options: Options, workers: int
) -> Iterator[Result]:
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, _start, (grader, options))
    try:
        for future in as_completed(pool.submit(_grade, submission) for submission in submissions):
            yield future.result()
    except BrokenProcessPool:
        raise UserError("A grading process was killed. Run the command again.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(grader: Grader, options: Options) -> None:
    global _worker
    signal.signal(signal.SIGINT, lambda *_: os._exit(1))
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    # The sandbox cleans up when this process ends, however it ends.
    _worker = grader, make_sandbox(grader.assignment, options).__enter__()


def _leave_with_parent() -> None:
    multiprocessing.parent_process().join()  # type: ignore[union-attr]
    os._exit(1)


def _grade(submission: Submission) -> Result:
    grader, sandbox = _worker
    return grade_one(grader, submission, sandbox)
