"""What `export` sends to Canvas and Moodle, and what it keeps from a worksheet."""

import csv
import zipfile

import nbformat
import pytest
from markdown_it import MarkdownIt

from autograder.commands import export, term
from autograder.commands.synthetic_class import saved
from autograder.course.assignment import load_assignment
from autograder.course.gradebook.ledger import open_ledger
from autograder.course.result import Result, fingerprint
from autograder.course.submission import (
    UPLOAD,
    read_receipt,
    read_submissions,
    write_receipt,
)
from autograder.intake.collect import collect
from autograder.repair.choose import choose
from tests.courses import PCA, feedback, hand_in, new_course, scores, solved, table
from tests.intake.support import zipped

pytestmark = pytest.mark.slow
KMEANS = "02-kmeans"
POLICY = "[late]\npercent_per_day = 12.5\n"
DUE = f'[assignments.{PCA}]\ndue = "2027-02-01 23:59"\n'
ON_TIME, LATE = "Monday, 1 February 2027, 11:00 PM", "Wednesday, 3 February 2027, 1:20 AM"
SUBMITTED = "Submitted for grading"
HEADER = ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum grade"]
HEADER += ["Last modified (submission)", "Last modified (grade)", "Feedback comments"]


@pytest.fixture
def course(tmp_path):
    return new_course(tmp_path / "course", POLICY + DUE, [PCA, KMEANS])


def give_full_marks(course, uploads, name=PCA, answer="An answer."):
    """Collect the uploads, and store a result for each without running it."""
    download = course.root.parent / "download.zip"
    download.write_bytes(zipped([(upload, saved(solved(name))) for upload in uploads]))
    assignment = load_assignment(course, name)
    collect(assignment, download, lambda files: choose(assignment, files))
    with open_ledger(assignment) as ledger:
        for student, submission in read_submissions(course, name).items():
            result = Result(student, fingerprint(assignment, submission), notes=[answer])
            for question in assignment.questions:
                result.scores[question.key] = question.points
                result.answers |= dict.fromkeys(question.answers, answer)
            ledger.save(result, submission)
            hand_in(course.autograded(name, student), **{name: b""})  # or `term` would run it
        ledger.commit()


def send(course, system, rows, name=PCA):
    with (roster := course.root.parent / "roster.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    export.run(name, system, roster, None, course.root)
    return list(table(course.results(name) / f"{system}-grades.csv", rows[0][0]).values())


def to_canvas(course):
    rows = [["Student", "ID", "Section", "PCA (1)"], ["Ann", 1, "S", ""], ["Bo", 2, "S", ""]]
    return [row["PCA (1)"] for row in send(course, "canvas", rows)]


@pytest.mark.parametrize(
    ("setting", "time", "sent", "final"),
    [
        ("", "2027-02-03", "", "12"),
        ('applied_by = "lowrank"', "2027-02-03", "12", "12"),
        ('applied_by = "canvas"', "2027-02-03", "16", "12"),
        ('applied_by = "canvas"', None, "16", ""),
        ('applied_by = "lowrank"', None, "", ""),
        ("", "2027-02-01", "16", "16"),
    ],
)
def test_a_penalty_is_applied_once(course, capsys, setting, time, sent, final):
    handed_in = f'handed_in = {{bo-2 = "{time}"}}' if time else ""
    course.settings_file.write_text(f"{POLICY}{setting}\n{DUE}{handed_in}")
    give_full_marks(course, ["ann_1_10_pca.ipynb", "bo_LATE_2_11_pca.ipynb"])
    assert to_canvas(course) == ["16", sent]
    assert scores(course)["bo-2"]["final"] == final
    told = capsys.readouterr().out
    asks = all(text in told for text in ("Not sent, late: bo-2", '"lowrank"', '"canvas"'))
    assert asks == (not setting and not sent)


def test_canvas_feedback_is_a_notebook_in_which_a_student_s_text_stays_text(course):
    typed = "```\n<img src=x onerror=alert(1)> [a](http://example.org) ![b](c)\n````\n# title"
    give_full_marks(course, ["ann_1_10_pca.ipynb"], answer=typed)
    receipt = read_receipt(course, PCA, "ann-1")
    del receipt.student.keys[UPLOAD]  # as in a course of format 1
    write_receipt(course, PCA, receipt)
    to_canvas(course)
    with zipfile.ZipFile(course.results(PCA) / "canvas-feedback.zip") as archive:
        notebook = nbformat.reads(archive.read("ann_1_10_feedback.ipynb").decode(), 4)
    nbformat.validate(notebook)
    assert {cell.cell_type for cell in notebook.cells} == {"markdown"}
    page = "".join(MarkdownIt().render(cell.source) for cell in notebook.cells)
    assert "16 / 16" in page and "&lt;img src=x" in page
    assert not any(tag in page for tag in ("<img", "<a ", "<h1>title"))


def folder(name, number):
    return f"{name}_{number}_assignsubmission_file/work.ipynb"


def row(number, name="Ann", email="ann@example.edu", status=SUBMITTED, time=ON_TIME):
    return [f"Participant {number}", name, email, status, "", "16.00", time, "-", ""]


def term_table(course):
    term.run(course.root)
    return table(course.root / "results" / "term.csv")


EXTENDED = f"{SUBMITTED} - Extension granted until: Tuesday, 2 February 2027, 11:59 PM"


@pytest.mark.parametrize(
    ("status", "time", "settings", "final"),
    [
        (f"{SUBMITTED} -  - ", ON_TIME, POLICY + DUE, "16"),
        (f"{SUBMITTED} - 1 day 1 hour late", LATE, POLICY + DUE, "12"),
        (f"{SUBMITTED} - 1 day 1 hour late", "-", POLICY + DUE, ""),
        (f"{SUBMITTED} - 1 day 1 hour late", LATE, POLICY, ""),
        (f"{SUBMITTED} - 1 day 1 hour late", LATE, POLICY + DUE + "extensions = {Ann = 2}", "16"),
        (f"{SUBMITTED} - 4 hours late", ON_TIME, POLICY + DUE, ""),
        (EXTENDED, LATE, POLICY + DUE, "14"),
        ("Draft (not submitted)", ON_TIME, "", ""),
        ("Draft (not submitted)", LATE, POLICY + DUE + 'handed_in = {Ann = "2027-02-01"}', "16"),
        (SUBMITTED, "03/02/2027 01:20", POLICY + DUE, ""),
        ("Zur Bewertung abgegeben", "Montag, 1. Februar 2027, 23:00", POLICY + DUE, ""),
        ("Zur Bewertung abgegeben", "Montag, 1. Februar 2027, 23:00", DUE, "16"),
    ],
)
def test_moodle_s_worksheet_decides_lateness_everywhere(
    course, capsys, status, time, settings, final
):
    course.settings_file.write_text(settings)
    give_full_marks(course, [folder("Ann", 7)])
    assert send(course, "moodle", [HEADER, row(7, status=status, time=time)])[0]["Grade"] == final
    assert ("No final grade" in capsys.readouterr().out) == (not final)
    assert scores(course)["Ann"]["final"] == final
    assert ("2 days late" in feedback(course, "Ann")) == (final == "12")
    give_full_marks(course, [folder("Ann", 7)])
    assert term_table(course)["Ann"]["total"] == final


def test_an_old_worksheet_does_not_undo_a_newer_one(course):
    give_full_marks(course, [folder("Ann", 7)])
    send(course, "moodle", [HEADER, row(7, status="Draft (not submitted)")])
    send(course, "moodle", [HEADER, row(7, status=f"{SUBMITTED} - 1 day late", time=LATE)])
    assert send(course, "moodle", [HEADER, row(7)])[0]["Grade"] == "12"
