"""`lowrank grade --run-all` against the notebooks' own cells, in one warm process a core."""

import argparse
import json
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from multiprocessing.synchronize import Barrier
from pathlib import Path

from autograder.commands.init import create_course
from autograder.course.folder import Course
from benchmarks.classes import copy_of, write_class
from benchmarks.timing import lowrank, print_table
from labkit.running.inside.shell import Shell
from labkit.running.limits import MB


def own_seconds(handout: Path, notebooks: list[Path]) -> float:
    """Leave out the start and a first notebook. Nothing is confined, scored or written."""
    cores = len(os.sched_getaffinity(0))
    context = multiprocessing.get_context("spawn")
    warm = context.Barrier(cores + 1)
    with context.Pool(cores, _warm_up, (handout, notebooks[0], warm)) as pool:
        warm.wait()
        started = time.perf_counter()
        pool.map(_run_cells, notebooks, chunksize=1)
        return time.perf_counter() - started


def _warm_up(handout: Path, notebook: Path, warm: Barrier) -> None:
    os.chdir(handout)
    main = sys.modules["__main__"]
    Shell.create().run("%matplotlib inline", MB)
    sys.modules["__main__"] = main  # IPython has replaced it, and the pool finds its work there.
    _run_cells(notebook)
    warm.wait()


def _run_cells(notebook: Path) -> None:
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            Shell.instance().run(cell["source"], MB)


def row(empty: Course, name: str, size: int, root: Path) -> list[str]:
    folder = write_class(root / "class", empty, name, size)
    own = own_seconds(empty.release(name), sorted(folder.iterdir()))
    course = copy_of(empty, root / "course")
    ours = lowrank("grade", name, folder, "--course", course.root, "--run-all")
    return [name, f"{own:.1f} s", f"{ours:.1f} s", f"{ours / own:.2f}×"]


def rows(names: list[str], size: int) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        empty, _ = create_course(Path(scratch, "empty"))
        for name in names or empty.assignments():
            with tempfile.TemporaryDirectory() as root:
                yield row(empty, name, size, Path(root))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*", help="by default all")
    parser.add_argument("--students", type=int, default=60)
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the grader
    header = ["assignment", "own cells", "`grade --run-all`", "ratio"]
    print_table(header, rows(options.assignments, options.students))


if __name__ == "__main__":
    main()
