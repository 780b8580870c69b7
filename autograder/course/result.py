"""What grading found for one submission. The gradebook stores it as JSON."""

import json
from dataclasses import dataclass, field
from typing import Any

from labkit.checking.verdict import Verdict

GRADED = "graded"


@dataclass
class Result:
    """Cells go by their keys. A score of None waits for a marker."""

    student: str
    fingerprint: str  # of the submission, and of all that its scores depend on
    status: str = GRADED
    ran_all: bool = False
    notes: list[str] = field(default_factory=list)
    scores: dict[str, float | None] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)  # empty where the stub is untouched
    # A mark belongs to the text that it was given to. `texts` holds a digest of each cell's, and
    # `shelf` the marks of earlier texts, which come back if the student returns to one.
    texts: dict[str, str] = field(default_factory=dict)
    shelf: dict[str, dict[str, Any]] = field(default_factory=dict)

    def to_json(self) -> str:
        return json.dumps(self, default=vars)

    @classmethod
    def from_json(cls, text: str) -> "Result":
        result = cls(**(fields := json.loads(text)))
        result.verdicts = {key: Verdict(**found) for key, found in fields["verdicts"].items()}
        return result
