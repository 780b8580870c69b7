"""For exercises that ask for an example, which must meet several conditions."""

from collections.abc import Callable

from autograder.exercises.spec import Input, Likeness
from labkit.checking.rules.base import Rule
from labkit.checking.rules.random_starts import Breaks


def first_failure(conditions: Callable[[Input], list[Rule]], kind: type[Rule]) -> Likeness:
    """Recognise an example that meets every condition before this kind, and fails this one."""

    def likeness(given: Input, *_: object) -> list[Rule]:
        rules = conditions(given)
        position = [type(rule) for rule in rules].index(kind)
        return [*rules[:position], Breaks.of(rules[position])]

    return likeness
