"""Make a course folder, and release its assignments. Neither step touches anyone's work."""

import secrets
from collections.abc import Mapping
from pathlib import Path

import nbformat

from autograder.course.assignment import Assignment, load_assignment
from autograder.course.errors import UserError
from autograder.course.files import write_whole
from autograder.course.folder import FORMAT, SEED_FILE, Course
from autograder.exercises.handout import handout_files, visible_checks, zipped
from autograder.exercises.markdown import assignment_names, instructor_notebook
from autograder.exercises.registry import course_exercises
from autograder.exercises.spec import Exercise
from autograder.results.gradebook.connection import open_gradebook
from autograder.results.gradebook.structure import record_structure
from labkit.checking.recording import SUFFIX

STARTER = Path(__file__).with_name("starter")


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
                notebook = nbformat.writes(instructor_notebook(name))
                write_whole(course.source(name) / f"{name}.ipynb", notebook)
            if not course.handout(name).exists():
                release(course, name, overwrite=name not in kept)
    return course, kept


def release(course: Course, name: str, overwrite: bool = True) -> Path:
    """Write the student's version of `source/<name>`, and return the handout zip."""
    assignment = load_assignment(course, name)
    with open_gradebook(course) as gradebook:
        record_structure(gradebook, assignment)
    files = {key: file.read_bytes() for key, file in assignment.files.items()}
    if assignment.exercises:
        notebooks = [sheet.instructor for sheet in assignment.sheets]
        files[name + SUFFIX] = visible_checks(notebooks, exercises_of(course, assignment))
        # Beside the source too, because nbgrader gives a notebook only the files found there.
        write_whole(course.source(name) / (name + SUFFIX), files[name + SUFFIX])
    files |= handout_files({sheet.name: sheet.student for sheet in assignment.sheets})
    for key, content in files.items():
        if overwrite or not (course.release(name) / key).exists():
            write_whole(course.release(name) / key, content)
    write_whole(course.handout(name), zipped(files, name))
    return course.handout(name)


def exercises_of(course: Course, assignment: Assignment) -> Mapping[str, Exercise]:
    known = course_exercises(course.exercises) if assignment.exercises else {}
    if missing := [name for name in assignment.exercises if name not in known]:
        raise UserError(
            f"{assignment.name} tests {', '.join(missing)}, which no spec declares. "
            f"Put the spec in a file in {course.exercises}."
        )
    return {name: known[name] for name in assignment.exercises}
