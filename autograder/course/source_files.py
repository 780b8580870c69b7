"""The files beside an assignment's notebooks: which go to students, and which to the grader."""

import functools
import re
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.course.files import files_in
from autograder.course.markers import Region, check_text, holds_markers, regions
from autograder.course.nbgrader_settings import NbgraderSettings
from autograder.course.sheet import Sheet, student_notebook
from autograder.course.used_files import Cells, results, used_files
from labkit.checking.recording import RULES_SUFFIX, SUFFIX

# Files from which the answers can be removed as from a cell.
MARKED_TEXT = (".py", ".md", ".txt")
_EXPORTS = (".pdf", ".zip", ".docx", ".html", ".md")


@dataclass(frozen=True)
class SourceFiles:
    folder: Path
    sheets: tuple[Sheet, ...]
    nbgrader: NbgraderSettings
    listed: list[str]  # in `course.toml`

    @functools.cached_property
    def everything(self) -> dict[str, Path]:
        """All but the notebooks with work in them, and the files that `release` puts here."""
        apart = {*self._generated, *(f"{sheet.name}.ipynb" for sheet in self.main_sheets)}
        found = files_in(self.folder, follow_links=True)
        return {name: file for name, file in found.items() if name not in apart}

    @functools.cached_property
    def main_sheets(self) -> list[Sheet]:
        return [sheet for sheet in self.sheets if sheet.has_work] or list(self.sheets)

    @functools.cached_property
    def regions(self) -> list[Region]:
        return regions(self.nbgrader.config)

    @property
    def students_own(self) -> list[str]:
        """The files that students edit and hand in. The source's version is never graded."""
        return self.nbgrader.exclude_overwriting.get(self.folder.name, [])

    @functools.cached_property
    def results(self) -> set[str]:
        """What a run of the solution left here. Only its exact name in `course.toml` gives one."""
        cells = [cell for sheet in self.main_sheets for cell in sheet.instructor.cells]
        return results(self.everything, cells) - set(self.listed)

    @functools.cached_property
    def for_students(self) -> dict[str, Path]:
        """What the student's notebooks use or `course.toml` lists, unless a setting bars it."""
        files = {n: f for n, f in self._inputs.items() if not self.nbgrader.barred_by(n, f)}
        notebooks = [sheet.student.cells for sheet in self.main_sheets]
        used = used_files(files, notebooks, self.listed, self._student_cells)
        return {name: files[name] for name in sorted(used)}

    @functools.cached_property
    def for_tests(self) -> set[str]:
        """What the notebooks use when they are graded, although students do not get it."""
        hidden = {n: file for n, file in self._not_ignored.items() if n not in self.for_students}
        return used_files(hidden, [sheet.cells for sheet in self.main_sheets])

    @functools.cached_property
    def used_by_source(self) -> set[str]:
        return used_files(self.everything, [sheet.instructor.cells for sheet in self.main_sheets])

    def for_grading(self) -> dict[str, Path]:
        """Return the files that lie beside a notebook when it is graded, in place of its own."""
        has_specs = any(sheet.exercises for sheet in self.sheets)
        is_given = self._is_given_with_specs if has_specs else self._is_given_by_nbgrader
        apart = {*self.students_own, *(f"{sheet.name}.ipynb" for sheet in self.sheets)}
        files = {n: f for n, f in self._not_ignored.items() if n not in apart and is_given(n)}
        return files | {name: file for name, file in self._generated.items() if file.exists()}

    def holds_answers(self, name: str) -> bool:
        content = self.everything[name].read_bytes()
        # A notebook's answer cell needs no markers.
        has_answer_cell = ".ipynb" in name and re.search(rb'"solution":\s*true', content)
        return bool(has_answer_cell) or holds_markers(content, self.regions)

    def has_student_text(self, name: str) -> bool:
        return name.endswith(MARKED_TEXT) and self.holds_answers(name)

    def student_text(self, name: str) -> str:
        """Return a text file with a stub for each solution, and no hidden test or mark scheme."""
        return self._without_answers(name).source

    def _is_given_with_specs(self, name: str) -> bool:
        if name in self.for_students:
            return not self.holds_answers(name)
        return name in self.for_tests

    def _is_given_by_nbgrader(self, name: str) -> bool:
        """Give all, but a copy of a notebook or a linked folder only if the source uses it."""
        file = self.everything[name]
        is_namesake = any(file.stem == sheet.name for sheet in self.sheets)
        is_copy = is_namesake and (file.suffix in _EXPORTS or self.holds_answers(name))
        is_linked = not file.parent.resolve().is_relative_to(self.folder.resolve())
        if is_copy or is_linked or ".ipynb" in file.name:
            return name in self.used_by_source or name in self.for_students
        return True

    @functools.cached_property
    def _inputs(self) -> dict[str, Path]:
        return {name: file for name, file in self.everything.items() if name not in self.results}

    @functools.cached_property
    def _not_ignored(self) -> dict[str, Path]:
        return {n: file for n, file in self._inputs.items() if not self.nbgrader.ignores(n)}

    @property
    def _generated(self) -> dict[str, Path]:
        names = [self.folder.name + suffix for suffix in (SUFFIX, RULES_SUFFIX)]
        return {name: self.folder / name for name in names}

    def _student_cells(self, name: str) -> Cells | None:
        """Return a file as students see it, if that differs from the file itself."""
        for sheet in self.sheets:
            if name == f"{sheet.name}.ipynb":
                return list(sheet.student.cells)
        return [self._without_answers(name)] if self.has_student_text(name) else None

    def _without_answers(self, name: str) -> NotebookNode:
        text, is_code = self.everything[name].read_text("utf-8-sig", "replace"), name[-3:] == ".py"
        check_text(name, text, is_code, self.regions, only_fatal=True)
        notebook = new_notebook(cells=[(new_code_cell if is_code else new_markdown_cell)(text)])
        return student_notebook(notebook, self.nbgrader.config, needs_roles=False).cells[0]
