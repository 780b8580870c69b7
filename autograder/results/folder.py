"""Write an assignment's folder in `results/`: scores, feedback pages and the report."""

from autograder.course.assignment import Assignment
from autograder.course.files import digest, digest_of_files, files_in, write_whole
from autograder.course.gradebook.ledger import Ledger
from autograder.course.result import Result, State
from autograder.results.identical import groups_csv, identical_groups
from autograder.results.pages import TEMPLATES, render
from autograder.results.pictures import pictures_by_question
from autograder.results.report import report_html
from autograder.results.scores_file import write_scores
from autograder.results.standing import Standings
from autograder.results.tables import scores_csv


def write_results(assignment: Assignment, standings: Standings, ledger: Ledger) -> None:
    course = assignment.course
    folder = course.results(assignment.name)
    write_scores(assignment, ledger, scores_csv(assignment, standings.students))
    _write_feedback(assignment, standings)
    everyone = {path.name for path in course.root.glob("submitted/[!.]*") if path.is_dir()}
    absent = sorted(everyone - {standing.student.id for standing in standings.students})
    groups = identical_groups(assignment, _graded(standings, ledger))
    write_whole(folder / "identical.csv", groups_csv(groups))
    write_whole(folder / "report.html", report_html(assignment, standings, absent, groups))


def _graded(standings: Standings, ledger: Ledger) -> list[Result]:
    """Return one result for each submission, however many students it stands for."""
    current = {one.student.id for one in standings.students if one.state is State.GRADED}
    return [result for name, result in sorted(ledger.results().items()) if name in current]


def _write_feedback(assignment: Assignment, standings: Standings) -> None:
    """A page ends with a digest of all that it shows, and is written only if that has changed."""
    name = assignment.name
    design = digest([assignment.fingerprint, digest_of_files(files_in(TEMPLATES))])
    for standing in standings.students:
        page = assignment.course.feedback(name, standing.student.id)
        pictures = pictures_by_question(assignment, standing)
        stamp = f"<!-- {digest([design, repr(standing), repr(pictures)])} -->\n"
        if not page.exists() or not page.read_bytes().endswith(stamp.encode()):
            html = render("feedback.html", assignment=name, standing=standing, pictures=pictures)
            write_whole(page, html + stamp)
