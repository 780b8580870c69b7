"""`is_tfidf`: whether a table of weights can come from counts.

Wrong answers of one bit can agree by chance, so a hint says only what is true of all its cases.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import size
from autograder.exercises.spec import Exercise, Input, section
from autograder.exercises.verifying import decides, in_secret_order
from autograder.specs.text.vectors import frequencies, holders
from labkit.checking.recording import Criterion
from solutions.arrays import Matrix, Vector

Tables = Iterator[tuple[str, Matrix, Vector]]
VISIBLE, HIDDEN = "tables with no column of zeros", "tables with columns of zeros"


def corpus(rng: Generator, n: int = 0, d: int = 0) -> Matrix:
    """Return counts with a private word, and with no word in every document or in none."""
    n, d = n or size(rng, 4, 6), d or size(rng, 6, 8)
    is_used = np.add.outer(rng.permutation(n), rng.permutation(d)) % 3 > 0
    is_used[:, -1] = np.arange(n) == rng.integers(n)
    return rng.integers(2, 6, (n, d)) * is_used


def of(counts: Matrix) -> tuple[Matrix, Vector]:
    return solutions.tfidf(counts), counts.sum(axis=1).round().astype(int)


def with_words(rng: Generator, counts: Matrix, *columns: Vector | int) -> Matrix:
    """Return the counts with these further columns, all in a random order."""
    added = [np.broadcast_to(column, len(counts)) for column in columns]
    return rng.permutation(np.column_stack([counts, *added]), axis=1)


def moved(counts: Matrix, amount: float) -> Matrix:
    """Move an amount between two words of the first document, which keeps its length."""
    changed = counts.astype(float)
    changed[0, np.flatnonzero(counts[0])[:2]] += [-amount, amount]
    return changed


def possible(rng: Generator) -> Tables:
    for _ in range(2):
        yield "the weights of wide counts", *of(corpus(rng))
        yield "the weights of tall counts", *of(corpus(rng, 7, 5))
        yield "an empty document", *of(np.insert(corpus(rng), size(rng, 0, 4), 0, axis=0))
    yield "the weights of square counts", *of(corpus(rng, 5, 5))
    counts = corpus(rng)
    yield "a document of one word", *of(np.vstack([counts, np.eye(counts.shape[1])[0]]))
    yield "a repeated document", *of(np.vstack([counts, counts[0]]))
    yield "a word of its own in each document", *of(np.diag(rng.integers(1, 9, 4)))
    yield "one word, and an empty document", *of(np.array([[size(rng, 1, 5)], [0], [2]]))
    T, lengths = of(corpus(rng))
    yield "documents that were written out twice", T, 2 * lengths
    T, lengths = of(2 * corpus(rng))
    yield "even counts, with half the lengths", T, lengths // 2


def impossible(rng: Generator) -> Tables:
    for amount in (0.5, 0.3):
        yield "fractional counts with the right sum", *of(moved(corpus(rng), amount))
    counts = corpus(rng)
    yield "a negative count, with the right sum", *of(moved(counts, counts.max() + 1))
    counts = corpus(rng)
    yield "a negative count, with the right sum", *of(moved(counts, counts.max() + 2))
    T, lengths = of(corpus(rng))
    yield "doubled weights", 2 * T, lengths
    yield "halved weights, for doubled lengths", T / 2, 2 * lengths
    yield "logarithms to base 2", T / np.log(2), lengths
    yield "a positive weight in an empty document", T, np.append(0, lengths[1:])
    yield "a row of zeros for a document with words", *with_blank_row(corpus(rng))
    counts = corpus(rng)
    T, lengths = of(counts)
    yield "1 added to the IDF", T + frequencies(counts), lengths
    yield "the private word's column removed", T[:, :-1], lengths
    everywhere = rng.uniform(0.05, 0.2, len(T))
    yield "a column with no zero", np.column_stack([T, everywhere]), lengths
    counts = corpus(rng)
    T, lengths = of(np.column_stack([counts, rng.integers(1, 5, len(counts))]))
    yield "a table that has lost its column of zeros", T[:, :-1], lengths


def with_blank_row(counts: Matrix) -> tuple[Matrix, Vector]:
    T, lengths = of(np.insert(counts, 0, 0, axis=0))
    return T, np.append(3, lengths[1:])


def with_zero_columns(rng: Generator) -> Tables:
    counts = corpus(rng)
    common = rng.integers(2, 5, len(counts))
    once = np.append(1, common[1:])
    yield "an unused word", *of(with_words(rng, counts, 0))
    yield "an unused word and an empty document", *of(np.pad(corpus(rng), (0, 1)))
    yield "a word in every document", *of(with_words(rng, counts, common))
    yield "two words in every document", *of(with_words(rng, counts, common, once))
    yield "a word in every document, and two unused", *of(with_words(rng, counts, once, 0, 0))
    yield "only zeros, and no empty document", np.zeros((3, 2)), rng.integers(1, 9, 3)
    yield "only zeros, and only empty documents", np.zeros((2, 3)), np.zeros(2, dtype=int)
    yield "a single document", *of(rng.integers(1, 5, (1, 4)))

    yield "only zeros, and one empty document", np.zeros((3, 2)), rng.permutation([0, 2, 5])
    for label, unseen in {
        "unseen words in all documents but one": np.append(common[1:], 0),
        "unseen words in one document": np.append(2, 0 * common[1:]),
        "one document too short for its weights": np.append(-1, common[1:]),
        "every document too short for its weights": -np.ones_like(common),
    }.items():
        T, lengths = of(np.column_stack([counts, unseen]))
        yield f"columns of zeros, and {label}", with_words(rng, T[:, :-1], 0, 0), lengths
    fractional = with_words(rng, moved(counts, 0.4), common)
    yield "a word in every document, and fractional counts", *of(fractional)


def inputs(rng: Generator) -> Iterator[Input]:
    groups = {VISIBLE: [*possible(rng), *impossible(rng)], HIDDEN: [*with_zero_columns(rng)]}
    return in_secret_order(rng, groups)


IS_TFIDF = Exercise(
    solutions.is_tfidf,
    returns=["answer"],
    section=section("Term frequency and document frequency", 8),
    criteria=(Criterion(VISIBLE, 3), Criterion(HIDDEN, 2, needs=VISIBLE)),
    inputs=inputs,
    rules=decides,
)


def visible_counts(T: Matrix, lengths: Vector) -> Matrix:
    idf = np.log(len(T) / np.maximum(holders(T), 1))
    return T * lengths[:, None] / np.where(idf > 0, idf, np.inf)


@IS_TFIDF.mistake("always True", "You say True for tables that no counts can give.")
def tfidf_always(T: Matrix, lengths: Vector) -> bool:
    return True


@IS_TFIDF.mistake(
    "always False",
    "You say False for tables that do come from counts. Do you allow for rounding, and for "
    "empty documents?",
)
def tfidf_never(T: Matrix, lengths: Vector) -> bool:
    return False


one_kind = IS_TFIDF.mistake(
    "one meaning for every column of zeros",
    "You reject possible tables that have a column of zeros. Which two kinds of word give such a "
    "column? One table may have both kinds.",
)


@one_kind
def tfidf_without_common_words(T: Matrix, lengths: Vector) -> bool:
    is_complete = np.allclose(visible_counts(T, lengths).sum(axis=1), lengths)
    return is_complete and solutions.is_tfidf(T, lengths)


@one_kind
def tfidf_without_both_kinds(T: Matrix, lengths: Vector) -> bool:
    unseen = lengths - visible_counts(T, lengths).round().sum(axis=1)
    fills_each = not unseen.any() or unseen.min() >= np.sum(~T.any(axis=0))
    return fills_each and solutions.is_tfidf(T, lengths)


@IS_TFIDF.mistake(
    "unseen words with no column",
    "You accept tables that have no column of zeros, although their weights account for only some "
    "of the words of a document. In which column would its other words be counted?",
)
def tfidf_with_another_column(T: Matrix, lengths: Vector) -> bool:
    return solutions.is_tfidf(np.column_stack([T, np.zeros(len(T))]), lengths)


@IS_TFIDF.mistake(
    "unseen words in only some documents",
    "You accept tables in which the weights account for all the words of some documents, but not "
    "of others. What weight would the remaining words have?",
)
def tfidf_any_remainder(T: Matrix, lengths: Vector) -> bool:
    counts = visible_counts(T, lengths)
    fits = np.allclose(counts, counts.round()) and np.all(counts.round().sum(axis=1) <= lengths)
    return bool(fits and not T.any(axis=0).all()) or solutions.is_tfidf(T, lengths)


@IS_TFIDF.mistake(
    "fractional counts", "You accept tables that need a word to occur a fractional number of times."
)
def tfidf_of_fractions(T: Matrix, lengths: Vector) -> bool:
    return solutions.is_tfidf(T, 10 * lengths)


@IS_TFIDF.mistake("negative counts", "You accept tables with a negative weight.")
def tfidf_of_negatives(T: Matrix, lengths: Vector) -> bool:
    return bool(T.min() < 0) or solutions.is_tfidf(T, lengths)
