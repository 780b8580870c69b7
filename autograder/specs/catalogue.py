"""Find the specs: the course's own, and any that an instructor keeps in a course folder."""

import functools
import importlib
import pkgutil
import runpy
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from autograder import specs
from autograder.course.errors import UserError
from autograder.exercises.spec import Exercise


@functools.cache
def built_in_exercises() -> dict[str, Exercise]:
    found: dict[str, Exercise] = {}
    for module in pkgutil.walk_packages(specs.__path__, f"{specs.__name__}."):
        found |= _declared_in(vars(importlib.import_module(module.name)))
    return found


def course_exercises(folder: Path, names: Sequence[str]) -> dict[str, Exercise]:
    """Return the specs of these exercises. One in a file of `folder` replaces ours of that name."""
    found = dict(built_in_exercises()) if names else {}
    for file in sorted(folder.glob("*.py")) if names else ():
        try:
            found |= _declared_in(runpy.run_path(str(file)))
        except Exception as error:
            raise UserError(f"{file} could not be loaded: {error!r}") from error
    if missing := [name for name in names if name not in found]:
        raise UserError(
            f"The assignment tests {', '.join(missing)}, which no spec declares. "
            f"Put the spec in a file in {folder}."
        )
    return {name: found[name] for name in names}


def _declared_in(namespace: Mapping[str, Any]) -> dict[str, Exercise]:
    return {value.name: value for value in namespace.values() if isinstance(value, Exercise)}
