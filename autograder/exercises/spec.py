"""An exercise's spec: its inputs, what counts as right, and the mistakes that learners make."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from labkit.checking.outputs import Shape
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from labkit.checking.rules.values import Close

PRIVATE = ("autograder", "solutions")  # They hold the answers, so no notebook can import them.


def is_private(module: str) -> bool:
    return module.partition(".")[0] in PRIVATE


class Input:
    """The arguments of one call, with a `label` that tells the student what kind of input it is.

    It counts towards `criterion`, by default the exercise's first. With `repeat`, the function is
    called that often, with one `rng` throughout, and each output gains a leading axis.
    """

    def __init__(
        self, label: str, *arguments: Any, criterion: str | None = None, repeat: int = 1
    ) -> None:
        self.label, self.arguments = label, list(arguments)
        self.criterion, self.repeat = criterion, repeat


Inputs = Callable[[np.random.Generator], Iterable[Input]]
# Both take an `Input`, then the outputs of the reference or of a mistake, in order.
Rules = Callable[..., Sequence[Rule] | Mapping[str, Sequence[Rule]]]
Likeness = Callable[..., Sequence[Rule]]


@dataclass(frozen=True)
class Mistake:
    name: str
    hint: str
    section: str
    function: Callable[..., Any]
    likeness: Likeness


@dataclass
class Exercise:
    """The spec of one function. It serves the student's check and the hidden test alike.

    `returns` names the outputs. `inputs` draws the cases from a generator. `rules` says what is
    right, as a list for the input's own criterion or as a dict by criterion. `likeness` says when
    an answer behaves like a known mistake. Both default to every output being close.
    `allows=["sklearn"]` lets an answer use scikit-learn.

    `constructs` marks an exercise that asks for an example. It gives each output's shape for an
    input, with a name for each size that the student chooses. Our own example then stays secret,
    so `rules` and `likeness` must test properties alone.
    """

    reference: Callable[..., Any]
    returns: Sequence[str]
    section: str
    inputs: Inputs
    criteria: Sequence[Criterion] = (Criterion("right values"),)
    rules: Rules | None = None
    likeness: Likeness | None = None
    mistakes: list[Mistake] = field(default_factory=list)
    allows: Sequence[str] = ()
    constructs: Callable[[Input], Sequence[Shape]] | None = None
    added_inputs: list[Inputs] = field(default_factory=list)  # by edition, from the second

    def __post_init__(self) -> None:
        if isinstance(self.allows, str) or not all(map(str.isidentifier, self.allows)):
            raise ValueError('`allows` is a list of names to import, such as ["sklearn"]')
        if private := set(PRIVATE).intersection(self.allows):
            raise ValueError(f"`allows` cannot list {min(private)}, which holds the answers")
        if self.constructs and not self.rules:
            raise ValueError("`constructs` needs `rules`, which say what the example must do")

    @property
    def name(self) -> str:
        return self.reference.__name__

    @property
    def edition(self) -> int:
        return 1 + len(self.added_inputs)

    def new_edition(self, inputs: Inputs) -> Inputs:
        """Add the decorated inputs, but not for an assignment that was made before them.

        Its handout does not state or check them, and its scores must not change.
        """
        self.added_inputs.append(inputs)
        return inputs

    def in_edition(self, edition: int) -> "Exercise":
        return replace(self, added_inputs=self.added_inputs[: edition - 1])

    def all_close(self, _: Input, *outputs: np.ndarray) -> list[Rule]:
        return [Close(name, value) for name, value in zip(self.returns, outputs, strict=True)]

    def mistake(
        self, name: str, hint: str, section: str = "", likeness: Likeness | None = None
    ) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
        """Declare the decorated function to be a known wrong answer, which draws `hint`.

        Keep the decorator in a variable to declare several forms of one mistake.
        """

        def declare(function: Callable[..., Any]) -> Callable[..., Any]:
            if self.constructs and not (likeness or self.likeness):
                raise ValueError(f"the mistake {name!r} needs a `likeness`: examples differ")
            alike = likeness or self.likeness or self.all_close
            self.mistakes.append(Mistake(name, hint, section or self.section, function, alike))
            return function

        return declare


def section(title: str, chapter: int) -> str:
    """Name a section of the book, as feedback cites it."""
    return f'"{title}" in chapter {chapter}'
