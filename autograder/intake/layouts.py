"""Read who handed in what, and when, from the names that each LMS gives to files and folders."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import takewhile

import dateutil.parser

from autograder.intake import limits
from autograder.intake.entries import Entry
from autograder.intake.limits import Refused

# An item is a file or folder at the top of the download: its name's match, and the files in it.
Item = tuple[re.Match[str], list[Entry]]

# Where two fit equally well, the earlier and more distinctive one wins.
PATTERNS = {
    "moodle": r"(?P<name>.*?)(?:_(?P<id>\d+))?_assign(?:submission|feedback)_[a-z]+(?:_.*)?",
    "blackboard": r"(?P<id>[^_]*_.+?)_attempt_(?P<stamp>\d{4}(?:-\d\d){5})(?P<rest>[_.].*)?",
    "brightspace": (
        r"(?P<id>\d+)-(?P<second>\d+) ?- (?P<name>.*?) ?- (?P<stamp>"
        r"(?P<date>\d{4}-\d\d-\d\d|[^-]*?\d{4}),?\s(?P<hour>\d{1,2})[:_.h]?(?P<minute>\d\d)"
        r"(?:\s?(?P<half>[AaPp])\.?[Mm]\.?)?)(?: ?- .+| \(\d+\))?"
    ),
    "canvas": (
        r"(?:(?=(?:LATE_)?anon_)|(?P<name>[^.]*?)_)(?P<late>LATE_|late_)?"
        r"(?P<id>anon_[A-Za-z0-9]+|\d+)_"
        r"(?:(?P<attachment>[1-9]\d{0,30})_(?P<file>.+)|(?:text|link)\.html)"
    ),
}
_OWN_NAME = {
    "canvas": r"[^\sA-Z.]*?(?:LATE_)?(?:anon_[A-Za-z0-9]+|\d+)_\d+_(?P<own>.+)",
    "moodle": r".*_assignsubmission_file_(?P<own>.+)",
    "blackboard": r".+_attempt_\d{4}(?:-\d\d){5}_(?P<own>.+)",
}


@dataclass(frozen=True)
class Person:
    """Someone as one download knows them."""

    name: str
    key: str  # which of the LMS's identifiers `value` is
    value: str


@dataclass
class HandIn:
    """An attempt whose files are not yet checked, and whose student has no id yet."""

    person: Person
    entries: list[Entry]
    keys: dict[str, str] = field(default_factory=dict)
    local_time: datetime | None = None
    late: bool = False
    order: int = 0
    problem: str | None = None
    receipts: list[Entry] = field(default_factory=list)


def matches(name: str) -> dict[str, re.Match[str]]:
    """Return each system that could give a file or folder this name, with the name's parts."""
    found = {system: re.fullmatch(pattern, name, re.DOTALL) for system, pattern in PATTERNS.items()}
    return {system: match for system, match in found.items() if match}


def own_name(system: str, path: str) -> str:
    """Return the name that the student gave a file, without what the LMS put in front of it."""
    name = path.rpartition("/")[2]
    match = re.fullmatch(_OWN_NAME[system], name) if system in _OWN_NAME else None
    # Canvas calls a module that is handed in again `helpers-1.py`, which cannot be imported.
    return re.sub(r"-\d+\.py$", ".py", match["own"]) if match else name


def _grouped(items: Iterable[Item], *fields: str) -> list[list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[item[0].group(*fields)].append(item)
    return list(groups.values())


def _entries(items: Iterable[Item]) -> list[Entry]:
    return [entry for _, entries in items for entry in entries]


def canvas(items: list[Item]) -> list[HandIn]:
    hand_ins = []
    for group in _grouped(items, "name", "id", "late"):
        for attempt in _canvas_attempts(group):
            last = attempt[-1][0]
            person = Person(last["name"] or "", "canvas_id", last["id"])
            keys = {"feedback": last.string[: last.start("file")]} if last["file"] else {}
            late, order = bool(last["late"]), int(last["attachment"] or 0)
            hand_ins.append(HandIn(person, _entries(attempt), keys, late=late, order=order))
    return hand_ins


def _canvas_attempts(items: list[Item]) -> list[list[Item]]:
    """Start a new attempt where a notebook or zip comes again: Canvas calls it `pca-1.ipynb`."""
    attempts: list[list[Item]] = [[]]
    seen: set[str] = set()
    for item in sorted(items, key=lambda item: int(item[0]["attachment"] or 0)):
        name = (item[0]["file"] or "").lower()
        if name in seen or without_repeat(name) in seen:
            attempts.append([])
        if name.endswith((".ipynb", ".zip")):
            seen.add(name)
        attempts[-1].append(item)
    return attempts


def without_repeat(name: str) -> str:
    return re.sub(r"-\d+(?=\.\w+$)", "", name)


def moodle(items: list[Item]) -> list[HandIn]:
    hand_ins = []
    for group in _grouped(items, "name", "id"):
        name, number = group[0][0].group("name", "id")
        # Moodle splits a folder's name at underscores, and before 4.1 wants one at the end.
        end = "_" * all(not match.string.endswith(("_file", "_onlinetext")) for match, _ in group)
        folder = f"{name.replace('_', ' ')}_{number}_assignsubmission_file{end}"
        keys = {"feedback": folder} if number else {}
        # The dates in the zip say nothing of lateness, but they tell two downloads apart.
        person, entries = Person(name, "participant", number or ""), _entries(group)
        hand_ins.append(HandIn(person, entries, keys, order=max(e.dated for e in entries)))
    return hand_ins


def blackboard(items: list[Item]) -> list[HandIn]:
    people = _blackboard_people(items)
    hand_ins = []
    for group in _grouped(items, "id", "stamp"):
        label, stamp = group[0][0].group("id", "stamp")
        receipts = _entries(item for item in group if item[0]["rest"] == ".txt")
        work = _entries(item for item in group if item[0]["rest"] != ".txt")
        # A typed answer has no file of its own: it is in the receipt.
        hand_in = HandIn(people[label], work or receipts, receipts=receipts if work else [])
        hand_in.keys["label"] = label
        try:
            hand_in.local_time = datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            hand_in.problem = _bad_stamp(stamp)
        hand_ins.append(hand_in)
    return hand_ins


def _blackboard_people(items: list[Item]) -> dict[str, Person]:
    """Split each `{title}_{username}`, where both parts may hold underscores."""
    people = {}
    for match, entries in items:
        if match["rest"] == ".txt" and (person := _receipt_owner(match["id"], entries[0])):
            people[match["id"]] = person
    labels = {match["id"] for match, _ in items}
    titles = [label.removesuffix(person.value) for label, person in people.items()]
    heads = zip(
        *(text.split("_")[:-1] for text in [*titles, *(label[:-1] for label in labels)]),
        strict=False,
    )
    shared = len(list(takewhile(lambda parts: len(set(parts)) == 1, heads)))
    for label in labels - people.keys():
        username = label.split("_", shared)[-1]
        people[label] = Person(username, "username", username)
    return people


def _receipt_owner(label: str, receipt: Entry) -> Person | None:
    if receipt.file.size > limits.MB:
        return None
    with suppress(Refused):
        receipt.verify()
        first_line = receipt.file.read()[:500].decode("utf-8", "replace").partition("\n")[0]
        match = re.fullmatch(r"[^:]*:(.*)\((.+)\)\s*", first_line)
        if match and label.endswith(f"_{match[2]}"):
            return Person(match[1].strip() or match[2], "username", match[2])
    return None


def brightspace(items: list[Item]) -> list[HandIn]:
    # One number is the person's and the other the assignment's, which classmates share.
    firsts, seconds = ({match[part] for match, _ in items} for part in ("id", "second"))
    names = {match["name"] for match, _ in items}
    number = "second" if len(firsts) == 1 and len(seconds) > 1 and len(names) > 1 else "id"
    hand_ins = []
    for group in _grouped(items, number, "name", "stamp"):
        match = group[0][0]
        person = Person(match["name"], "brightspace_id", match[number])
        hand_in = HandIn(person, _entries(group), {"feedback": match.string[: match.end("stamp")]})
        try:
            hand_in.local_time = _brightspace_time(match)
        except (ValueError, OverflowError):
            hand_in.problem = _bad_stamp(match["stamp"])
        hand_ins.append(hand_in)
    return hand_ins


def _brightspace_time(match: re.Match[str]) -> datetime:
    hour = int(match["hour"])
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] in "Pp" else 0)
    return dateutil.parser.parse(match["date"]).replace(hour=hour, minute=int(match["minute"]))


def _bad_stamp(stamp: str) -> str:
    return f"the time stamp {stamp!r} cannot be read; download again with the LMS set to English"


READERS = {"canvas": canvas, "moodle": moodle, "blackboard": blackboard, "brightspace": brightspace}
