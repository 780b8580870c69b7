"""A rule about a table whose columns are named by words, in an order of the answer's choosing."""

from dataclasses import dataclass

import numpy as np

from labkit.checking.outputs import Outputs, Wrong
from labkit.checking.rules.base import TOLERANCE, Rule


@dataclass(frozen=True)
class ColumnsByWord(Rule):
    """The output `labels` lists `words`, and the column under each is its column of `expected`."""

    labels: str
    words: list[str]
    expected: np.ndarray

    def enforce(self, outputs: Outputs) -> None:
        found = outputs.words(self.labels)
        if stray := [word for word in found if word not in self.words]:
            sentence = f"Your {self.labels} holds something that is not one of the words."
            raise Wrong(sentence, f"{stray[0][:30]!r} is not one of the words.")
        if lacking := [word for word in self.words if word not in found]:
            raise Wrong(f"Your {self.labels} lacks a word.", f"It lacks {lacking[0]!r}.")
        if len(set(found)) < len(found):
            raise Wrong(f"Your {self.labels} lists a word twice.")
        expected = self.expected[:, [self.words.index(word) for word in found]]
        off = ~(np.abs(outputs[self.output] - expected) <= TOLERANCE).all(axis=0)
        if off.any():
            sentence = f"In your {self.output}, the column for a word is wrong."
            raise Wrong(sentence, f"The column for {found[off.argmax()]!r} is wrong.")
