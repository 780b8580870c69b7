"""Repeat the Kant and Russell experiment of Jong-Han Kim's lecture on 20 samplings of excerpts.

    python data/scripts/kant_russell.py FOLDER [--download]

FOLDER holds kant_4280.txt and russell_5827.txt. The recipe is TF-IDF, standardise, PCA with two
components. It is run on all words, then on the words that occur in two or more excerpts.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import linprog

from labkit.datasets import load_kant_russell
from solutions import count_matrix, lsi, tfidf

SAMPLINGS = 20


def separable(Z: np.ndarray, labels: np.ndarray) -> bool:
    """Return whether some straight line has all of one author on each side of it."""
    signed = np.column_stack([Z, np.ones(len(Z))]) * (2 * labels - 1)[:, None]
    # Such a line exists exactly when signed @ line >= 1 has a solution.
    return linprog(np.zeros(3), -signed, -np.ones(len(Z)), bounds=(None, None)).success


def largest_share(Z: np.ndarray) -> float:
    """Return the largest share of a component's variance that comes from one excerpt."""
    return float(np.max(Z**2 / np.sum(Z**2, axis=0)))


def report(folder: Path, download: bool) -> None:
    """Print one line a sampling, then how often each vocabulary separated the authors."""
    print(f"{'':4}{'all words':>32}{'in two or more excerpts':>32}")
    print("seed" + f"{'words':>10}{'separated':>11}{'top share':>11}" * 2)
    successes = np.zeros(2, dtype=int)
    for seed in range(SAMPLINGS):
        documents, labels, _ = load_kant_russell(folder, seed, download=download)
        counts, _ = count_matrix(documents)
        shared = counts[:, np.count_nonzero(counts, axis=0) >= 2]
        line = f"{seed:4}"
        for recipe, kept in enumerate((counts, shared)):
            Z = lsi(tfidf(kept), 2)
            separated = separable(Z, labels)
            successes[recipe] += separated
            line += f"{kept.shape[1]:10}{'yes' if separated else 'no':>11}{largest_share(Z):11.0%}"
        print(line)
    print(f"All words: separated in {successes[0]} of {SAMPLINGS}.")
    print(f"Words in two or more excerpts: separated in {successes[1]} of {SAMPLINGS}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--download", action="store_true", help="fetch a book that is missing")
    arguments = parser.parse_args()
    try:
        report(arguments.folder, arguments.download)
    except (OSError, ValueError) as error:
        raise SystemExit(str(error)) from None
