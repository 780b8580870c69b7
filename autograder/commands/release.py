"""`lowrank release`: make the student's version of an assignment."""

import logging
from pathlib import Path

from autograder.commands.terminal import tell
from autograder.course.assignment import load_assignment
from autograder.course.folder import Course
from autograder.exercises.release import write_handout
from autograder.results.gradebook.connection import open_gradebook
from autograder.results.gradebook.structure import update_structure
from autograder.specs.catalogue import course_exercises

log = logging.getLogger(__name__)


def run(assignment: str, course: Path) -> None:
    with (opened := Course.open(course)).locked():
        tell(f"Handout: {release(opened, assignment)}")


def release(course: Course, name: str, overwrite: bool = True) -> Path:
    """Write the student's version of `source/<name>`, and return the handout zip."""
    log.info("release: %s", name)
    assignment = load_assignment(course, name)
    with open_gradebook(course) as gradebook:
        update_structure(gradebook, assignment)
    exercises = course_exercises(course.exercises, assignment.exercises)
    return write_handout(assignment, exercises, overwrite)
