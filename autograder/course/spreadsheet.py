"""Write CSV that a spreadsheet opens without running anything in it."""

import csv
import io
import re
from collections.abc import Collection, Iterable

# Some spreadsheets skip leading blanks, and some take the full-width signs as well.
_FORMULA = re.compile(r"[\s\x00-\x1f\ufeff]*[=+\-@＝＋－＠]|[\t\r]")
_HARMLESS = re.compile(r"-|[-+]?[0-9]+([.,][0-9]+)?([eE][-+]?[0-9]+)?%?")
# A spreadsheet set to another separator starts a new cell at these, even inside quotes.
_AFTER_SEPARATOR = re.compile(r"([;\t\r\n])(?=[ \"]*[=+@-])")
# Without brackets, quotes, `|` or `!`, a cell can call no function and reach no other file.
_PLAIN_KEY = re.compile(r"[-+@]?[\w.@+-]*")
_CALL = re.compile(r"\w\s*\(|\||!\$?\w")
_SIGNS = re.compile(r"(?:^|(?<=[;\t\r\n]))[\s\"]*[=+\-@＝＋－＠][\s\"=+\-@＝＋－＠]*")


class Verbatim(str):
    """A cell that an LMS imports, which must reach it unchanged. No student may control it."""


def inert_html(html: str) -> Verbatim:
    """Return HTML that shows the same, and in which no spreadsheet finds a function to call."""
    if not _CALL.search(html):
        return Verbatim(html)
    return Verbatim(_SIGNS.sub(lambda signs: "".join(f"&#{ord(c)};" for c in signs[0]), html))


def csv_bytes(
    rows: Iterable[Iterable[object]],
    *,
    key_columns: Collection[int] = (),
    bom: bool = False,
    quote_all: bool = False,
) -> bytes:
    """Return UTF-8 CSV, with an apostrophe before any text that could be taken for a formula.

    None is an empty cell, and numbers keep their sign. In `key_columns`, which another program
    must match exactly, a login such as `-ada` is left as it is. `bom` tells Excel the encoding.
    """
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(
        [_inert(cell, column in key_columns) for column, cell in enumerate(row)] for row in rows
    )
    return text.getvalue().encode("utf-8-sig" if bom else "utf-8", "replace")


def _inert(cell: object, is_key: bool) -> str:
    if isinstance(cell, Verbatim):
        return cell
    text = "" if cell is None else str(cell)
    if _HARMLESS.fullmatch(text) or (is_key and _PLAIN_KEY.fullmatch(text)):
        return text
    return "'" * bool(_FORMULA.match(text)) + _AFTER_SEPARATOR.sub(r"\1'", text)
