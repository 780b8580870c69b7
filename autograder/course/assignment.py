"""An assignment as it stands in the course's `source/` folder, the one place that defines it."""

import contextlib
import functools
import json
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import IncludeHeaderFooter, InstantiateTests
from traitlets.config import Config

from autograder.course.built_notebook import notebook_file, require_current
from autograder.course.cell_metadata import validator
from autograder.course.cells import (
    cell_key,
    has_points,
    is_answer,
    is_test,
    tested_editions,
    tested_exercise,
)
from autograder.course.errors import UserError
from autograder.course.files import digest, digest_of_files, files_in
from autograder.course.folder import Course
from autograder.course.headings import heading_above
from autograder.course.markers import check_notebook, regions
from autograder.course.nbgrader_settings import read_nbgrader_settings
from autograder.course.settings import Settings, read_settings
from autograder.course.sheet import Sheet, student_notebook
from autograder.course.source_files import SourceFiles
from autograder.course.spec_tests import check_spec_tests

_PROJECT = Path(__file__).parents[2]
RESERVED_COLUMNS = {"student", "status", "total", "late_penalty", "final", "name", "notes"}


@dataclass(frozen=True)
class Question:
    """A cell that carries points. `answers` are the keys of the answer cells that it judges."""

    key: str
    column: str
    points: float
    is_code: bool
    answers: tuple[str, ...]
    title: str = ""  # what students know it by, unless it is a test


@dataclass(frozen=True)
class Assignment:
    course: Course
    settings: Settings
    name: str
    sheets: tuple[Sheet, ...]
    source: SourceFiles
    files: dict[str, Path]  # those of the source that a notebook is given when it is graded

    @functools.cached_property
    def questions(self) -> list[Question]:
        several = sum(sheet.has_work for sheet in self.sheets) > 1
        return [question for sheet in self.sheets for question in _questions(sheet, several)]

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    @property
    def exercises(self) -> list[str]:
        return [name for sheet in self.sheets for name in sheet.exercises]

    @property
    def editions(self) -> dict[str, int]:
        return tested_editions(cell for sheet in self.sheets for cell in sheet.instructor.cells)

    @functools.cached_property
    def fingerprint(self) -> str:
        """A digest of all but the submission that a score depends on, this program included."""
        packages = [_PROJECT / name for name in ("autograder", "labkit", "solutions")]
        code = [file for folder in packages for file in sorted(folder.rglob("*.py"))]
        # Of a notebook only the cells that run count: a new rubric is no reason to grade again.
        beside = files_in(self.course.source(self.name))
        for sheet in self.sheets:
            beside.pop(f"{sheet.name}.ipynb", None)
        cells = [cell for sheet in self.sheets for cell in sheet.instructor.cells]
        # These may be links, which lead out of the folders.
        given = [*self.files.values(), self.course.config_file]
        return digest(
            [
                *(file.read_bytes() for file in code),
                *(json.dumps([sheet.name, sheet.cells], sort_keys=True) for sheet in self.sheets),
                *(cell.source for cell in cells if cell.cell_type == "code"),
                digest_of_files(beside),
                digest_of_files(files_in(self.course.exercises)),
                *(file.read_bytes() for file in given if file.exists()),
                *self.files,
                self.course.seed() if self.exercises else "",
                repr(self.settings.limits),
            ]
        )

    @functools.cached_property
    def others(self) -> list["Assignment"]:
        """The course's other assignments, to name one that was handed in by mistake."""
        found = []
        for name in sorted(set(self.course.assignments()) - {self.name}):
            # A draft of next week's must not stop this week's class.
            with contextlib.suppress(UserError):
                found.append(load_assignment(self.course, name))
        return found


def load_assignment(course: Course, name: str, built: NotebookNode | None = None) -> Assignment:
    """`built` stands in for `<name>.ipynb`, so that a release is proved before it is written."""
    unwritten = {notebook_file(course, name): built} if built else {}
    if not built:
        require_current(course, name)
        course.check_assignment(name)
    nbgrader, settings = read_nbgrader_settings(course.config_file), read_settings(course)
    folder = course.source(name)
    found = sorted({*folder.glob("*.ipynb"), *unwritten})
    notebooks = [file for file in found if not nbgrader.ignores(file.name)]
    if not notebooks:
        raise UserError(f"c.CourseDirectory.ignore matches every notebook in {folder}.")
    sheets = tuple(_sheet(course, file, nbgrader.config, unwritten.get(file)) for file in notebooks)
    listed = settings.assignments[name].files if name in settings.assignments else []
    source = SourceFiles(folder, sheets, nbgrader, listed)
    _refuse_strays(source)
    return Assignment(course, settings, name, sheets, source, source.for_grading())


def _refuse_strays(source: SourceFiles) -> None:
    """A copy or a scratch notebook beside one of ours would count as part of the assignment."""
    tested = {sheet.name: set(sheet.exercises) for sheet in source.sheets}
    own = tested.get(source.folder.name)
    for sheet in source.sheets:
        if own and sheet.name != source.folder.name:
            name = f"{sheet.name}.ipynb"
            is_used = name in source.for_students or name in source.for_tests
            if own & tested[sheet.name] or not (sheet.has_work or is_used):
                raise UserError(f"Move {name} out of {source.folder}: it is a copy or a draft.")


def _sheet(course: Course, file: Path, config: Config, built: NotebookNode | None) -> Sheet:
    try:
        text = nbformat.writes(built) if built else file.read_text("utf-8-sig")
        instructor = nbformat.convert(nbformat.reader.reads(text), 4)
        validator().upgrade_notebook_metadata(instructor)
        # Other nbgrader courses add a header or generate tests, from files in the course folder.
        with contextlib.chdir(course.root):
            for step in (IncludeHeaderFooter, InstantiateTests):
                resources = {"metadata": {"path": str(file.parent)}}
                instructor, _ = step(config=config)(instructor, resources)
        check_notebook(file.name, instructor, regions(config), only_fatal=True)
        check_spec_tests(course, file, instructor)
        student = student_notebook(instructor, config)
    except (OSError, UserError):
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0]
        raise UserError(f"{file} is not a valid nbgrader notebook: {cause}") from error
    language = instructor.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise UserError(f"{file} is written in {language}, and only Python can be graded.")
    return Sheet(file.stem, instructor, student)


def _questions(sheet: Sheet, several: bool) -> list[Question]:
    questions: list[Question] = []
    above: list[str] = []
    for cell in filter(lambda cell: is_answer(cell) or has_points(cell), sheet.instructor.cells):
        key = cell_key(sheet.name, cell)
        above += [key] if is_answer(cell) else []
        if has_points(cell):
            column = tested_exercise(cell) or cell.metadata.nbgrader.grade_id
            taken = RESERVED_COLUMNS | {question.column for question in questions}
            points = float(cell.metadata.nbgrader.points)
            # A second test of one answer follows the first, with no answer cell between them.
            answers = tuple(above) or (questions[-1].answers if questions else ())
            named = key if several or column in taken else column
            title = "" if is_test(cell) else heading_above(sheet.student, cell) or "Written answer"
            questions.append(Question(key, named, points, cell.cell_type == "code", answers, title))
            above = []
    return questions
