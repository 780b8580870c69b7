"""Pack feedback pages under the names by which an LMS hands each to its student."""

import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.course.files import write_whole
from autograder.course.submission import Student
from autograder.intake.lms import SYSTEMS


def feedback_name(system: str, student: Student, suffix: str = ".html") -> str | None:
    """Return a page's name in the zip, or None if the LMS could not tell whose it is."""
    ending = SYSTEMS[system].feedback_ending
    if not ending or student.system != system or "feedback" not in student.keys:
        return None
    return student.keys["feedback"] + ending + suffix


def write_feedback_zip(system: str, target: Path, pages: list[tuple[Student, Path]]) -> bool:
    """Write the pages that have a `feedback_name`. If none has, write nothing and return False."""
    named = {name: page for s, page in pages if (name := feedback_name(system, s, page.suffix))}
    if not named:
        return False
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, page in named.items():
            archive.write(page, name)
    write_whole(target, content.getvalue())
    return True
