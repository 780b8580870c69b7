"""Gather the files that Jupyter Book may see: executed pages and students' notebooks.

What is made from a page or an assignment is kept, until its text or the builder changes.
"""

import functools
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
import yaml

import autograder
from autograder.course.errors import UserError
from autograder.course.files import digest, files_in, mirror
from autograder.exercises.handout import handout_files, zipped
from autograder.exercises.markdown import SOURCES, assignment_names, sheet_from_markdown
from autograder.site import pages
from autograder.site.cache import kept
from autograder.site.execute import executed
from autograder.site.program import program_version
from autograder.site.project.forms import stage_forms
from autograder.site.slides.source import deck_fields, deck_of, stage_deck
from autograder.site.workbook.describe import workbook_of
from autograder.specs.catalogue import built_in_exercises
from labkit.running.limits import Limits

Files = dict[str, bytes]  # by name in the stage
Toc = dict[str, Any]


def source_root() -> Path:
    """Return the folder of _config.yml, _toc.yml and book/, in a wheel or in a checkout."""
    package = Path(autograder.__file__).parent
    return package / "bundled" if (package / "bundled").is_dir() else package.parent


def read_toc(root: Path) -> Toc:
    return yaml.safe_load((root / "_toc.yml").read_text("utf-8"))


def page_names(toc: Toc) -> list[str]:
    entries = [entry for part in toc["parts"] for entry in part["chapters"]]
    return [toc["root"], *(entry["file"] for entry in entries if "file" in entry)]


def chapter_number(name: str) -> int | None:
    """A chapter's page starts with its number, as 03-pca does."""
    digits = re.match(r"\d+", name)
    return int(digits[0]) if digits else None


def chapters(root: Path) -> dict[int, str]:
    return {number: n for n in page_names(read_toc(root)) if (number := chapter_number(n))}


def settings_files(root: Path, toc: Toc) -> Files:
    """Return all that is not a page."""
    files = {"_config.yml": root / "_config.yml", "references.bib": root / "book/references.bib"}
    files |= {f"_static/{name}": path for name, path in files_in(root / "book/_static").items()}
    return _read(files) | {"_toc.yml": yaml.safe_dump(toc).encode()}


def page_files(root: Path, names: list[str], work: Path, version: str) -> Files:
    """Take the pages of prose, and run the others side by side. Report every page that fails."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        jobs = [pool.submit(_page_files, root / f"book/{n}.md", work, version) for n in names]
        try:
            errors = [job.exception() for job in jobs]
        finally:
            pool.shutdown(cancel_futures=True)  # After Ctrl+C, start no more pages.
    if faults := [str(error) for error in errors if isinstance(error, UserError)]:
        raise UserError("\n\n".join(faults))
    return {name: content for job in jobs for name, content in job.result().items()}


def _page_files(page: Path, work: Path, version: str) -> Files:
    if not page.is_file():
        raise UserError(f"There is no page {page}. Write it, or take it out of _toc.yml.")
    if not pages.has_code(page):
        return {page.name: page.read_bytes()}

    def texts() -> str:
        return digest([version, *(f.read_bytes() for f in (page, deck_of(page)) if f.is_file())])

    def run(folder: Path) -> None:
        done = executed(page, work / "executed", deck_fields(page))
        nbformat.write(done.notebook, folder / f"{page.stem}.ipynb")
        stage_deck(page, done.values, folder)
        stage_forms(page, folder)

    # A page that is saved while it runs may be a mixture of two texts.
    while (folder := kept(work / "pages" / page.stem / texts(), run)).name != texts():
        shutil.rmtree(folder)
    return _read(files_in(folder))


def assignment_files(work: Path, version: str) -> Files:
    """Return the page, the handout zip and the workbook's description of every assignment."""
    files = Files()
    for name in assignment_names():
        text = digest([version, (SOURCES / f"{name}.md").read_bytes()])
        folder = kept(work / "assignments" / name / text, functools.partial(_release, name))
        files |= _read(files_in(folder))
    return files


def _release(name: str, folder: Path) -> None:
    exercises = built_in_exercises()
    sheet = sheet_from_markdown(name, exercises)
    handout = handout_files(name, [sheet], exercises, Limits(), [])
    files = workbook_of([sheet], handout, Limits()).staged(name, sheet.student)
    mirror(folder / "assignments", files | {f"{name}.zip": zipped(handout, name)})


def _read(files: dict[str, Path]) -> Files:
    return {name: file.read_bytes() for name, file in files.items()}


def book_files(root: Path, work: Path, version: str) -> Files:
    toc = read_toc(root)
    files = settings_files(root, toc) | assignment_files(work, version)
    return files | page_files(root, page_names(toc), work, version)


def stage_book(root: Path, work: Path) -> None:
    """Write the whole book into `work`/stage, for a plain `jupyter-book build`."""
    mirror(work / "stage", book_files(root, work, program_version()))
