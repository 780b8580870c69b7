"""`lowrank init`: make a course folder. It never changes anyone's work."""

import secrets
from pathlib import Path

import nbformat

from autograder.commands.release import release
from autograder.commands.terminal import tell
from autograder.course.errors import UserError
from autograder.course.files import write_whole
from autograder.course.folder import FORMAT, SEED_FILE, Course
from autograder.exercises.markdown import assignment_names, sheet_from_markdown
from autograder.specs.catalogue import built_in_exercises

STARTER = Path(__file__).parents[1] / "course" / "starter"


def run(course: Path) -> None:
    made, kept = create_course(course)
    if kept:
        tell(f"Left as they were: {', '.join(kept)}.")
    tell(f"Handouts: {made.root / 'handouts'}", f"Settings: {made.settings_file}")
    if "ConfinedAutograde" not in made.config_file.read_text("utf-8"):
        tell(f"{made.config_file} is your own: `nbgrader autograde` stays unconfined with it.")


def create_course(path: Path, names: list[str] | None = None) -> tuple[Course, list[str]]:
    """Add whatever the course lacks. Return it, and the assignments that it already had."""
    if path.exists() and not path.is_dir():
        raise UserError(f"{path} is a file. Give a folder, or a name that is not yet taken.")
    path.mkdir(parents=True, exist_ok=True)
    course = Course(path.resolve())
    course.check_format()
    with course.locked():
        kept = course.assignments()
        starters = {
            course.format_file: f"{FORMAT}\n",
            course.root / SEED_FILE: secrets.token_hex(16) + "\n",
            course.settings_file: (STARTER / "course.toml").read_text("utf-8"),
            course.config_file: (STARTER / "nbgrader_config.txt").read_text("utf-8"),
        }
        for file, text in starters.items():
            if not file.exists():
                write_whole(file, text)
        for name in names or assignment_names():
            if name not in kept:
                notebook = sheet_from_markdown(name, built_in_exercises()).instructor
                write_whole(course.source(name) / f"{name}.ipynb", nbformat.writes(notebook))
            if not course.handout(name).exists():
                release(course, name, overwrite=name not in kept)
    return course, kept
