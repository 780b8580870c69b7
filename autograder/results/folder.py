"""Write an assignment's folder in `results/`: scores, feedback pages and the report."""

import functools

from autograder.course.assignment import Assignment
from autograder.course.files import digest, digest_of_files, files_in, write_whole
from autograder.course.gradebook.ledger import Ledger
from autograder.course.result import Result, State
from autograder.results.identical import groups_csv, identical_groups
from autograder.results.pages import TEMPLATES, render
from autograder.results.pictures import pictures_by_question
from autograder.results.report import report_html
from autograder.results.scores_file import write_scores
from autograder.results.standing import Standing, Standings
from autograder.results.tables import scores_csv


def write_results(assignment: Assignment, standings: Standings, ledger: Ledger) -> None:
    course = assignment.course
    folder = course.results(assignment.name)
    write_scores(assignment, ledger, scores_csv(assignment, standings.people))
    # The report links to a page for each submission, which may be named after a group.
    shown = {s.student.id: s for s in standings.students + standings.people}
    for stored in (folder / "feedback").glob("*.html"):
        if stored.stem not in shown:  # such as that of someone who has left a group
            stored.unlink()
    for name, standing in shown.items():
        if page := _new_page(assignment, standing):
            write_whole(course.feedback(assignment.name, name), page)
    absent = absent_names(assignment, standings)
    groups = identical_groups(assignment, _graded(standings, ledger))
    write_whole(folder / "identical.csv", groups_csv(groups))
    write_whole(folder / "report.html", report_html(assignment, standings, absent, groups))


def _graded(standings: Standings, ledger: Ledger) -> list[Result]:
    """Return one result for each submission, however many students it stands for."""
    current = {one.student.id for one in standings.students if one.state is State.GRADED}
    return [result for name, result in sorted(ledger.results().items()) if name in current]


def absent_names(assignment: Assignment, standings: Standings) -> list[str]:
    """Without a class list, the class is everyone who has handed in any assignment."""
    course = assignment.course
    if course.class_file.exists():
        return sorted(person.label for person in standings.absent)
    everyone = {path.name for path in course.root.glob("submitted/[!.]*") if path.is_dir()}
    return sorted(everyone - {standing.student.id for standing in standings.students})


def feedback_page(assignment: Assignment, standing: Standing) -> bytes:
    stored = assignment.course.feedback(assignment.name, standing.student.id)
    return _new_page(assignment, standing) or stored.read_bytes()


def _new_page(assignment: Assignment, standing: Standing) -> bytes | None:
    """A page ends with a digest of all that it shows, and is made only if that has changed."""
    name, pictures = assignment.name, pictures_by_question(assignment, standing)
    page = assignment.course.feedback(name, standing.student.id)
    shown = [assignment.fingerprint, _design(), repr(standing), repr(pictures)]
    stamp = f"<!-- {digest(shown)} -->\n"
    if page.exists() and page.read_bytes().endswith(stamp.encode()):
        return None
    html = render("feedback.html", assignment=name, standing=standing, pictures=pictures)
    return (html + stamp).encode("utf-8", "replace")


@functools.cache
def _design() -> str:
    return digest_of_files(files_in(TEMPLATES))
