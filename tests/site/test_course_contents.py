"""What a course's site holds and refuses, decided before anything is built."""

import shutil
import zipfile
from datetime import UTC, datetime

import pytest

from autograder.commands import book, init
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.site import stage
from autograder.site.course.contents import choose_contents
from autograder.site.course.own_text import page_parts
from tests.courses import PCA, edit_source, new_course, sheet
from tests.site.own_course import add_lab, raise_points

NOW = datetime(2027, 1, 25, 5, tzinfo=UTC)
DATES = f"[assignments.{PCA}]\n"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return new_course(tmp_path_factory.mktemp("contents") / "course")


@pytest.fixture
def course(original, tmp_path):
    return Course(shutil.copytree(original.root, tmp_path / "course"))


def chosen(course, settings=""):
    course.settings_file.write_text(settings)
    return choose_contents(course, stage.chapters(stage.source_root()), NOW)


@pytest.mark.parametrize(
    ("zone", "opens", "is_open"),
    [
        ("America/New_York", '"2027-01-25"', True),
        ("America/New_York", "2027-01-25", True),
        ("America/New_York", '"2027-01-25 00:01"', False),
        ("America/Chicago", '"2027-01-25"', False),
    ],
)
def test_a_day_opens_at_its_start_in_the_courses_zone(course, zone, opens, is_open):
    settings = f'timezone = "{zone}"\n{DATES}opens = {opens}\ndue = "2027-01-25"'
    assert bool(chosen(course, settings).rows[0].handout) == is_open


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("chapters = [1, 14]", "no chapter 14. Its chapters are 1 to 13"),
        ('chapters = ["pca"]', "chapters.0: .* integer"),
        ("title = 4780", "title: .* string"),
        ('[limits]\ntitle = "A"', "Move `title` above the first"),
        (f'{DATES}opens = "soon"', "opens: .* not one clear day"),
        (f'{DATES}opens = "2027-02-02"\ndue = "2027-02-01"', "`opens` is after `due` for 03-pca"),
    ],
)
def test_a_bad_setting_is_named_and_nothing_is_written(course, tmp_path, settings, message):
    course.settings_file.write_text(settings)
    with pytest.raises(UserError, match=message):
        book.run(tmp_path / "out", False, course.root, serve=False, port=0, no_browser=True)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("out", [".", "..", "source", "pages/site", "handouts", "submitted/a"])
def test_the_site_is_never_mixed_with_the_courses_files(course, out):
    with pytest.raises(UserError, match="a folder of its own"):
        book.run(course.root / out, False, course.root, serve=False, port=0, no_browser=True)


def test_a_stale_or_missing_handout_is_refused_unless_it_opens_later(course):
    edit_source(course, raise_points)
    with pytest.raises(UserError, match=r"stale.*lowrank release 03-pca"):
        chosen(course)
    course.handout(PCA).unlink()
    with pytest.raises(UserError, match=r"no handout.*lowrank release 03-pca"):
        chosen(course)
    later = f'{DATES}opens = "2027-03-01"'
    assert chosen(course, later).rows[0].points == 20
    (course.source(PCA) / f"{PCA}.ipynb").write_text("{")
    assert chosen(course, later).rows[0].points is None


@pytest.mark.parametrize(
    ("name", "message"),
    [("key.txt", "key.txt, which is not for students"), ("old.py", "old.py.* would give away")],
)
def test_a_handout_with_a_private_file_is_refused(course, name, message):
    add_lab(course, "lab")
    with zipfile.ZipFile(course.handout("lab"), "a") as archive:
        archive.writestr(f"lab/{name}", "assert x == 2, 'privatetest'")
    with pytest.raises(UserError, match=message):
        chosen(course)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("# A\n\nb\n# C", ("A", "\n\nb\n## C")),
        ("a\n# B\n# C", (None, "a\n## B\n## C")),
        ("A\r\n===\r\n```\r\n# b\r\n```", ("A", "\n```\n# b\n```")),
        ("---\ntitle: 'A'\n---\n$$\nx\n=\ny\n$$", ("A", "$$\nx\n=\ny\n$$")),
    ],
)
def test_a_page_has_one_title(text, parts):
    assert page_parts(text) == parts


@pytest.mark.slow
@pytest.mark.parametrize("lost", [[], ["gradebook.db", "release"], ["handouts", "release"]])
def test_init_adds_a_new_assignment_but_no_deleted_one(course, monkeypatch, capsys, lost):
    monkeypatch.setattr(init, "assignment_names", lambda: ["01-projection", PCA])
    shutil.rmtree(course.source(PCA))
    for name in lost:
        (course.root / name).rename(course.root.with_name(name))
    init.run(course.root)
    assert course.assignments() == ["01-projection"]
    assert "--restore 03-pca" in capsys.readouterr().out


@pytest.mark.slow
def test_a_restored_assignment_gets_a_new_handout(course, original, monkeypatch, capsys):
    monkeypatch.setattr(init, "sheet_from_markdown", lambda name, _: sheet(name))
    shutil.rmtree(course.source(PCA))
    course.handout(PCA).write_bytes(b"of the version that was deleted")
    with pytest.raises(UserError, match="pca is not built in"):
        init.run(course.root, ("pca",))
    init.run(course.root, (PCA,))
    assert "Deleted" not in capsys.readouterr().out  # The others were never in this course.
    assert chosen(course).rows[0].handout.archive == original.handout(PCA).read_bytes()
