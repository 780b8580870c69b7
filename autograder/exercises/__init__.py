"""How an exercise is declared and released. A spec needs only the names here."""

from autograder.exercises.spec import Exercise, Input, section
from labkit.checking.calling import seeded_rng
from labkit.checking.recording import Criterion

__all__ = ["Criterion", "Exercise", "Input", "section", "seeded_rng"]
