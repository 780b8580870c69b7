import os
import random
import stat
import struct
import subprocess
import sys
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import pytest

from autograder.course.errors import UserError
from autograder.intake import limits
from autograder.intake.download.read import open_download
from tests.intake.support import read, zipped

INDEX_ENTRY = b"PK\x01\x02"


def patched(archive, offset, form, value):
    """Change a field of the first entry in a zip's table of contents."""
    data = bytearray(archive)
    struct.pack_into(form, data, data.index(INDEX_ENTRY) + offset, value)
    return bytes(data)


def declaring(archive, size):
    return patched(archive, 24, "<I", size)


def link():
    info = ZipInfo("a.ipynb")
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped([(info, b"elsewhere")])


def listing(count, size=1):
    """Return a zip that lists its one file many times, while its end record says once."""
    archive = declaring(zipped(["a"]), size)
    start, end = archive.index(INDEX_ENTRY), archive.index(b"PK\x05\x06")
    tail = bytearray(archive[end:])
    struct.pack_into("<I", tail, 12, (end - start) * count)
    return archive[:start] + archive[start:end] * count + tail


BAD = {
    "climbs": (zipped(["a/../../b.ipynb"]), "climbs out"),
    "backslashes": (zipped(["..\\b.ipynb"]), "climbs out"),
    "absolute": (zipped(["/b.ipynb"]), "climbs out"),
    "drive": (zipped(["C:\\b.ipynb"]), "climbs out"),
    "link": (link(), "link"),
    "encrypted": (patched(zipped(["a.ipynb"]), 8, "<H", 1), "password"),
    "huge": (declaring(zipped(["a.ipynb"]), 4_000_000_000), "limit"),
    "overlapping": (listing(10, size=200_000_000), "unpacks to"),
    "deep": (zipped(["a/" * 50 + "b.ipynb"]), "limit"),
    "many": (listing(limits.DOWNLOAD_FILES + 1), "limit"),
    "truncated": (zipped(["a.ipynb"])[:-30], "damaged"),
    "empty": (b"", "damaged"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_download_is_refused(tmp_path, kind):
    archive, cause = BAD[kind]
    with pytest.raises(UserError, match=rf"work\.zip .*{cause}"):
        read(tmp_path, archive)


def nested(depth):
    return zipped([("in.zip", nested(depth - 1))] if depth else ["a.ipynb"])


BAD_UPLOADS = BAD | {
    "nested": (nested(limits.ZIP_DEPTH), "zips within zips"),
    "bzip2": (zipped(["a.ipynb"], ZIP_BZIP2), "unusual method"),
    "overstated": (declaring(zipped(["a.ipynb"]), 1000), "damaged"),
}


@pytest.mark.parametrize("kind", BAD_UPLOADS)
def test_one_students_bad_zip_costs_only_them(tmp_path, kind):
    archive, cause = BAD_UPLOADS[kind]
    ada, bo = read(tmp_path, [("ada.zip", archive), "bo.ipynb"]).attempts
    assert cause in ada.problem and ada.problem.startswith("ada.zip")
    assert [upload.size for upload in ada.uploads] == [len(archive)]
    assert bo.problem is None


def test_a_corrupt_member_costs_only_its_student(tmp_path):
    archive = zipped([("ada.ipynb", b"right"), "bo.ipynb"], ZIP_STORED).replace(b"right", b"wrong")
    download = read(tmp_path, archive)
    assert [a.problem for a in download.attempts] == ["ada.ipynb is damaged or incomplete", None]
    assert [file.name for file in download.ignored] == ["ada.ipynb"]


def test_random_damage_gives_a_message_or_the_true_bytes(tmp_path):
    inner = zipped([("p.ipynb", b"work" * 9)])
    archive = zipped([("zoë.ipynb", b"work" * 9), ("bo.zip", inner)])
    chance, path, refused = random.Random(0), tmp_path / "a.zip", 0
    for _ in range(600):
        data = bytearray(archive)
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        path.write_bytes(data)
        try:
            with open_download(path, tmp_path / "scratch") as download:
                files = [file for attempt in download.attempts for file in attempt.files]
                assert {file.read() for file in files} <= {b"work" * 9, inner}
        except UserError:
            refused += 1
    assert 0 < refused < 600


def test_links_and_pipes_in_a_folder_are_not_opened(tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "x.ipynb").write_text("answers")
    work = tmp_path / "work"
    work.mkdir()
    (work / "ada.ipynb").symlink_to(tmp_path / "private" / "x.ipynb")
    (work / "bo").symlink_to(tmp_path / "private")
    os.mkfifo(work / "cy.ipynb")
    with open_download(work, tmp_path / "scratch") as download:
        assert [(a.student.id, a.files) for a in download.attempts if a.problem] == [
            ("ada", []),
            ("bo", []),
            ("cy", []),
        ]


@pytest.mark.parametrize(
    ("name", "cause"), [("gone", "no file"), ("a.rar", "unpack it"), ("", "no submissions")]
)
def test_what_is_not_a_download(tmp_path, name, cause):
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.rar").touch()
    with (
        pytest.raises(UserError, match=cause),
        open_download(tmp_path / (name or "empty"), tmp_path / "scratch"),
    ):
        pass


UNDER_A_CAP = """
import pathlib, resource, sys
from autograder.course.errors import UserError
from autograder.intake.download.read import open_download
resource.setrlimit(resource.RLIMIT_DATA, (100_000_000, 100_000_000))
for path in sys.argv[1:]:
    try:
        with open_download(pathlib.Path(path), pathlib.Path(path + ".scratch")) as download:
            size = sum(len(file.read()) for a in download.attempts for file in a.files)
            print(download.attempts[0].problem or size)
    except UserError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_bombs_and_a_large_class_under_a_memory_cap(tmp_path):
    with (
        ZipFile(tmp_path / "bomb.zip", "w", ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("ada.ipynb", "w") as member,
    ):
        member.writelines([bytes(limits.MB)] * 260)
    bomb = (tmp_path / "bomb.zip").read_bytes()
    handout = zipped([("pca.ipynb", bytes(limits.MB))])
    cases = [
        (bomb, "past the limit of 100 times"),
        (declaring(bomb, 1000), "ada.ipynb is damaged"),
        (zipped([("ada.zip", bomb)]), "over the limit of 250 MB"),
        (zipped([("ada.zip", declaring(bomb, 1000))]), "is damaged"),
        (listing(700_000), "limit of 200,000 files"),
        (zipped((f"s{n}.zip", handout) for n in range(150)), "150000000"),
    ]
    paths = [tmp_path / f"{number}.zip" for number in range(len(cases))]
    for path, (content, _) in zip(paths, cases, strict=True):
        path.write_bytes(content)
    run = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP, *paths], capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    for line, (_, expected) in zip(run.stdout.splitlines(), cases, strict=True):
        assert expected in line
