"""The test cell of an exercise that has a spec: how it is written, and how it is recognised."""

import re
from collections.abc import Mapping
from typing import Any

_IMPORT = "from autograder.hidden import hidden_test"
_CALL = re.compile(r"""^hidden_test\(\s*["'](\w+)["']\s*\).*$""", re.MULTILINE)


def spec_test_source(name: str) -> str:
    return (
        f"check({name})\n### BEGIN HIDDEN TESTS\n{_IMPORT}\n\n"
        f'hidden_test("{name}")\n### END HIDDEN TESTS'
    )


def tested_exercise(cell: Mapping[str, Any]) -> str | None:
    """Return the name of the exercise whose spec this cell runs, if it runs one."""
    label = cell["metadata"].get("nbgrader", {})
    is_test = cell["cell_type"] == "code" and label.get("grade") and not label.get("solution")
    found = _CALL.search(cell["source"]) if is_test else None
    return found[1] if found else None


def added_code(source: str, name: str) -> str:
    """Return any code that an instructor has put into the cell beside the spec's test."""
    ours = {f"check({name})", _IMPORT}
    lines = [line for line in _CALL.sub("", source).splitlines() if line.strip() not in ours]
    return "\n".join(lines) if any(line.strip()[:1] not in "#" for line in lines) else ""
