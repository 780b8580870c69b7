"""Small downloads and rosters for the tests."""

import csv
import io
import warnings
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.intake.download.read import open_download
from autograder.intake.samples import SampleStudent

CLASS = [
    SampleStudent("Zoë", "Müller-Lüdenscheidt", "z_m"),
    SampleStudent("José María", "de la Peña, Jr", "jm.pena"),
    SampleStudent("Ada", "O'Neil", "00123"),
    SampleStudent("Bo", "Li", "bli"),
]


def zipped(files, method=ZIP_DEFLATED):
    """Zip (name, bytes) pairs, or bare names, each of which then holds its own name."""
    content = io.BytesIO()
    with ZipFile(content, "w", method) as archive, warnings.catch_warnings(action="ignore"):
        for file in files:
            archive.writestr(*((file, file.encode()) if isinstance(file, str) else file))
    return content.getvalue()


def read(tmp_path, files, known=(), assignment=""):
    """Return the download, closed, so for everything but the files' bytes."""
    path = tmp_path / "work.zip"
    path.write_bytes(files if isinstance(files, bytes) else zipped(files))
    with open_download(
        path, tmp_path / "scratch", {s.id: s for s in known}, assignment
    ) as download:
        return download


def students(download):
    return list({attempt.student.id: attempt.student for attempt in download.attempts}.values())


def ids(download):
    return [student.id for student in students(download)]


def cells(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))
