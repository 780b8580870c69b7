"""What the runner knows of an assignment. The handout carries a plan with no hidden test in it."""

import hashlib
import json
from dataclasses import asdict, dataclass, field

from labkit.notebooks.statements import squash
from labkit.running.limits import Limits

PLAN_FILE = "labkit/assignment.json"


@dataclass(frozen=True)
class Test:
    """A cell that is scored automatically: by the spec of an `exercise`, or by its own `source`."""

    id: str
    points: float
    exercise: str | None
    source: str
    released: str  # the cell as the student has it

    @property
    def name(self) -> str:
        return self.exercise or self.id


@dataclass(frozen=True)
class Question:
    """A cell that a person marks. `prompt` is the `text_key` of the cell above it."""

    id: str
    title: str
    points: float
    stub: str
    prompt: str


@dataclass(frozen=True)
class Plan:
    tests: list[Test]
    questions: list[Question]
    setup: list[str]  # run before all else
    locked: dict[str, str]  # the instructor's own code, by the id of its cell
    stubs: dict[str, str]  # each function to write, with the key of its released statement
    display: list[str]  # the `text_key` of each cell that only shows something
    prose: list[str]  # and of each cell of text
    limits: Limits
    # For the last check: what the grader has.
    files: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)

    @property
    def has_specs(self) -> bool:
        return any(test.exercise for test in self.tests)


def text_key(source: str) -> str:
    return hashlib.sha256(squash(source).encode()).hexdigest()[:16]


def dump_plans(plans: dict[str, Plan]) -> bytes:
    return json.dumps({name: asdict(plan) for name, plan in plans.items()}, indent=1).encode()


def load_plans(content: bytes) -> dict[str, Plan]:
    """Return the plan of each of the assignment's notebooks, by its name."""
    plans = json.loads(content)
    for fields in plans.values():
        fields["tests"] = [Test(**test) for test in fields["tests"]]
        fields["questions"] = [Question(**question) for question in fields["questions"]]
        fields["limits"] = Limits(**fields["limits"])
    return {name: Plan(**fields) for name, fields in plans.items()}
