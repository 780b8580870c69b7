"""Find the cells in a notebook's bytes, or say why there are none. This needs no library."""

import json
import re
from typing import Any

from labkit.notebooks.outputs import clean_bundle
from labkit.notebooks.values import as_count, as_dict, as_list, as_text

MAX_MEGABYTES = 64
MAX_SEPARATORS = 3_000_000  # commas and opening brackets: they bound the parser's memory
MAX_NESTING = 100
MAX_CELLS = 10_000
MAX_LINES = 100_000
MAX_WORDS = 2_000_000
MAX_CODE_CHARACTERS = 5_000_000

_TOO_DEEP = f"its JSON is nested more than {MAX_NESTING} levels deep"
# Told from the first bytes of a file that did not parse. The first match counts.
_OTHER_FORMATS = {
    rb"\A\s*%PDF": "a PDF",
    rb"\APK\x03\x04": "a zip archive or an Office document",
    rb"\A(\x1f\x8b|Rar!|7z\xbc\xaf)": "a compressed archive",
    rb"\A(\x89PNG|\xff\xd8\xff|GIF8)": "an image",
    rb"\A(\{\\rtf|\xd0\xcf\x11\xe0)": "a word processor's document",
    rb"\A\x05\x16\x07": "a macOS companion file",
    rb"\Aversion https://git-lfs": "a Git LFS pointer",
    rb"(?i)\A[^{<]{0,20}<(!doctype html|html|head|meta|body|div|!--)": "an HTML page",
    rb"\A[^{]*\\documentclass": "a LaTeX export",
    rb"\A(\[InternetShortcut\]|https?://)": "a link",
    rb"(?m)\A(?!\W{0,9}\{)(?s:.*)^```": "a Markdown export",
    rb"(?m)^(def \w+\(|import \w|from [\w.]+ import |# In\[|# %%)": "a Python script",
}


class Unreadable(Exception):
    """The file cannot be read as a notebook. The message is the cause, as a clause."""


def read_document(content: bytes) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """Return the `plain_cell`s and the metadata, whichever version or editor saved them."""
    document = _parse(content)
    entries = _cell_entries(document)
    _refuse_over(len(entries), MAX_CELLS, "cells")
    cells = [cell for cell in map(plain_cell, entries) if cell is not None]
    if not cells:
        raise Unreadable("the notebook has no cells")
    _refuse_over(sum(cell["source"].count("\n") + 1 for cell in cells), MAX_LINES, "lines")
    words = sum(len(cell["source"].split(maxsplit=MAX_WORDS)) for cell in cells)
    _refuse_over(words, MAX_WORDS, "words")
    code = sum(len(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    _refuse_over(code, MAX_CODE_CHARACTERS, "characters of code")
    return cells, as_dict(document.get("metadata"))


def plain_cell(entry: Any) -> dict[str, Any] | None:
    """Give a cell of nbformat 3 or 4 a type, an id, metadata, a source and attachments.

    Its other fields stay as they are. Return None if the entry is no cell at all.
    """
    if not isinstance(entry, dict) or not {"cell_type", "source", "input"} & entry.keys():
        return None
    source = as_text(entry.get("source")) or as_text(entry.get("input"))
    source = source.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    if entry.get("cell_type") == "heading":
        source = f"{'#' * min(as_count(entry.get('level')) or 1, 6)} {source}"
    metadata, attached = as_dict(entry.get("metadata")), as_dict(entry.get("attachments"))
    bundles = {as_text(name): clean_bundle(data) for name, data in attached.items()}
    return entry | {
        "cell_type": _cell_type(entry),
        "id": as_text(entry.get("id")) or as_text(metadata.get("id")),  # where Colab keeps it
        "metadata": metadata,
        "source": source,
        "attachments": {name: bundle for name, bundle in bundles.items() if bundle},
    }


def _cell_type(entry: dict[str, Any]) -> str:
    stated = as_text(entry.get("cell_type")).strip().lower()
    if stated in ("code", "markdown", "raw"):
        return stated
    if {"outputs", "execution_count", "input"} & entry.keys():
        return "code"
    return "markdown"


def _refuse_over(count: float, limit: int, things: str) -> None:
    if count > limit:
        raise Unreadable(f"it has more than the limit of {limit:,} {things}")


def _parse(content: bytes) -> dict[str, Any]:
    _refuse_over(len(content) / 2**20, MAX_MEGABYTES, "MB")
    if len(content) > MAX_SEPARATORS:
        _refuse_over(sum(map(content.count, b",[{")), MAX_SEPARATORS, "commas and brackets")
    try:
        document = json.loads(content, strict=False)
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None
    except ValueError as error:
        raise Unreadable(_diagnose(content, error)) from None
    _check_nesting(document)
    return as_dict(document)


def _check_nesting(document: Any) -> None:
    level = [document] if isinstance(document, dict | list) else []
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if type(child) in (dict, list)
        ]
    if level:
        raise Unreadable(_TOO_DEEP)


def _cell_entries(document: dict[str, Any]) -> list[Any]:
    if isinstance(document.get("cells"), list):
        return document["cells"]
    if sheets := as_list(document.get("worksheets")):  # nbformat 3
        return [cell for sheet in sheets for cell in as_list(as_dict(sheet).get("cells"))]
    raise Unreadable("it is JSON with no list of cells, not a notebook")


def _diagnose(content: bytes, error: ValueError) -> str:
    if not content.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe"):
        return "the file is empty"
    head = content[:8192].replace(b"\0", b"")
    for pattern, name in _OTHER_FORMATS.items():
        if re.search(pattern, head):
            return f"it is {name}, not a notebook"
    if re.search(rb"(?m)^<{7} ", content):
        return "it holds the markers of an unresolved Git merge conflict"
    if not re.match(rb"\W{0,20}\{", head):
        return "it is not a notebook: it does not start as JSON does"
    if _is_cut_off(error):
        return "its JSON is cut off"
    if isinstance(error, UnicodeDecodeError):
        return f"it is not saved as UTF-8 (byte {error.start:,}); save it again from Jupyter"
    if isinstance(error, json.JSONDecodeError):
        return f"its JSON is damaged at line {error.lineno:,}, column {error.colno:,}"
    return "its JSON holds a number that is too long"


def _is_cut_off(error: ValueError) -> bool:
    if isinstance(error, UnicodeDecodeError):
        return error.end == len(error.object)
    if not isinstance(error, json.JSONDecodeError):
        return False
    rest = error.doc[error.pos :].rstrip("\0 \r\n")
    return error.msg.startswith("Unterminated") or bool(re.fullmatch(r"[\w\\.+-]{0,12}", rest))
