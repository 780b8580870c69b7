"""Put an assignment's grades into the LMS's own roster, ready to import."""

import html
import math
import re
from collections import defaultdict
from pathlib import Path

from autograder.course.errors import UserError
from autograder.course.spreadsheet import csv_bytes
from autograder.intake.columns import ask_for_column, choose_column
from autograder.intake.gradebooks import GRADEBOOKS, Gradebook
from autograder.intake.gradebooks.base import Column
from autograder.intake.matching import Matches, match_students
from autograder.intake.model import Filled, Grade
from autograder.intake.table import Row, format_number, parse_number, read_table

__all__ = ["Filled", "Grade", "fill_roster"]

_EXCUSED = {"ex", "excused", "exempt", "n/a"}
_DECIMAL_COMMA = re.compile(r"^(-?\d+),(\d\d?)$")
_OUR_COMMENT = re.compile(r"<p>Autograder: .*?</p>", re.DOTALL)


def fill_roster(
    system: str,
    roster: Path,
    assignment: str,
    max_points: float,
    grades: list[Grade],
    column: str | None = None,
) -> Filled:
    """Return the roster as UTF-8 CSV with one column filled, and what to tell the instructor."""
    book = _open(system, roster)
    notes: list[str] = []
    rows = _student_rows(book, roster, notes)
    target = _target(system, book, assignment, max_points, column, notes)
    factor = _scale(target, max_points, notes)
    matches = match_students(system, book, rows, [grade.student for grade in grades])
    _check_overlap(system, book, roster, grades, matches)
    notes += matches.notes + _enter_grades(book, target, factor, grades, matches)
    table = [book.table.header, *book.table.rows]
    return Filled(
        content=csv_bytes(
            table, key_columns=book.identifiers, bom=book.bom, quote_all=book.quote_all
        ),
        column=book.table.header[target.index],
        matched=len(matches.found),
        not_in_roster=[grade.student for grade in grades if grade.student.id not in matches.found],
        not_submitted=[member.label for member in matches.absent if member.name != "Student, Test"],
        notes=notes,
    )


def _system_of(row: Row, below: Row) -> str | None:
    return next((name for name, book in GRADEBOOKS.items() if book.is_header(row, below)), None)


def _open(system: str, path: Path) -> Gradebook:
    if system not in GRADEBOOKS:
        raise UserError(f"Cannot export to {system!r}. Choose {', '.join(sorted(GRADEBOOKS))}.")
    steps = f"{system.title()} gives it under {GRADEBOOKS[system].export_steps}."
    found = read_table(path, _system_of)
    if found is None:
        raise UserError(f"{path} has no header row of a {system.title()} roster. {steps}")
    kind, table = found
    if kind != system:
        raise UserError(
            f"{path} looks like a {kind.title()} roster. Use --to {kind}, or give the "
            f"{system.title()} roster. {steps}"
        )
    return GRADEBOOKS[system](table)


def _student_rows(book: Gradebook, path: Path, notes: list[str]) -> list[Row]:
    """Undo what a spreadsheet does to ids and numbers, and drop rows that are nobody's."""
    preamble = set(map(id, book.preamble))
    kept, students = [], []
    for row in book.table.rows:
        for index in book.identifiers:
            row[index] = re.sub(r"^'?(\d+)(?:[.,]0+)?$", r"\1", row[index])
        row[:] = [
            cell if "section" in title.lower() else _DECIMAL_COMMA.sub(r"\1.\2", cell)
            for title, cell in zip(book.table.header, row, strict=True)
        ]
        if re.fullmatch(r"(?i)\d[.,]\d+e\+\d+", book.key(row)):
            raise UserError(
                f"A spreadsheet has rounded the id {book.key(row)} in {path}. Export the roster "
                "again, and give it without saving it from a spreadsheet."
            )
        if id(row) in preamble:
            kept.append(row)
        elif book.is_student(row):
            kept.append(row)
            students.append(row)
        else:
            notes.append(
                f"Left out a row that is not a student's: {' '.join(filter(None, row))[:80]!r}."
            )
    if not students:
        raise UserError(f"{path} lists no students. Export it again: {book.export_steps}.")
    book.table.rows = kept
    return students


def _target(
    system: str,
    book: Gradebook,
    assignment: str,
    max_points: float,
    asked: str | None,
    notes: list[str],
) -> Column:
    columns, header = book.columns(), book.table.header
    if system == "moodle" and len(columns) == 1 and not asked:
        column: Column | None = columns[0]
    else:
        column = choose_column(columns, header, assignment, asked)
    if column:
        book.check(column)
        return column
    title = asked or assignment
    if system == "moodle" or book.table.find(title) is not None:
        raise ask_for_column(columns, header, title, can_add=False)
    column, advice = book.add_column(title, max_points)
    notes.append(f"The roster had no column for {title!r}, so one was added. {advice}")
    return column


def _scale(column: Column, max_points: float, notes: list[str]) -> float:
    """Return the factor that keeps each student's percentage under the LMS's maximum."""
    if not column.maximum:
        notes.append(
            f"The roster gives no maximum for {column.title!r}. Check that it is out of "
            f"{format_number(max_points)} in the LMS."
        )
        return 1
    theirs = parse_number(column.maximum)
    if theirs is None or theirs < 0:
        raise UserError(
            f"Cannot tell what number the maximum {column.maximum!r} of {column.title!r} is. "
            "Write it in the roster with no thousands separator, like 1000 or 12.5."
        )
    if format_number(theirs) == format_number(max_points):
        return 1
    scaled = theirs > 0 and max_points > 0
    notes.append(
        f"{column.title!r} is out of {format_number(theirs)} in the LMS and "
        f"{format_number(max_points)} here, so points were "
        + ("scaled to keep each percentage." if scaled else "sent as they are.")
    )
    return theirs / max_points if scaled else 1


def _check_overlap(
    system: str, book: Gradebook, path: Path, grades: list[Grade], matches: Matches
) -> None:
    own = [grade.student for grade in grades if grade.student.system == system]
    if not own or matches.notes or any(student.id in matches.found for student in own):
        return
    if system == "moodle":
        raise UserError(
            f"No participant number in {path} is in the download, so it is probably the "
            f"worksheet of another assignment. This one's is under {book.export_steps}."
        )
    if system == "brightspace" and not book.names:
        raise UserError(
            f"A Brightspace download is matched by name, and {path} has no names. "
            f"Export it again: {book.export_steps}."
        )
    if system == "canvas" and own[0].keys.get("canvas_id", "").startswith("anon_"):
        raise UserError(
            "These submissions were downloaded with anonymous grading on, and Canvas's roster "
            "does not hold their anonymous ids. Enter the grades in SpeedGrader."
        )


def _enter_grades(
    book: Gradebook, column: Column, factor: float, grades: list[Grade], matches: Matches
) -> list[str]:
    outcomes = defaultdict(list)
    for grade in grades:
        for member in matches.found.get(grade.student.id, []):
            for row in member.rows:
                if outcome := _enter(book, row, column, factor, grade):
                    outcomes[outcome].append(member.label)
    return [f"{outcome}: {'; '.join(labels)}." for outcome, labels in outcomes.items()]


def _enter(book: Gradebook, row: Row, column: Column, factor: float, grade: Grade) -> str | None:
    """Write one grade where that is right, and return anything worth saying about it."""
    before = row[column.index]
    if before.lower() in _EXCUSED:
        return "Excused in the LMS, and left so"
    if grade.points is None or not math.isfinite(grade.points):
        return "Not ready, so the grade in the roster stays" if before else None
    if book.changeable is not None and row[book.changeable].lower() in ("no", "nein"):
        return "Locked in the LMS, so not sent"
    points = round(grade.points * factor, 2)
    row[column.index] = format_number(points)
    _restore_zeros(book, row, grade)
    if book.comment is not None:
        ours = html.escape(grade.comment, quote=False).replace("\n", "<br>")
        theirs = _OUR_COMMENT.sub("", row[book.comment])
        row[book.comment] = theirs + (f"<p>Autograder: {ours}</p>" if ours else "")
    if not 0 <= points <= (parse_number(column.maximum) or math.inf):
        return "Below 0 or above the maximum, which the LMS may skip or cap"
    if parse_number(before) not in (None, points):
        return "Had another grade in the roster, now replaced"
    return None


def _restore_zeros(book: Gradebook, row: Row, grade: Grade) -> None:
    """Give a numeric username back the leading zeros that a spreadsheet took."""
    key = grade.student.keys.get(book.student_key, "")
    if key.isdecimal() and key.lstrip("0") == row[book.identifiers[0]]:
        row[book.identifiers[0]] = key
