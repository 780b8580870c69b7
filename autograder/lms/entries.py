"""List the files of a zip, a folder or a student's own zip, without holding their bytes."""

import io
import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from zipfile import ZipFile, ZipInfo, is_zipfile

from autograder.errors import UserError
from autograder.lms import limits, zips
from autograder.lms.limits import Budget, Refused
from autograder.lms.model import File

LITTER = "left by macOS or Windows"
_LITTER_NAMES = {"__macosx", ".ds_store", "thumbs.db", "desktop.ini", "icon\r"}


@dataclass(frozen=True)
class Entry:
    """A file that is listed, but not yet known to be readable."""

    file: File
    verify: Callable[[], None]  # raises Refused

    @property
    def is_litter(self) -> bool:
        parts = self.file.name.lower().split("/")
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
            yield _zip_entries(lambda: archive, members, "")
    else:
        raise UserError(
            f"{path} is not a zip, a folder or a notebook. If it is another kind of archive, "
            "unpack it and give the folder."
        )


def _check_expansion(members: list[tuple[str, ZipInfo]], packed: int) -> None:
    unpacked = sum(info.file_size for _, info in members)
    if unpacked > max(limits.FILE_BYTES, limits.EXPANSION * packed):
        largest, _ = max(members, key=lambda member: member[1].file_size)
        raise Refused(
            f"unpacks to {unpacked // limits.MB:,} MB, past the limit of {limits.EXPANSION} times "
            f"its own size (its largest file is {largest!r})"
        )


def _walk(folder: Path, prefix: str, budget: Budget) -> Iterator[Entry]:
    for path in sorted(folder.iterdir()):
        name = prefix + _printable(path.name)
        zips.check_path_size(name)
        size = path.lstat().st_size
        budget.spend(1, size)
        if not path.is_symlink() and path.is_dir():
            if os.access(path, os.R_OK | os.X_OK):
                yield from _walk(path, f"{name}/", budget)
                continue
            name += "/"  # still a folder, and so perhaps a student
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

    return Entry(File(name, size, path.read_bytes), verify)


def _zip_entries(
    archive: Callable[[], ZipFile], members: list[tuple[str, ZipInfo]], prefix: str
) -> list[Entry]:
    def read(info: ZipInfo) -> bytes:
        return zips.read_member(archive(), info)

    def verify(info: ZipInfo) -> None:
        zips.verify_member(archive(), info)

    return _with_unique_names(
        [
            Entry(File(prefix + name, info.file_size, partial(read, info)), partial(verify, info))
            for name, info in members
        ]
    )


def _with_unique_names(entries: list[Entry]) -> list[Entry]:
    """Tell repeated paths apart as `a.ipynb` and `a.ipynb/2/a.ipynb`, which keeps their owner."""
    taken = {entry.file.name for entry in entries}
    copies: Counter[str] = Counter()
    unique = []
    for entry in entries:
        name = original = entry.file.name
        while copies[original] and name in taken:
            copies[original] += 1
            name = f"{original}/{copies[original]}/{original.rpartition('/')[2]}"
        copies[original] = copies[original] or 1
        taken.add(name)
        unique.append(Entry(replace(entry.file, name=name), entry.verify))
    return unique


class Unpacker:
    """Checks uploads and opens the zips among them, keeping only the latest few in memory."""

    def __init__(self) -> None:
        self.ignored: list[tuple[str, str]] = []
        self._open = lru_cache(maxsize=limits.ZIP_DEPTH)(_open_inner_zip)
        self._class = Budget(limits.CLASS_FILES, limits.DOWNLOAD_BYTES)

    def unpack(self, entries: list[Entry]) -> tuple[list[File], list[File], list[str]]:
        """Return one attempt's readable uploads, its files with zips opened, and its problems."""
        budget = Budget(limits.ATTEMPT_FILES, limits.ATTEMPT_BYTES)
        problems: list[str] = []
        uploads = self._readable(entries, problems)
        files = [file for upload in uploads for file in self._expand(upload, 1, budget, problems)]
        self._class.spend(len(entries) + budget.files, budget.size)
        return uploads, files, problems

    def _readable(self, entries: list[Entry], problems: list[str]) -> list[File]:
        files = []
        for entry in entries:
            try:
                if entry.file.size > limits.FILE_BYTES:
                    raise Refused(f"is over the limit of {limits.FILE_BYTES // limits.MB} MB")
                entry.verify()
            except Refused as reason:
                problems.append(f"{entry.file.name} {reason}")
                self.ignored.append((entry.file.name, str(reason)))
            else:
                files.append(entry.file)
        return files

    def _expand(self, file: File, depth: int, budget: Budget, problems: list[str]) -> list[File]:
        if not file.name.lower().endswith(".zip"):
            return [file]
        try:
            if depth > limits.ZIP_DEPTH:
                raise Refused(f"is nested past the limit of {limits.ZIP_DEPTH} zips within zips")
            members = zips.list_members(self._open(file), budget)
        except Refused as reason:
            problems.append(f"{file.name} {reason}")
            return [file]
        entries = _zip_entries(partial(self._open, file), members, f"{file.name}/")
        self.ignored += [(entry.file.name, LITTER) for entry in entries if entry.is_litter]
        inside = self._readable([entry for entry in entries if not entry.is_litter], problems)
        found = [f for inner in inside for f in self._expand(inner, depth + 1, budget, problems)]
        return found or [file]


def _open_inner_zip(file: File) -> ZipFile:
    budget = Budget(limits.ATTEMPT_FILES, limits.ATTEMPT_BYTES)
    return zips.open_zip(io.BytesIO(file.read()), budget)
