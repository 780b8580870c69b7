"""For exercises that need a guard against 0 / 0: too large a guard costs no more than none."""

from collections.abc import Mapping
from dataclasses import replace

from autograder.exercises.spec import Input
from labkit.checking.rules.base import Rule
from labkit.checking.rules.values import Close

ROUGH = 2e-2  # lets a guard of 1e-3 through, but not a wrong formula
TOO_LARGE = (
    "too large a guard",
    "Your result is close, but not close enough. If you add a guard, keep it to 1e-9 or less.",
)


def rough(rule: Close) -> Rule:
    return replace(rule, tolerance=max(ROUGH, rule.tolerance))


def guarded_rules(given: Input, exact: Mapping[str, Close], guard: str) -> dict[str, list[Rule]]:
    """Give the criteria in `exact` for a result that is close, and leave accuracy to `guard`."""
    if given.criterion:
        return {given.criterion: [*exact.values()]}
    return {name: [rough(rule)] for name, rule in exact.items()} | {guard: [*exact.values()]}
