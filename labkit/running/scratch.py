"""The one folder that a notebook may write in: fill it, measure it, remove it."""

import contextlib
import os
import shutil
import stat
import tempfile
import uuid
from collections.abc import Iterator, Mapping
from pathlib import Path

from labkit.running.limits import CannotRun

FOLDER_VARIABLES = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "IPYTHONDIR")
_MIN_FREE_BYTES = 16 * 2**20


def new_root() -> Path:
    return Path(tempfile.mkdtemp(prefix="lowrank-sandbox-")).resolve()


def home_in(root: Path) -> Path:
    """Return the scratch folder of the sandbox at `root`: the child's HOME and TMPDIR."""
    return root / "scratch"


def work_in(root: Path) -> Path:
    """Return the child's working folder."""
    return home_in(root) / "work"


def fill(root: Path, files: Mapping[str, Path]) -> tuple[int, int]:
    """Make a new scratch folder with copies of `files`. Return its entries and their bytes."""
    work = work_in(root)
    work.mkdir(parents=True)
    for name, source in files.items():
        if Path(name).anchor or ".." in Path(name).parts:
            raise CannotRun(f"The file name {name!r} leads out of the notebook's folder.")
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, work / name)
    if shutil.disk_usage(root).free < _MIN_FREE_BYTES:
        raise CannotRun(f"The disk that holds {root.parent} is full. Free some space on it.")
    given = list(sizes(home_in(root)))
    return len(given), sum(given)


def sizes(folder: Path) -> Iterator[int]:
    """Yield the size of all that is under `folder`. Raise OSError if part of it is hidden."""
    pending = [os.fspath(folder)]
    while pending:
        with (
            contextlib.suppress(FileNotFoundError, NotADirectoryError),
            os.scandir(pending.pop()) as entries,
        ):
            for entry in entries:
                with contextlib.suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)


def remove(folder: Path) -> None:
    """Remove a folder that no process is using, however deep or unreadable its contents.

    `shutil.rmtree` recurses, and fails on both. Here each subfolder is moved to the top first.
    """
    if not folder.exists():
        return
    top = os.fspath(folder)
    pending = [top]
    while pending:
        current = pending.pop()
        for entry in list(os.scandir(current)):
            if entry.is_dir(follow_symlinks=False):
                os.chmod(entry, stat.S_IRWXU)
                pending.append(os.path.join(top, uuid.uuid4().hex))
                os.rename(entry, pending[-1])
            else:
                os.unlink(entry)
        if current != top:
            os.rmdir(current)
    os.rmdir(top)
