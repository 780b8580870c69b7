"""Tell a cell that an earlier release held from one that the student wrote."""

import re

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum

from labkit.notebooks.labels import grade_id_of, is_named_after_text, label_of

_STUB = re.compile("YOUR (ANSWER|CODE) HERE")


def is_as_released(cell: NotebookNode) -> bool:
    """Does the cell's own checksum, or its id, show that its text was never changed?

    A student can forge both, and only has their own text ignored by it.
    """
    if label_of(cell).get("solution") and not _STUB.search(cell["source"]):
        return False  # an answer is never thrown away because of a checksum
    if grade_id_of(cell):
        try:
            return compute_checksum(cell) == label_of(cell).get("checksum")
        except (KeyError, TypeError, ValueError, OverflowError):  # points that are no number
            return False
    return is_named_after_text(cell)
