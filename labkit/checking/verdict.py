"""What a check found, and how it is put to the student."""

from dataclasses import dataclass, field

PASSED, NOT_YET, NOT_ATTEMPTED = "passed", "not yet", "not attempted"


@dataclass(frozen=True)
class Verdict:
    """`credit` is the share of the points earned, and `mistake` names the likely cause."""

    name: str
    status: str
    credit: float = 0.0
    criteria: dict[str, bool] = field(default_factory=dict)
    problem: str = ""
    mistake: str = ""
    hint: str = ""
    section: str = ""

    def points(self, out_of: float) -> float:
        return min(out_of, round(self.credit * out_of, 4))

    def __str__(self) -> str:
        advice = f"{self.hint} See {self.section}." if self.section else self.hint
        lines = [f"{self.name}: {self.status}. {self.problem}".strip(), advice.strip()]
        if self.status == NOT_YET and len(self.criteria) > 1:
            lines += [f"  [{'x' if met else ' '}] {name}" for name, met in self.criteria.items()]
        return "\n".join(filter(None, lines))
