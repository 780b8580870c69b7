"""Where things lie in a course folder. Any nbgrader course folder will do."""

import difflib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.course.errors import UserError
from autograder.course.files import write_whole

FORMAT = 3  # Each only adds to what the format before it stores.
SEED_FILE = "secret_seed.txt"
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Course:
    root: Path
    # Those that Low Rank or nbgrader reads or writes.
    FOLDERS = (
        *("source", "assignments", "exercises", "pages", "release", "handouts"),
        *("originals", "submitted", "autograded", "feedback", "results", "marking"),
    )

    @classmethod
    def open(cls, path: Path) -> "Course":
        course = cls(path.resolve())
        if not (course.root / "source").is_dir():
            from autograder.course.nbgrader_settings import read_nbgrader_settings  # slow to import

            read_nbgrader_settings(course.config_file)  # It names a setting that moves the folder.
            found = "has no source/ folder" if course.root.exists() else "does not exist"
            inside = sorted(file.parent for file in path.glob(f"*/{course.format_file.name}"))
            such_as = f" (such as {inside[0]})" if inside else ""
            raise UserError(
                f"{path} is not a course: it {found}. Give the right folder with --course"
                f"{such_as}, or make one with `lowrank init`."
            )
        course.check_format()
        return course

    def check_format(self) -> int:
        """Return the folder's format. Another nbgrader course has none, and needs no upgrade."""
        if not self.format_file.exists():
            return FORMAT
        stored = self.format_file.read_text("utf-8-sig").strip()
        if stored not in map(str, range(1, FORMAT + 1)):
            raise UserError(
                f"{self.root} has format {stored[:20]!r}, and this version of Low Rank reads "
                f"formats up to {FORMAT}. Upgrade lowrank-course. Nothing was changed."
            )
        return int(stored)

    @property
    def format_file(self) -> Path:
        return self.root / "format_version.txt"

    @property
    def settings_file(self) -> Path:
        return self.root / "course.toml"

    @property
    def class_file(self) -> Path:
        return self.root / "class.json"

    @property
    def config_file(self) -> Path:
        return self.root / "nbgrader_config.py"

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def exercises(self) -> Path:
        return self.root / "exercises"

    @property
    def pages(self) -> Path:
        return self.root / "pages"

    def markdown(self, assignment: str) -> Path:
        """It holds model answers, so it lies outside `source/`, whose files may reach students."""
        return self.root / "assignments" / f"{assignment}.md"

    def source(self, assignment: str) -> Path:
        return self.root / "source" / assignment

    def release(self, assignment: str) -> Path:
        return self.root / "release" / assignment

    def handout(self, assignment: str) -> Path:
        return self.root / "handouts" / f"{assignment}.zip"

    def originals(self, assignment: str) -> Path:
        return self.root / "originals" / assignment

    def submitted(self, assignment: str, student: str) -> Path:
        return self.root / "submitted" / student / assignment

    def autograded(self, assignment: str, student: str) -> Path:
        return self.root / "autograded" / student / assignment

    def results(self, assignment: str) -> Path:
        return self.root / "results" / assignment

    def feedback(self, assignment: str, student: str) -> Path:
        return self.results(assignment) / "feedback" / f"{student}.html"

    def assignments(self) -> list[str]:
        return sorted({file.parent.name for file in self.root.glob("source/[!.]*/*.ipynb")})

    def check_assignment(self, name: str) -> None:
        names = self.assignments()
        if name not in names:
            close = difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.4)
            guess = f" Did you mean {close[0]}?" if close else ""
            raise UserError(f"There is no assignment {name}.{guess} There are: {', '.join(names)}.")

    def students(self, assignment: str) -> list[str]:
        """Return the ids of those who have a folder for this assignment in `submitted/`."""
        folders = self.root.glob("submitted/[!.]*")
        return sorted(folder.name for folder in folders if (folder / assignment).is_dir())

    def seed(self) -> str:
        file = self.root / SEED_FILE
        seed = file.read_text("utf-8-sig").strip() if file.exists() else ""
        if not seed:
            raise UserError(
                f"{file} is missing or empty. Put it back, or run `lowrank init` on the course "
                "for a new one, which draws new hidden inputs."
            )
        return seed

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Let one command at a time change the course. The lock ends with its process."""
        lock = FileLock(self.root / ".lock")
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            log.warning("Another command is working on this course. Waiting for it.")
            lock.acquire()
        try:
            if self.check_format() < FORMAT:
                self.settings_file.touch()  # Format 1 could do without it.
                write_whole(self.format_file, f"{FORMAT}\n")
            yield
        finally:
            lock.release()
