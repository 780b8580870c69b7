"""`lowrank release`: prove an assignment, and make the student's version of it."""

import itertools
import logging
from collections.abc import Iterator, Mapping
from pathlib import Path

from nbformat import NotebookNode

from autograder.commands.proof import prove
from autograder.commands.terminal import tell
from autograder.course.assignment import Assignment, load_assignment
from autograder.course.built_notebook import notebook_file, refuse_edited, write_built
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.course.gradebook.connection import open_gradebook
from autograder.course.gradebook.structure import update_structure
from autograder.course.settings import read_settings
from autograder.exercises.release import Handout, prepare_handout, write_handout
from autograder.specs.catalogue import course_exercises
from autograder.specs.own_assignment import build_notebook

MOST_LISTED = 20  # files of one folder
log = logging.getLogger(__name__)


def run(assignment: str, course: Path) -> None:
    with (opened := Course.open(course)).locked():
        release(opened, assignment)


def release(course: Course, name: str) -> Path:
    """Write the student's version of `source/<name>`, say what is in it, and return the zip."""
    if course.markdown(name).exists():
        handout = _handout_from_markdown(course, name)
    else:
        handout = make_handout(load_assignment(course, name))
    tell("Proved: the model answers pass every automatic test, and the blank notebook none.")
    tell(*contents(handout), f"Handout: {course.handout(name)}")
    return course.handout(name)


def _handout_from_markdown(course: Course, name: str) -> Handout:
    read_settings(course)  # A fault there needs no advice about the Markdown.
    built, markdown = build_notebook(course, name), course.markdown(name)
    refuse_edited(course, name, built)
    try:
        handout = make_handout(load_assignment(course, name, built), built=built)
    except UserError as error:
        advice = f"{name}.ipynb is built from {markdown} and its specs. Make any change there."
        raise UserError(f"{error}\n{advice}") from error
    tell(f"Built {notebook_file(course, name)} from {markdown}.")
    return handout


def make_handout(
    assignment: Assignment,
    is_proved: bool = False,
    overwrite: bool = True,
    built: NotebookNode | None = None,
) -> Handout:
    """`built` is the notebook that was made from the assignment's Markdown, if it has one."""
    log.info("release: %s", assignment.name)
    exercises = course_exercises(assignment.course.exercises, assignment.editions)
    handout = prepare_handout(assignment, exercises)
    if not is_proved:
        prove(handout)
    with open_gradebook(assignment.course) as gradebook:
        update_structure(gradebook, assignment)
    if built:
        write_built(assignment.course, assignment.name, built)
    write_handout(handout, overwrite)
    return handout


def contents(handout: Handout) -> Iterator[str]:
    yield "In the handout:"
    yield from _listing({name: handout.remarks.get(name, "") for name in handout.files})
    if handout.left_out:
        yield "Left out:"
        yield from _listing(handout.left_out)
        table = f"[assignments.{handout.assignment.name}]"
        yield f'To add a file, write files = ["its name"] under {table} in course.toml.'


def _listing(remarks: Mapping[str, str]) -> Iterator[str]:
    """Yield a line for each file, or one for a folder of many."""

    def group(name: str) -> tuple[str, str]:
        return name.partition("/")[0], remarks[name]

    for (top, remark), members in itertools.groupby(sorted(remarks, key=group), group):
        names = list(members)
        for shown in names if len(names) <= MOST_LISTED else [f"{top}/, {len(names)} files"]:
            yield f"  {shown} ({remark})" if remark else f"  {shown}"
