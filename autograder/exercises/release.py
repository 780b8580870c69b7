"""Put an assignment's handout together, and write it as `release/` and as a zip."""

import importlib.util
import shutil
from collections.abc import Mapping
from dataclasses import dataclass

from autograder.course.assignment import Assignment
from autograder.course.errors import UserError
from autograder.course.files import write_whole
from autograder.course.markers import check_notebook, check_text
from autograder.course.source_files import MARKED_TEXT, SourceFiles
from autograder.course.used_files import listed_files
from autograder.exercises.handout import handout_files, zipped
from autograder.exercises.leaks import refuse_leaks
from autograder.exercises.own_rules import own_rules, rules_source, try_rules
from autograder.exercises.recorder import VISIBLE_SEED, record
from autograder.exercises.spec import Exercise
from autograder.exercises.staleness import write_stamp
from labkit.checking.recording import RULES_SUFFIX, SUFFIX

_LONGEST_CHECKED = 2**20


@dataclass(frozen=True)
class Handout:
    assignment: Assignment
    files: dict[str, bytes]
    remarks: dict[str, str]  # on some of the files
    left_out: dict[str, str]  # the source's other files, each with the reason


def prepare_handout(assignment: Assignment, exercises: Mapping[str, Exercise]) -> Handout:
    """Return what students would get, or refuse if it holds a secret. Nothing is written."""
    source, name = assignment.source, assignment.name
    for entry in source.listed:
        if not listed_files([entry], source.everything):
            raise UserError(
                f'course.toml lists "{entry}" in the files of {name}, '
                f"and {source.folder} has no such file beside its notebook."
            )
    for exercise in exercises.values():
        if unknown := [one for one in exercise.allows if not importlib.util.find_spec(one)]:
            raise UserError(
                f"The spec of {exercise.name} allows {unknown[0]}, which is not installed. "
                "Correct the name, or install the package."
            )
    helpers = [sheet for sheet in assignment.sheets if f"{sheet.name}.ipynb" in source.for_students]
    sheets = [*source.main_sheets, *helpers]
    for sheet in sheets:
        check_notebook(f"{sheet.name}.ipynb", sheet.instructor, source.regions)
    given = [*(source.for_students.keys() - set(source.students_own)), name + RULES_SUFFIX]
    files = handout_files(name, sheets, exercises, assignment.settings.limits, sorted(given))
    remarks = {}
    for key in source.for_students.keys() - files.keys():
        files[key] = _student_copy(assignment, key)
        if source.has_student_text(key):
            remarks[key] = "without its solutions"
    # The built-in specs use only `labkit`'s rules, so they need not be recorded a second time.
    if assignment.course.exercises.is_dir() and (
        kinds := own_rules(record(exercise, VISIBLE_SEED) for exercise in exercises.values())
    ):
        rules = rules_source(kinds, assignment.course.exercises, exercises.values())
        try_rules(rules, files[name + SUFFIX], exercises.values())
        files[name + RULES_SUFFIX] = rules.encode()
        names = ", ".join(sorted(kind.__name__ for kind in kinds))
        remarks[name + RULES_SUFFIX] = f"the source of your rules: {names}"
    refuse_leaks(assignment, files)
    left_out = {key: _reason(source, key) for key in source.everything if key not in files}
    return Handout(assignment, dict(sorted(files.items())), remarks, left_out)


def _student_copy(assignment: Assignment, name: str) -> bytes:
    source = assignment.source
    content = source.everything[name].read_bytes()
    if name.endswith(MARKED_TEXT) and len(content) < _LONGEST_CHECKED:
        check_text(name, content.decode(errors="replace"), name.endswith(".py"), source.regions)
    if not source.holds_answers(name):
        return content
    if not source.has_student_text(name):
        raise UserError(
            f"{name} would go in the handout, and it holds solutions that cannot be removed from "
            "a file of its type. Remove them, or do not name it in the notebook or in course.toml."
        )
    if assignment.exercises and name not in source.students_own:
        raise UserError(
            f"{name} would go in the handout, and it holds solution markers. Remove them. Or, if "
            "students complete this file and hand it in, add to nbgrader_config.py:\n"
            f'c.Autograde.exclude_overwriting = {{"{assignment.name}": ["{name}"]}}'
        )
    return source.student_text(name).encode()


def _reason(source: SourceFiles, name: str) -> str:
    if setting := source.nbgrader.barred_by(name, source.everything[name]):
        return setting
    if name in source.results:
        return "a result: the notebook writes it, or only checks that it exists"
    if name in source.used_by_source:
        return "only an answer or a hidden test uses it"
    return "the notebook does not use it"


def write_handout(handout: Handout, overwrite: bool = True) -> None:
    """Without `overwrite`, the files that are in `release/` stay as they are."""
    assignment = handout.assignment
    course, name = assignment.course, assignment.name
    folder = course.release(name)
    if course.source(name).resolve().is_relative_to(folder.resolve()):
        raise UserError(f"{folder} is a link to the source, which would be lost. Remove the link.")
    # Beside the source too, because nbgrader gives a notebook only the files found there.
    for key in (name + SUFFIX, name + RULES_SUFFIX):
        if key in handout.files:
            write_whole(course.source(name) / key, handout.files[key])
        elif assignment.exercises:
            (course.source(name) / key).unlink(missing_ok=True)
    for old in list(folder.glob("*")) if overwrite else []:
        if old.is_dir() and not old.is_symlink():
            shutil.rmtree(old)
        else:
            old.unlink()
    for key, content in handout.files.items():
        if not (folder / key).exists():
            write_whole(folder / key, content)
    write_whole(course.handout(name), zipped(handout.files, name))
    write_stamp(assignment)
