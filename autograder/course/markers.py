"""The markers around a solution, a hidden test or a mark scheme, and mistakes in writing them."""

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches

from nbformat import NotebookNode
from nbgrader import preprocessors
from traitlets.config import Config

from autograder.course.errors import UserError
from labkit.notebooks.labels import grade_id_of, label_of

Fault = tuple[int, str, bool]  # a line's index, what is wrong, and whether nbgrader stops at it
_FILLERS = {"OF", "THE", "HERE"}
_SYNONYMS = {
    word: usual
    for usual, words in {
        "BEGIN": "START BEGINNING",
        "END": "STOP FINISH",
        "SOLUTION": "ANSWER ANSWERS",
        "HIDDEN": "SECRET PRIVATE HIDE",
        "TESTS": "ASSERT ASSERTS ASSERTION ASSERTIONS CHECK CHECKS",
        "MARK": "MARKING GRADING",
        "MARKSCHEME": "RUBRIC",
    }.items()
    for word in words.split()
}
# A string on a line of its own, or plain words, as in a docstring.
_TEXT_IN_CODE = re.compile(r"""["']+[^"']*["']*|[A-Za-z ]+["']*""")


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
    """Yield the lines that read as a marker and are none, unless a real pair removes them."""
    markers = [marker for kind in kinds for marker in (kind.begin, kind.end)]
    pairs = [f"{re.escape(kind.begin)}.*?{re.escape(kind.end)}" for kind in kinds]
    text = "\n".join(lines)
    shown = re.sub("(?s)" + "|".join(pairs), lambda pair: "\n" * pair[0].count("\n"), text)
    labels = [_label(line, is_code) for line in shown.split("\n")]
    for index, label in enumerate(labels):
        if not label.words or any(marker in lines[index] for marker in markers):
            continue
        for kind in kinds:
            below = ((lines[later], labels[later]) for later in range(index + 1, len(lines)))
            if marker := _meant_marker(label, kind, below, is_code):
                yield index, f'is not a marker. Write exactly "{marker}", or reword the line', False


@dataclass(frozen=True)
class _Label:
    """The words of a line that could be meant as a marker, and how they are written."""

    words: list[str]
    in_capitals: bool
    is_set_off: bool


def _label(line: str, is_code: bool) -> _Label:
    text = line.strip()
    if is_code and not _TEXT_IN_CODE.fullmatch(text):
        text = "".join(text.partition("#")[1:])
    is_decorated = text.lstrip("\"'").startswith(("##", "==", "<!--", "# ==", "# --"))
    return _Label(_words(text), text.isupper(), is_decorated or text.isupper())


def _meant_marker(
    label: _Label, kind: Region, below: Iterable[tuple[str, _Label]], is_code: bool
) -> str | None:
    """A marker names a secret and an edge of it. Only a line that is set off may say more."""
    begin, end, words = _words(kind.begin), _words(kind.end), label.words
    if words in (begin, end):
        return kind.begin if words == begin else kind.end
    if not (name := [word for word in begin if word in end]):
        return None
    edges = {word: kind.begin for word in begin if word not in name}
    edges |= {word: kind.end for word in end if word not in name}
    for edge, marker in edges.items():
        if words[0].startswith(edge + name[0][:3]):
            words = [edge, words[0].removeprefix(edge), *words[1:]]
        if _is_close(words[0], edge) and _names(words[1:], name, label):
            return marker
        # "Hidden state at the end" is a heading, and "HIDDEN PART END" is not.
        may_say_more = replace(label, is_set_off=label.in_capitals)
        if _is_close(words[-1], edge) and _names(words[:-1], name, may_say_more):
            return marker
    if not _names(words, name, label):
        return None
    # A title has no edge of its own. It may get one from a bare END, or head a real region.
    for line, other in below:
        if kind.begin in line:
            return None
        if other.is_set_off and [edges.get(word) for word in other.words] == [kind.end]:
            return kind.begin
    stands_out = label.in_capitals or (label.is_set_off and len(words) > 1)
    return kind.begin if is_code and stands_out and _is_name(words, name) else None


def _names(words: list[str], name: list[str], label: _Label) -> bool:
    """Tell words that are the name of a secret, its beginning, or a set-off phrase with it."""
    joined = "".join(words)
    if _is_name(words, name) or (len(joined) > 2 and "".join(name).startswith(joined)):
        return True
    searched = words if label.in_capitals else words[:1]
    return label.is_set_off and any(
        _is_close(word, name[0]) or _is_name([word], name) for word in searched
    )


def _is_name(words: list[str], name: list[str]) -> bool:
    return _is_close("".join(words), "".join(name))


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+", text.upper())
    return [_SYNONYMS.get(word, word) for word in words if word not in _FILLERS]


@functools.lru_cache(maxsize=4096)
def _is_close(written: str, wanted: str) -> bool:
    """Allow for a slip of the keyboard, but not for another word: "send" is not "end"."""
    is_alike = bool(get_close_matches(wanted, [written], cutoff=0.8))
    return (is_alike and not written.endswith(wanted)) or sorted(written) == sorted(wanted)
