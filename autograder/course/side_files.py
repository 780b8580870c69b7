"""Which of a student's other files, such as a module of helpers, their notebook is given."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePosixPath

from autograder.course.submission import TIMESTAMP, is_hidden, is_notebook

MOST_FILES = 200
MOST_BYTES = 100 * 2**20
DEEPEST = 6


def side_files(sizes: Mapping[str, int], ours: Iterable[str]) -> list[str]:
    """Return the names to keep, shallowest first. None may have the path of one of `ours`."""
    files = {PurePosixPath(name.casefold()) for name in [*ours, "labkit", TIMESTAMP]}
    folders = {parent for file in files for parent in file.parents}
    kept: list[str] = []
    room = MOST_BYTES
    for name in sorted(sizes, key=lambda name: (name.count("/"), not name.endswith(".py"), name)):
        path = PurePosixPath(name.casefold())
        wanted = _is_side_file(name) and len(path.parts) <= DEEPEST
        is_free = path not in folders and files.isdisjoint([path, *path.parents])
        if wanted and is_free and sizes[name] <= room and len(kept) < MOST_FILES:
            kept.append(name)
            room -= sizes[name]
            files.add(path)
            folders.update(path.parents)
    return kept


def may_hold_work(name: str, ours: Collection[str]) -> bool:
    """Tell a side file that the student made from one of the handout's, wherever it lies."""
    path = f"/{name.casefold()}"
    endings = (".checks", *(f"/{own.casefold()}" for own in [*ours, TIMESTAMP]))
    return _is_side_file(name) and not path.endswith(endings)


def _is_side_file(name: str) -> bool:
    return not (is_notebook(name) or is_hidden(name) or "labkit" in name.split("/")[:-1])
