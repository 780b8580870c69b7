import csv
import io

import pytest

from autograder.course.errors import UserError
from autograder.course.submission import FOLDER, Student
from autograder.intake import LMS_NAMES
from autograder.intake.download.read import open_download
from autograder.intake.roster.fill import Grade, fill_roster
from autograder.intake.samples import SampleStudent, SampleSubmission, write_download, write_roster
from tests.intake.support import CLASS, cells, read, students, zipped

TITLE = "HW 3: PCA"
POINTS = {"z_m": 7.5, "jm.pena": None, "00123": 0}
CANVAS = "Student,ID,SIS Login ID,Section"


def graded(tmp_path, system, people=CLASS[:3], title=TITLE):
    work = [SampleSubmission(s, {"a.ipynb": s.login.encode()}) for s in people]
    write_download(system, tmp_path / "a.zip", work, title)
    with open_download(tmp_path / "a.zip", tmp_path / "scratch") as download:
        return [
            Grade(a.student, POINTS.get(a.files[0].read().decode(), 1)) for a in download.attempts
        ]


def loose(stem, points=1, comment=""):
    return Grade(Student(stem, stem, FOLDER), points, comment)


def fill(tmp_path, system, text, grades, assignment="03-pca", column=None):
    (tmp_path / "r.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return fill_roster(system, tmp_path / "r.csv", assignment, 10, grades, column)


def column(filled):
    header, *rows = cells(filled.content)
    return [row[header.index(filled.column)] for row in rows if "Points Possible" not in row[0]]


def roster(tmp_path, system, people=CLASS, most=10):
    write_roster(system, tmp_path / "clean.csv", people, TITLE, most)
    return (tmp_path / "clean.csv").read_bytes()


@pytest.mark.parametrize("system", LMS_NAMES)
@pytest.mark.parametrize("from_folder", [False, True])
def test_grades_reach_their_rows_and_nothing_else_changes(tmp_path, system, from_folder):
    grades = graded(
        tmp_path, FOLDER if from_folder else system, [*CLASS[:3], SampleStudent("N", "N", "n")]
    )
    clean = roster(tmp_path, system)
    filled = fill(tmp_path, system, clean, grades)
    assert column(filled) == ["7.5", "", "0", ""]
    assert (len(filled.not_in_roster), len(filled.not_submitted)) == (1, 1)
    assert "Li" in filled.not_submitted[0]
    index = cells(clean)[0].index(filled.column)
    for before, after in zip(cells(clean), cells(filled.content), strict=True):
        assert before[:index] + before[index + 1 :] == after[:index] + after[index + 1 :]


def saved(rows, delimiter=",", encoding="utf-8", newline="\r\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=newline).writerows(rows)
    return text.getvalue().encode(encoding)


def each_cell(rows, change):
    return [[change(cell) for cell in row] for row in rows]


RESAVED = {
    "european": lambda r: saved(each_cell(r, lambda c: c.replace("12.50", "12,50")), ";", "cp1252"),
    "unicode text": lambda r: saved(r, "\t", "utf-16"),
    "no mark": lambda r: saved(r, "\t", "utf-16-le"),
    "bom": lambda r: saved(r, encoding="utf-8-sig", newline="\r"),
    "floats": lambda r: saved(
        each_cell(r, lambda c: str(float(c)) if c.isdigit() and c[0] != "0" else c)
    ),
    "title": lambda r: saved([["Grades, autumn"], [], r[0], [""] * 9, *r[1:], []]),
    "margins": lambda r: saved([["", *row, "", ""] for row in r]),
    "header again": lambda r: b"sep=;\r\n" + saved([*r[:3], r[0], *r[3:]], ";"),
}


@pytest.mark.parametrize("system", LMS_NAMES)
@pytest.mark.parametrize("way", RESAVED)
def test_a_roster_saved_again_gives_the_same_file(tmp_path, system, way):
    grades, clean = graded(tmp_path, system), roster(tmp_path, system, most=12.5)
    expected = fill(tmp_path, system, clean, grades)
    assert column(expected) == ["9.38", "", "0", ""] and "scaled" in expected.notes[0]
    content = fill(tmp_path, system, RESAVED[way](cells(clean)), grades).content
    # Moodle's maximum is not a grade, so it goes back as it came.
    kept = b'"12,50"' if (system, way) == ("moodle", "european") else b"12.50"
    assert content == expected.content.replace(b"12.50", kept)


@pytest.mark.parametrize("system", LMS_NAMES)
def test_letter_case_and_a_total_row_do_not_matter(tmp_path, system):
    header, *rows = cells(roster(tmp_path, system, most=20))
    text = saved([[cell.upper() for cell in header], *rows, ["Total"]])
    assert column(fill(tmp_path, system, text, graded(tmp_path, system))) == ["15", "", "0", ""]


def test_a_total_with_a_sum_is_not_sent_as_a_student(tmp_path):
    text = roster(tmp_path, "brightspace") + b"Total,,,,,3.25,\r\n"
    assert b"Total" not in fill(tmp_path, "brightspace", text, []).content


@pytest.mark.parametrize("system", LMS_NAMES)
def test_another_systems_roster_is_named(tmp_path, system):
    for other in set(LMS_NAMES) - {system}:
        with pytest.raises(UserError, match=f"--to {other}"):
            fill(tmp_path, system, roster(tmp_path, other), [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (zipped(["xl/workbook.xml"]), "workbook"),
        ("", "no header"),
        (bytes(range(256)), "cannot be read as text|no header"),
        (f"{CANVAS},PCA (1)\n", "no students"),
        (f"{CANVAS},PCA (1)\nLi, Bo,1,b,S,3\n", "Line 2"),
        (f'{CANVAS},PCA (1)\n"Li, Bo,1,b,S,3\n', "Line 2"),
        (f"{CANVAS},PCA (1)\nBo,1.2346E+11,b,S,\n", "rounded"),
        (f'{CANVAS},PCA (1)\nPoints Possible,,,,"1,000"\nBo,1,b,S,\n', "1,000"),
    ],
)
def test_a_bad_roster_gets_its_cause(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        fill(tmp_path, "canvas", text, [loose("b")])


def with_columns(tmp_path, titles, assignment="03-pca", asked=None):
    headings = ",".join(f"{title} ({number})" for number, title in enumerate(titles, 70))
    text = f"{CANVAS},{headings},PCA Current Score\nBo,1,b,S\n"
    return fill(tmp_path, "canvas", text, [loose("b")], assignment, asked)


@pytest.mark.parametrize(
    ("assignment", "titles"),
    [
        ("03-pca", ["Homework 3 - pca", "Quiz 3: PCA", "HW 13: PCA", "HW 3"]),
        ("03-pca", ["03 PCA", "Lab 3: PCA"]),
        ("04-kmeans", ["K-means", "HW 3: PCA"]),
        ("ps1", ["PS 1", "PS 10"]),
    ],
)
def test_the_column_is_found_by_a_loose_title(tmp_path, assignment, titles):
    assert with_columns(tmp_path, titles, assignment).column == f"{titles[0]} (70)"


@pytest.mark.parametrize(
    "titles",
    [["HW 4: PCA"], ["PCA quiz"], ["HW 3"], ["HW 3: NMF"], ["Lab 3: PCA", "HW 3: PCA"]],
)
def test_a_doubtful_column_is_asked_for(tmp_path, titles):
    with pytest.raises(UserError, match=f"--column.*{titles[0]}"):
        with_columns(tmp_path, titles)
    assert with_columns(tmp_path, titles, asked=titles[0].lower()).column == f"{titles[0]} (70)"


@pytest.mark.parametrize("system", ["canvas", "blackboard", "brightspace"])
def test_a_missing_column_is_added(tmp_path, system):
    filled = fill(tmp_path, system, roster(tmp_path, system), graded(tmp_path, system), "05-nmf")
    assert filled.column.startswith("05-nmf") and "added" in filled.notes[0]
    assert column(filled) == ["7.5", "", "0", ""]
    assert system != "brightspace" or {row[-1] for row in cells(filled.content)[1:]} == {"#"}


def test_a_username_gets_back_the_zeros_that_a_spreadsheet_took(tmp_path):
    grades, clean = graded(tmp_path, "blackboard"), roster(tmp_path, "blackboard")
    filled = fill(tmp_path, "blackboard", clean.replace(b"00123", b"123"), grades)
    assert filled.content == fill(tmp_path, "blackboard", clean, grades).content


def test_excused_and_unready_keep_what_they_had(tmp_path):
    text = f"{CANVAS},PCA (1)\n,,,,Manual Posting\nA,1,a,S,EX\nB,2,b,S,4\nC,3,c,S,5\nD,4,d,S,6\n"
    filled = fill(tmp_path, "canvas", text, [loose("a"), loose("b", None), loose("c", -1)])
    assert column(filled) == ["Manual Posting", "EX", "4", "-1", "6"]


PEOPLE = f"""{CANVAS},PCA (1)
"Doe, Jane",1,jd@x.edu,S,
"Peña, José",2,jp,S,
"Li, Bo",3,bl1,S,
"Li, Bo",4,bl2,S,
"""


@pytest.mark.parametrize("stem", ["1", "JD@x.edu", "jd", "jane_doe", "Doe, Jane", "janedoe"])
def test_a_plain_student_is_found_by_id_login_or_name(tmp_path, stem):
    filled = fill(tmp_path, "canvas", PEOPLE, [loose(stem), loose("jose-pena", 2)])
    assert column(filled) == ["1", "2", "", ""]


def test_ambiguity_is_reported_both_ways(tmp_path):
    grades = [loose("bo li"), loose("jd"), loose("Jane Doe"), loose("bl2", 3)]
    filled = fill(tmp_path, "canvas", PEOPLE, grades)
    assert column(filled) == ["", "", "", "3"]
    assert len(filled.not_in_roster) == sum("by hand" in note for note in filled.notes) == 3


@pytest.mark.parametrize("system", LMS_NAMES)
def test_namesakes_get_their_own_grade_or_none(tmp_path, system):
    twins = [SampleStudent("Bo", "Li", "z_m"), SampleStudent("Bo", "Li", "00123")]
    filled = fill(
        tmp_path, system, roster(tmp_path, system, twins), graded(tmp_path, system, twins)
    )
    assert column(filled) == (["", ""] if system == "brightspace" else ["7.5", "0"])


def test_another_assignments_moodle_worksheet_is_refused(tmp_path):
    with pytest.raises(UserError, match="another assignment"):
        fill(tmp_path, "moodle", roster(tmp_path, "moodle"), graded(tmp_path, "moodle", title="x"))


@pytest.mark.parametrize(
    "header",
    [
        "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)",
        "Tunniste;Koko nimi;Tila;Arvosana;Maksimi;Muutettu (arvosana)",
    ],
)
def test_a_localised_moodle_worksheet(tmp_path, header):
    (bo,) = students(read(tmp_path, ["Bo Li_7_assignsubmission_file/a.ipynb"]))
    text = f"{header}\nTeilnehmer/in7;Bo Li;x;;20,00;-\nTeilnehmer/in8;Al Wu;x;3,5;20,00;-\n"
    assert column(fill(tmp_path, "moodle", text, [Grade(bo, 4.25)])) == ["8.5", "3.5"]


def test_a_moodle_groups_grade_goes_to_its_members_and_not_to_its_number(tmp_path):
    (team,) = students(read(tmp_path, ["Team A_3_assignsubmission_file/a.ipynb"]))
    text = "Identifier,Full name,Group,Grade\n" + "".join(
        f"Participant {n},Name{n},Team {group},\n" for n, group in enumerate("AAB", 1)
    )
    assert column(fill(tmp_path, "moodle", text, [Grade(team, 4)])) == ["4", "4", ""]


def test_comments_stay_text_and_the_teachers_own_is_kept(tmp_path):
    text = "Identifier,Full name,Grade,Feedback comments\nParticipant 1,=Bo(1),,Well done\n"
    first = fill(tmp_path, "moodle", text, [loose("1", 1, "old")])
    second = fill(tmp_path, "moodle", first.content, [loose("1", 2, "<script>")])
    comment = "Well done<p>Autograder: &lt;script&gt;</p>"
    assert cells(second.content)[1] == ["Participant 1", "'=Bo(1)", "2", comment]


@pytest.mark.parametrize(
    ("downloaded", "kept"),
    [
        ("Autograder: old   ", ""),
        ("- Well done   Autograder: old k <= d   See me.   ", "- Well done   See me."),
        ("Well doneAutograder: old", "Well done"),
    ],
)
def test_our_comment_is_replaced_after_moodle_has_removed_its_tags(tmp_path, downloaded, kept):
    header = "Identifier,Full name,Grade,Maximum grade,Feedback comments"
    text = f'{header}\nParticipant 1,Bo,,"100,00",{downloaded}\nParticipant 2,Al,"3,50","100,00",\n'
    filled = fill(tmp_path, "moodle", text, [loose("1", 2, "k <= d")])
    assert [row[2:] for row in cells(filled.content)[1:]] == [
        ["20", "100,00", f"{kept}<p>Autograder: k &lt;= d</p>"],
        ["3,50", "100,00", ""],
    ]


@pytest.mark.parametrize("note", ["- extra time", "+1 day (agreed); -2", "3,5", "=", "ill "])
def test_what_canvas_imports_goes_back_as_it_came(tmp_path, note):
    rows = [[*CANVAS.split(","), "Notes", "PCA (1)", "Quiz (2)"]]
    rows += [["=A(1)", "1", "a", "S", note, "N/A", "-1,5"]]
    filled = fill(tmp_path, "canvas", saved(rows), [loose("a")])
    assert cells(filled.content)[1] == ["'=A(1)", *rows[1][1:]]
    assert "not assigned" in filled.notes[-1]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("202020-29393 - jdoe01 Jane Doe - Sep 20, 2024 1035 PM/a.ipynb", ["1", "", ""]),
        ("202020-29393 - janed Jane Doe - Sep 20, 2024 1035 PM/a.ipynb", ["", "1", ""]),
        ("20-29 - N0111111 - Jane Doe- Sep 20, 2024 1035 PM - a.ipynb", ["1", "", ""]),
        ("20-29 - X999 - Bo Li- Sep 20, 2024 1035 PM - a.ipynb", ["", "", "1"]),
        ("20-29 - Mary Bo Li - Sep 20, 2024 1035 PM - a.ipynb", ["", "", ""]),
    ],
)
def test_brightspace_names_that_start_with_an_id(tmp_path, name, expected):
    text = "OrgDefinedId,Username,Last Name,First Name,PCA Points Grade\n"
    text += "#N0111111,#jdoe01,Doe,Jane,\n#N2,#janed,Doe,Jane,\n#N3,#mary2,Li,Bo,\n"
    (student,) = students(read(tmp_path, [name]))
    assert column(fill(tmp_path, "brightspace", text, [Grade(student, 1)])) == expected
