"""Decide what a course's site shows. Nothing else in the site's builder reads the course folder."""

import io
import zipfile
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from traitlets.config import Config

from autograder.course.assignment import Assignment, load_assignment
from autograder.course.errors import UserError
from autograder.course.files import files_in
from autograder.course.folder import Course
from autograder.course.markers import holds_markers, regions
from autograder.course.settings import Deadline, Settings, read_settings
from autograder.exercises.leaks import refuse_leaks
from autograder.exercises.staleness import stale_handout_notice
from autograder.site.course.own_text import assignment_title
from autograder.site.workbook.describe import NotForBrowser, Workbook, workbook_of

WELCOME = "index.md"  # in pages/: the text that opens the welcome page


@dataclass(frozen=True)
class Released:
    """A handout: the zip, the files in it, and the names of the notebooks that students work in."""

    archive: bytes
    files: dict[str, bytes]
    notebooks: list[str]
    workbook: Workbook | None = None


@dataclass(frozen=True)
class Row:
    """An assignment in the schedule. It has no handout until it opens."""

    name: str
    title: str
    opens: datetime | None
    due: datetime | None
    points: float | None
    handout: Released | None


@dataclass
class Contents:
    settings: Settings
    chapters: dict[int, str]
    omitted: dict[int, str]
    rows: list[Row] = field(default_factory=list)
    pages: dict[str, str] = field(default_factory=dict)  # Markdown, by file name
    files: dict[str, Path] = field(default_factory=dict)  # those that the pages may link to
    without_chapter: list[str] = field(default_factory=list)  # assignments that are left out
    notes: list[str] = field(default_factory=list)  # for the instructor

    @property
    def title(self) -> str:
        return " ".join(self.settings.title.split()) or "Low Rank"


def choose_contents(course: Course, book: dict[int, str], now: datetime) -> Contents:
    """Return what is public at `now`. `book` gives the page of each chapter, by its number."""
    settings = read_settings(course)
    wanted = set(book if settings.chapters is None else settings.chapters)
    if unknown := wanted - set(book):
        raise UserError(
            f"{course.settings_file}: chapters: the book has no chapter {min(unknown)}. "
            f"Its chapters are {min(book)} to {max(book)}."
        )
    chapters = {number: name for number, name in book.items() if number in wanted}
    omitted = {number: name for number, name in book.items() if number not in wanted}
    contents, faults = Contents(settings, chapters, omitted), []
    for name in course.assignments():
        try:
            _add_assignment(contents, course, name, now)
        except UserError as error:
            faults.append(f"{name}: {error}")
    if faults:
        advice = "To keep a draft off the site, give it a later `opens` date in course.toml."
        raise UserError("\n".join(["The site was not built.", *faults, advice]))
    if contents.without_chapter:
        contents.notes.append(
            f"Left out with their chapters: {', '.join(contents.without_chapter)}. "
            "To publish one, give it `opens` or `due` in course.toml."
        )
    contents.rows.sort(key=_place_in_schedule)
    if later := [row.opens for row in contents.rows if row.opens and not row.handout]:
        contents.notes.append(f"Build and upload the site again on {written(min(later))}.")
    _add_pages(contents, course.pages)
    return contents


def written(moment: datetime) -> str:
    return f"{moment:%a} {moment.day} {moment:%b %Y, %H:%M}"


def _place_in_schedule(row: Row) -> float:
    moment = row.due or row.opens
    return moment.timestamp() if moment else float("inf")


def _add_assignment(contents: Contents, course: Course, name: str, now: datetime) -> None:
    settings = contents.settings
    dates = settings.assignments.get(name, Deadline())
    opens, due = (
        moment and settings.aware(moment).astimezone(settings.timezone)
        for moment in (dates.opens, dates.due)
    )
    # A built-in assignment has the name of its chapter.
    if name in contents.omitted.values():
        if not (opens or due):
            contents.without_chapter.append(name)
            return
        contents.notes.append(f"Kept: {name} has a date, although its chapter is left out.")
    is_open = opens is None or opens <= now
    if opens and not is_open:
        contents.notes.append(f"Only in the schedule: {name}, which opens on {written(opens)}.")
    try:
        assignment = load_assignment(course, name)
    except UserError as error:
        if is_open:
            raise
        # A draft for a later week must not stop this week's site.
        contents.notes.append(f"The schedule gives no points for {name}: {error}")
        contents.rows.append(Row(name, name, opens, due, None, None))
        return
    title = assignment_title(name, [sheet.student for sheet in assignment.source.main_sheets])
    handout = _with_workbook(_released(assignment), assignment, contents) if is_open else None
    contents.rows.append(Row(name, title, opens, due, assignment.points, handout))


def _released(assignment: Assignment) -> Released:
    """Refuse rather than release: only the instructor knows whether an edit is finished."""
    name, source = assignment.name, assignment.source
    file, advice = assignment.course.handout(name), f"Run `lowrank release {name}`."
    if not file.exists():
        raise UserError(f"It has no handout. {advice}")
    if stale := stale_handout_notice(assignment):
        raise UserError(*stale)
    content, notebooks = file.read_bytes(), [f"{sheet.name}.ipynb" for sheet in source.main_sheets]
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [member for member in archive.namelist() if not member.endswith("/")]
            files = {member.removeprefix(f"{name}/"): archive.read(member) for member in members}
    except zipfile.BadZipFile:
        raise UserError(f"{file} is damaged. {advice}") from None
    if missing := [notebook for notebook in notebooks if notebook not in files]:
        raise UserError(f"Its handout lacks {missing[0]}. {advice}")
    # A handout of course format 1 holds every file that lay beside the source, as it was.
    if private := sorted(files.keys() & source.everything.keys() - source.for_students.keys()):
        raise UserError(f"Its handout holds {private[0]}, which is not for students. {advice}")
    try:
        refuse_leaks(assignment, files)
    except UserError as error:
        raise UserError(f"{error} {advice}") from None
    return Released(content, files, notebooks)


def _with_workbook(handout: Released, assignment: Assignment, contents: Contents) -> Released:
    source, limits = assignment.source, assignment.settings.limits
    try:
        if source.students_own:
            raise NotForBrowser(f"students also edit {min(source.students_own)}")
        workbook = workbook_of(source.main_sheets, handout.files, limits)
    except NotForBrowser as reason:
        contents.notes.append(f"Only a download: {assignment.name}, because {reason}.")
        return handout
    return replace(handout, workbook=workbook)


def _add_pages(contents: Contents, folder: Path) -> None:
    found, markers = files_in(folder), regions(Config())
    for link in sorted(path for path in folder.rglob("*") if path.is_symlink()):
        contents.notes.append(f"Left out: {link}, because it is a link. Copy the file instead.")
    for name, file in found.items():
        if any(part.startswith(".") for part in name.split("/")):
            continue
        if holds_markers(content := file.read_bytes(), markers):
            contents.notes.append(f"Left out: {file}, because it holds solutions or hidden tests.")
        elif "/" in name or file.suffix != ".md":
            contents.files[name] = file
        else:
            try:
                contents.pages[name] = content.decode("utf-8-sig")
            except UnicodeDecodeError:
                raise UserError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
