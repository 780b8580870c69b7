"""Write an assignment's `release/` folder and its handout zip."""

from collections.abc import Mapping
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.files import write_whole
from autograder.exercises.handout import handout_files, zipped
from autograder.exercises.spec import Exercise
from labkit.checking.recording import SUFFIX


def write_handout(
    assignment: Assignment, exercises: Mapping[str, Exercise], overwrite: bool = True
) -> Path:
    course, name = assignment.course, assignment.name
    files = {key: file.read_bytes() for key, file in assignment.files.items()}
    files |= handout_files(
        name, assignment.sheets, exercises, assignment.settings.limits, list(files)
    )
    if exercises:
        # Beside the source too, because nbgrader gives a notebook only the files found there.
        write_whole(course.source(name) / (name + SUFFIX), files[name + SUFFIX])
    for key, content in files.items():
        if overwrite or not (course.release(name) / key).exists():
            write_whole(course.release(name) / key, content)
    write_whole(course.handout(name), zipped(files, name))
    return course.handout(name)
