import unicodedata
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile
from zoneinfo import ZoneInfo

import pytest

from autograder.course.errors import UserError
from autograder.course.settings import Settings
from autograder.course.submission import FOLDER, Student
from autograder.intake import LMS_NAMES
from autograder.intake.download.read import open_download
from autograder.intake.download.records import Fate
from autograder.intake.lms import SYSTEMS
from autograder.intake.samples import SampleSubmission, write_download
from tests.intake.support import CLASS, ids, read, students, zipped


def contents(path):
    with TemporaryDirectory() as folder, open_download(path, Path(folder, "scratch")) as download:
        work = {a.student.id: [file.read() for file in a.files] for a in download.attempts}
        assert not any(attempt.problem for attempt in download.attempts)
        return download.lms.name, work


@pytest.mark.parametrize("system", [*LMS_NAMES, FOLDER])
def test_zipped_unpacked_wrapped_and_rezipped_downloads_read_alike(tmp_path, system):
    work = [SampleSubmission(s, {"my_pca - 1_2_x.ipynb": s.login.encode()}) for s in CLASS]
    folder = tmp_path / "outer" / "HW 3"
    write_download(system, tmp_path / "a.zip", work, "HW_3")
    write_download(system, folder, work, "HW_3")
    by_macos = [("HW 3/.DS_Store", b"")]
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        name = unicodedata.normalize("NFD", str(path.relative_to(folder.parent)))
        by_macos += [(name, path.read_bytes()), (f"__MACOSX/{name}", b"")]
    (tmp_path / "mac.zip").write_bytes(zipped(by_macos))

    found, files = expected = contents(tmp_path / "a.zip")
    assert found == system
    assert sorted(files.values()) == sorted([s.login.encode()] for s in CLASS)
    for path in (folder, folder.parent, tmp_path / "mac.zip"):
        assert contents(path) == expected


def test_canvas_names(tmp_path):
    download = read(
        tmp_path,
        [
            "doejane_11_99_pca.ipynb",
            "doejane_LATE_11_100_pca-1.ipynb",
            "doejane_LATE_11_101_plot_3_4_a.png",
            "doejane_12_text.html",
            "de_la_o_13_7_x_assignsubmission_file_.ipynb",
            "de_la_o_13_8_x_assignsubmission_file_-1.ipynb",
            "LATE_anon_aB3x9_55_pca.ipynb",
            "stray.ipynb",
        ],
    )
    assert [(a.student.id, a.late, a.order, len(a.files)) for a in download.attempts] == [
        ("anon_aB3x9", True, 55, 1),
        ("de_la_o-13", False, 7, 1),
        ("de_la_o-13", False, 8, 1),
        ("doejane-11", False, 99, 1),
        ("doejane-11", True, 101, 2),
        ("doejane-12", False, 0, 1),
    ]
    assert all(attempt.clock_time is None for attempt in download.attempts)
    assert [f.name for f in download.ignored if f.fate is Fate.UNRECOGNISED] == ["stray.ipynb"]


def test_a_lone_canvas_student_with_two_notebooks(tmp_path):
    names = ["doejane_4711_99_pca.ipynb", "doejane_4711_100_scratch.ipynb"]
    assert ids(read(tmp_path, names)) == ["doejane-4711"]


def test_moodle_names_old_new_and_flat(tmp_path):
    download = read(
        tmp_path,
        [
            "Jane Doe_1_assignsubmission_file/pca.ipynb",
            "Jane Doe_1_assignsubmission_onlinetext/onlinetext.html",
            "Li, Bo_2_assignsubmission_file_/pca.ipynb",
            "Al_B_3_assignsubmission_file_pca_4_5_x.ipynb",
        ],
    )
    found = [(a.student.id, a.student.keys["participant"], len(a.files)) for a in download.attempts]
    assert found == [("Al_B", "3", 1), ("Jane-Doe", "1", 2), ("Li-Bo", "2", 1)]


def test_blackboard_time_is_exact_and_a_typed_answer_is_kept(tmp_path):
    download = read(
        tmp_path,
        [
            ("HW_1_s_a_attempt_2025-10-10-23-05-09.txt", b"Name: Ann (Jo) Lee (s_a)\r\n"),
            "HW_1_s_a_attempt_2025-10-10-23-05-09_pca.ipynb",
            "HW_1_s_a_attempt_2025-10-09-08-00-00_pca.ipynb",
            "HW_1_s_b_attempt_2025-10-10-01-00-00.txt",
        ],
    )
    older, newer, typed = download.attempts
    new_york = Settings(timezone=ZoneInfo("America/New_York"))
    assert new_york.aware(newer.clock_time) == datetime(2025, 10, 11, 3, 5, 9, tzinfo=UTC)
    assert older.order < newer.order
    assert [(s.id, s.name) for s in students(download)] == [("s_a", "Ann (Jo) Lee"), ("s_b", "s_b")]
    assert len(typed.files) == len(download.ignored) == 1


@pytest.mark.parametrize(
    ("stamp", "time"),
    [
        ("Oct 10, 2025 120 AM/a", (1, 20)),
        ("Oct 10, 2025 1205 AM/a", (0, 5)),
        ("Oct 10, 2025 1205 PM/a", (12, 5)),
        ("October 10, 2025 11_59\u202fPM - a - b", (23, 59)),
        ("10 October 2025 2130/a", (21, 30)),
    ],
)
def test_brightspace_times(tmp_path, stamp, time):
    (attempt,) = read(tmp_path, [f"1-2 - Al - Jo Li - {stamp}.ipynb", "index.html"]).attempts
    assert Settings().aware(attempt.clock_time) == datetime(2025, 10, 10, *time, tzinfo=UTC)
    assert attempt.student.name == "Al - Jo Li"


@pytest.mark.parametrize(
    "name",
    [
        "1-2 - Al - Foo 10, 2025 120 AM/a.ipynb",
        "1-2 - Al - 03.02.2027 1200/a.ipynb",
        "A_b_attempt_2025-13-01-00-00-00_a.ipynb",
    ],
)
def test_a_time_stamp_without_one_reading_gives_no_time(tmp_path, name):
    (attempt,) = read(tmp_path, [name]).attempts
    assert (
        attempt.clock_time is None and attempt.unreadable_time and attempt.unreadable_time in name
    )


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            ["team_1_1001_5001_pca.ipynb", "team_12_1002_5002_pca.ipynb"],
            ["team_1-1001", "team_12-1002"],
        ),
        (
            ["team_1_LATE_1001_5001_03_pca.ipynb", "team_2_1002_text.html"],
            ["team_1-1001", "team_2-1002"],
        ),
        (["doe_1001_5001_20271234_pca.ipynb", "li_7_5002_03_pca.ipynb"], ["doe-1001", "li-7"]),
        (["doe_12_5001_2027_pca.ipynb", "li_13_5002_pca.ipynb"], ["doe-12", "li-13"]),
    ],
)
def test_a_canvas_group_may_end_in_a_number_and_a_file_may_start_with_one(
    tmp_path, names, expected
):
    assert ids(read(tmp_path, names)) == expected


def test_a_group_that_was_stored_under_its_number_keeps_its_id(tmp_path):
    stored = Student("team-1", "team", "canvas", {"canvas_id": "1", "feedback": "team_1_1001_"})
    (team,) = students(read(tmp_path, ["team_1_1001_5001_pca.ipynb"], [stored]))
    assert (team.id, team.keys["canvas_id"]) == ("team-1", "1001")


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            ["Doe, Jane.ipynb", "b.c/x.ipynb", "d.pdf", "e.ipynb.txt"],
            ["Doe, Jane", "b.c", "d", "e"],
        ),
        (["a.ipynb", "a.csv", "README.html", "roster.csv", ".ipynb_checkpoints/a.ipynb"], ["a"]),
        (["ada/pca.ipynb", "ada/labkit/x.py"], ["ada"]),
        (["ada/pca.ipynb", "ada/Untitled.ipynb"], ["ada"]),
        (["submissions/ada.ipynb"], ["ada"]),
        (["x/y/ada/pca.ipynb", "x/y/bo/pca.ipynb", "roster.csv"], ["ada", "bo"]),
        (["ada/lab_1_2_pca.ipynb", "bo/lab_1_2_pca.ipynb"], ["ada", "bo"]),
        (["hw_3_10_ada.ipynb", "hw_3_11_bo.ipynb"], ["hw_3_10_ada", "hw_3_11_bo"]),
        (["x\\ada.ipynb", "x\\bo.IPYNB"], ["ada", "bo"]),
    ],
)
def test_plain_layouts(tmp_path, names, expected):
    download = read(tmp_path, names, assignment="pca")
    assert (download.lms.name, ids(download)) == (FOLDER, expected)
    assert sum(len(a.files) for a in download.attempts) + len(download.ignored) == len(names)


def test_a_single_notebook(tmp_path):
    (tmp_path / "ada.ipynb").write_bytes(b"{}")
    assert contents(tmp_path / "ada.ipynb") == (FOLDER, {"ada": [b"{}"]})


def test_a_zipped_handout_is_opened_and_its_bytes_kept(tmp_path):
    handout = zipped(["h/pca.ipynb", "h/.DS_Store", ("h/more.zip", zipped(["deep.py"]))])
    (tmp_path / "a.zip").write_bytes(zipped([("ada.zip", handout), ("bo.zip", handout)]))
    with open_download(tmp_path / "a.zip", tmp_path / "scratch") as download:
        ada = download.attempts[0]
        assert {file.name: file.read() for file in ada.files} == {
            "ada.zip/h/pca.ipynb": b"h/pca.ipynb",
            "ada.zip/h/more.zip/deep.py": b"deep.py",
        }
        assert [upload.read() for upload in ada.uploads] == [handout]
        assert download.ignored[0][0] == "ada.zip/h/.DS_Store"


def test_repeated_entry_names_keep_both_files(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped([("ada.ipynb", b"1"), ("ada.ipynb", b"2")]))
    assert contents(tmp_path / "a.zip") == (FOLDER, {"ada": [b"1", b"2"]})


@pytest.mark.parametrize("name", ["zoë".encode(), "zoë!".encode("cp437")])
def test_names_without_the_utf8_flag(tmp_path, name):
    archive = zipped([("XXXX.ipynb", b"{}")]).replace(b"XXXX", name)
    assert ids(read(tmp_path, archive))[0].startswith("zoë")


def test_a_download_inside_a_zip_is_not_taken_for_one_student(tmp_path):
    inner = zipped(["ada_1_10_pca.ipynb", "bo_2_11_pca.ipynb"])
    with pytest.raises(UserError, match="several students"):
        read(tmp_path, [("week 3.zip", inner)])


def test_each_member_is_unpacked_once(tmp_path, monkeypatch):
    archive = zipped([("ada.zip", zipped(["pca.ipynb"])), "bo.ipynb"])
    (tmp_path / "a.zip").write_bytes(archive)
    opened, real = [], ZipFile.open
    monkeypatch.setattr(
        ZipFile, "open", lambda z, info: opened.append(info.filename) or real(z, info)
    )
    assert contents(tmp_path / "a.zip")[1] == {"ada": [b"pca.ipynb"], "bo": [b"bo.ipynb"]}
    assert sorted(opened) == ["ada.zip", "bo.ipynb", "pca.ipynb"]


def test_the_names_on_the_command_line_are_those_of_the_registry():
    assert {*LMS_NAMES, FOLDER} == set(SYSTEMS)
