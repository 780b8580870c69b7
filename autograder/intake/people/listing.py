"""Read the people in a table: an LMS's roster, or a CSV that the instructor made."""

import re
from dataclasses import dataclass
from pathlib import Path

from autograder.course.errors import UserError
from autograder.course.people import EMAIL, LOGIN, NUMBER, Person
from autograder.intake.lms import SYSTEMS
from autograder.intake.names import joined_words, nfc, words
from autograder.intake.people.directory import Directory, labels
from autograder.intake.roster.base import Roster, titles
from autograder.intake.roster.fill import ROUNDED, student_rows, system_of
from autograder.intake.roster.table import Row, Table, read_table

PLAIN = "plain"
_KEY_TITLES = {
    "canvas_id": ("Canvas user ID", "Canvas ID"),
    LOGIN: ("Login", "Username", "SIS Login ID", "Login ID", "NetID", "User"),
    EMAIL: ("Email", "Email address", "Mail"),
    NUMBER: (
        *("SIS User ID", "Student ID", "OrgDefinedId", "ID number", "Student number", "SID"),
        *("User ID", "ID"),
    ),
}
_NAME_TITLES = ("Name", "Full name", "Student name", "Student")
_NAME_PARTS = (
    ("First name", "Given name", "First"),
    ("Last name", "Surname", "Family name", "Last"),
)
_PERSON_TITLES = titles([*_NAME_TITLES, *_NAME_PARTS[1], *sum(_KEY_TITLES.values(), ())])
_NO_GROUP = {"", "na", "none", "nan", "tbd", "nogroup", "defaultgroup", "unassigned"}
_NO_KEY = re.compile(r"(?i)\W*|n/a")
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+")


@dataclass
class Entry:
    """What one row says of a person."""

    row: Row
    line: int
    name: str
    keys: dict[str, str]
    participant: str = ""
    group: str = ""


class PlainRoster(Roster):
    """A table whose columns are found by their titles, in any order."""

    export_steps = "one row for each student, below the header"
    student_key = ""

    def locate(self) -> None:
        self.identifiers = list(_key_columns(self.table).values())
        parts = [column for names in _NAME_PARTS for column in self.table.find_all(*names)[:1]]
        self.names = parts if len(parts) == 2 else self.table.find_all(*_NAME_TITLES)[:1] or parts
        if len(self.table.find_all("Name", "Student")) == 2 and not self.identifiers:
            self.identifiers = self.table.find_all("Student")
        self.identifiers = self.identifiers or self.names

    def is_student(self, row: Row) -> bool:
        return True


class Listing:
    """A table of people. `notes` name the rows that were left out."""

    def __init__(self, path: Path, system: str, table: Table) -> None:
        self.path, self.system, self.table = path, system, table
        self.roster = PlainRoster(table) if system == PLAIN else SYSTEMS[system].roster(table)
        self.notes: list[str] = []
        self._columns = _key_columns(table)
        if system != PLAIN and not SYSTEMS[system].matched_by_name:
            own = self.roster.identifiers[0]
            self._columns = {key: c for key, c in self._columns.items() if c != own}
            self._columns |= {self.roster.student_key: own} if SYSTEMS[system].key_lasts else {}
        self.group_column = self.roster.group_column()
        rows = student_rows(self.roster, path, self.notes)
        self.entries = [
            self._entry(row)
            for row in rows
            if self.roster.name(row) not in self.roster.test_students
        ]

    def _entry(self, row: Row) -> Entry:
        cells = {key: row[column].lstrip("#'") for key, column in self._columns.items()}
        keys = {key: cell for key, cell in cells.items() if not _NO_KEY.fullmatch(cell)}
        keys = {key: cell for key, cell in keys.items() if not ROUNDED.fullmatch(cell)}
        if not _ADDRESS.fullmatch(keys.get(EMAIL, "")):
            keys.pop(EMAIL, None)
            # A worksheet's headings may be in any language.
            others = (row[column] for column in self.roster.identifiers)
            if address := next(filter(_ADDRESS.fullmatch, others), ""):
                keys[EMAIL] = address
        name = " ".join(nfc(self.roster.name(row)).split())
        entry = Entry(row, self.table.line(row), name, keys)
        if self.roster.one_assignment:
            entry.participant = self.roster.key(row)
        if self.group_column is not None and joined_words(row[self.group_column]) not in _NO_GROUP:
            entry.group = row[self.group_column]
        return entry

    def fault(self, entry: Entry, cause: str) -> UserError:
        return UserError(f"Line {entry.line} of {self.path}: {cause}. Nothing was changed.")

    def references(self, entry: Entry) -> list[str]:
        """Return the cells that say who a row is about, the ids first."""
        cells = [entry.row[column] for column in self.roster.identifiers]
        return list(dict.fromkeys(filter(None, [*entry.keys.values(), *cells, entry.name])))

    def person(self, entry: Entry, directory: Directory) -> Person | None:
        """Return the one person whom a row's cells agree on."""
        cells = self.references(entry)
        found = [people for people in map(directory.typed, cells) if people]
        if not found:
            return None
        agreed = set.intersection(*found)
        # With another id, this may be a namesake who is not in the class list.
        only_by_name = not any(map(directory.typed, entry.keys.values()))
        if only_by_name and any(entry.keys.keys() & person.keys.keys() for person in agreed):
            return None
        if len(agreed) != 1:
            could_be = labels(agreed or set().union(*found), " or ")
            raise self.fault(entry, f'"{", ".join(cells)}" could be {could_be}. Write the id')
        return agreed.pop()


def read_listing(path: Path, columns: str) -> Listing:
    """`columns` describes the header that is wanted, for the message if there is none."""
    found = read_table(path, _lms_with_own_keys) or read_table(path, _plain)
    if not found:
        raise UserError(f"{path} has no header row that names its columns: {columns}.")
    return Listing(path, *found)


def _lms_with_own_keys(row: Row, below: Row) -> str | None:
    """The other systems' rosters have usual titles, and are read like a plain table."""
    system = system_of(row, below)
    return system if system and SYSTEMS[system].roster.has_own_keys(row, below) else None


def _plain(row: Row, below: Row) -> str | None:
    is_header = sum(map(bool, row)) > 1 and not titles(row).isdisjoint(_PERSON_TITLES)
    return PLAIN if is_header else None


def _key_columns(table: Table) -> dict[str, int]:
    found = {key: table.find(*names) for key, names in _KEY_TITLES.items()}
    if found[EMAIL] is None:
        mail = (n for n, title in enumerate(table.header) if {"mail", "email"} & set(words(title)))
        found[EMAIL] = next(mail, None)
    return {key: column for key, column in found.items() if column is not None}
