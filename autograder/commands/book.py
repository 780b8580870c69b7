"""`lowrank book`: build the website, of the whole book or of one course."""

from datetime import UTC, datetime
from pathlib import Path

from autograder.commands.terminal import tell
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.site import stage
from autograder.site.build import PDF_NAME, build_site
from autograder.site.course.contents import choose_contents


def run(out: Path, pdf: bool, course: Path | None = None) -> None:
    contents = None
    if course:
        opened = Course.open(course)
        _refuse_private_folder(out, opened)
        contents = choose_contents(opened, stage.chapters(stage.source_root()), datetime.now(UTC))
    elif Course(Path()).settings_file.exists():
        tell("This is the whole book, with every assignment. For your course, add `--course .`")
    tell("Building the book. Its chapters take a minute or two to run, the first time.")
    tell(f"The book: {build_site(out, pdf=pdf, course=contents)}")
    if pdf:
        tell(f"As a PDF: {out / PDF_NAME}")
    if contents:
        tell(*contents.notes)


def _refuse_private_folder(out: Path, course: Course) -> None:
    """All of `out` will be uploaded, so it must hold no part of the course, and lie in none."""
    place = out.resolve()
    for folder in (course.root / name for name in Course.FOLDERS):
        for form in (folder, folder.resolve()):
            if form.is_relative_to(place) or place.is_relative_to(form):
                raise UserError(
                    f"In {out}, the site would be mixed with the course's own files. "
                    f"Give it a folder of its own, such as --out {course.root / 'site'}."
                )
