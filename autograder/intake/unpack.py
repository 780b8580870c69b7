"""Check an attempt's files and open its zips. A fault here costs that attempt alone."""

import io
from functools import lru_cache, partial
from zipfile import ZipFile

from autograder.intake import limits, zips
from autograder.intake.entries import LITTER, Entry, zip_entries
from autograder.intake.limits import Budget, Refused
from autograder.intake.model import File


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
        entries = zip_entries(partial(self._open, file), members, f"{file.name}/")
        self.ignored += [(entry.file.name, LITTER) for entry in entries if entry.is_litter]
        inside = self._readable([entry for entry in entries if not entry.is_litter], problems)
        found = [f for inner in inside for f in self._expand(inner, depth + 1, budget, problems)]
        return found or [file]


def _open_inner_zip(file: File) -> ZipFile:
    budget = Budget(limits.ATTEMPT_FILES, limits.ATTEMPT_BYTES)
    return zips.open_zip(io.BytesIO(file.read()), budget)
