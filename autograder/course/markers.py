"""The markers around a solution, a hidden test or a mark scheme, and mistakes in writing them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from nbformat import NotebookNode
from nbgrader import preprocessors
from traitlets.config import Config

from autograder.course.errors import UserError
from labkit.notebooks.labels import grade_id_of, label_of

Fault = tuple[int, str, bool]  # a line's index, what is wrong, and whether nbgrader stops at it
_FILLERS = {"OF", "THE", "HERE"}
_SYNONYMS = {"START": "BEGIN", "BEGINNING": "BEGIN", "STOP": "END", "FINISH": "END"}


@dataclass(frozen=True)
class Region:
    """A kind of secret. Only a cell with the nbgrader `role` may hold one, if that is enforced."""

    begin: str
    end: str
    role: str
    cell_title: str
    is_enforced: bool


def regions(config: Config) -> list[Region]:
    answer = preprocessors.ClearSolutions(config=config)
    test = preprocessors.ClearHiddenTests(config=config)
    scheme = preprocessors.ClearMarkScheme(config=config)
    kinds = [
        (answer, "solution", "solution", "an answer cell"),
        (test, "test", "grade", "an Autograder tests cell"),
        (scheme, "mark_scheme", "task", "a Manually graded task cell"),
    ]
    return [
        Region(
            getattr(step, f"begin_{word}_delimeter"),
            getattr(step, f"end_{word}_delimeter"),
            role,
            title,
            step.enforce_metadata,
        )
        for step, word, role, title in kinds
    ]


def holds_markers(content: bytes, kinds: list[Region]) -> bool:
    return any(kind.begin.encode() in content for kind in kinds)


def cell_name(number: int, cell: NotebookNode) -> str:
    return f"cell {number} ({grade_id_of(cell)})" if grade_id_of(cell) else f"cell {number}"


def check_notebook(
    name: str, notebook: NotebookNode, kinds: list[Region], only_fatal: bool = False
) -> None:
    """Refuse faulty markers. With `only_fatal`, accept those with which nbgrader can grade."""
    for number, cell in enumerate(notebook.cells, 1):
        roles = {role for role, is_set in label_of(cell).items() if is_set}
        place = f"{name}, {cell_name(number, cell)}"
        check_text(place, cell.source, cell.cell_type == "code", kinds, roles, only_fatal)


def check_text(
    place: str,
    text: str,
    is_code: bool,
    kinds: list[Region],
    roles: set[str] | None = None,
    only_fatal: bool = False,
) -> None:
    """Refuse markers that would not remove what they were meant to. A file has no `roles`."""
    lines = text.split("\n")
    faults = sorted(_faults(lines, kinds, roles))
    if only_fatal and not any(is_fatal for _, _, is_fatal in faults):
        return
    # A misspelt marker is the cause of any fault in its partner, so it is named first.
    for index, fault, _ in [*_near_misses(lines, is_code, kinds), *faults]:
        raise UserError(f'{place}, line {index + 1}: "{lines[index].strip()}" {fault}.')


def _faults(lines: list[str], kinds: list[Region], roles: set[str] | None) -> Iterator[Fault]:
    opened: dict[Region, int] = {}
    for index, line in enumerate(lines):
        for kind in kinds:
            if kind.begin in line:
                if kind in opened:
                    yield opened[kind], f'has no "{kind.end}" before the next one', True
                if kind.is_enforced and not opened and roles is not None and kind.role not in roles:
                    yield index, f"works only in {kind.cell_title}. Set the cell's type", True
                opened[kind] = index
            elif kind.end in line and opened.pop(kind, None) is None:
                yield index, f'has no "{kind.begin}" above it', False
    for kind, index in opened.items():
        yield index, f'has no "{kind.end}" below it', True


def _near_misses(lines: list[str], is_code: bool, kinds: list[Region]) -> Iterator[Fault]:
    markers = [marker for kind in kinds for marker in (kind.begin, kind.end)]
    for index, line in enumerate(lines):
        for marker in [] if any(marker in line for marker in markers) else markers:
            if _resembles(line, is_code, marker):
                yield index, f'is not a marker. Write exactly "{marker}", or reword the line', False


def _resembles(line: str, is_code: bool, marker: str) -> bool:
    """Tell a line that says what the marker says, in another case, spelling or order."""
    text = "".join(line.partition("#")[1:]) if is_code else line.strip()
    words, wanted = _words(text), _words(marker)
    if len(wanted) < 2 or not words:
        return bool(words) and words == wanted
    verb, noun = wanted[0], "".join(wanted[1:])
    if words[0].startswith(verb + noun[:3]):
        words[:1] = [verb, words[0].removeprefix(verb)]
    # A sentence may begin with the same words. Only a line that is set off may go on after them.
    is_set_off = text.startswith(("##", "==", "<!--")) or text.isupper()
    readings = [(words[0], words[1:]), (words[-1], words[:-1])]
    readings += [(words[0], words[1 : len(wanted)])] if is_set_off else []
    return any(
        (_is_close(first, verb) or sorted(first) == sorted(verb))
        and (_is_close(joined := "".join(rest), noun) or (joined[2:] and noun.startswith(joined)))
        for first, rest in readings
    )


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+", text.upper())
    return [_SYNONYMS.get(word, word) for word in words if word not in _FILLERS]


def _is_close(written: str, wanted: str) -> bool:
    return SequenceMatcher(None, written, wanted).ratio() >= 0.8
