"""The LMS's roster with grades in it, and the feedback zip."""

from dataclasses import dataclass
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.files import write_whole
from autograder.intake.feedback_zip import feedback_name, write_feedback_zip
from autograder.intake.roster.fill import Filled, Grade, fill_roster
from autograder.results.standing import Standing, Standings
from autograder.results.tables import number


@dataclass
class Exported:
    filled: Filled
    grades_file: Path
    feedback_zip: Path | None
    not_in_zip: list[str]  # students whose page the LMS could not give to them


def export(
    assignment: Assignment, standings: Standings, system: str, roster: Path, column: str | None
) -> Exported:
    course, name = assignment.course, assignment.name
    grades = [Grade(s.student, s.final, _comment(s)) for s in standings.students]
    filled = fill_roster(system, roster, name, assignment.points, grades, column)
    grades_file = course.results(name) / f"{system}-grades.csv"
    write_whole(grades_file, filled.content)
    pages = [(s.student, course.feedback(name, s.student.id)) for s in standings.students]
    feedback_zip = course.results(name) / f"{system}-feedback.zip"
    has_zip = write_feedback_zip(system, feedback_zip, pages)
    left_out = [student.id for student, _ in pages if not feedback_name(system, student)]
    return Exported(filled, grades_file, feedback_zip if has_zip else None, left_out)


def _comment(standing: Standing) -> str:
    comments = list(dict.fromkeys(text for item in standing.items for text in item.comments))
    if standing.penalty:
        late = f"{number(standing.total)} before a penalty of {number(standing.penalty)}"
        comments.append(f"{late} ({standing.lateness.told}).")
    return " ".join(comments)
