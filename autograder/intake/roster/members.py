"""The people in a roster, and the ways to look one up."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto

from autograder.intake.names import collision_key, joined_words, words
from autograder.intake.roster.table import Row


@dataclass(eq=False)
class Member:
    """One person in the roster, who may be listed more than once."""

    position: int
    name: str
    label: str  # for messages
    rows: list[Row] = field(default_factory=list)


class By(Enum):
    KEY = auto()  # the LMS's own id
    ID = auto()  # any id, login or e-mail address
    MAILBOX = auto()  # the same, up to an `@`
    NAME = auto()


class Members:
    def __init__(self) -> None:
        self.all: dict[tuple[str, ...], Member] = {}
        self._index: dict[tuple[By, str], set[Member]] = defaultdict(set)

    def add(self, row: Row, name: str, key: str, ids: list[str]) -> None:
        shown = next(filter(None, ids)).removeprefix("#")
        label = f"{name} ({shown})" if name else shown
        member = self.all.setdefault((name, *ids), Member(len(self.all), name, label))
        member.rows.append(row)
        folded = set(map(_fold, [key, *ids]))
        entries = {
            By.KEY: {_fold(key)},
            By.ID: folded,
            By.MAILBOX: {value.partition("@")[0] for value in folded},
            By.NAME: _name_forms(name),
        }
        for by, values in entries.items():
            for value in filter(None, values):
                self._index[by, value].add(member)

    def find(self, by: By, value: str) -> set[Member]:
        folded = _fold(value)
        # A spreadsheet takes the leading zeros from an id that looks like a number.
        without_zeros = folded.lstrip("0") if folded.isdecimal() else folded
        return self._index.get((by, folded)) or self._index.get((by, without_zeros), set())

    def named(self, name: str) -> set[Member]:
        forms = (joined_words(name), " ".join(sorted(words(name))))
        return set().union(*(self._index.get((By.NAME, form), ()) for form in forms))


def _fold(identifier: str) -> str:
    return collision_key(identifier.strip().lstrip("#'"))


def _name_forms(name: str) -> set[str]:
    """Return what `Doe, Jane`, `jane_doe` and `doejane` have in common."""
    parts = words(name)[:12]
    turns = {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}
    return (turns | {" ".join(sorted(parts))}) - {""}
