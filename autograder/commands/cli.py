"""The `lowrank` command. Each subcommand imports what it needs, so that `--help` is instant."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograder.course.errors import UserError
from autograder.intake.model import LMS_NAMES

if TYPE_CHECKING:
    from autograder.grading.job import Job

NEW_PATH = click.Path(path_type=Path)
course_option = click.option(
    "--course", type=NEW_PATH, default=".", help="The course folder.  [default: this folder]"
)


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(_printable(str(error))) from error
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(
                f"{place}{error.strerror or error}. Mend that, and run the command again to go on."
            ) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lowrank-course")
def commands() -> None:
    """Build the Low Rank book, hand out its assignments and grade them."""


@commands.command()
@click.option("--out", type=NEW_PATH, default="_build/html", show_default=True)
@click.option("--pdf", is_flag=True, help="Also print the book to one PDF. Needs Chromium.")
def book(out: Path, pdf: bool) -> None:
    """Build the website."""
    from autograder.site.build import build_site
    from autograder.site.pdf import NAME

    click.echo("Building the book. Its chapters take a minute or two to run, the first time.")
    click.echo(f"The book: {build_site(out, pdf=pdf)}")
    _tell([f"As a PDF: {out / NAME}"] if pdf else [])


@commands.command()
@click.argument("course", type=NEW_PATH)
def init(course: Path) -> None:
    """Make a course folder, or add what one lacks."""
    from autograder.course.create import create_course

    made, kept = create_course(course)
    _tell([f"Left as they were: {', '.join(kept)}."] if kept else [])
    _tell([f"Handouts: {made.root / 'handouts'}", f"Settings: {made.settings_file}"])
    if "ConfinedAutograde" not in made.config_file.read_text("utf-8"):
        _tell([f"{made.config_file} is your own: `nbgrader autograde` stays unconfined with it."])


@commands.command()
@click.argument("assignment")
@course_option
def release(assignment: str, course: Path) -> None:
    """Make the handout again after you edit an assignment's source."""
    from autograder.course import create
    from autograder.course.folder import Course

    with (opened := Course.open(course)).locked():
        _tell([f"Handout: {create.release(opened, assignment)}"])


@commands.command()
@click.argument("assignment")
@click.argument("submissions", type=click.Path(exists=True, path_type=Path), required=False)
@course_option
@click.option("--run-all", is_flag=True, help="Also run the cells that only display things.")
@click.option("--force", is_flag=True, help="Regrade unchanged work too. Marks are kept.")
@click.option("--jobs", type=click.IntRange(min=1), help="Notebooks at a time.  [default: cores]")
@click.option("--no-sandbox", is_flag=True, help="Run students' code with all of your rights.")
def grade(
    assignment: str,
    submissions: Path | None,
    course: Path,
    run_all: bool,
    force: bool,
    jobs: int | None,
    no_sandbox: bool,
) -> None:
    """Collect and grade a class, and write scores, feedback and a report.

    SUBMISSIONS is an LMS's zip or a folder of <student>.ipynb. Without it, submitted/ is graded.
    """
    from autograder.commands.grade import grade_class
    from autograder.commands.summary import grade_summary

    secrets = [submissions.resolve()] if submissions else []
    job = _job(course, assignment, run_all=run_all, confined=not no_sandbox, secrets=secrets)
    _tell(grade_summary(job, grade_class(job, submissions, jobs, force)))


@commands.command()
@course_option
@click.option("--port", type=click.IntRange(1, 65535), default=8888, help="Or the next free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def mark(course: Path, port: int, no_browser: bool) -> None:
    """Mark written answers in nbgrader's Formgrader."""
    from autograder.course.folder import Course
    from autograder.marking.formgrader import serve

    serve(Course.open(course), port, open_browser=not no_browser)


@commands.command()
@click.argument("assignment")
@click.option("--to", "system", type=click.Choice(LMS_NAMES, case_sensitive=False), required=True)
@click.option(
    "--roster", type=click.Path(exists=True, dir_okay=False, path_type=Path), required=True
)
@click.option("--column", help="The roster's column for this assignment, if its title differs.")
@course_option
def export(assignment: str, system: str, roster: Path, column: str | None, course: Path) -> None:
    """Fill the LMS's roster with grades, and zip the feedback."""
    from autograder.commands.summary import export_summary
    from autograder.results import export as exporting

    job = _job(course, assignment)
    _tell(export_summary(job, exporting.export(job, system, roster, column)))


@commands.command()
@course_option
def term(course: Path) -> None:
    """Write one table of every student's grades."""
    from autograder.course.folder import Course
    from autograder.results.export import export_term

    _tell([f"Term: {export_term(Course.open(course))}"])


@commands.command()
@click.argument("assignment", required=False)
@course_option
def gradescope(assignment: str | None, course: Path) -> None:
    """Make the autograder zip of an assignment, or of each, for Gradescope."""
    from autograder.course.folder import Course
    from autograder.gradescope.bundle import write_bundle

    names = [assignment] if assignment else Course.open(course).assignments()
    _tell(f"Autograder: {write_bundle(_job(course, name))}" for name in names)


@commands.command()
@click.option("--out", type=NEW_PATH, default="_build/demo", show_default=True)
@click.option("--students", type=click.IntRange(1, 5000), default=30, show_default=True)
def demo(out: Path, students: int) -> None:
    """Make a course, and grade a synthetic class on assignment 3."""
    from autograder.commands.demo import run_demo
    from autograder.commands.summary import grade_summary

    _tell(grade_summary(*run_demo(out, students)))


def _job(path: Path, assignment: str, **options: Any) -> "Job":
    from autograder.course.assignment import load_assignment
    from autograder.course.folder import Course
    from autograder.course.settings import read_settings
    from autograder.grading.job import Job

    course = Course.open(path)
    return Job(course, load_assignment(course, assignment), read_settings(course), **options)


def _tell(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(_printable(line, keep=""))


def _printable(text: str, keep: str = "\n") -> str:
    """File names come from students, and a control character in one would drive the terminal."""
    return "".join(char if char.isprintable() or char in keep else "?" for char in text)


def main() -> None:
    # The cores go to whole notebooks and chapters, and threads would make forking unsafe.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # jsonschema would spend half a second on a grammar of web addresses that no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    commands()
