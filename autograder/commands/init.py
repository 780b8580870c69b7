"""`lowrank init`: make a course folder. It never changes anyone's work."""

import secrets
from pathlib import Path

import nbformat

from autograder.commands.release import contents, make_handout
from autograder.commands.terminal import tell
from autograder.course.assignment import load_assignment
from autograder.course.errors import UserError
from autograder.course.files import write_whole
from autograder.course.folder import FORMAT, SEED_FILE, Course
from autograder.course.gradebook.connection import open_gradebook
from autograder.exercises.markdown import assignment_names, sheet_from_markdown
from autograder.exercises.staleness import spec_files
from autograder.specs.catalogue import built_in_exercises, own_exercises, users

STARTER = Path(__file__).parents[1] / "course" / "starter"


def run(course: Path, restore: tuple[str, ...] = ()) -> None:
    built_in = assignment_names()
    if unknown := [name for name in restore if name not in built_in]:
        raise UserError(f"{unknown[0]} is not built in. These are: {', '.join(built_in)}.")
    made, kept = create_course(course, list(restore))
    if restored := [name for name in restore if name not in kept]:
        tell(f"Restored: {', '.join(restored)}.")
    if deleted := _deleted(made):
        tell(
            f"Deleted, and not added again: {', '.join(deleted)}. "
            f"To get one back, add `--restore {deleted[0]}`."
        )
    if kept:
        tell(f"Left as they were: {', '.join(kept)}.")
    tell(f"Handouts: {made.root / 'handouts'}", f"Settings: {made.settings_file}")
    if "ConfinedAutograde" not in made.config_file.read_text("utf-8"):
        tell(f"{made.config_file} is your own: `nbgrader autograde` stays unconfined with it.")


def create_course(path: Path, names: list[str] | None = None) -> tuple[Course, list[str]]:
    """Add whatever the course lacks. Return it, and the assignments that it already had.

    `names` are the built-in assignments to add: by default, all that were not deleted.
    """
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
        faults = []
        for name in names or sorted(set(assignment_names()) - set(_deleted(course))):
            try:
                _add_assignment(course, name, is_new=name not in kept)
            except UserError as error:
                faults.append(str(error))
    if faults:
        raise UserError("\n".join(faults))
    return course, kept


def _deleted(course: Course) -> list[str]:
    """An assignment that has no source, but left a trace in the course, was deleted."""
    built_in = assignment_names()
    traced = {n for n in built_in if course.handout(n).exists() or course.release(n).exists()}
    if course.gradebook.exists():
        with open_gradebook(course) as gradebook:
            traced |= {assignment.name for assignment in gradebook.assignments}
    return sorted(traced.intersection(built_in) - set(course.assignments()))


def _add_assignment(course: Course, name: str, is_new: bool) -> None:
    if not is_new and course.handout(name).exists():
        return
    file = course.source(name) / f"{name}.ipynb"
    sheet = sheet_from_markdown(name, built_in_exercises())
    built_in = nbformat.writes(sheet.instructor).encode()
    if is_new:
        for exercise in own_exercises(course.exercises, sheet.exercises):
            if others := users(course, exercise):
                raise UserError(
                    f"{name} was not added, because your {others[0]} has its own exercise "
                    f"{exercise}, and {name} has one of that name. Rename yours to get {name}."
                )
        write_whole(file, built_in)
    assignment = load_assignment(course, name)
    # The test suite proves the built-in assignments, as long as nothing in them is changed.
    is_ours = len(assignment.sheets) == 1 and file.exists() and file.read_bytes() == built_in
    is_proved = is_ours and not spec_files(assignment)
    handout = make_handout(assignment, is_proved, overwrite=is_new)
    if assignment.source.everything or not is_proved:
        tell(f"{name}:", *contents(handout))
