"""An exercise's inputs and what is expected of them, as data that holds no code.

The student's check reads a recording from a file; the grader makes one from a secret seed.
"""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from labkit.checking import wire
from labkit.checking.rules.base import Rule

SUFFIX = ".checks"
RULES_SUFFIX = ".rules.py"  # beside a recording that names rules of the course's own


@dataclass(frozen=True)
class Expectation:
    """The form of each output, and rules by criterion. A mistake may be known by its `error`."""

    outputs: dict[str, dict[str, Any]]
    rules: dict[str, list[Rule]]
    error: str | None = None


@dataclass(frozen=True)
class Case:
    """One input, what a right answer does with it, and each form of each mistake it exposes.

    `criterion` is the one that the input was made for, if any. `example` is one right result, by
    output, to show to a student; it is empty where the result is random.
    """

    label: str
    arguments: list[Any]
    repeat: int
    right: Expectation
    mistakes: dict[str, list[Expectation]]
    criterion: str | None = None
    example: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Criterion:
    """A named share of an exercise's points, earned only together with the one that it `needs`.

    `forgives_exceptions` suits the easier of two outputs. Such a criterion is judged by the results
    that came back, if most did, and an exception costs the other criteria of its input. An input
    that names this criterion as its own is not forgiven.
    """

    name: str
    weight: float = 1
    needs: str | None = None
    forgives_exceptions: bool = False


@dataclass(frozen=True)
class Recording:
    """All that judging one exercise needs. `hints` maps a mistake to its hint and its section."""

    name: str
    parameters: list[str]
    section: str
    criteria: list[Criterion]
    cases: list[Case]
    hints: dict[str, list[str]]
    allows: list[str] = field(default_factory=list)  # packages that are otherwise off limits


def dump(recordings: Iterable[Recording]) -> bytes:
    return zlib.compress(wire.encode([_to_plain(recording) for recording in recordings]))


def load(content: bytes) -> dict[str, Recording]:
    return {plain["name"]: _recording(**plain) for plain in wire.decode(zlib.decompress(content))}


def _to_plain(value: Any) -> Any:
    if isinstance(value, Rule):
        return value.to_plain()
    if isinstance(value, Recording | Case | Expectation | Criterion):
        return _to_plain(vars(value))
    if isinstance(value, dict):
        return {key: _to_plain(item) for key, item in value.items()}
    return [_to_plain(item) for item in value] if isinstance(value, list) else value


def _recording(criteria: list[Any], cases: list[Any], **rest: Any) -> Recording:
    return Recording(
        criteria=[Criterion(**criterion) for criterion in criteria],
        cases=[_case(**case) for case in cases],
        **rest,
    )


def _case(right: dict[str, Any], mistakes: dict[str, Any], **rest: Any) -> Case:
    known = {name: [_expectation(**form) for form in forms] for name, forms in mistakes.items()}
    return Case(right=_expectation(**right), mistakes=known, **rest)


def _expectation(rules: dict[str, list[Any]], **rest: Any) -> Expectation:
    built = {name: [Rule.from_plain(*rule) for rule in group] for name, group in rules.items()}
    return Expectation(rules=built, **rest)
