"""Run `lowrank` in a process of its own, forked from one that has done the imports already."""

import multiprocessing
import os
import sys
import tempfile

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["autograder.commands.grade", "tests.warm_start"])


def run_warm(arguments, environment, cwd):
    """Return the exit code, and all that was printed."""
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as printed:
        process = _CONTEXT.Process(target=_main, args=(arguments, environment, cwd, printed.name))
        process.start()
        process.join(timeout=900)
        process.kill()
        process.join()
        return process.exitcode, printed.read()


def _main(arguments, environment, cwd, file):
    from autograder.commands.cli import main

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(cwd)
    output = os.open(file, os.O_WRONLY | os.O_APPEND)
    for descriptor in (1, 2):
        os.dup2(output, descriptor)
    sys.argv = ["lowrank", *arguments]
    main()
