"""Group the submissions whose files, written answers or code are the same. It judges no one."""

import enum
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from autograder.course.assignment import Assignment
from autograder.course.result import Result
from autograder.course.spreadsheet import csv_bytes

# They keep the report small, whatever the size of the class. The table has every group in full.
MOST_GROUPS = 20  # of each kind
MOST_STUDENTS = 30
MOST_COLUMNS = 3
MOST_CHARACTERS = 3000


class Kind(enum.StrEnum):
    FILE = "identical files"
    WRITTEN = "identical written answers"
    CODE = "code that matches after renaming"


@dataclass(frozen=True)
class Group:
    kind: Kind
    title: str  # of the notebook or the question
    keys: Sequence[str]  # of the answers to show
    results: list[Result]

    @property
    def students(self) -> list[str]:
        return [result.student for result in self.results]

    @property
    def columns(self) -> list[tuple[str, str]]:
        """Return a few students with their text. Texts that differ come first."""
        texts = {result.student: self._text(result) for result in self.results}
        distinct = {text: student for student, text in reversed(texts.items())}.values()
        shown = list(dict.fromkeys([*sorted(distinct), *texts]))[:MOST_COLUMNS]
        return [(student, _shortened(texts[student])) for student in sorted(shown)]

    def _text(self, result: Result) -> str:
        texts = (result.compared_code.get(key) or result.answers.get(key) for key in self.keys)
        return "\n\n".join(filter(None, texts))


def identical_groups(assignment: Assignment, results: Sequence[Result]) -> list[Group]:
    """Take one result for each submission. Of each kind, the smallest groups come first."""
    titles = {key: q.column for q in reversed(assignment.questions) for key in q.answers}
    groups = []
    file_of: dict[tuple[str, str], str] = {}
    for (sheet, found), same in _alike(results, lambda result: result.file_digests).items():
        keys = [key for key in same[0].answers if key.startswith(f"{sheet}/")]
        groups.append(Group(Kind.FILE, f"{sheet}.ipynb", keys, same))
        file_of |= {(sheet, result.student): found for result in same}
    for (key, _), same in _alike(results, lambda result: result.answer_digests).items():
        sheet = key.partition("/")[0]
        # The answers in one file that was handed in twice are not listed again.
        if len({file_of.get((sheet, one.student), one.student) for one in same}) > 1:
            kind = Kind.CODE if key in same[0].compared_code else Kind.WRITTEN
            groups.append(Group(kind, titles.get(key, key), [key], same))
    return sorted(groups, key=lambda g: (list(Kind).index(g.kind), len(g.results), g.students))


def by_kind(groups: Sequence[Group]) -> Mapping[Kind, list[Group]]:
    return {kind: some for kind in Kind if (some := [g for g in groups if g.kind is kind])}


def groups_csv(groups: Sequence[Group]) -> bytes:
    rows = [
        (str(number), str(group.kind), group.title, student)
        for number, group in enumerate(groups, 1)
        for student in group.students
    ]
    return csv_bytes([("group", "kind", "where", "student"), *rows])


def _alike(
    results: Sequence[Result], digests: Callable[[Result], Mapping[str, str]]
) -> dict[tuple[str, str], list[Result]]:
    found = defaultdict(list)
    for result in results:
        for entry in digests(result).items():
            found[entry].append(result)
    return {entry: same for entry, same in found.items() if len(same) > 1}


def _shortened(text: str) -> str:
    return text if len(text) <= MOST_CHARACTERS else f"{text[:MOST_CHARACTERS]}\n[…]"
