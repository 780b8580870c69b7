"""What a notebook's cell is for: an answer, a test, or the test of an exercise that has a spec."""

import re
from collections.abc import Iterable

from labkit.notebooks.labels import Cell, grade_id_of, label_of

_IMPORT = "from autograder.hidden import hidden_test"
_CALL = re.compile(
    r"""^hidden_test\(\s*["'](\w+)["']\s*(?:,\s*edition\s*=\s*([1-9]\d*)\s*)?\).*$""", re.MULTILINE
)


def cell_key(sheet: str, cell: Cell) -> str:
    """Return what names a cell of nbgrader's within an assignment."""
    return f"{sheet}/{grade_id_of(cell)}"


def is_answer(cell: Cell) -> bool:
    return _is(cell, "solution") or _is(cell, "task")


def has_points(cell: Cell) -> bool:
    return _is(cell, "grade") or _is(cell, "task")


def is_test(cell: Cell) -> bool:
    return cell["cell_type"] == "code" and _is(cell, "grade") and not _is(cell, "solution")


def _is(cell: Cell, role: str) -> bool:
    # Not nbgrader's own helpers: a hidden test needs this file, and would wait for their import.
    return bool(label_of(cell).get(role))


def spec_test_source(name: str, edition: int = 1) -> str:
    arguments = f'"{name}"' + (f", edition={edition}" if edition > 1 else "")
    return (
        f"check({name})\n### BEGIN HIDDEN TESTS\n{_IMPORT}\n\n"
        f"hidden_test({arguments})\n### END HIDDEN TESTS"
    )


def tested_exercise(cell: Cell) -> str | None:
    """Return the name of the exercise whose spec this cell runs, if it runs one."""
    found = _CALL.search(cell["source"]) if is_test(cell) else None
    return found[1] if found else None


def tested_editions(cells: Iterable[Cell]) -> dict[str, int]:
    """Return the exercises that these cells test, each with the edition of its spec."""
    return editions_in(cell["source"] for cell in cells if is_test(cell))


def editions_in(sources: Iterable[str]) -> dict[str, int]:
    return {call[1]: int(call[2] or 1) for call in map(_CALL.search, sources) if call}


def added_code(source: str, name: str) -> str:
    """Return any code that an instructor has put into the cell beside the spec's test."""
    ours = {f"check({name})", _IMPORT}
    lines = [line for line in _CALL.sub("", source).splitlines() if line.strip() not in ours]
    return "\n".join(lines) if any(line.strip()[:1] not in "#" for line in lines) else ""
