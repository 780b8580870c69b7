"""Find the level of a download that holds the students, and tell which LMS wrote it."""

from collections.abc import Collection

from autograder.intake.download.records import Attempt, File, Level
from autograder.intake.lms import BY_FILE_NAME, PLAIN_FOLDER
from autograder.intake.lms.base import Item, Lms, Support
from autograder.intake.lms.folder import CLASS_FOLDERS, owner
from autograder.intake.names import nfc, words


def recognise(
    files: list[File], source: str, assignment: str, known: Collection[str], support: Support
) -> tuple[Lms, list[Attempt]]:
    """Return the LMS and each attempt. Files that belong to nobody are left out."""
    level = Level(files)
    while not (found := _lms_of(level, support)):
        inner = _unwrapped(level, source, assignment, known)
        if inner is None:
            return PLAIN_FOLDER, PLAIN_FOLDER.attempts_in(level, known)
        level = inner
    lms, items = found
    return lms, lms.attempts(items)


def _lms_of(level: Level, support: Support = lambda name, key: 0) -> tuple[Lms, list[Item]] | None:
    """Return the LMS that named at least half of the work at this level, and its items."""
    named = [(lms, lms.items(level, support)) for lms in BY_FILE_NAME]
    lms, items = max(named, key=lambda pair: len(pair[1]))
    work = {nfc(name) for name in level.items if name in level.folders or _is_gradable(name)}
    others = work - {match.string for match, _ in items}
    return (lms, items) if items and len(items) >= len(others) else None


def _is_gradable(name: str) -> bool:
    return name.lower().endswith((".ipynb", ".zip"))


def _unwrapped(level: Level, source: str, assignment: str, known: Collection[str]) -> Level | None:
    """Go into a level's only folder, unless that is the folder of the only student."""
    work = [name for name in level.items if owner(level, name)]
    if len(work) != 1 or work[0] not in level.folders:
        return None
    folder = work[0]
    inside = [file for file in level.items[folder] if file.listed_as.count("/") > level.depth]
    inner = Level(inside, level.depth + 1)
    if _lms_of(inner) or folder == source or not CLASS_FOLDERS.isdisjoint(words(folder)):
        return inner
    gradable = {
        owner(inner, name)
        for name, files in inner.items.items()
        if any(_is_gradable(file.listed_as) for file in files)
    } - {None}
    if nfc(folder) in known or assignment in gradable:
        return None
    return inner if len(gradable) > 1 or (gradable and gradable == inner.folders) else None


def is_whole_class(attempt: Attempt) -> bool:
    """Tell whether what looked like one student's files is a whole download."""
    notebooks = [file.name for file in attempt.files if file.name.lower().endswith(".ipynb")]
    if attempt.student.name.lower() in CLASS_FOLDERS:
        return len(notebooks) > 1
    parts = {part for name in notebooks for part in name.split("/")[1:]}
    return any(
        len({match[lms.person_part] for match in map(lms.match, parts) if match}) > 1
        for lms in BY_FILE_NAME
    )
