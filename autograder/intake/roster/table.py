"""Read a table as an LMS wrote it, or as a spreadsheet saved it again."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import charset_normalizer

from autograder.course.errors import UserError
from autograder.intake import limits
from autograder.intake.names import joined_words

Row = list[str]
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Among all code pages, a guess from a few accented names is often wrong.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_HEADER_WITHIN = 50  # rows


class Trimmed(str):
    """A cell without the spaces around it, which remembers how it came."""

    as_it_came: str


def _trimmed(cell: str) -> str:
    if cell == cell.strip():
        return cell
    trimmed = Trimmed(cell.strip())
    trimmed.as_it_came = cell
    return trimmed


@dataclass
class Table:
    """A header and rows of the same width."""

    header: Row
    rows: list[Row]
    delimiter: str
    lines: dict[int, int]  # in the file, by the `id` of each row

    def line(self, row: Row) -> int:
        return self.lines[id(row)]

    def find(self, *titles: str) -> int | None:
        """Return the column with the first of these titles, in any case or spacing."""
        headings = [joined_words(cell) for cell in self.header]
        return next((headings.index(t) for t in map(joined_words, titles) if t in headings), None)

    def find_all(self, *titles: str) -> list[int]:
        return [column for column in map(self.find, titles) if column is not None]

    def respell(self, *titles: str) -> None:
        """Restore the exact spelling of the headings that an LMS looks for."""
        for title in titles:
            if (column := self.find(title)) is not None:
                self.header[column] = title

    def insert(self, column: int, title: str, value: str = "") -> None:
        self.header.insert(column, title)
        for row in self.rows:
            row.insert(column, value)


def read_table(path: Path, kind_of: Callable[[Row, Row], str | None]) -> tuple[str, Table] | None:
    """Find the first row to which `kind_of(row, next_row)` gives a kind, and read on from it."""
    text = _read_text(path)
    csv.field_size_limit(limits.ROSTER_BYTES)  # one cell may hold a whole typed answer
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        filled = ((reader.line_num, row) for row in reader if any(map(str.strip, row)))
        top = list(islice(filled, _HEADER_WITHIN))
        for index, (line, row) in enumerate(top):
            if kind := kind_of(row, top[index + 1][1] if index + 1 < len(top) else []):
                first_line = line - sum(cell.count("\n") for cell in row)
                return kind, _table(path, text, delimiter, first_line)
    return None


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            data = stream.read(limits.ROSTER_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read the roster {path}: {error.strerror}.") from error
    if data.startswith(_WORKBOOKS):
        raise UserError(
            f"{path} is a workbook (.xlsx, .xls, .ods) or a zip. Export the roster from the LMS "
            "as CSV, or save it from your spreadsheet as 'CSV UTF-8'."
        )
    if len(data) > limits.ROSTER_BYTES:
        raise UserError(
            f"{path} is over a roster's limit of {limits.ROSTER_BYTES // limits.MB} MB."
        )
    text = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1).best()
    if text is None:
        raise UserError(f"{path} cannot be read as text. Save it as 'CSV UTF-8'.")
    return re.sub(r"\r+\n?", "\n", str(text)).strip("\ufeff\x00\x1a")


def _table(path: Path, text: str, delimiter: str, first_line: int) -> Table:
    lines = islice(io.StringIO(text), first_line - 1, None)
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    rows: list[Row] = []
    lines_read: list[int] = []
    try:
        for row in filter(any, (list(map(_trimmed, row)) for row in reader)):
            if rows and any(row[len(rows[0]) :]):
                raise csv.Error("it has more cells than the header")
            while not row[-1]:
                row.pop()
            rows.append(row)
            lines_read.append(first_line + reader.line_num - 1)
            if len(rows) * len(rows[0]) > limits.ROSTER_CELLS:
                raise UserError(
                    f"{path} is over a roster's limit of {limits.ROSTER_CELLS:,} cells."
                )
    except csv.Error as error:
        raise UserError(
            f"Line {first_line + reader.line_num - 1} of {path} is damaged ({error}). Look for a "
            "stray quote or separator, or export the roster again."
        ) from error
    padded = [row + [""] * (len(rows[0]) - len(row)) for row in rows]
    used = [column for column in range(len(rows[0])) if any(row[column] for row in padded)]
    header, *body = ([row[column] for column in used] for row in padded)
    numbers = dict(zip(map(id, body), lines_read[1:], strict=True))
    return Table(header, [row for row in body if row != header], delimiter, numbers)


def parse_number(cell: str) -> float | None:
    """Read `8.5`, `8,5`, `1,000.00` or `1.000,00`. Return None for anything else."""
    text = re.sub(r"[\s']", "", unicodedata.normalize("NFKC", cell))
    if match := re.fullmatch(r"([-+]?\d{1,3}(?:([.,])\d{3})+)(?!\2)[.,](\d+)", text):
        return float(f"{match[1].replace(match[2], '')}.{match[3]}")
    if re.fullmatch(r"[-+]?(\d+(\.\d*)?|\.\d+|\d+,(\d{1,2}|\d{4,}))([eE][-+]?\d\d?)?", text):
        return float(text.replace(",", "."))
    return None  # among them `1,000`, which is one or a thousand


def format_number(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".rstrip("0").rstrip(".")
