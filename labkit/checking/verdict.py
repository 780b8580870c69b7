"""What a check found, and how it is put to the student."""

from dataclasses import dataclass, field
from enum import Enum


class Status(str, Enum):
    """A `StrEnum`, written out because Python 3.10 has none. Gradebooks store the values."""

    PASSED = "passed"
    NOT_YET = "not yet"
    NOT_ATTEMPTED = "not attempted"

    __str__ = str.__str__


@dataclass(frozen=True)
class Verdict:
    """`credit` is the share of the points earned, and `mistake` names the likely cause.

    `waiting` maps each criterion that cannot count yet to the unmet one that it needs.
    Students see verdicts on hidden inputs, so a verdict holds no input, result or print.
    """

    name: str
    status: Status
    credit: float = 0.0
    criteria: dict[str, bool] = field(default_factory=dict)
    problem: str = ""
    mistake: str = ""
    hint: str = ""
    section: str = ""
    waiting: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "status", Status(self.status))  # JSON gives it back as text

    def points(self, out_of: float) -> float:
        return min(out_of, round(self.credit * out_of, 4))

    def __str__(self) -> str:
        advice = f"{self.hint} See {self.section}." if self.section else self.hint
        lines = [f"{self.name}: {self.status}. {self.problem}".strip(), advice.strip()]
        if self.status is Status.NOT_YET and len(self.criteria) > 1:
            lines += map(self._checklist_line, self.criteria)
        return "\n".join(filter(None, lines))

    def state_of(self, criterion: str) -> str:
        if criterion in self.waiting:
            return f"Not counted until “{self.waiting[criterion]}” is met"
        return "Met" if self.criteria[criterion] else "Not met"

    def _checklist_line(self, criterion: str) -> str:
        if criterion in self.waiting:
            return f'  [-] {criterion} (counts only when "{self.waiting[criterion]}" is met)'
        return f"  [{'x' if self.criteria[criterion] else ' '}] {criterion}"
