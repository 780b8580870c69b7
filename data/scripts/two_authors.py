"""Rebuild two_authors.npz: the whole of two books, from which the loader cuts excerpts.

micromamba create -p nltk -c conda-forge --no-deps nltk_data=2022.05.27
python data/scripts/two_authors.py nltk/lib/nltk_data/corpora/gutenberg
"""

from pathlib import Path

from _common import pack_strings, save, source_argument

BOOKS = {"Austen": "austen-persuasion.txt", "Chesterton": "chesterton-brown.txt"}


def read_body(path: Path) -> str:
    """Return the book on one line, without the corpus's title line."""
    _, body = path.read_text(encoding="latin-1").split("\n", maxsplit=1)
    return " ".join(body.split())


if __name__ == "__main__":
    corpus = source_argument(__doc__)
    books = [read_body(corpus / filename) for filename in BOOKS.values()]
    save("two_authors.npz", authors=pack_strings(list(BOOKS)), books=pack_strings(books))
