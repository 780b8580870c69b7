"""One input, put to an answer and compared with what is expected.

Replies may come from a process that lies, so nothing here assumes their form.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from labkit.checking.calling import Reply
from labkit.checking.outputs import Outputs, Results, Wrong, is_sequence
from labkit.checking.recording import Case, Expectation


@dataclass(frozen=True)
class Trial:
    """`complaints` has an entry for each criterion that the reply does not meet."""

    case: Case
    reply: Reply
    complaints: dict[str, Wrong]

    @property
    def raised(self) -> bool:
        return "error" in self.reply

    @property
    def complaint(self) -> Wrong:
        return next(iter(self.complaints.values()))

    @property
    def size(self) -> int:
        """How much a person has to read: the entries of the arguments, for every call."""
        return self.case.repeat * _entries(self.case.arguments)


def failures(expectation: Expectation, repeat: int, reply: Reply) -> dict[str, Wrong]:
    """Return the first complaint of each criterion that the reply does not meet."""
    try:
        outputs = Outputs(_results(reply, repeat), expectation.outputs)
    except Wrong as wrong:
        return dict.fromkeys(expectation.rules, wrong)
    complaints = {}
    for criterion, rules in expectation.rules.items():
        try:
            with np.errstate(all="ignore"):
                for rule in rules:
                    rule.enforce(outputs)
        except Wrong as wrong:
            complaints[criterion] = wrong
        except np.linalg.LinAlgError:
            complaints[criterion] = Wrong("Its result holds numbers too extreme to work with.")
    return complaints


def _results(reply: Reply, repeat: int) -> Results:
    if "error" in reply:
        raise Wrong(_exception(reply))
    results = reply.get("results")
    if not is_sequence(results) or len(results) != repeat:
        raise Wrong("Its result could not be read.")
    return results


def _exception(reply: Reply) -> str:
    text = f"It raised {reply['error']}"
    if reply.get("function"):
        text += f" in `{reply['function']}`"
    if reply.get("line"):
        text += f" at line {reply['line']}"
    if reply.get("code"):
        text += f", `{reply['code']}`"
    if reply.get("message"):
        text += f": {reply['message']}"
    return text.rstrip(".") + "."


def _entries(value: Any) -> int:
    if isinstance(value, list):
        return sum(map(_entries, value))
    return len(value) if isinstance(value, str) else int(np.size(value))
