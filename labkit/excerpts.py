"""Cut two long texts into labelled excerpts of about equal length."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Excerpts(NamedTuple):
    """`documents[i]` was written by `authors[labels[i]]`."""

    documents: list[str]
    labels: NDArray[np.int64]
    authors: tuple[str, str]


def sample_excerpts(
    first: tuple[str, str], second: tuple[str, str], seed: int, n_excerpts: int, length: int
) -> Excerpts:
    """Return `n_excerpts` random passages of each `(author, text)`, in reading order.

    No two passages overlap. Each is `length` characters, less any word cut in two at its ends.
    """
    if n_excerpts < 1 or length < 1:
        raise ValueError(f"n_excerpts and length must be positive, not {n_excerpts} and {length}.")
    rng = np.random.default_rng(seed)
    documents = []
    for author, text in (first, second):
        spare = len(text) - n_excerpts * length
        if spare < 0:
            raise ValueError(
                f"The text of {author} has {len(text):,} characters, too few for {n_excerpts} "
                f"excerpts of {length:,}. Use a longer text, or lower n_excerpts or length."
            )
        skipped = np.sort(rng.integers(spare + 1, size=n_excerpts))
        starts = skipped + length * np.arange(n_excerpts)
        documents += [_whole_words(text, start, start + length) for start in starts.tolist()]
    labels = np.repeat(np.arange(2, dtype=np.int64), n_excerpts)
    return Excerpts(documents, labels, (first[0], second[0]))


def _whole_words(text: str, start: int, stop: int) -> str:
    """Return text[start:stop] without half words, which would count as words of their own."""
    passage = text[start:stop]
    if start > 0 and text[start - 1] != " ":
        passage = passage.split(" ", maxsplit=1)[-1]
    if stop < len(text) and text[stop] != " ":
        passage = passage.rsplit(" ", maxsplit=1)[0]
    return passage.strip()
