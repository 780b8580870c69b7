import dataclasses
import glob
import json
import tempfile
import unicodedata
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.submission import Student
from autograder.intake import LMS_NAMES
from autograder.intake.samples import SampleStudent, SampleSubmission, write_download
from tests.intake.support import ids, read, students

AWKWARD = st.text("aAéÉe\u0301ßsSİı李 _-,.'*?[]+:~2#\u202e", min_size=1, max_size=5)
NAMES = AWKWARD | st.sampled_from(["CON", "nul.x", "李" * 90, "李" * 91, "LATE", "1_2"])
seeded = settings(derandomize=True, deadline=None, max_examples=100)


def assert_safe_and_distinct(found):
    assert len({unicodedata.normalize("NFD", s.id).casefold() for s in found}) == len(found)
    for student in found:
        assert student.id == student.id.strip(" .") == glob.escape(student.id)
        assert student.id.isprintable() and 0 < len(student.id.encode()) <= 128
        assert not set(student.id) & set('/\\:"<>|+')
        assert student.id.lower().partition(".")[0] not in ("con", "nul")
        assert Student(**json.loads(json.dumps(dataclasses.asdict(student)))) == student


@seeded
@given(st.lists(NAMES.filter(lambda name: name[0] != "."), min_size=1, max_size=8, unique=True))
def test_each_stem_is_one_student_and_stays_so(stems):
    files = [f"{stem}.ipynb" for stem in stems]
    with tempfile.TemporaryDirectory() as folder:
        first = read(Path(folder), files)
        assert len(students(first)) == len(stems)
        assert_safe_and_distinct(students(first))
        for attempt in first.attempts:
            again = read(Path(folder), [attempt.files[0].name], known=students(first))
            assert ids(again) == [attempt.student.id]


@seeded
@given(st.sampled_from(LMS_NAMES), st.lists(st.tuples(NAMES, NAMES), min_size=2, max_size=6))
def test_nobody_is_merged_or_dropped_whatever_their_name(system, names):
    people = [SampleStudent(*name, f"u_{n}") for n, name in enumerate([*names, names[0]])]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.zip")
        write_download(system, path, [SampleSubmission(s, {"a.ipynb": b""}) for s in people])
        first = read(Path(folder), path.read_bytes(), assignment="1")
        again = read(Path(folder), path.read_bytes(), students(first), assignment="1")
    assert first.lms.name == system
    assert len(students(first)) == len(people)
    assert_safe_and_distinct(students(first))
    assert students(again) == students(first)


def moodle(tmp_path, people, known=(), assignment="1"):
    names = [f"{person}_assignsubmission_file/a.ipynb" for person in people]
    return students(read(tmp_path, names, known, assignment))


def test_a_moodle_student_keeps_one_id_through_the_term(tmp_path):
    first = moodle(tmp_path, ["Jan Novak_10"])
    second = moodle(tmp_path, ["Jan Novak_55"], first, "2")
    renamed = moodle(tmp_path, ["Jan Kral_10"], second, "1")
    assert [s.id for s in first + second + renamed] == ["Jan-Novak"] * 3
    assert second[0].keys["participant"] == "55"


def test_a_moodle_namesake_who_hands_in_later_is_someone_else(tmp_path):
    first = moodle(tmp_path, ["Jan Novak_10"])
    assert moodle(tmp_path, ["Jan Novak_11"], first)[0].id == "Jan-Novak-11"
    both = moodle(tmp_path, ["Jan Novak_10", "Jan Novak_11"], first)
    assert [s.id for s in both] == ["Jan-Novak", "Jan-Novak-11"]
    assert moodle(tmp_path, ["Jan Novak_56"], both, "2")[0].id == "Jan-Novak-56"


def test_a_canvas_id_outlasts_a_new_name_and_a_notebook_sent_by_mail(tmp_path):
    first = students(read(tmp_path, ["doejane_11_99_pca.ipynb"]))
    mailed = students(read(tmp_path, ["doejane-11.ipynb"], first))
    renamed = students(read(tmp_path, ["roejane_11_120_nmf.ipynb"], mailed))
    assert [s.id for s in first + mailed + renamed] == ["doejane-11"] * 3
    assert mailed[0].keys["canvas_id"] == "11"


def test_brightspace_namesakes_are_two_whichever_number_is_theirs(tmp_path):
    for numbers in (["1-9", "2-9", "3-9"], ["9-1", "9-2", "9-3"]):
        people = zip(numbers, ["Al Li", "Al Li", "Bo Wu"], strict=True)
        names = [f"{number} - {name} - Oct 1, 2025 120 AM/a.ipynb" for number, name in people]
        assert ids(read(tmp_path, names)) == ["Al-Li-1", "Al-Li-2", "Bo-Wu-3"]
