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
    """`credit` is the share of the points earned, and `mistake` names the likely cause."""

    name: str
    status: Status
    credit: float = 0.0
    criteria: dict[str, bool] = field(default_factory=dict)
    problem: str = ""
    mistake: str = ""
    hint: str = ""
    section: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "status", Status(self.status))  # JSON gives it back as text

    def points(self, out_of: float) -> float:
        return min(out_of, round(self.credit * out_of, 4))

    def __str__(self) -> str:
        advice = f"{self.hint} See {self.section}." if self.section else self.hint
        lines = [f"{self.name}: {self.status}. {self.problem}".strip(), advice.strip()]
        if self.status is Status.NOT_YET and len(self.criteria) > 1:
            lines += [f"  [{'x' if met else ' '}] {name}" for name, met in self.criteria.items()]
        return "\n".join(filter(None, lines))
