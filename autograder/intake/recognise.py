"""Find the level of a download that holds the students, and tell which system wrote it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import PurePosixPath

from autograder.course.submission import FOLDER
from autograder.intake.entries import Entry
from autograder.intake.layouts import (
    PATTERNS,
    READERS,
    HandIn,
    Item,
    Person,
    matches,
    without_repeat,
)
from autograder.intake.model import File
from autograder.intake.names import nfc, words

_WORK = re.compile(
    r"(?is)(.+?)\.(ipynb(\.\w+)?|zip|pdf|docx?|odt|py|html?|rar|7z|tar(\.\w+)?|tgz)",
)
_PAPERWORK = {"index", "readme"}
_CLASS_FOLDERS = {"submissions", "submitted", "class", "students", "notebooks", "download"}


class Level:
    """The files and folders directly below one folder of the download."""

    def __init__(self, entries: list[Entry], depth: int = 0) -> None:
        self.depth = depth
        self.items: dict[str, list[Entry]] = defaultdict(list)
        self.folders: set[str] = set()
        for entry in entries:
            name, *below = entry.path.split("/")[depth:]
            self.items[name].append(entry)
            if below and not name.startswith("."):
                self.folders.add(name)

    def owner(self, name: str) -> str | None:
        """Return whose work an item is, if this level is a plain folder of students."""
        if name in self.folders:
            return name
        work = _WORK.fullmatch(name)
        if not work or name.startswith(".") or work[1].lower() in _PAPERWORK:
            return None
        return work[1]

    def system(self) -> tuple[str, list[Item]]:
        """Return the LMS that named at least half of the work here, and its items."""
        named: dict[str, list[Item]] = {system: [] for system in PATTERNS}
        for name, entries in self.items.items():
            for system, match in matches(nfc(name)).items():
                named[system].append((match, entries))
        if _only_resembles_canvas(named["canvas"]):
            del named["canvas"]
        system, items = max(named.items(), key=lambda pair: len(pair[1]))
        work = {nfc(name) for name in self.items if name in self.folders or _is_gradable(name)}
        strays = work - {match.string for match, _ in items}
        return (system, items) if items and len(items) >= len(strays) else (FOLDER, [])


def _is_gradable(name: str) -> bool:
    return name.lower().endswith((".ipynb", ".zip"))


def _only_resembles_canvas(items: list[Item]) -> bool:
    """Tell whether the names are like `hw_3_2025_ada.ipynb` and `hw_3_2025_bo.ipynb`.

    Read as Canvas's, those would all be the work of one student, `hw`.
    """
    people = {match.group("name", "id") for match, _ in items}
    files = {without_repeat(match["file"] or "") for match, _ in items}
    if len(people) != 1 or sum(name.endswith(".ipynb") for name in files) < 2:
        return False
    first = items[0][0]
    is_week_or_year = re.fullmatch(r"(20)?\d?\d", first["id"]) is not None
    return is_week_or_year or all(match["attachment"] == first["attachment"] for match, _ in items)


def sort_entries(
    entries: list[Entry], source: str, assignment: str, known: Collection[str]
) -> tuple[str, list[HandIn]]:
    """Return the system and each hand-in. Entries that are nobody's are left out."""
    level = Level(entries)
    while True:
        system, items = level.system()
        if system != FOLDER:
            return system, READERS[system](items)
        inner = _unwrapped(level, source, assignment, known)
        if inner is None:
            return FOLDER, _plain(level, known)
        level = inner


def _unwrapped(level: Level, source: str, assignment: str, known: Collection[str]) -> Level | None:
    """Step into a lone folder, unless it is the only student's."""
    work = [name for name in level.items if level.owner(name)]
    if len(work) != 1 or work[0] not in level.folders:
        return None
    folder = work[0]
    inside = [e for e in level.items[folder] if e.path.count("/") > level.depth]
    inner = Level(inside, level.depth + 1)
    if inner.system()[0] != FOLDER:
        return inner
    gradable = {
        inner.owner(name)
        for name, entries in inner.items.items()
        if any(_is_gradable(entry.path) for entry in entries)
    } - {None}
    if folder == source or not _CLASS_FOLDERS.isdisjoint(words(folder)):
        return inner
    if nfc(folder) in known or assignment in gradable:
        return None
    return inner if len(gradable) > 1 or gradable == inner.folders != set() else None


def _plain(level: Level, known: Collection[str]) -> list[HandIn]:
    owners = {name: level.owner(name) for name in level.items}
    students = set(filter(None, owners.values()))
    work: dict[str, list[Entry]] = defaultdict(list)
    for name, entries in level.items.items():
        stem = owners[name] or PurePosixPath(name).stem
        if stem in students or nfc(stem) in known:
            work[stem] += entries
    # Two stems that differ only in how an accent is encoded are still two students.
    spellings = Counter(map(nfc, work))
    return [
        HandIn(Person(stem, "stem", nfc(stem) if spellings[nfc(stem)] == 1 else stem), entries)
        for stem, entries in work.items()
    ]


def is_whole_class(owner: str, files: list[File]) -> bool:
    """Tell whether what looked like one student's files is a download of its own."""
    notebooks = [file.name for file in files if file.name.lower().endswith(".ipynb")]
    if owner.lower() in _CLASS_FOLDERS:
        return len(notebooks) > 1
    people = defaultdict(set)
    for part in {part for name in notebooks for part in name.split("/")[1:]}:
        for system, match in matches(part).items():
            # One student's `try_1_2_a.ipynb` and `try_2_2_b.ipynb` are not two people.
            people[system].add(match["name"] if system == "canvas" else match["id"])
    return any(len(found) > 1 for found in people.values())
