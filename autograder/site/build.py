"""Build the site in a work folder, then copy it out."""

import hashlib
import logging
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
from filelock import FileLock

from autograder.course.errors import UserError
from autograder.site import stage
from autograder.site.cache import cache_folder
from autograder.site.copying import copy_site
from autograder.site.course.contents import Contents
from autograder.site.course.stage import stage_course
from autograder.site.libraries.fetch import Unavailable, fetch

PDF_NAME = "low-rank.pdf"
PLACE = re.compile(r"(?:, cell \d+, line \d+|:\d*)?: (?:WARNING|ERROR|CRITICAL): ")
log = logging.getLogger(__name__)


def build_site(
    out: Path, pdf: bool = False, root: Path | None = None, course: Contents | None = None
) -> Path:
    """Write the site into `out`, with low-rank.pdf if asked, and return its first page.

    `root` holds _config.yml, _toc.yml and book/, and is by default the project's own.
    With `course`, it is that course's site, and a warning does not stop it.
    """
    if pdf:  # What is missing is named before the long part.
        from autograder.site.pdf import find_chromium, write_pdf

        find_chromium()
    root = root or stage.source_root()
    work = work_folder(root)
    fetch_libraries()
    with FileLock(work / "lock"):
        log.info("site: running the pages in %s", work)
        names = stage_course(root, work, course) if course else stage.stage_book(root, work)
        log.info("site: running Jupyter Book")
        warnings = run_jupyter_book(work)
        if course:
            # The staged copy of an instructor's page has other line numbers than their own.
            for line in dict.fromkeys(PLACE.sub(": ", line) for line in warnings):
                log.warning("%s", line)
        elif warnings:
            raise UserError("The book has faults to fix:\n" + "\n".join(warnings))
        if pdf:
            log.info("site: printing the PDF")
            write_pdf(work / "_build/html" / PDF_NAME, names, course.title if course else None)
        copy_site(work / "_build/html", out)
    return out / "index.html"


def work_folder(root: Path) -> Path:
    """Each copy of the book has its own."""
    return cache_folder(f"book-{hashlib.sha256(bytes(root)).hexdigest()[:12]}")


def fetch_libraries() -> None:
    """Without them the book is still built."""
    try:
        fetch()
    except Unavailable as cause:
        log.warning(
            "The site will have no slides, and its assignments will be downloads only, "
            "because their browser libraries are missing: %s",
            cause,
        )


def run_jupyter_book(work: Path) -> list[str]:
    """Build `work`/stage into `work`/_build/html, and return the warnings."""
    # Sphinx would not repeat the warnings of a page that it had already read.
    shutil.rmtree(work / "_build", ignore_errors=True)
    program = "from jupyter_book.cli.main import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", program, "build", "stage", "--path-output", ".", "-q", "-n"],
        cwd=work,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    report = click.unstyle(result.stderr).replace(f"{work / 'stage'}{os.sep}", "")
    # MyST-NB gives a place in a notebook as 10,000 × cell + line.
    report = re.sub(
        r"\.ipynb:(\d+)(\d{4}):", lambda m: f".md, cell {m[1]}, line {int(m[2])}:", report
    )
    if result.returncode:
        raise UserError(f"Jupyter Book stopped:\n{report}")
    return [line for line in report.splitlines() if line.strip()]
