"""What a download holds."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from autograder.course.submission import Student

_LITTER_NAMES = {"__macosx", ".ds_store", "thumbs.db", "desktop.ini", "icon\r"}


@dataclass(slots=True)
class File:
    """A file of the download. Without a `problem`, it is at `path` while the download is open."""

    listed_as: str  # its path in the download; `upload.zip/pca.ipynb` inside a student's zip
    name: str  # the same, with a number added if the download lists that path twice
    size: int
    path: Path
    problem: str | None = None  # why it cannot be read
    start: int | None = None  # where its bytes begin, if `path` holds many unpacked files
    zip_date: int = 0  # greater for a later date; 0 in a folder, where dates mean little
    own_name: str = ""  # as the student named it, if the LMS put something in front

    @property
    def is_litter(self) -> bool:
        parts = self.listed_as.lower().split("/")
        return parts[-1].startswith("._") or not _LITTER_NAMES.isdisjoint(parts)

    def read(self) -> bytes:
        if self.start is None:
            return self.path.read_bytes()
        with self.path.open("rb") as stream:
            stream.seek(self.start)
            return stream.read(self.size)


class Level:
    """The files and folders directly below one folder of the download, with the files in each."""

    def __init__(self, files: list[File], depth: int = 0) -> None:
        self.depth = depth
        self.items: dict[str, list[File]] = defaultdict(list)
        self.folders: set[str] = set()
        for file in files:
            name, *below = file.listed_as.split("/")[depth:]
            self.items[name].append(file)
            if below and not name.startswith("."):
                self.folders.add(name)


@dataclass
class Attempt:
    """What one student handed in at one time."""

    name: str  # the student's name and id, as the download gives them
    lms_id: str
    uploads: list[File]  # as handed in, with zips unopened
    keys: dict[str, str] = field(default_factory=dict)  # this attempt's part of `Student.keys`
    clock_time: datetime | None = None  # as the LMS showed it, with no zone
    unreadable_time: str = ""  # the LMS's text, if it gives no `clock_time`
    late: bool = False
    order: int = 0  # greater for a newer attempt; 0 if the LMS does not tell
    receipts: list[File] = field(default_factory=list)  # written by the LMS, not the student
    problems: list[str] = field(default_factory=list)  # why a file is missing or in doubt
    student: Student = field(init=False)  # set by `identify`
    files: list[File] = field(init=False)  # set by `Unpacker`: each zip replaced by its contents

    @property
    def problem(self) -> str | None:
        """This text is part of a folder's name in `originals/`: new wording makes a new attempt."""
        more = [f"and {len(self.problems) - 3} more"] if len(self.problems) > 3 else []
        return "; ".join(self.problems[:3] + more) or None


class Fate(Enum):
    """What happened to a file. All but the first two are ignored."""

    COUNTS = auto()
    OLDER_ATTEMPT = auto()
    LITTER = auto()
    MADE_BY_LMS = auto()
    UNREADABLE = auto()
    UNRECOGNISED = auto()  # it may be a student's work, so the instructor must see its name


class FileFate(NamedTuple):
    name: str
    reason: str  # the fate in words, for the instructor
    fate: Fate
    student: str = ""


def litter(file: File) -> FileFate:
    return FileFate(file.name, "left by macOS or Windows", Fate.LITTER)
