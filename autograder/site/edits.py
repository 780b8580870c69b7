"""Notice when a file that the site is made from changes.

Comparing the files' times needs no watcher. So it also sees an edit during a build, a folder that
is new, and a file that an editor saves by replacing it.
"""

import contextlib
import time
from pathlib import Path

import solutions
from autograder.course.files import files_in
from autograder.course.folder import Course
from autograder.exercises.handout import KIT
from autograder.site import stage

SECONDS_BETWEEN_LOOKS = 0.1
COURSE_FOLDERS = ("pages", "source", "assignments", "exercises", "handouts")


class Edits:
    def __init__(self, course: Course | None) -> None:
        root = stage.source_root()
        self._files = [root / "_config.yml", root / "_toc.yml"]
        self._folders = [root / "book", root / "data/prepared", KIT]
        if course:
            self._files.append(course.settings_file)
            self._folders += [course.root / name for name in COURSE_FOLDERS]
        else:
            self._folders.append(Path(solutions.__file__).with_name("assignments"))
        self._seen = self._look()

    def wait(self) -> Path:
        """Return one of the files that have changed since the last call."""
        while (found := self._look()) == self._seen:
            time.sleep(SECONDS_BETWEEN_LOOKS)
        changed, self._seen = found ^ self._seen, found
        return min(changed)[0]

    def _look(self) -> set[tuple[Path, int]]:
        inside = [file for folder in self._folders for file in files_in(folder).values()]
        found = set()
        for file in [*self._files, *inside]:
            # An editor's own files start with a dot or end with a tilde, and come and go.
            with contextlib.suppress(FileNotFoundError):
                if not (file.name.startswith(".") or file.name.endswith("~")):
                    found.add((file, file.stat().st_mtime_ns))
        return found
