"""The class list, groups, slip days, extensions and times, through the commands. Nothing is run."""

import functools
import os
import shutil
import zipfile
from datetime import datetime

import pytest

from autograder.commands import export, grade, groups, roster, term, times
from autograder.course.assignment import load_assignment
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.course.people import read_class
from autograder.course.result import Result, fingerprint
from autograder.course.submission import read_receipt, write_receipt
from autograder.intake import LMS_NAMES
from autograder.intake.samples import SampleStudent, SampleSubmission, write_download, write_roster
from tests import small_course as small
from tests.courses import feedback, gradebook, scores, table
from tests.intake.support import cells, zipped

pytestmark = pytest.mark.slow
ANN, BO, CY = (SampleStudent(name, "Synthetic", name.lower()) for name in ("Ann", "Bo", "Cy"))
TWINS = [SampleStudent("Wei", "Wang", login) for login in ("w1", "w2")]
PLAIN = "login,name,email,group\n" + "".join(
    f"{s.login},{s.name},{s.email},{group}\n"
    for s, group in [(ANN, "Team 2027"), (BO, "Team 2027"), (CY, "")]
)
# `b` is due before `a`.
LATE = "[late]\npercent_per_day = 10\n{late}\n"
DUE = '[assignments.b]\ndue = "2025-03-01 23:59"\n[assignments.a]\ndue = "2025-03-10 23:59"\n'
WORKSHEET = "Identifier,Full name,Email address,Status,Grade,Last modified (submission)\n"


@functools.cache
def work(text=""):
    return small.notebook(small.answer(f"return 5  # {text}"), small.graded(points=10)).encode()


class Instructor:
    """Each method runs a command, and returns what it printed."""

    def __init__(self, root, capsys):
        self.root, self.course, self.capsys, self.run = root, Course(root / "course"), capsys, []
        for name in "ab":
            small.write(self.course.source(name), {"p.ipynb": work()})

    def full_marks(self, assignment, pending, options):
        for submission in pending:
            self.run.append(student := submission.student.id)
            small.write(self.course.autograded(assignment.name, student), {"p.ipynb": work()})
            points = {question.key: question.points for question in assignment.questions}
            yield Result(student, fingerprint(assignment, submission), scores=points)

    def told(self, command, *arguments):
        command.run(*arguments, self.course.root)
        return self.capsys.readouterr().out

    def file(self, text):
        (path := self.root / "table.csv").write_text(text, "utf-8")
        return path

    def settings(self, late="", a="", top=""):
        self.course.settings_file.write_text(top + LATE.format(late=late) + DUE + a)

    def grade(self, name, files=None, saved=None):
        path = files and self.root / "download.zip"
        if isinstance(files, dict):
            path.write_bytes(zipped(files.items()))
        elif files:
            write_download(files[0], path, files[1:], name)
        if saved:
            os.utime(path, (saved.timestamp(),) * 2)
        options = grade.Options(confined=False, download=path)
        grade.grade_class(load_assignment(self.course, name), options)
        return self.capsys.readouterr().out

    def lms_roster(self, system, people, name):
        write_roster(system, path := self.root / "roster.csv", people, name, 10)
        return path

    def export(self, name, system, people):
        self.said = self.told(export, name, system, self.lms_roster(system, people, name), None)
        header, *rows = cells((self.course.results(name) / f"{system}-grades.csv").read_bytes())
        column = next(n for n, title in enumerate(header) if title.split()[0] in (name, "Grade"))
        return [row[column] for row in rows[-len(people) :]]

    def finals(self, name):
        return {student: row["final"] for student, row in scores(self.course, name).items()}

    def term(self, *columns, key="student"):
        self.told(term)
        rows = table(self.course.root / "results" / "term.csv", key)
        return {student: [row[column] for column in columns] for student, row in rows.items()}

    def stored(self):
        files = filter(os.path.isfile, self.course.root.rglob("*"))
        return {file: file.read_bytes() for file in files if file.name != ".lock"}


@pytest.fixture
def me(tmp_path, capsys, monkeypatch):
    instructor = Instructor(tmp_path, capsys)
    monkeypatch.setattr(grade, "make_grader", lambda assignment, run_all: assignment)
    monkeypatch.setattr(grade, "grade_all", instructor.full_marks)
    return instructor


def sent(student, text="", at="2025-03-01 12:00", late=False):
    return SampleSubmission(student, {"p.ipynb": work(text)}, datetime.fromisoformat(at), late)


@pytest.mark.parametrize(
    ("system", "roster_first"),
    [("moodle", True), ("canvas", True), *((n, False) for n in LMS_NAMES)],
)
def test_a_student_has_one_row_whatever_their_name(me, system, roster_first):
    if roster_first:
        assert "Added" in me.told(roster, me.lms_roster(system, [ANN, BO, CY], "a"))
    me.grade("a", [system, sent(ANN), sent(CY)])
    ids = set(me.finals("a"))
    me.told(roster, me.lms_roster(system, [ANN, BO, CY], "a"))
    renamed = SampleStudent("Anne", "Other", "ann")
    told = me.told(roster, me.lms_roster(system, [renamed, BO], "b"))
    assert "Renamed" in told and "No longer listed" in told and "Added" not in told
    assert "1 handed in nothing" in me.grade("b", [system, sent(renamed)])
    assert "Bo" in (me.course.results("b") / "report.html").read_text().split("nothing:")[1]
    assert set(me.finals("b")) < ids == set(me.finals("a"))
    assert len(me.run) == 3
    assert sorted(me.term("a", "b", "notes").values()) == [
        ["10", "10", ""],
        ["10", "not submitted", "not in the roster"],
        ["not submitted", "not submitted", ""],
    ]
    me.grade("b", {"bo.ipynb": work()})
    assert len(me.term()) == 3 and me.export("b", system, [renamed, BO]) == ["10", "10"]


def test_rosters_of_different_systems_describe_one_class(me):
    for system in LMS_NAMES:
        me.told(roster, me.lms_roster(system, [ANN, *TWINS], "a"))
    assert [person.id for person in read_class(me.course).people] == ["ann", "w1", "w2"]
    assert "w2   Wang, Wei       w2@example.edu" in me.told(roster, None)


def test_moodle_namesakes_wait_for_the_worksheet_even_if_they_had_one_id(me):
    me.grade("a", ["moodle", sent(TWINS[0])])
    me.grade("b", ["moodle", sent(TWINS[1])])
    assert me.export("a", "moodle", TWINS) == ["10", ""]
    assert me.finals("b") == {"Wei-Wang": ""} and "not known whose" in me.grade("b")
    assert me.term("total") == {"Wei-Wang": [""], "w2": [""]}
    me.told(times, me.lms_roster("moodle", TWINS, "b"), "b")
    assert me.term("a", "b", key="contact") == {
        "w1@example.edu": ["10", "not submitted"],
        "w2@example.edu": ["not submitted", "10"],
    }
    assert me.export("b", "moodle", TWINS) == ["", "10"]


def test_a_new_moodle_name_is_joined_by_the_worksheet(me):
    for name, student in [("a", ANN), ("b", SampleStudent("Anne", "Other", "ann"))]:
        me.grade(name, ["moodle", sent(student)])
        me.export(name, "moodle", [student])
    assert me.term("name", "total") == {"Ann-Synthetic": ["Anne Other", "20"]}


def test_scores_say_which_namesake_a_row_counts_for(me):
    rows = [f"{s.login},{s.name},{s.email}\n" for s in [*TWINS, ANN]]
    me.told(roster, me.file("".join(["login,name,email\n", *rows])))
    me.grade("a", ["moodle", sent(TWINS[0], "one"), sent(TWINS[1], "two"), sent(ANN)])
    assert not any("counts for" in row["notes"] for row in scores(me.course, "a").values())
    me.export("a", "moodle", [*TWINS, ANN])
    assert {name: row["notes"] for name, row in scores(me.course, "a").items()} == {
        "ann": "",
        **{f"Wei-Wang-{twin.number('a')}": f"counts for {twin.login}" for twin in TWINS},
    }


def test_brightspace_namesakes_are_settled_by_the_instructor(me):
    me.told(roster, me.lms_roster("brightspace", TWINS, "a"))
    assert "[work_of]" in me.grade("a", ["brightspace", sent(TWINS[1])])
    ((name, final),) = me.finals("a").items()
    assert final == "" and me.export("a", "brightspace", TWINS) == ["", ""]
    me.settings(top=f'[work_of]\n"{name}" = "w2@example.edu"\n')
    assert me.export("a", "brightspace", TWINS) == ["", "10"]


@pytest.mark.parametrize("system", [*LMS_NAMES, "folder"])
def test_a_group_s_grade_goes_to_each_member(me, system):
    me.told(roster, me.file(PLAIN))
    assert "`groups = true`" in me.grade("a", [system, sent(BO)])
    assert me.finals("a") == {"bo": "10"}
    me.course.settings_file.write_text("[assignments.a]\ngroups = true")
    to = "canvas" if system == "folder" else system
    assert me.export("a", to, [ANN, BO, CY]) == ["10", "10", ""]
    assert me.finals("a") == {"ann": "10", "bo": "10"}
    assert "Team 2027" in feedback(me.course, "ann", "a")
    assert me.term("a") == {"ann": ["10"], "bo": ["10"], "cy": ["not submitted"]}


@pytest.mark.parametrize(
    ("system", "upload"),
    [
        ("canvas", f"team_2027_{BO.number()}_5001_p.ipynb"),
        ("brightspace", "1-2 - Team 2027 - Mar 1, 2025 1158 AM/p.ipynb"),
        ("blackboard", "team-2027.ipynb"),
    ],
)
def test_work_named_after_a_group_is_the_group_s(me, system, upload):
    me.told(roster, me.file(PLAIN))
    me.grade("a", {upload: work()})
    assert me.finals("a") == {"ann": "10", "bo": "10"}
    assert me.export("a", system, [ANN, BO, CY]) == ["10", "10", ""]
    assert me.term("a").keys() == {"ann", "bo", "cy"}


def test_canvas_ids_settle_group_names_that_end_in_a_year(me):
    me.told(roster, me.lms_roster("canvas", [ANN, BO], "a"))
    me.grade("a", {f"x_2027_{n}_{s.number()}_5{n}_p.ipynb": work() for n, s in [(1, ANN), (2, BO)]})
    assert me.finals("a") == {"ann": "10", "bo": "10"}


def test_a_group_s_copies_are_graded_once_and_different_work_waits(me):
    me.told(roster, me.file(PLAIN))
    me.settings(a="groups = true\n")
    me.grade("a", ["blackboard", sent(ANN, at="2025-03-12 12:00"), sent(BO)])
    assert me.run == ["ann"] and me.finals("a") == {"ann": "10", "bo": "10"}
    with gradebook(me.course) as book:
        assert len(book.assignment_submissions("a")) == 1
    told = me.grade("a", ["blackboard", sent(BO, "other", "2025-03-11 12:00")])
    assert "counts = " in told and me.finals("a") == {"ann": "", "bo": ""}
    assert me.export("a", "blackboard", [ANN, BO]) == ["", ""]
    me.settings(a='groups = true\ncounts = ["bo"]\n')
    assert "and not ann" in me.grade("a") and me.finals("a") == {"ann": "9", "bo": "9"}


def test_the_marked_copy_counts_and_copies_with_different_marks_wait(me):
    def mark(student, score):
        with gradebook(me.course) as book:
            book.find_grade("test", "p", "a", student).manual_score = score
            book.db.commit()

    me.grade("a", {"ann.ipynb": work(), "bo.ipynb": work()})
    mark("bo", 7)
    me.course.settings_file.write_text("[assignments.a]\ngroups = true")
    me.told(roster, me.file(PLAIN))
    assert me.finals("a") == {"ann": "7", "bo": "7"}
    mark("ann", 8)
    assert "other marks" in me.grade("a") and me.finals("a") == {"ann": "", "bo": ""}


def test_new_groups_leave_collected_work_with_its_old_ones(me):
    me.told(roster, me.file(PLAIN))
    me.course.settings_file.write_text("[assignments]\na.groups = true\nb.groups = true")
    me.grade("a", {"ann.ipynb": work()})
    assert "stay as they were: a" in me.told(groups, me.file("student,team\nann,1\ncy,1\n"), "")
    me.grade("b", {"ann.ipynb": work()})
    assert (list(me.finals("a")), list(me.finals("b"))) == (["ann", "bo"], ["ann", "cy"])
    told = me.told(groups, me.file(f"name,group\n{BO.name},x\n{CY.name},x\n"), "a")
    assert list(me.finals("a")) == ["ann"] and "bo (10 to no work)" in told
    assert not me.course.feedback("a", "bo").exists()


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_slip_days_are_spent_in_order_of_due_date(me, order):
    me.settings("slip_days = 3")
    at = {"b": "2025-03-03 12:00", "a": "2025-03-12 12:00"}
    for name in order:
        me.grade(name, ["blackboard", sent(ANN, at=at[name]), sent(BO)])
        if name == order[0] == "a":
            assert me.finals("a") == {"ann": "", "bo": "10"}
    assert (me.finals("b")["ann"], me.finals("a")["ann"]) == ("10", "9")
    told = "2 days late, 1 slip day used, 0 left"
    assert told in scores(me.course, "a")["ann"]["notes"] and told in feedback(
        me.course, "ann", "a"
    )
    assert me.export("a", "blackboard", [ANN, BO]) == ["9", "10"]
    assert me.term("total", "slip_days_left") == {"ann": ["19", "0"], "bo": ["20", "3"]}


def test_a_grade_waits_for_an_earlier_time_and_canvas_is_told_of_slip_days(me):
    me.settings('slip_days = 3\napplied_by = "canvas"')
    for name in "ba":
        me.grade(name, ["canvas", sent(ANN, late=True), sent(BO, late=name == "b")])
    ann, bo = me.finals("a")
    me.told(times, me.file(f"student,time\n{ann},2025-03-12 12:00\n"), "a")
    assert me.finals("a") == {ann: "", bo: "10"}
    me.told(times, me.file(f"name,assignment,time\n{ANN.name},b,3 March 2025 9:00\n"), "")
    assert me.finals("a") == {ann: "9", bo: "10"}
    assert me.export("a", "canvas", [ANN, BO]) == ["10", "10"] and f"{ann} (1)" in me.said
    me.settings("slip_days = 9")
    assert me.export("a", "canvas", [ANN, BO]) == ["", "10"]


def test_a_group_shares_an_extension_and_each_member_spends_their_own_slip_days(me):
    me.told(roster, me.file(PLAIN))
    top = '[extensions]\n"bo@example.edu" = 2\ncy = 1\nnobody = 1\n'
    me.settings("slip_days = 1", "groups = true\nextensions = {ann = 1}", top)
    me.grade("b", ["blackboard", sent(ANN, at="2025-03-02 12:00"), sent(BO, at="2025-03-03 09:00")])
    told = me.grade("a", ["blackboard", sent(ANN, at="2025-03-13 12:00")])
    assert me.finals("a") == {"ann": "9", "bo": "10"}
    assert "submission: nobody (fits nobody in the class)." in told


def test_a_given_time_stays_with_a_fixed_copy_but_not_with_new_work(me):
    me.settings()
    me.grade("a", {"ann.ipynb": work()})
    me.told(times, me.file("student,date,time\nann,2025-03-11,08:00\nbo,,\n"), "a")
    (fixed := me.root / "ann.ipynb").write_bytes(work("fixed"))
    grade.grade_class(
        load_assignment(me.course, "a"), grade.Options(confined=False, download=fixed)
    )
    assert me.finals("a") == {"ann": "9"}
    told = me.grade("a", {"ann.ipynb": work("new")})
    assert "not been read" in told and "so export again: ann (9 to waiting)" in told


@pytest.mark.parametrize("by_itself", [True, False])
def test_an_old_table_of_times_does_not_make_new_work_early(me, by_itself):
    def give(day):
        return me.told(times, me.file(f"student,time\nann,2025-03-{day} 08:00\n"), "a")

    me.settings()
    me.grade("a", {"ann.ipynb": work()})
    give(12), give(11)  # One attempt's time can be corrected either way.
    assert me.finals("a") == {"ann": "9"}
    if by_itself:
        (new := me.root / "ann.ipynb").write_bytes(work("new"))
        options = grade.Options(confined=False, download=new)
        grade.grade_class(load_assignment(me.course, "a"), options)
        assert "ann: this notebook replaces the earlier one" in me.capsys.readouterr().out
    else:
        me.grade("a", {"ann.ipynb": work("new")})
        assert "work of that time: ann" in give(11) and me.finals("a") == {"ann": ""}
    give(13)
    assert "work of that time: ann" in give(11) and me.finals("a") == {"ann": "7"}


def test_work_under_a_wrong_name_can_be_withdrawn(me):
    me.told(roster, me.file("login,name\nann,Ann\n"))
    assert "delete submitted/<that name>/a" in me.grade("a", {"anm.ipynb": work()})
    shutil.rmtree(me.course.submitted("a", "anm"))
    me.grade("a", {"ann.ipynb": work()})
    assert me.finals("a") == {"ann": "10"} and me.term("total") == {"ann": ["10"]}


def test_a_worksheet_s_time_goes_only_with_the_work_that_it_describes(me):
    def worksheet(day):
        row = f"Participant 7,Ann,ann@example.edu,Submitted for grading,,{day} March 2025 12:00"
        return me.told(times, me.file(WORKSHEET + row), "a"), me.finals("a")["Ann"]

    def download(text, day):
        files = {"Ann_7_assignsubmission_file/p.ipynb": work(text)}
        return me.grade("a", files, saved=datetime(2025, 3, day))

    me.settings()
    assert "not been read" in download("first", 11) and me.term("total") == {"Ann": [""]}
    assert worksheet(9)[1] == "10"
    told, final = worksheet(12)
    assert final == "" and "newer than the download" in told and "10 to waiting" in told
    download("second", 14)
    assert (worksheet(9)[1], worksheet(12)[1]) == ("", "8")


def test_moodle_work_of_format_1_keeps_its_final_grade(me):
    me.settings()
    me.grade("a", {"Ann_7_assignsubmission_file/p.ipynb": work()})
    receipt = read_receipt(me.course, "a", "Ann")
    receipt.doubt = None
    write_receipt(me.course, "a", receipt)
    assert "no time of handing in: Ann" in me.grade("a") and me.finals("a") == {"Ann": "10"}


def test_a_moodle_worksheet_gives_the_groups_of_its_assignment(me):
    me.grade("a", {"Team A_1_assignsubmission_file/p.ipynb": work()})
    rows = [f"Participant {n},Name {n},Team {group},\n" for n, group in enumerate("AAB", 1)]
    me.told(
        export, "a", "moodle", me.file("Identifier,Full name,Group,Grade\n" + "".join(rows)), None
    )
    assert me.term("a") == {"Name-1": ["10"], "Name-2": ["10"], "Name-3": ["not submitted"]}
    with zipfile.ZipFile(me.course.results("a") / "moodle-feedback.zip") as archive:
        assert len(archive.namelist()) == 1


@pytest.mark.parametrize(
    ("command", "text", "cause"),
    [
        (roster, "ann,Ann\nbo,Bo\n", "no header"),
        (roster, "login,name\nann,Ann\n,Bo\n", "Line 3.*no id"),
        (roster, "login,name\nann,Ann\nTotal,\n", "Line 3.*no name"),
        (roster, "login,name\nann,Ann\n\nANN,Bo\n", "Line 4.*line 2"),
        (roster, "id,name\n1.2E+11,Ann\n", "rounded.*line 2"),
        (roster, "login,name,group\nx,X,1\nx,X,2\n", "Line 3.*already in"),
        (groups, "student,group\nann,1\nzed,1\n", 'Line 3.*"zed" is not in the class'),
        (groups, "student,section\nann,1\n", "column `group`"),
        (groups, "login,name,group\nann,Bo Synthetic,1\n", "Line 2.*could be"),
        (groups, "login,name,group\nbo2,Bo Synthetic,1\n", "Line 2.*not in the class"),
        (times, "student,time\nann,2025-03-11 08:00\nzed,2025-03-11 08:00\n", "Line 3.*zed"),
        (times, "student,time\nann,03/11/2025 08:00\n", "Line 2.*not one clear"),
        (times, "student,time\nann,2025-03-11\n", "Line 2.*no time of day"),
        (times, "student,time\nann,2025-03-11 08:00\nann,2025-03-12 08:00\n", "Line 3.*line 2"),
        (times, "student,assignment,time\nann,c,2025-03-11 08:00\n", 'Line 2.*"c" is not one'),
        (times, "student,score\nann,3\n", "named `time`"),
    ],
)
def test_a_bad_file_is_explained_and_changes_nothing(me, command, text, cause):
    me.told(roster, me.file(PLAIN))
    small.write(me.course.submitted("a", "ann"), {"p.ipynb": work()})
    before = me.stored()
    with pytest.raises(UserError, match=cause):
        me.told(command, me.file(text), *["a"] * (command is not roster))
    assert me.stored() == before
