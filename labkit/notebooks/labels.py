"""The label that nbgrader gives a cell. A student's copy may have lost it, or repeat it."""

from collections.abc import Mapping
from typing import Any

from labkit.notebooks.values import as_dict

Cell = Mapping[str, Any]


def label_of(cell: Cell) -> dict[str, Any]:
    """Return the cell's nbgrader metadata, if it has any that gives it a role."""
    label = as_dict(cell["metadata"].get("nbgrader"))
    return label if any(map(label.get, ("grade", "solution", "locked", "task"))) else {}


def grade_id_of(cell: Cell) -> str:
    grade_id = label_of(cell).get("grade_id")
    return grade_id if isinstance(grade_id, str) else ""
