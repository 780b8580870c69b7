"""Limits that fit Gradescope's container, and the container that the instructor's limits need."""

import dataclasses
import math
from typing import Any, Self

from autograder.course.assignment import Assignment
from autograder.course.settings import written_limits
from labkit.running.limits import Limits

# What Gradescope offers. The first of each is its default.
MEMORY_MB = (768, 1536, 3072, 6144)
MINUTES = (10, 20, 30, 40)
CORES = 0.5
# What is left over is the notebook's.
GRADER_MB = 320
GRADER_SECONDS = 120
_SECONDS_BEFORE_TIMEOUT = 20


@dataclasses.dataclass(frozen=True)
class Resources:
    limits: Limits
    notebooks: int

    @classmethod
    def of(cls, assignment: Assignment) -> Self:
        """Fit the default container, but keep each limit that `course.toml` sets."""
        chosen, notebooks = written_limits(assignment.course), len(assignment.sheets)
        fitting: dict[str, Any] = {
            "memory_mb": MEMORY_MB[0] - GRADER_MB,
            "result_mb": 8,  # The grader holds several copies of a result while it reads it.
            "notebook_seconds": (MINUTES[0] * 60 - GRADER_SECONDS) * CORES // notebooks,
        }
        unset = {name: fitting[name] for name in fitting.keys() - chosen.keys()}
        return cls(dataclasses.replace(assignment.settings.limits, **unset), notebooks)

    @property
    def seconds_to_grade(self) -> int:
        return _smallest(MINUTES, self._minutes_needed) * 60 - _SECONDS_BEFORE_TIMEOUT

    @property
    def advice(self) -> str:
        needed_mb, needed_minutes = self.limits.memory_mb + GRADER_MB, self._minutes_needed
        memory, minutes = _smallest(MEMORY_MB, needed_mb), _smallest(MINUTES, needed_minutes)
        choice = f"{memory / 1024:g} GB of memory and a timeout of {minutes} minutes"
        if (memory, minutes) == (MEMORY_MB[0], MINUTES[0]):
            return f"It fits Gradescope's default settings: {choice}."
        advice = f"For the limits in course.toml, choose {choice} in the assignment's settings."
        if needed_mb > memory or needed_minutes > minutes:
            advice += (
                f" The limits need {needed_mb / 1024:.1f} GB and {needed_minutes} minutes, which is"
                " more than Gradescope offers. Lower memory_mb or notebook_seconds."
            )
        return advice

    @property
    def _minutes_needed(self) -> int:
        computing = self.limits.notebook_seconds * self.notebooks
        return math.ceil((computing / CORES + GRADER_SECONDS) / 60)


def _smallest(offered: tuple[int, ...], needed: float) -> int:
    return next((amount for amount in offered if amount >= needed), offered[-1])
