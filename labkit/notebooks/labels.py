"""A cell's nbgrader label and its id. A student's copy may have lost them, or repeat them."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any

from labkit.notebooks.values import as_dict, as_list

Cell = Mapping[str, Any]
SETUP_TAG, DISPLAY_TAG, COLAB_TAG = "setup", "display", "colab"
_SHOWN_POINTS = re.compile(r"\([\d.]+ points?\)")


def label_of(cell: Cell) -> dict[str, Any]:
    """Return the cell's nbgrader metadata, if it has any that gives it a role."""
    label = as_dict(cell["metadata"].get("nbgrader"))
    return label if any(map(label.get, ("grade", "solution", "locked", "task"))) else {}


def grade_id_of(cell: Cell) -> str:
    grade_id = label_of(cell).get("grade_id")
    return grade_id if isinstance(grade_id, str) else ""


def has_tag(cell: Cell, tag: str) -> bool:
    return not label_of(cell) and tag in as_list(cell["metadata"].get("tags"))


def id_from_text(source: str) -> str:
    """Return the id of a cell of our own assignments, so that two builds give the same release."""
    return hashlib.sha256(source.encode()).hexdigest()[:12]


def is_named_after_text(cell: Cell) -> bool:
    """Such a cell is as some release had it. It got its id before its points were filled in."""
    return cell.get("id") == id_from_text(_SHOWN_POINTS.sub("(points)", cell["source"]))
