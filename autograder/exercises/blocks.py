"""Read an assignment's Jupytext Markdown as blocks, and refuse what would be misread."""

import enum
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from autograder.course.errors import UserError

_ID = re.compile(r"[\w-]{1,57}", re.ASCII)  # a cell's id has 64 characters, with "-answer"
_OPENING = r"(?:<!--\W*region\b|(?:<!--|```|~~~).*\b(?:exercise|question|answer|test) *=)"
_IS_OPENING = re.compile(rf"[\s>]*{_OPENING}", re.IGNORECASE)
# In text that students read, each of these means that a block was not recognised.
_IS_STRAY = re.compile(rf".*(?:{_OPENING}|<!--\W*end *region)|\*\*Rubric\.\*\*", re.IGNORECASE)
_JUPYTEXT = ("language", "lines_to_next_cell", "region_name")  # what its reader adds to a cell
_PYTHON = ("python", "python3")
_REGION = '<!-- #region question="name" points=2 --> and <!-- #endregion -->'


class Kind(enum.StrEnum):
    """Each but the first is the attribute that marks such a block."""

    GIVEN = "given"  # text or code that students get as it is
    EXERCISE = "exercise"
    QUESTION = "question"
    ANSWER = "answer"
    TEST = "test"


@dataclass(frozen=True)
class Block:
    place: str  # the file and the line, for messages
    cell_type: str
    source: str
    kind: Kind = Kind.GIVEN
    name: str = ""
    points: float | None = None
    tags: list[str] = field(default_factory=list)

    @property
    def ids(self) -> list[str]:
        """The nbgrader ids of the cells that it becomes."""
        answer = [f"{self.name}-answer"] if self.kind in (Kind.EXERCISE, Kind.ANSWER) else []
        return answer + ([] if self.points is None else [self.name])


def read_blocks(text: str, file: str) -> list[Block]:
    blocks = list(_blocks(text.splitlines(), file))
    first: dict[str, Block] = {}
    for block in blocks:
        for one in block.ids:
            if first.setdefault(one, block) is not block:
                raise UserError(
                    f'{block.place}: the id "{one}" is already used at {first[one].place}. '
                    "Rename one."
                )
    return blocks


def _blocks(lines: list[str], file: str) -> Iterator[Block]:
    # Slow to import, and grading never needs them.
    from jupytext.cell_reader import MarkdownCellReader
    from jupytext.header import header_to_metadata_and_cell

    start = header_to_metadata_and_cell(lines, "", "", ".md")[-1]
    while start < len(lines):
        reader = MarkdownCellReader({"extension": ".md"})
        cell, length = reader.read(lines[start:])
        own, place = lines[start : start + length], f"{file}, line {start + 1}"
        options = {key: value for key, value in cell.metadata.items() if key not in _JUPYTEXT}
        is_fenced = reader.in_region or (reader.language or "").lower() in _PYTHON
        if is_fenced:
            # Jupytext takes the first line of the next code block as the end of this one.
            ends_well = reader.in_region or re.search(r"(?m)^`{3,}\s*\Z", "\n".join(own))
            if not (reader.explicit_eoc and ends_well) or any(map(_IS_OPENING.match, own[1:])):
                end = "<!-- #endregion -->" if reader.in_region else "```"
                raise UserError(f"{place}: {own[0]} is not closed. End it with the line {end}")
            yield _marked(place, own[0], cell.cell_type, cell.source.strip(), options)
        elif source := "\n".join(own).strip():
            _refuse_strays(own, file, start + 1)
            yield Block(place, "markdown", source)
        start += length


def _refuse_strays(lines: list[str], file: str, first: int) -> None:
    for number, line in enumerate(lines, first):
        if _IS_STRAY.match(line):
            raise UserError(
                f"{file}, line {number}: students would read {line.strip()[:80]} as text. A model "
                f"answer and its rubric go between the lines {_REGION}. A code block starts with "
                "```python. Do not indent these lines, and close any code block above them."
            )


def _marked(place: str, line: str, cell_type: str, source: str, options: dict[str, Any]) -> Block:
    """Return the block that a fence or a region encloses, whose first `line` has the `options`."""

    def fault(cause: str) -> UserError:
        return UserError(f"{place}: {line.strip()}\n{cause}")

    kind = next((kind for kind in list(Kind)[1:] if kind in options), Kind.GIVEN)
    keys = {Kind.GIVEN: {"tags"}, Kind.ANSWER: {"answer"}}.get(kind, {kind.value, "points"})
    points, tags = options.get("points"), options.get("tags", [])
    is_number = type(points) in (int, float) and 0 <= options["points"] < math.inf
    if ("points" in keys or "incorrectly_encoded_metadata" in options) and not is_number:
        raise fault('Write the name in quotes, and the points as a number: "name" points=1.5')
    if cell_type != "code" and (kind is not Kind.QUESTION or cell_type != "markdown"):
        raise fault(f"A region holds a written question, between the lines {_REGION}.")
    if unknown := sorted(options.keys() - keys):
        raise fault(
            f"This block cannot have `{unknown[0]}`. It takes `exercise`, `question` or `test` "
            "with `points`, or `answer` alone, or `tags` alone."
        )
    if not isinstance(tags, list):
        raise fault('Write the tags as a list: tags=["display"]')
    if kind is Kind.GIVEN:
        return Block(place, cell_type, source, tags=tags)
    if not (isinstance(name := options[kind], str) and _ID.fullmatch(name)):
        raise fault("A name is in quotes, and has up to 57 letters a to z, digits, _ and -.")
    if kind is Kind.EXERCISE and source:
        raise fault("Leave this block empty. Its answer is the reference function of its spec.")
    return Block(place, cell_type, source, kind, name, points)
