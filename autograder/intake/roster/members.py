"""The people in a roster, and the ways to look one up."""

import functools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Generic, TypeVar

from autograder.intake.names import collision_key, words
from autograder.intake.roster.table import Row

Found = TypeVar("Found")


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


class Index(Generic[Found]):
    def __init__(self) -> None:
        self._index: dict[By, dict[str, set[Found]]] = {by: defaultdict(set) for by in By}

    def enter(self, who: Found, names: Iterable[str], ids: Iterable[str], key: str = "") -> None:
        folded = set(map(fold, [key, *ids]))
        entries = {
            By.KEY: {fold(key)},
            By.ID: folded,
            By.MAILBOX: {value.partition("@")[0] for value in folded},
            By.NAME: {form for name in names for form in _name_forms(name)},
        }
        for by, values in entries.items():
            for value in filter(None, values):
                self._index[by][value].add(who)

    def find(self, by: By, value: str) -> set[Found]:
        folded = fold(value)
        # A spreadsheet takes the leading zeros from an id that looks like a number.
        without_zeros = folded.lstrip("0") if folded.isdecimal() else folded
        return self._index[by].get(folded) or self._index[by].get(without_zeros, set())

    def named(self, name: str) -> set[Found]:
        parts = words(name)
        forms = ("".join(parts), " ".join(sorted(parts)))
        return set().union(*(self._index[By.NAME].get(form, ()) for form in forms))


class Members(Index[Member]):
    def __init__(self) -> None:
        super().__init__()
        self.all: dict[tuple[str, ...], Member] = {}

    def add(self, row: Row, name: str, key: str, ids: list[str]) -> None:
        shown = next(filter(None, ids)).removeprefix("#")
        label = f"{name} ({shown})" if name else shown
        member = self.all.setdefault((name, *ids), Member(len(self.all), name, label))
        member.rows.append(row)
        self.enter(member, [name], ids, key)


def fold(identifier: str) -> str:
    return collision_key(identifier.strip().lstrip("#'"))


@functools.cache
def _name_forms(name: str) -> frozenset[str]:
    """Return what `Doe, Jane`, `jane_doe` and `doejane` have in common."""
    parts = words(name)[:12]
    turns = {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}
    return frozenset({*turns, " ".join(sorted(parts))} - {""})
