"""Write an assignment's folder in `results/`: scores, feedback pages and the report."""

from pathlib import Path

from autograder.course.files import digest, digest_of_files, files_in, write_whole
from autograder.course.spreadsheet import csv_bytes
from autograder.grading.job import Job
from autograder.intake.collect import Collected
from autograder.results.pages import render
from autograder.results.report import report_html
from autograder.results.standing import Standings
from autograder.results.tables import scores_csv


def publish(job: Job, standings: Standings, collected: Collected | None = None) -> None:
    course, assignment = job.course, job.assignment
    folder = course.results(assignment.name)
    write_whole(folder / "scores.csv", scores_csv(assignment, standings.students))
    _write_feedback(job, standings)
    everyone = {path.name for path in course.root.glob("submitted/[!.]*") if path.is_dir()}
    absent = sorted(everyone - {standing.student.id for standing in standings.students})
    write_whole(folder / "report.html", report_html(assignment, standings, absent))
    if collected:
        ignored = [(name, "", f"ignored: {reason}") for name, reason in collected.ignored]
        rows = [("file", "student", "fate"), *collected.files, *ignored]
        write_whole(folder / "files.csv", csv_bytes(rows))


def _write_feedback(job: Job, standings: Standings) -> None:
    """A page ends with a digest of all that it shows, and is written only if that has changed."""
    name = job.assignment.name
    design = digest_of_files(files_in(Path(__file__).parent))
    for standing in standings.students:
        page = job.course.feedback(name, standing.student.id)
        stamp = f"<!-- {digest([design, repr(standing)])} -->\n"
        if not page.exists() or not page.read_bytes().endswith(stamp.encode()):
            write_whole(page, render("feedback.html", assignment=name, standing=standing) + stamp)
