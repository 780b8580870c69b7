"""`course.toml` as people type it, and the late policy."""

from datetime import datetime

import pytest

from autograder.course.dates import read_date
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.course.settings import read_settings
from autograder.course.submission import Receipt, Student, Submission
from autograder.results.lateness import Deadlines

STUDENTS = [Student("a-1", "onezoë", "canvas", {"canvas_id": "1"})]
STUDENTS += [Student(f"twin-{n}", "Twin", "canvas") for n in (2, 3)]
DUE = '[assignments.hw]\ndue = "2027-03-13 23:59"\n'
POLICY = 'timezone = "America/New_York"\n[late]\npercent_per_day = 10\n'


@pytest.fixture
def read(tmp_path):
    course = Course(tmp_path)
    course.source("hw").mkdir(parents=True)
    (course.source("hw") / "hw.ipynb").touch()

    def read(text):
        course.settings_file.write_text(text, "utf-8-sig", newline="\r\n")
        return read_settings(course)

    return read


@pytest.mark.parametrize(
    "typed",
    [
        '"2027-02-01 23:59"',
        "2027-02-01T23:59:00",
        '"2027/2/1 11:59 PM"',
        '"1 Feb 2027 23:59"',
        '"February 1, 2027, 11:59pm"',
        '"2027-02-01 11.59pm"',
        "2027-02-01",
        '"Monday 1st February 2027 at 23h59"',
        '"23.59 1 Feb 2027"',
        '"20270201T2359"',
    ],
)
def test_date_spellings(read, typed):
    due = read(f"[assignments.hw]\ndue = {typed}").assignments["hw"].due
    assert due.replace(second=0) == datetime(2027, 2, 1, 23, 59)


@pytest.mark.parametrize(
    "typed",
    [
        *("27-02-01 23:59", "13/02/27", "1 Feb 27", "2027-13-02", "Feb 2027", "0027-02-01"),
        *("2026-10-24-22-05-09", "2027-02-01 23-59", "2027-02-01 22-05", "2027-02-01 11.5"),
        *("2027-02-01 23:59 CET+1", "2027-02-01 22:00-23:59", "2027-02-01 23:59 +99:00"),
        *(
            "Friday 1 Feb 2027",
            "2027-02-30",
            "2027-02-01 24:00",
            "9" * 40,
            "",
            "2027-02-01 23.59.30",
        ),
    ],
)
def test_a_date_without_exactly_one_reading_is_refused(read, typed):
    with pytest.raises(UserError, match=r"assignments\.hw\.due: .*write it"):
        read(f'[assignments.hw]\ndue = "{typed}"')


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("13.02.2027 9:05", "2027-02-13 09:05"),
        ("2/13/2027 5pm", "2027-02-13 17:00"),
        ("02.02.2027", "2027-02-02 23:59:59"),
        ("2027-02-01 23:59 UTC+1", "2027-02-01 23:59+01:00"),
        ("2027-02-01 23:59 -0500", "2027-02-01 23:59-05:00"),
    ],
)
def test_a_date_with_one_reading(typed, meant):
    assert read_date(typed) == datetime.fromisoformat(meant)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[assignments.hw]\ndue = "01/02/2027"', "not one clear day"),
        ('[assignments.hw]\ndue = "1 Feb"', "not one clear day"),
        ('[assignments.hw]\ndue = "2027-02-01 23:59 EST"', "leave the zone"),
        ('[assignments.hw]\ndue = "soon"', "assignments.hw.due"),
        ("[assignments.hw]\ndue = 1 Feb", "line 2"),
        ("[assignments.hw2]", "Did you mean hw?"),
        ("[assignments.hw.extensions]\nx = 2", "needs a `due`"),
        ('timezone = "Mars/Base"', "timezone"),
        ("[late]\npercent = 3", "no setting named late.percent"),
        ("[late]\npercent_per_day = -3", "percent_per_day"),
        ("[late]\nslip_days = 1.5", "line 2: late.slip_days"),
        ('[extensions]\n\n"a b" = -1', "line 3: extensions.a b"),
        ("[limits]\nmemory = 3", "no setting named limits.memory"),
        ("[limits]\nmemory_mb = 0", "memory_mb"),
    ],
)
def test_faults_are_named(read, text, cause):
    with pytest.raises(UserError, match=r"course\.toml") as error:
        read(text)
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("text", "handed_in", "share"),
    [
        (DUE, "2027-03-13 23:59:59", 0),
        (DUE, "2027-03-14 00:00", 0.1),
        (DUE, "2027-03-14 04:59+00:00", 0),
        # The clocks go forward that night, and the first day still ends at 23:59.
        (DUE, "2027-03-14 23:59", 0.1),
        (DUE, "2027-03-15 00:29", 0.2),
        (DUE + 'extensions = {1 = "2027-03-01"}', "2027-03-13 12:00", 0),
        (DUE + 'extensions = {1 = "2027-03-01"}', "2027-03-14 12:00", 0.1),
        (DUE, "2027-05-01 00:00", 1),
        ("grace_minutes = 15\n" + DUE, "2027-03-14 00:14", 0),
        ("zero_after_days = 1\n" + DUE, "2027-03-15 12:00", 1),
        (DUE + 'extensions = {"Zoë  One" = 2}', "2027-03-15 23:59", 0),
        (DUE + 'extensions = {1 = "2027-03-14"}', "2027-03-15 00:01", 0.1),
        (DUE + 'extensions = {"One, Zoë" = "2027-03-14 12:00 UTC-5"}', "2027-03-14 17:00Z", 0),
        (DUE, None, None),
        (DUE + 'handed_in = {a-1 = "2027-03-16 08:00"}', None, pytest.approx(0.3)),
    ],
)
def test_the_penalty(read, text, handed_in, share):
    receipt = Receipt(STUDENTS[0], late=handed_in is None)
    submission = Submission(receipt, {}, "", handed_in and datetime.fromisoformat(handed_in))
    assert Deadlines(read(POLICY + text), "hw", STUDENTS).lateness(submission).share == share


@pytest.mark.parametrize("due", ["2026-10-24 23:59", "2026-10-24 22:59Z"])
def test_a_day_of_25_hours_is_one_day(read, due):
    text = POLICY.replace("America/New_York", "Europe/London") + f'[assignments.hw]\ndue = "{due}"'
    submission = Submission(Receipt(STUDENTS[0]), {}, "", datetime(2026, 10, 25, 23, 30))
    assert Deadlines(read(text), "hw", STUDENTS).lateness(submission).told == "1 day late"


def test_an_extension_is_never_guessed(read):
    assert Deadlines(read(DUE + "extensions = {zoe = 1}"), "hw", STUDENTS).unmatched == ["zoe"]
    with pytest.raises(UserError, match="twin-2 or twin-3"):
        Deadlines(read(DUE + "extensions = {Twin = 1}"), "hw", STUDENTS)
