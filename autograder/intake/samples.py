"""Write a synthetic class's download and roster, in each system's own format."""

from collections.abc import Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.course.spreadsheet import csv_bytes
from autograder.intake.lms import SYSTEMS
from autograder.intake.sample_class import SampleStudent, SampleSubmission

__all__ = ["SampleStudent", "SampleSubmission", "write_download", "write_roster"]


def write_download(
    system: str, path: Path, submissions: Sequence[SampleSubmission], title: str = "Assignment"
) -> None:
    """Write a zip if `path` ends in `.zip`, else a folder. Give `write_roster` the same title."""
    files = dict(SYSTEMS[system].sample_download(submissions, title))
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".zip":
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)


def write_roster(
    system: str, path: Path, students: Sequence[SampleStudent], title: str, max_points: float = 100
) -> None:
    """Write the roster, with an empty column for the assignment `title`."""
    header, *rows = SYSTEMS[system].sample_roster(students, title, max_points)
    path.write_bytes(csv_bytes([header, *(row + [""] * (len(header) - len(row)) for row in rows)]))
