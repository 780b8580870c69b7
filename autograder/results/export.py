"""`lowrank export`: the LMS's roster with grades in it, the feedback zip and the term's table."""

from dataclasses import dataclass
from pathlib import Path

from autograder.commands.grade import submissions_of
from autograder.course.assignment import load_assignment
from autograder.course.errors import UserError
from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.course.settings import read_settings
from autograder.grading.job import Job
from autograder.intake.feedback_zip import feedback_name, write_feedback_zip
from autograder.intake.model import Filled, Grade
from autograder.intake.roster import fill_roster
from autograder.results.gradebook.connection import open_gradebook
from autograder.results.gradebook.ledger import Ledger
from autograder.results.gradebook.structure import record_structure
from autograder.results.publish import publish
from autograder.results.standing import OUT_OF_DATE, Standing, Standings, class_standings
from autograder.results.tables import number, term_csv


@dataclass
class Exported:
    standings: Standings
    filled: Filled
    grades_file: Path
    feedback_zip: Path | None
    not_in_zip: list[str]  # students whose page the LMS could not hand to them


def export(job: Job, system: str, roster: Path, column: str | None = None) -> Exported:
    course, name = job.course, job.assignment.name
    with course.locked():
        standings = _current_standings(job)
        if not standings.students or any(s.status == OUT_OF_DATE for s in standings.students):
            raise UserError(
                f"Some work for {name} is not graded, or its tests have changed since. "
                f"Run `lowrank grade {name}` first."
            )
        publish(job, standings)
        grades = [Grade(s.student, s.final, _comment(s)) for s in standings.students]
        filled = fill_roster(system, roster, name, job.assignment.points, grades, column)
        grades_file = course.results(name) / f"{system}-grades.csv"
        write_whole(grades_file, filled.content)
        pages = [(s.student, course.feedback(name, s.student.id)) for s in standings.students]
        feedback_zip = course.results(name) / f"{system}-feedback.zip"
        has_zip = write_feedback_zip(system, feedback_zip, pages)
    left_out = [student.id for student, _ in pages if not feedback_name(system, student)]
    return Exported(standings, filled, grades_file, feedback_zip if has_zip else None, left_out)


def export_term(course: Course) -> Path:
    settings = read_settings(course)
    with course.locked():
        term = {
            name: _current_standings(Job(course, load_assignment(course, name), settings)).students
            for name in course.assignments()
            if course.students(name)
        }
        if not term:
            raise UserError("Nothing has been handed in yet. Run `lowrank grade` first.")
        write_whole(table := course.root / "results" / "term.csv", term_csv(term))
    return table


def _current_standings(job: Job) -> Standings:
    with open_gradebook(job.course) as gradebook:
        record_structure(gradebook, job.assignment)
        return class_standings(job, submissions_of(job), Ledger(gradebook, job.assignment.name))


def _comment(standing: Standing) -> str:
    comments = list(dict.fromkeys(text for item in standing.items for text in item.comments))
    if standing.penalty:
        late = f"{number(standing.total)} before a penalty of {number(standing.penalty)}"
        comments.append(f"{late} ({standing.lateness.told}).")
    return " ".join(comments)
