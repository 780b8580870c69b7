"""List the files of a zip, a folder or a student's own zip, without holding their bytes."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import ZipFile, ZipInfo, is_zipfile

from autograder.course.errors import UserError
from autograder.intake import limits, zips
from autograder.intake.limits import Budget, Refused
from autograder.intake.model import File

LITTER = "left by macOS or Windows"
_LITTER_NAMES = {"__macosx", ".ds_store", "thumbs.db", "desktop.ini", "icon\r"}


@dataclass(frozen=True)
class Entry:
    """A file that is listed, but not yet known to be readable."""

    path: str  # says whose it is; `file.name` differs where a path is repeated
    file: File
    verify: Callable[[], None]  # raises Refused
    dated: int = 0  # greater for a later date in a zip; 0 in a folder, where dates mean little

    @property
    def is_litter(self) -> bool:
        parts = self.path.lower().split("/")
        return parts[-1].startswith("._") or not _LITTER_NAMES.isdisjoint(parts)


@contextmanager
def open_entries(path: Path) -> Iterator[list[Entry]]:
    """List a folder, a zip or a single notebook. Raises Refused or OSError."""
    budget = Budget(limits.DOWNLOAD_FILES, limits.DOWNLOAD_BYTES)
    if path.is_dir():
        yield _with_unique_names(list(_walk(path, "", budget)))
    elif not path.is_file():
        raise UserError(f"There is no file or folder at {path}.")
    elif path.suffix.lower() == ".ipynb":
        yield [_disk_entry(path.resolve(), _printable(path.name), path.stat().st_size)]
    elif path.suffix.lower() == ".zip" or (not path.suffix and is_zipfile(path)):
        with path.open("rb") as stream:
            archive = zips.open_zip(stream, budget)
            members = zips.list_members(archive, budget)
            _check_expansion(members, path.stat().st_size)
            yield zip_entries(lambda: archive, members, "")
    else:
        raise UserError(
            f"{path} is not a zip, a folder or a notebook. If it is another kind of archive, "
            "unpack it and give the folder."
        )


def _check_expansion(members: list[tuple[str, ZipInfo]], packed: int) -> None:
    """Refuse a zip bomb. A file that is merely large, such as a video, costs one attempt."""
    too_much = f"past the limit of {limits.EXPANSION} times its packed size"
    for name, info in members:
        if info.file_size > max(limits.FILE_BYTES, limits.EXPANSION * info.compress_size):
            size = info.file_size // limits.MB
            raise Refused(f"holds {name!r}, which unpacks to {size:,} MB, {too_much}")
    unpacked = sum(info.file_size for _, info in members)
    if unpacked > max(limits.BOMB_BYTES, limits.EXPANSION * packed):
        raise Refused(f"unpacks to {unpacked // limits.MB:,} MB, {too_much}")


def _walk(folder: Path, prefix: str, budget: Budget) -> Iterator[Entry]:
    for path in sorted(folder.iterdir()):
        name = prefix + _printable(path.name)
        zips.check_path_size(name)
        size = path.lstat().st_size
        budget.spend(1, size)
        if os.path.isdir(path):
            if not path.is_symlink() and os.access(path, os.R_OK | os.X_OK):
                yield from _walk(path, f"{name}/", budget)
                continue
            name += "/"  # not entered, but perhaps a student, who must not be dropped
        yield _disk_entry(path, name, size)


def _printable(name: str) -> str:
    return os.fsencode(name).decode("utf-8", "backslashreplace")


def _disk_entry(path: Path, name: str, size: int) -> Entry:
    def verify() -> None:
        if path.is_symlink():
            raise Refused("is a link, and links are not followed")
        if not os.access(path, os.R_OK):
            raise Refused("cannot be opened (permission denied)")
        if not path.is_file():
            raise Refused("is not an ordinary file")

    return Entry(name, File(name.rstrip("/"), size, path.read_bytes), verify)


def zip_entries(
    archive: Callable[[], ZipFile], members: list[tuple[str, ZipInfo]], prefix: str
) -> list[Entry]:
    def read(info: ZipInfo) -> bytes:
        return zips.read_member(archive(), info)

    def verify(info: ZipInfo) -> None:
        zips.verify_member(archive(), info)

    return _with_unique_names(
        [
            Entry(
                name,
                File(prefix + name, info.file_size, partial(read, info)),
                partial(verify, info),
                int("{}{:02}{:02}{:02}{:02}{:02}".format(*info.date_time)),
            )
            for name, info in members
        ]
    )


def _with_unique_names(entries: list[Entry]) -> list[Entry]:
    """Tell repeated paths apart, as `a.ipynb` and `a (2).ipynb`."""
    taken = {entry.file.name for entry in entries}
    copies: Counter[str] = Counter()
    unique = []
    for entry in entries:
        name = original = entry.file.name
        while copies[original] and name in taken:
            copies[original] += 1
            suffix = PurePosixPath(original).suffix
            name = f"{original.removesuffix(suffix)} ({copies[original]}){suffix}"
        copies[original] = copies[original] or 1
        taken.add(name)
        unique.append(replace(entry, file=replace(entry.file, name=name)))
    return unique
