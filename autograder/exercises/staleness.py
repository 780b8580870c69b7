"""Whether a handout was made from the course as it is today. An upgrade does not count."""

import json
import re
import zipfile
from pathlib import Path

import nbformat

from autograder.course.assignment import Assignment
from autograder.course.files import digest, digest_of_files, write_whole
from autograder.course.settings import written_limits
from labkit.notebooks.document import Unreadable
from labkit.notebooks.labels import grade_id_of, label_of
from labkit.notebooks.reading import read_notebook

_SOURCE, _SPECS, _LIMITS = "the source", "a spec", "[limits]"


def stale_handout_notice(assignment: Assignment) -> list[str]:
    """Return a line that asks for a new release, or no line if none is needed."""
    handout, stamp = assignment.course.handout(assignment.name), _stamp_file(assignment)
    if not handout.exists():
        return []
    try:
        stored = stamp.read_text("utf-8").split()
        changed = [part for part, now in _digests(assignment).items() if now not in stored]
    except FileNotFoundError:
        changed = _changes_without_stamp(assignment, handout)
    if not changed:
        return []
    return [
        f"The handout is stale: {' and '.join(changed)} changed after it was made. "
        f"Run `lowrank release {assignment.name}`, and give students the new one."
    ]


def write_stamp(assignment: Assignment) -> None:
    write_whole(_stamp_file(assignment), "\n".join(_digests(assignment).values()))


def spec_files(assignment: Assignment) -> dict[str, Path]:
    """Return the course's files of specs that name one of the assignment's exercises."""
    names = {name.lower() for name in assignment.exercises}
    return {
        file.name: file
        for file in sorted(assignment.course.exercises.glob("*.py"))
        if names.intersection(re.findall(r"\w+", file.read_text("utf-8", "replace").lower()))
    }


def _stamp_file(assignment: Assignment) -> Path:
    return assignment.course.handout(assignment.name).with_name(f".{assignment.name}.made-from")


def _digests(assignment: Assignment) -> dict[str, str]:
    """Digest only what the instructor wrote: no outputs, and none of our defaults."""
    source = assignment.source
    # From the files, because nbgrader gives generated tests a new salt at each load.
    notebooks = [
        (source.folder / f"{s.name}.ipynb").read_text("utf-8-sig") for s in source.main_sheets
    ]
    cells = [
        [cell.source, grade_id_of(cell), float(label_of(cell).get("points") or 0)]
        for content in notebooks
        for cell in nbformat.convert(nbformat.reader.reads(content), 4).cells
        if cell.source.strip()
    ]
    parts = {
        _SOURCE: json.dumps([cells, digest_of_files(source.for_students)]),
        _SPECS: digest_of_files(spec_files(assignment)),
        _LIMITS: json.dumps(written_limits(assignment.course), sort_keys=True),
    }
    return {part: digest([text]) for part, text in parts.items()}


def _changes_without_stamp(assignment: Assignment, handout: Path) -> list[str]:
    """Go by the notebooks in the zip, and by the dates of the specs."""
    try:
        with zipfile.ZipFile(handout) as archive:
            is_same = all(
                [cell.source for cell in read_notebook(archive.read(name)).cells] == sheet.released
                for sheet in assignment.source.main_sheets
                for name in [f"{assignment.name}/{sheet.name}.ipynb"]
            )
    except (zipfile.BadZipFile, KeyError, Unreadable):
        is_same = False
    made = handout.stat().st_mtime
    is_newer = any(file.stat().st_mtime > made for file in spec_files(assignment).values())
    return [_SOURCE] * (not is_same) + [_SPECS] * is_newer
