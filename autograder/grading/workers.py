"""Grade submissions on all cores. Each worker judges for itself and owns one sandbox."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool

import psutil

from autograder.course.errors import UserError
from autograder.course.result import Result
from autograder.course.submission import Submission
from autograder.grading.job import Job
from autograder.sandbox.session import Sandbox

_worker: tuple[Job, Sandbox]


def all_cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


def grade_all(job: Job, submissions: list[Submission], workers: int) -> Iterator[Result]:
    """Yield each result as it is ready."""
    workers = min(workers, len(submissions))
    if workers == 1:
        with job.sandbox() as sandbox:
            yield from (job.store(submission, sandbox) for submission in submissions)
    elif workers > 1:
        yield from _in_parallel(job, submissions, workers)


def _in_parallel(job: Job, submissions: list[Submission], workers: int) -> Iterator[Result]:
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, _start, (job,))
    try:
        for future in as_completed(pool.submit(_grade, submission) for submission in submissions):
            yield future.result()
    except BrokenProcessPool:
        raise UserError("A grading process was killed. Run the command again to go on.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(job: Job) -> None:
    global _worker
    signal.signal(signal.SIGINT, lambda *_: os._exit(1))
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    # The sandbox clears up after itself when this process ends, however it ends.
    _worker = job, job.sandbox().__enter__()


def _leave_with_parent() -> None:
    multiprocessing.parent_process().join()  # type: ignore[union-attr]
    os._exit(1)


def _grade(submission: Submission) -> Result:
    job, sandbox = _worker
    return job.store(submission, sandbox)
