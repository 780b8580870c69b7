"""What every rule is: recorded numbers, and a test of an answer's outputs against them."""

from dataclasses import dataclass
from typing import Any, ClassVar

from labkit.checking.outputs import Outputs

# Wide enough for a stable method in float32, and in float64 even for the root of a cancelled sum.
TOLERANCE = 1e-5


@dataclass(frozen=True)
class Rule:
    """A demand on the output named `output`. Fields hold only what `wire` can encode."""

    output: str
    kinds: ClassVar[dict[str, type["Rule"]]] = {}

    def __init_subclass__(cls) -> None:
        Rule.kinds[cls.__name__] = cls

    def enforce(self, outputs: Outputs) -> None:
        """Raise `Wrong`, saying what is wrong but not what the answer is."""
        raise NotImplementedError

    def to_plain(self) -> list[Any]:
        # A copy: when Python 3.13.0 collects a rule, it empties the lists in its `vars` too.
        return [type(self).__name__, dict(vars(self))]

    @staticmethod
    def from_plain(kind: str, fields: dict[str, Any]) -> "Rule":
        return Rule.kinds[kind](**fields)
