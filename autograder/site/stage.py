"""Gather what Jupyter Book may see in one folder: executed pages and students' notebooks."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
import yaml

import autograder
import solutions
from autograder.course.errors import UserError
from autograder.course.files import digest_of_files, files_in, mirror
from autograder.exercises.handout import handout_files, kit_files, zipped
from autograder.exercises.markdown import assignment_names, sheet_from_markdown
from autograder.site import pages
from autograder.site.execute import executed
from autograder.site.project.forms import stage_forms
from autograder.site.slides.source import deck_fields, stage_deck
from autograder.site.workbook.describe import workbook_of
from autograder.specs.catalogue import built_in_exercises
from labkit import datasets
from labkit.running.limits import Limits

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


def stage_settings(root: Path, toc: Toc, stage: Path) -> None:
    """Start `stage` afresh, with all that is not a page."""
    shutil.rmtree(stage, ignore_errors=True)
    files = {"_config.yml": root / "_config.yml", "references.bib": root / "book/references.bib"}
    files |= {f"_static/{name}": path for name, path in files_in(root / "book/_static").items()}
    # Contents only: an installed wheel's files may be read-only, and the copies must not be.
    contents = {name: path.read_bytes() for name, path in files.items()}
    mirror(stage, contents | {"_toc.yml": yaml.safe_dump(toc).encode()})


def stage_pages(root: Path, names: list[str], stage: Path, cache: Path) -> None:
    """Copy the pages of prose, and run the others side by side. Report every page that fails."""

    def stage_page(name: str) -> str | None:
        page = root / "book" / f"{name}.md"
        if not page.is_file():
            return f"There is no page {page}. Write it, or take it out of _toc.yml."
        try:
            if pages.has_code(page):
                run = executed(page, cache, deck_fields(page))
                nbformat.write(run.notebook, stage / f"{name}.ipynb")
                stage_deck(page, run.values, stage)
                stage_forms(page, stage)
            else:
                shutil.copyfile(page, stage / page.name)
        except UserError as error:
            return str(error)
        return None

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        failures = list(filter(None, pool.map(stage_page, names)))
    if failures:
        raise UserError("\n\n".join(failures))


def write_student_files(folder: Path, cache: Path) -> None:
    """Write the page, the handout zip and the workbook's description of every assignment.

    Recording their checks takes seconds, so they are kept until one of their sources changes.
    """
    sources: dict[str, Path] = {}
    for home in (Path(package.__file__ or "").parent for package in (autograder, solutions)):
        sources |= {f"{home.name}/{name}": file for name, file in files_in(home).items()}
    saved = cache / digest_of_files(sources | kit_files(" ".join(datasets.FILES)))
    if not saved.exists():
        shutil.rmtree(cache, ignore_errors=True)
        mirror(cache / "draft", _student_files())
        (cache / "draft").rename(saved)
    shutil.copytree(saved, folder)


def _student_files() -> dict[str, bytes]:
    exercises, made = built_in_exercises(), dict[str, bytes]()
    for name in assignment_names():
        sheet = sheet_from_markdown(name, exercises)
        files = handout_files(name, [sheet], exercises, Limits(), [])
        made |= workbook_of([sheet], files, Limits()).staged(name, sheet.student)
        made[f"{name}.zip"] = zipped(files, name)
    return made


def stage_book(root: Path, work: Path) -> list[str]:
    """Stage the whole book in `work`/stage. Return its pages in order, without the assignments."""
    toc, stage = read_toc(root), work / "stage"
    stage_settings(root, toc, stage)
    write_student_files(stage / "assignments", work / "handouts")
    stage_pages(root, page_names(toc), stage, work / "executed")
    return page_names(toc)
