"""Pack feedback under the names by which an LMS gives each file to its student."""

import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.course.files import write_whole
from autograder.course.submission import Student
from autograder.intake.lms import SYSTEMS


@dataclass(frozen=True)
class Feedback:
    student: Student
    page: Callable[[], bytes]
    notebook: Callable[[], bytes]


def write_feedback_zip(system: str, target: Path, everyone: Iterable[Feedback]) -> set[str]:
    """Return the ids of the students who are in the zip. If there are none, there is no zip."""
    lms, files, included = SYSTEMS[system], {}, set()
    for feedback in everyone:
        student = feedback.student
        if student.system != system or "feedback" not in student.keys:
            continue
        if suffix := lms.feedback_suffix(student):
            name = student.keys["feedback"] + lms.feedback_ending + suffix
            content = feedback.notebook() if suffix == ".ipynb" else feedback.page()
            files[name] = _zipped({"feedback.html": content}) if suffix == ".zip" else content
            included.add(student.id)
    if files:
        write_whole(target, _zipped(files))
    else:
        target.unlink(missing_ok=True)
    return included


def _zipped(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
