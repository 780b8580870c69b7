"""The cells of an assignment's page, each with what the student may do with it."""

from dataclasses import dataclass
from enum import Enum

from labkit.notebooks.labels import COLAB_TAG, DISPLAY_TAG, SETUP_TAG, Cell, has_tag, label_of


class Role(str, Enum):
    PROSE = "prose"
    COLAB = "colab"  # not shown, and not run
    LOCKED = "locked"
    TEST = "test"
    SETUP = "setup"
    CODE = "code"
    CLOSING = "closing"
    ANSWER = "answer"
    WRITTEN = "written"
    SCRATCH = "scratch"  # only on the page

    @property
    def is_editable(self) -> bool:
        return self not in (Role.PROSE, Role.COLAB, Role.LOCKED, Role.TEST)


@dataclass(frozen=True)
class Place:
    """A cell as it was released. The student's version of it is stored under `key`."""

    key: str
    role: Role
    cell: Cell


def role_of(cell: Cell) -> Role:
    label, is_code = label_of(cell), cell["cell_type"] == "code"
    if label.get("solution"):
        return Role.ANSWER if is_code else Role.WRITTEN
    if not is_code:
        return Role.PROSE
    if label:
        return Role.TEST if label.get("grade") else Role.LOCKED
    by_tag = {COLAB_TAG: Role.COLAB, SETUP_TAG: Role.SETUP, DISPLAY_TAG: Role.CLOSING}
    return next((role for tag, role in by_tag.items() if has_tag(cell, tag)), Role.CODE)


def places_of(cells: list[Cell]) -> list[Place]:
    return [Place(label_of(c).get("grade_id") or c["id"], role_of(c), c) for c in cells]
