"""The last guard of a release: no line of an answer, a hidden test or a mark scheme goes out."""

import io
import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import nbformat

from autograder.course.assignment import Assignment
from autograder.course.cells import is_test
from autograder.course.errors import UserError
from autograder.course.markers import cell_name
from labkit.notebooks.statements import squash

NOT_SECRET = "not secret"
_SHORTEST = 16  # characters, without spaces
_ORDINARY_CODE = re.compile(r"(?:import|from|def|class|for|with|raise)\b|[#@]")
_GIVES_IT_AWAY = re.compile(r"(?:return|assert|hidden_test)")


@dataclass(frozen=True)
class Secret:
    """The lines that were removed from one cell or file."""

    place: str
    lines: list[str]
    is_test: bool


def refuse_leaks(assignment: Assignment, files: Mapping[str, bytes]) -> None:
    # `labkit` is the same in every handout, so a line that an answer shares with it is public.
    own = {name: content for name, content in files.items() if not name.startswith("labkit/")}
    secrets = list(_secrets(assignment))
    notebooks = {f"{sheet.name}.ipynb" for sheet in assignment.sheets}
    for name, content in own.items():
        find = _in_notebook if name in notebooks else _in_file
        for place, secret, line in find(name, content, secrets):
            raise UserError(
                f'{place} would give away this line of {secret.place}: "{line}". Remove it '
                f'there. If students may see it, end the secret line with "# {NOT_SECRET}".'
            )
        if assignment.exercises and assignment.course.seed().encode() in content:
            raise UserError(f"{name} holds the course's secret seed. Remove it.")


def _secrets(assignment: Assignment) -> Iterator[Secret]:
    source = assignment.source
    for sheet in assignment.sheets:
        pairs = zip(sheet.instructor.cells, sheet.student.cells, strict=True)
        for number, (cell, shown) in enumerate(pairs, 1):
            if cell.get("metadata", {}).get("nbgrader") or cell.cell_type == "code":
                lines = _removed(cell.source, shown.source, cell.cell_type == "code", assignment)
                yield Secret(f"{sheet.name}.ipynb, {cell_name(number, cell)}", lines, is_test(cell))
    for name in filter(source.has_student_text, source.for_students):
        text, shown = (
            source.everything[name].read_text("utf-8-sig", "replace"),
            source.student_text(name),
        )
        yield Secret(name, _removed(text, shown, name.endswith(".py"), assignment), False)


def _removed(full: str, shown: str, is_code: bool, assignment: Assignment) -> list[str]:
    """Return the lines that students do not get, if they are long enough to tell anything."""
    markers = [marker for kind in assignment.source.regions for marker in (kind.begin, kind.end)]
    public = {line.strip() for line in shown.splitlines()}
    found = []
    for line in map(str.strip, full.splitlines()):
        if line in public or line.endswith(f"# {NOT_SECRET}") or any(m in line for m in markers):
            continue
        if is_code:
            line = "" if _ORDINARY_CODE.match(line) else re.sub(r"""\s+#[^"']*$""", "", line)
        if len(squash(line)) >= _SHORTEST:
            found.append(line)
    return found


Leak = tuple[str, Secret, str]


def _in_notebook(name: str, content: bytes, secrets: list[Secret]) -> Iterator[Leak]:
    notebook = nbformat.reader.reads(content.decode())
    for number, cell in enumerate(notebook.cells, 1):
        text = squash(cell.source + json.dumps(cell.metadata, ensure_ascii=False))
        code = {squash(line.partition("  #")[0]) for line in cell.source.splitlines()}
        for secret in secrets:
            found = [line for line in secret.lines if squash(line) in text]
            if cell.cell_type == "code":
                # Given code and an answer may share a step, such as making a figure, and so may
                # two tests. A longer line that only begins like the secret is another line.
                found = [line for line in found if any(c.endswith(squash(line)) for c in code)]
                if secret.is_test and is_test(cell):
                    found = []
                elif len(found) < max(len(secret.lines), 2):
                    found = list(filter(_GIVES_IT_AWAY.match, found))
            yield from ((f"{name}, {cell_name(number, cell)}", secret, line) for line in found)


def _in_file(name: str, content: bytes, secrets: list[Secret]) -> Iterator[Leak]:
    text = content.translate(None, b" \t\r\n")
    for secret in secrets:
        for line in secret.lines:
            # The second form is the line as a notebook or any other JSON file holds it.
            forms = {squash(line), json.dumps(squash(line), ensure_ascii=False)[1:-1]}
            if any(form.encode() in text for form in forms):
                yield name, secret, line
    if content.startswith(b"PK") and not name.endswith(".npz"):
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                for member in archive.namelist():
                    yield from _in_file(f"{member} in {name}", archive.read(member), secrets)
        except (zipfile.BadZipFile, RuntimeError):
            return  # It is no zip, or it has a password.
