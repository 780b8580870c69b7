"""The LMS's roster with grades in it, and the feedback zip."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.files import files_in, write_whole
from autograder.course.settings import AppliedBy
from autograder.course.submission import UPLOAD, Student, read_receipt
from autograder.intake.feedback_zip import Feedback, write_feedback_zip
from autograder.intake.lms import SYSTEMS
from autograder.intake.roster.fill import Filled, Grade, fill_roster
from autograder.results.feedback_notebook import feedback_notebook
from autograder.results.folder import feedback_page
from autograder.results.lateness import Lateness
from autograder.results.standing import Standing, Standings
from autograder.results.tables import number


@dataclass
class Exported:
    filled: Filled
    grades_file: Path
    feedback_zip: Path | None
    not_in_zip: list[str]  # students whose feedback the LMS could not give to them
    ready: set[str]  # students with a grade to send
    # Where the LMS may deduct for lateness itself:
    undecided: list[str]  # late students who wait until the settings say who deducts
    left_to_lms: list[str]  # late students who were sent with no penalty


def export(
    assignment: Assignment,
    standings: Standings,
    system: str,
    roster: Path,
    column: str | None,
    lines: Mapping[str, int],
) -> Exported:
    """`lines` has the line in the roster of each person of the class list who is in it."""
    course, name, students = assignment.course, assignment.name, standings.people
    known = {work.ids[0] for work in standings.works if work.people}
    placed = {s.student.id: lines.get(s.owner) for s in students if s.work in known}
    applied_by = assignment.settings.late.applied_by
    may_deduct = SYSTEMS[system].deducts_for_lateness and applied_by is not AppliedBy.LOWRANK
    late = [s for s in students if may_deduct and s.lateness.is_penalised]
    grades = {s.student.id: Grade(s.student, s.final, _comment(s)) for s in students}
    for standing in late:
        points = replace(standing, lateness=Lateness()).final if applied_by else None
        grades[standing.student.id] = Grade(standing.student, points)
    filled = fill_roster(
        system, roster, name, assignment.points, list(grades.values()), column, placed
    )
    grades_file = course.results(name) / f"{system}-grades.csv"
    write_whole(grades_file, filled.content)
    feedback_zip = course.results(name) / f"{system}-feedback.zip"
    packed = write_feedback_zip(
        system, feedback_zip, (_feedback(assignment, s) for s in standings.students)
    )
    # Feedback on work that the LMS named after a group reaches each member.
    shared = {work.ids[0] for work in standings.works if work.is_from_group or not work.group}
    in_zip = {
        s.student.id
        for s in students
        if s.work in packed and (s.work in shared or s.work == s.student.id)
    }
    ready = {student for student, grade in grades.items() if grade.points is not None}
    has_zip = bool(SYSTEMS[system].feedback_ending)
    return Exported(
        filled,
        grades_file,
        feedback_zip if packed else None,
        not_in_zip=[student for student in grades if has_zip and student not in in_zip],
        ready=ready,
        undecided=[] if applied_by else [s.student.id for s in late],
        left_to_lms=[s.student.id for s in late if s.student.id in ready],
    )


def _comment(standing: Standing) -> str:
    comments = list(dict.fromkeys(text for item in standing.items for text in item.comments))
    if standing.penalty:
        late = f"{number(standing.total)} before a penalty of {number(standing.penalty)}"
        comments.append(f"{late} ({standing.lateness.told}).")
    return " ".join(comments)


def _feedback(assignment: Assignment, standing: Standing) -> Feedback:
    page = functools.partial(feedback_page, assignment, standing)
    notebook = functools.partial(feedback_notebook, assignment.name, standing)
    return Feedback(_with_upload(assignment, standing.student), page, notebook)


def _with_upload(assignment: Assignment, student: Student) -> Student:
    """A receipt of format 1 does not name the upload. If there was only one, it is known."""
    course, name = assignment.course, assignment.name
    if UPLOAD in student.keys or not (label := read_receipt(course, name, student.id).from_lms):
        return student
    uploads = list(files_in(course.originals(name) / student.id / label))
    return (
        replace(student, keys=student.keys | {UPLOAD: uploads[0]}) if len(uploads) == 1 else student
    )
