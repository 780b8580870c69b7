"""Put an assignment's grades into the LMS's own roster, ready to import."""

import html
import math
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.course.errors import UserError
from autograder.course.spreadsheet import Verbatim, csv_bytes, inert_html
from autograder.course.submission import Student
from autograder.intake.lms import BY_ROSTER_HEADER, SYSTEMS
from autograder.intake.roster.base import Column, Roster
from autograder.intake.roster.columns import ask_for_column, choose_column
from autograder.intake.roster.matching import Matches, match_students
from autograder.intake.roster.table import Row, Trimmed, format_number, parse_number, read_table

_EXCUSED = {"ex", "excused", "exempt"}
_NOT_ASSIGNED = "n/a"
ROUNDED = re.compile(r"(?i)\d[.,]\d+e\+\d+")
_DECIMAL_COMMA = re.compile(r"^(-?\d+),(\d\d?)$")
# In a worksheet that it writes, Moodle removes tags and ends each paragraph with three spaces.
_OUR_COMMENT = re.compile(r"<p>Autograder: .*?</p>|Autograder: .*?(?: {3}|$)", re.DOTALL)


@dataclass(frozen=True)
class Grade:
    """A student's result. `points` is None while it is not ready to be sent."""

    student: Student
    points: float | None
    comment: str = ""


@dataclass
class Filled:
    """A roster with grades in it, and an account of who was matched."""

    content: bytes
    column: str
    not_in_roster: list[Student]
    not_submitted: list[str]
    notes: list[str]


def fill_roster(
    system: str,
    path: Path,
    assignment: str,
    max_points: float,
    grades: list[Grade],
    column: str | None = None,
    lines: Mapping[str, int | None] = {},
) -> Filled:
    """Return the roster as UTF-8 CSV with one column filled, and what to tell the instructor."""
    students = [grade.student for grade in grades]
    roster, matches, notes = open_matched(system, path, students, lines)
    _restore_decimal_points(roster)
    hand_ins = (roster.hand_in(members[0].rows[0]) for members in matches.found.values())
    if unread := sum(not hand_in.is_readable for hand_in in hand_ins if hand_in):
        notes.append(
            f"The status or time of {unread} students cannot be read, so late work and drafts may "
            "be among them. Download the roster again with the LMS set to English."
        )
    target = _target(roster, assignment, max_points, column, notes)
    factor = _scale(target, max_points, notes)
    notes += matches.notes + _enter_grades(roster, target, factor, grades, matches)
    return Filled(
        content=_content(roster),
        column=roster.table.header[target.index],
        not_in_roster=[student for student in students if student.id not in matches.found],
        not_submitted=[m.label for m in matches.absent if m.name not in roster.test_students],
        notes=notes,
    )


def open_matched(
    system: str, path: Path, students: list[Student], lines: Mapping[str, int | None] = {}
) -> tuple[Roster, Matches, list[str]]:
    """Return the roster, each student's rows in it, and what to tell the instructor."""
    roster = _open(system, path)
    notes: list[str] = []
    roster.index(student_rows(roster, path, notes), students)
    matches = match_students(roster, students, lines)
    _check_overlap(system, roster, path, students, matches)
    return roster, matches, notes


def _content(roster: Roster) -> bytes:
    table, imported = [roster.table.header, *roster.table.rows], roster.imported()
    for row in roster.table.rows:
        for index in imported:
            cell = row[index]
            row[index] = Verbatim(cell.as_it_came if isinstance(cell, Trimmed) else cell)
        if roster.comment is not None:
            row[roster.comment] = inert_html(row[roster.comment])
    return csv_bytes(
        table, key_columns=roster.identifiers, bom=roster.bom, quote_all=roster.quote_all
    )


def _restore_decimal_points(roster: Roster) -> None:
    """A spreadsheet that saves with another separator also gives grades a decimal comma."""
    if roster.table.delimiter != ",":
        for column in filter(lambda column: column.maximum, roster.columns()):
            for row in roster.table.rows:
                row[column.index] = _DECIMAL_COMMA.sub(r"\1.\2", row[column.index])


def system_of(row: Row, below: Row) -> str | None:
    return next((lms.name for lms in BY_ROSTER_HEADER if lms.roster.is_header(row, below)), None)


def _open(system: str, path: Path) -> Roster:
    steps = f"{system.title()} gives it under {SYSTEMS[system].roster.export_steps}."
    found = read_table(path, system_of)
    if found is None:
        raise UserError(f"{path} has no header row of a {system.title()} roster. {steps}")
    kind, table = found
    if kind != system:
        raise UserError(
            f"{path} looks like a {kind.title()} roster. Use --to {kind}, or give the "
            f"{system.title()} roster. {steps}"
        )
    return SYSTEMS[system].roster(table)


def student_rows(roster: Roster, path: Path, notes: list[str]) -> list[Row]:
    """Undo what a spreadsheet does to ids, and drop rows of no student."""
    preamble = set(map(id, roster.preamble))
    kept, students = [], []
    for row in roster.table.rows:
        for index in roster.identifiers:
            row[index] = re.sub(r"^'?(\d+)(?:[.,]0+)?$", r"\1", row[index])
        if ROUNDED.fullmatch(rounded := roster.key(row)):
            raise UserError(
                f"A spreadsheet has rounded the id {rounded} in line {roster.table.line(row)} of "
                f"{path}. Export the roster again, and do not save it from a spreadsheet."
            )
        if id(row) in preamble:
            kept.append(row)
        elif roster.is_student(row):
            kept.append(row)
            students.append(row)
        else:
            notes.append(
                f"Left out a row that is not a student's: {' '.join(filter(None, row))[:80]!r}."
            )
    if not students:
        raise UserError(f"{path} lists no students. Export it again: {roster.export_steps}.")
    roster.table.rows = kept
    return students


def check_column(roster: Roster, assignment: str, max_points: float, asked: str | None) -> None:
    """Refuse a roster that cannot be filled, before anything is kept from it."""
    _scale(_target(roster, assignment, max_points, asked, []), max_points, [])


def _target(
    roster: Roster,
    assignment: str,
    max_points: float,
    asked: str | None,
    notes: list[str],
) -> Column:
    columns, header = roster.columns(), roster.table.header
    if roster.one_assignment and len(columns) == 1 and not asked:
        column: Column | None = columns[0]
    else:
        column = choose_column(columns, header, assignment, asked)
    if column:
        roster.check(column)
        return column
    title = asked or assignment
    if roster.one_assignment or roster.table.find(title) is not None:
        raise ask_for_column(columns, header, title, can_add=False)
    column, advice = roster.add_column(title, max_points)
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
    system: str, roster: Roster, path: Path, students: list[Student], matches: Matches
) -> None:
    own = [student for student in students if student.system == system]
    if not own or matches.notes or any(student.id in matches.found for student in own):
        return
    if error := roster.why_nobody_found(path, own[0]):
        raise UserError(error)


def _enter_grades(
    roster: Roster, column: Column, factor: float, grades: list[Grade], matches: Matches
) -> list[str]:
    outcomes = defaultdict(list)
    for grade in grades:
        for member in matches.found.get(grade.student.id, []):
            for row in member.rows:
                if outcome := _enter(roster, row, column, factor, grade):
                    outcomes[outcome].append(member.label)
    return [f"{outcome}: {'; '.join(labels)}." for outcome, labels in outcomes.items()]


def _enter(roster: Roster, row: Row, column: Column, factor: float, grade: Grade) -> str | None:
    """Write one grade where that is right, and return what to tell the instructor."""
    before = row[column.index]
    if before.lower() in _EXCUSED:
        return "Excused in the LMS, and left so"
    if before.lower() == _NOT_ASSIGNED:
        return "The LMS has not assigned this work to them (N/A), so not sent"
    if grade.points is None or not math.isfinite(grade.points):
        return "Not ready, so the grade in the roster stays" if before else None
    if roster.is_locked(row):
        return "Locked in the LMS, so not sent"
    points = round(grade.points * factor, 2)
    row[column.index] = format_number(points)
    _restore_zeros(roster, row, grade)
    if roster.comment is not None:
        ours = html.escape(re.sub(" +", " ", grade.comment), quote=False).replace("\n", "<br>")
        theirs = _OUR_COMMENT.sub("", row[roster.comment]).strip()
        row[roster.comment] = theirs + (f"<p>Autograder: {ours}</p>" if ours else "")
    if not 0 <= points <= (parse_number(column.maximum) or math.inf):
        return "Below 0 or above the maximum, which the LMS may skip or cap"
    if parse_number(before) not in (None, points):
        return "Had another grade in the roster, now replaced"
    return None


def _restore_zeros(roster: Roster, row: Row, grade: Grade) -> None:
    """Give a numeric username back the leading zeros that a spreadsheet took."""
    key = grade.student.keys.get(roster.student_key, "")
    if key.isdecimal() and key.lstrip("0") == row[roster.identifiers[0]]:
        row[roster.identifiers[0]] = key
