"""Find the level of a download that holds the students, and tell which system wrote it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import PurePosixPath

from autograder.lms.entries import Entry
from autograder.lms.layouts import READERS, HandIn, Item, Person, match_name
from autograder.lms.model import FOLDER, File
from autograder.lms.names import nfc, words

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
            name, *below = entry.file.name.split("/")[depth:]
            self.items[name].append(entry)
            if below and len(self.items[name]) == 1:
                self.folders.add(name)
        self.folders = {name for name in self.folders if not name.startswith(".")}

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
        named: dict[str, list[Item]] = defaultdict(list)
        strays = 0
        for name, entries in self.items.items():
            if found := match_name(nfc(name)):
                named[found[0]].append((found[1], entries))
            elif name in self.folders or name.lower().endswith((".ipynb", ".zip")):
                strays += 1
        if _only_resembles_canvas(named["canvas"]):
            del named["canvas"]
        system, items = max(named.items(), key=lambda pair: len(pair[1]), default=(FOLDER, []))
        return (system, items) if items and len(items) >= strays else (FOLDER, [])


def _only_resembles_canvas(items: list[Item]) -> bool:
    """Tell `hw_3_2025_ada.ipynb` and `hw_3_2025_bo.ipynb` from Canvas's, whose ids never repeat."""
    attachments = [match["attachment"] for match, _ in items if match["attachment"]]
    return len(attachments) >= 2 * len(set(attachments))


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
    inside = [e for e in level.items[folder] if e.file.name.count("/") > level.depth]
    inner = Level(inside, level.depth + 1)
    if inner.system()[0] != FOLDER:
        return inner
    gradable = {
        inner.owner(name)
        for name, entries in inner.items.items()
        if any(entry.file.name.lower().endswith((".ipynb", ".zip")) for entry in entries)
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


def is_whole_class(files: list[File]) -> bool:
    """Tell whether what looked like one student's files is an LMS download of its own."""
    people = set()
    for file in files:
        found = next(filter(None, map(match_name, file.name.split("/")[1:])), None)
        if found and file.name.lower().endswith(".ipynb"):
            people.add(found[1]["id"])
    return len(people) > 1
