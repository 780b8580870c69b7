"""An assignment as it stands in the course's `source/` folder, the one place that defines it."""

import contextlib
import functools
import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import IncludeHeaderFooter, InstantiateTests
from traitlets.config import Config, PyFileConfigLoader

from autograder.course.cells import cell_key, has_points, is_answer, is_test, tested_exercise
from autograder.course.errors import UserError
from autograder.course.files import digest, digest_of_files, files_in
from autograder.course.folder import Course
from autograder.course.headings import heading_above
from autograder.course.settings import Settings, read_settings
from autograder.course.sheet import Sheet, student_notebook

_PROJECT = Path(__file__).parents[2]
_MARKERS = re.compile(rb"BEGIN (?:SOLUTION|HIDDEN TESTS|MARK SCHEME)")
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
    files: dict[str, Path]  # all that lies beside the notebooks

    @functools.cached_property
    def questions(self) -> list[Question]:
        several = len(self.sheets) > 1
        return [question for sheet in self.sheets for question in _questions(sheet, several)]

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    @property
    def exercises(self) -> list[str]:
        return [name for sheet in self.sheets for name in sheet.exercises]

    @functools.cached_property
    def fingerprint(self) -> str:
        """A digest of all but the submission that a score depends on, this program included."""
        packages = [_PROJECT / name for name in ("autograder", "labkit", "solutions")]
        code = [file for folder in packages for file in sorted(folder.rglob("*.py"))]
        folders = (self.course.source(self.name), self.course.exercises)
        return digest(
            [
                *(file.read_bytes() for file in code),
                *(digest_of_files(files_in(folder)) for folder in folders),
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


def load_assignment(course: Course, name: str) -> Assignment:
    course.check_assignment(name)
    config = _nbgrader_config(course)
    files = files_in(course.source(name))
    sheets = tuple(
        _sheet(course, file, config) for file in sorted(course.source(name).glob("*.ipynb"))
    )
    _refuse_strays(course.source(name), sheets)
    names = {sheet.name for sheet in sheets}
    beside = {key: file for key, file in files.items() if not _may_hold_answers(file, names)}
    return Assignment(course, read_settings(course), name, sheets, beside)


def _may_hold_answers(file: Path, sheets: set[str]) -> bool:
    """Tell a backup, an export or a draft of a notebook, which no student is to be given."""
    packed_copy = file.stem in sheets and file.suffix in (".pdf", ".zip", ".docx")
    return ".ipynb" in file.name or packed_copy or bool(_MARKERS.search(file.read_bytes()))


def _refuse_strays(folder: Path, sheets: tuple[Sheet, ...]) -> None:
    """A copy or a scratch notebook beside one of ours would count as part of the assignment."""
    tested = {sheet.name: set(sheet.exercises) for sheet in sheets}
    own = tested.get(folder.name)
    for sheet in sheets:
        is_stray = own and (own & tested[sheet.name] or not _questions(sheet, several=True))
        if is_stray and sheet.name != folder.name:
            raise UserError(f"Move {sheet.name}.ipynb out of {folder}: it is a copy or a draft.")


def _nbgrader_config(course: Course) -> Config:
    if not course.config_file.exists():
        return Config()
    try:
        return PyFileConfigLoader(course.config_file.name, str(course.root)).load_config()
    except Exception as error:
        raise UserError(f"{course.config_file} could not be loaded: {error!r}") from error


def _sheet(course: Course, file: Path, config: Config) -> Sheet:
    try:
        instructor = nbformat.convert(nbformat.reader.reads(file.read_text("utf-8-sig")), 4)
        MetadataValidator().upgrade_notebook_metadata(instructor)
        # Other nbgrader courses add a header or generate tests, from files in the course folder.
        with contextlib.chdir(course.root):
            for step in (IncludeHeaderFooter, InstantiateTests):
                resources = {"metadata": {"path": str(file.parent)}}
                instructor, _ = step(config=config).preprocess(instructor, resources)
        student = student_notebook(instructor, config)
    except OSError:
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
