"""Find the specs: the course's own, and any that an instructor keeps in a course folder."""

import functools
import importlib
import pkgutil
import re
import runpy
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from autograder import specs
from autograder.course.cells import tested_editions
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.exercises.markdown import assignment_names
from autograder.exercises.spec import Exercise
from labkit.notebooks.document import Unreadable
from labkit.notebooks.reading import read_notebook


@functools.cache
def built_in_exercises() -> dict[str, Exercise]:
    found: dict[str, Exercise] = {}
    for module in pkgutil.walk_packages(specs.__path__, f"{specs.__name__}."):
        found |= _declared_in(vars(importlib.import_module(module.name)))
    return found


def course_exercises(folder: Path, editions: Mapping[str, int]) -> dict[str, Exercise]:
    """Return these editions of the specs. One in a file of `folder` replaces ours of that name."""
    names = list(editions)
    found = built_in_exercises() | own_exercises(folder, names) if names else {}
    if missing := [name for name in names if name not in found]:
        raise UserError(
            f"The assignment tests {', '.join(missing)}, which no spec declares. "
            f"Put the spec in a file in {folder}."
        )
    return {name: found[name].in_edition(edition) for name, edition in editions.items()}


def own_exercises(folder: Path, names: Sequence[str]) -> dict[str, Exercise]:
    """Return those of these exercises that a file of `folder` declares."""
    course, found = Course(folder.parent), {}
    homes: dict[str, Path] = {}
    for file in sorted(folder.glob("*.py")):
        for name, exercise in _load(course, file, names).items():
            if name in names and exercise is not built_in_exercises().get(name):
                if homes.setdefault(name, file) != file:
                    raise UserError(f"{homes[name]} and {file} both declare {name}. Rename one.")
                _refuse_replacing_by_accident(course, file, name)
                found[name] = exercise
    return found


def _load(course: Course, file: Path, names: Sequence[str]) -> dict[str, Exercise]:
    try:
        return _declared_in(runpy.run_path(str(file)))
    except Exception as error:
        words = re.findall(r"\w+", file.read_text("utf-8", "replace"))
        if course.markdown(file.stem).exists() and set(names).isdisjoint(words):
            return {}  # A draft of next week's specs must not stop this week's class.
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}," for frame in frames if frame.filename == str(file)]
        raise UserError(f"{file}{''.join(lines[-1:])} could not be loaded: {error!r}") from error


def _refuse_replacing_by_accident(course: Course, file: Path, name: str) -> None:
    """A spec that was written for a new assignment must not change how one of ours is graded.

    A course that does not test our exercise may use its name, which may be older than ours.
    """
    ours = assignment_names()
    if name not in built_in_exercises() or set(ours).isdisjoint(users(course, name)):
        return
    for markdown in sorted(course.markdown("*").parent.glob("*.md")):
        text = markdown.read_text("utf-8", "replace")
        if markdown.stem not in ours and re.search(rf"exercise\W+{name}\b", text):
            raise UserError(
                f"{file} declares {name} for {markdown}. Low Rank has an exercise of that name, "
                "and your spec would replace it in every assignment. Rename yours in both files."
            )


def users(course: Course, exercise: str) -> list[str]:
    """Return the course's assignments that test this exercise, even those that are drafts."""
    return [
        name
        for name in course.assignments()
        if any(exercise in editions_in_file(file) for file in course.source(name).glob("*.ipynb"))
    ]


def editions_in_file(file: Path) -> dict[str, int]:
    """Return what a notebook tests. One that is missing or unreadable tests nothing."""
    try:
        return tested_editions(read_notebook(file.read_bytes()).cells)
    except (FileNotFoundError, Unreadable):
        return {}


def _declared_in(namespace: Mapping[str, Any]) -> dict[str, Exercise]:
    return {value.name: value for value in namespace.values() if isinstance(value, Exercise)}
