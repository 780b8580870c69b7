"""Excerpts of books that do not ship with the course: any two text files, or Kant and Russell."""

import re
import unicodedata
from pathlib import Path

from labkit.excerpts import Excerpts, sample_excerpts

# Project Gutenberg keeps its main site for people, and sends programs to mirrors. This is its own.
MIRROR = "https://gutenberg.pglaf.org"
BOOK_PAGES = "https://www.gutenberg.org/ebooks"
CACHE = "~/.cache/lowrank"
EBOOK_NUMBERS = {"Kant": 4280, "Russell": 5827}
MAX_BYTES = 50_000_000  # War and Peace is about 3 MB.
TIMEOUT_SECONDS = 30

_START = re.compile(r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG.{0,300}?\*\*\*", re.IGNORECASE)
_END = re.compile(
    r"\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG|End of (?:the )?Project Gutenberg", re.IGNORECASE
)


def load_two_texts(
    first: str | Path, second: str | Path, seed: int = 0, n_excerpts: int = 50, length: int = 3000
) -> Excerpts:
    """Return `(documents, labels, authors)` from two plain-text files, named after the files.

    Project Gutenberg's header and licence, where a file has them, are left out.
    """
    one, other = (Path(path).expanduser() for path in (first, second))
    return sample_excerpts(
        (one.stem, read_book(one)), (other.stem, read_book(other)), seed, n_excerpts, length
    )


def load_kant_russell(
    folder: str | Path = CACHE,
    seed: int = 0,
    n_excerpts: int = 50,
    length: int = 3000,
    *,
    download: bool = False,
    mirror: str = MIRROR,
) -> Excerpts:
    """Return excerpts of *The Critique of Pure Reason* and *The Problems of Philosophy*.

    The books are read from `kant_4280.txt` and `russell_5827.txt` in `folder`. With
    `download=True`, one that is not there yet is fetched from `mirror` and kept for next time.
    """
    paths = []
    for author, number in EBOOK_NUMBERS.items():
        path = Path(folder).expanduser() / f"{author.lower()}_{number}.txt"
        by_hand = f"open {BOOK_PAGES}/{number} in a browser and save its plain text as {path}"
        if not path.exists():
            if not download:
                raise FileNotFoundError(
                    f"{author}'s book does not ship with the course. Pass download=True to fetch "
                    f"it, or {by_hand}."
                )
            _download(f"{mirror.rstrip('/')}/cache/epub/{number}/pg{number}.txt", path, by_hand)
        paths.append(path)
    excerpts = load_two_texts(paths[0], paths[1], seed, n_excerpts, length)
    return excerpts._replace(authors=("Kant", "Russell"))


def read_book(path: Path) -> str:
    """Return a text file on one line, without Project Gutenberg's header and licence."""
    if not path.is_file():
        raise FileNotFoundError(f"There is no file at {path}. Give the path of a .txt file.")
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is larger than {MAX_BYTES:,} bytes. Use a part of it.")
    body = _START.split(_one_line(path.read_bytes(), str(path)), maxsplit=1)[-1]
    return _END.split(body, maxsplit=1)[0].strip()


def _one_line(content: bytes, source: str) -> str:
    # JupyterLab installs this package. It is imported late so that other loaders do not need it.
    from charset_normalizer import from_bytes

    text = from_bytes(content, cp_isolation=["utf_8", "utf_16", "utf_16_le", "cp1252"]).best()
    if text is None:
        raise ValueError(f"{source} is not plain text. Save it as a .txt file in UTF-8.")
    return " ".join(unicodedata.normalize("NFC", str(text)).split())


def _download(url: str, path: Path, by_hand: str) -> None:
    # Imported late: these take longer to import than the digits take to load.
    from http.client import HTTPException
    from urllib.request import urlopen

    advice = f"You can {by_hand}, or use load_two_authors(), which works offline."
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            content = response.read(MAX_BYTES + 1)
    except (OSError, HTTPException) as error:
        raise ConnectionError(
            f"Could not download {url} ({error}). Are you offline? {advice}"
        ) from None
    # A sign-in page or half a book must never enter the cache.
    if len(content) > MAX_BYTES or not _END.search(_one_line(content, url)):
        raise ConnectionError(f"What came from {url} is not a whole Gutenberg book. {advice}")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".part")
    partial.write_bytes(content)
    partial.replace(path)
