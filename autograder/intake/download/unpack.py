"""Put each file of a download on disk, once. The files of a folder stay where they are."""

import io
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from zipfile import ZipFile, ZipInfo, is_zipfile

from autograder.course.errors import UserError
from autograder.intake import limits
from autograder.intake.download import zips
from autograder.intake.download.records import Attempt, Fate, File, FileFate, litter
from autograder.intake.limits import Budget, Refused


class Unpacker:
    """Appends what it unpacks to the one file `scratch`. Many small files would be much slower."""

    def __init__(self, scratch: Path) -> None:
        self.ignored: list[FileFate] = []
        self._scratch = scratch
        self._class_budget = Budget(limits.CLASS_FILES, limits.DOWNLOAD_BYTES)

    def unpack_download(self, path: Path) -> list[File]:
        """Return the files of a folder, a zip or a single notebook. Raises Refused or OSError."""
        budget = Budget(limits.DOWNLOAD_FILES, limits.DOWNLOAD_BYTES)
        if path.is_dir():
            return _with_unique_names(list(_walk(path, "", budget)))
        if not path.is_file():
            raise UserError(f"There is no file or folder at {path}.")
        if path.suffix.lower() == ".ipynb":
            return [_on_disk(path.resolve(), _printable(path.name), path.stat().st_size)]
        if path.suffix.lower() == ".zip" or (not path.suffix and is_zipfile(path)):
            with path.open("rb") as stream:
                archive, members = zips.open_zip(stream, budget)
                zips.check_expansion(members, path.stat().st_size)
                return self._extract(archive, members, "")
        raise UserError(
            f"{path} is not a zip, a folder or a notebook. If it is another kind of archive, "
            "unpack it and give the folder."
        )

    def unpack_attempt(self, attempt: Attempt) -> None:
        """Drop unreadable uploads and open the zips. A fault affects only this attempt."""
        budget = Budget(limits.ATTEMPT_FILES, limits.ATTEMPT_BYTES)
        listed = len(attempt.uploads)
        attempt.uploads = self._readable(attempt.uploads, attempt.problems)
        attempt.files = list(self._open_zips(attempt.uploads, 1, budget, attempt.problems))
        self._class_budget.spend(listed + budget.files, budget.size)

    def _readable(self, files: list[File], problems: list[str]) -> list[File]:
        for file in files:
            if file.is_litter:
                self.ignored.append(litter(file))
            elif file.problem:
                problems.append(f"{file.name} {file.problem}")
                self.ignored.append(FileFate(file.name, file.problem, Fate.UNREADABLE))
        return [file for file in files if not file.is_litter and not file.problem]

    def _open_zips(
        self, files: list[File], depth: int, budget: Budget, problems: list[str]
    ) -> Iterator[File]:
        for file in files:
            inside = []
            if file.name.lower().endswith(".zip"):
                try:
                    inside = self._readable(self._inner_zip(file, depth, budget), problems)
                except Refused as reason:
                    problems.append(f"{file.name} {reason}")
            yield from self._open_zips(inside, depth + 1, budget, problems) if inside else [file]

    def _inner_zip(self, file: File, depth: int, budget: Budget) -> list[File]:
        if depth > limits.ZIP_DEPTH:
            raise Refused(f"is nested past the limit of {limits.ZIP_DEPTH} zips within zips")
        archive, members = zips.open_zip(io.BytesIO(file.read()), budget)
        return self._extract(archive, members, f"{file.name}/")

    def _extract(
        self, archive: ZipFile, members: list[tuple[str, ZipInfo]], prefix: str
    ) -> list[File]:
        files = [File(prefix + n, prefix + n, info.file_size, self._scratch) for n, info in members]
        try:
            with self._scratch.open("ab") as scratch:
                for file, (_, info) in zip(files, members, strict=True):
                    file.zip_date = int("{}{:02}{:02}{:02}{:02}{:02}".format(*info.date_time))
                    file.start, file.problem = scratch.tell(), _too_large(file.size)
                    try:
                        if not file.problem and not file.is_litter:
                            scratch.writelines(zips.chunks(archive, info))
                    except Refused as reason:
                        file.problem = str(reason)
        except OSError as error:  # such as a full disk, which is not the student's problem
            raise UserError(f"Cannot unpack into {self._scratch}: {error.strerror}.") from error
        return _with_unique_names(files)


def _walk(folder: Path, prefix: str, budget: Budget) -> Iterator[File]:
    for path in sorted(folder.iterdir()):
        name = prefix + _printable(path.name)
        zips.check_path_size(name)
        size = path.lstat().st_size
        budget.spend(1, size)
        if os.path.isdir(path):
            if not path.is_symlink() and os.access(path, os.R_OK | os.X_OK):
                yield from _walk(path, f"{name}/", budget)
                continue
            name += "/"  # not entered, but it may be a student, who must not be dropped
        yield _on_disk(path, name, size)


def _printable(name: str) -> str:
    return os.fsencode(name).decode("utf-8", "backslashreplace")


def _on_disk(path: Path, name: str, size: int) -> File:
    return File(name, name.rstrip("/"), size, path, _too_large(size) or _cannot_open(path))


def _too_large(size: int) -> str | None:
    most = limits.FILE_BYTES
    return f"is over the limit of {most // limits.MB} MB" if size > most else None


def _cannot_open(path: Path) -> str | None:
    if os.path.islink(path):
        return "is a link, and links are not followed"
    if not os.access(path, os.R_OK):
        return "cannot be opened (permission denied)"
    return None if path.is_file() else "is not an ordinary file"


def _with_unique_names(files: list[File]) -> list[File]:
    """Number repeated paths, as `a.ipynb` and `a (2).ipynb`."""
    taken = {file.name for file in files}
    copies: Counter[str] = Counter()
    for file in files:
        original = file.name
        while copies[original] and file.name in taken:
            copies[original] += 1
            suffix = PurePosixPath(original).suffix
            file.name = f"{original.removesuffix(suffix)} ({copies[original]}){suffix}"
        copies[original] = copies[original] or 1
        taken.add(file.name)
    return files
