"""Build the site in a work folder, then copy it out."""

import hashlib
import logging
import re
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from filelock import FileLock

from autograder.course.errors import UserError
from autograder.site import stage
from autograder.site.cache import cache_folder
from autograder.site.copying import copy_site
from autograder.site.course.contents import Contents
from autograder.site.course.stage import course_files
from autograder.site.finish.steps import write_search_index
from autograder.site.libraries.fetch import Unavailable, fetch
from autograder.site.program import program_version
from autograder.site.rebuild import SITE, rebuild
from autograder.site.sphinx_process import SphinxProcess

PDF_NAME = "low-rank.pdf"
PLACE = re.compile(r"(?:, cell \d+, line \d+|:\d*)?: (?:WARNING|ERROR|CRITICAL): ")
log = logging.getLogger(__name__)


def build_site(
    out: Path,
    pdf: bool = False,
    root: Path | None = None,
    course: Contents | None = None,
    sphinx: SphinxProcess | None = None,
    show: Callable[[Path], None] | None = None,
) -> Path:
    """Write the site into `out`, with low-rank.pdf if asked, and return its first page.

    `root` holds _config.yml, _toc.yml and book/, and is by default the project's own.
    With `course`, it is that course's site, and a warning does not stop it.
    A `sphinx` that made the last build makes the next one sooner.
    `show` is given the folder of the pages when they are ready, before the search and the PDF.
    """
    if pdf:  # What is missing is named before the long part.
        from autograder.site.pdf import find_chromium, write_pdf

        find_chromium()
    root = root or stage.source_root()
    work = work_folder(root)
    site = work / SITE
    fetch_libraries()
    with FileLock(work / "lock"), ExitStack() as stack:
        sphinx = sphinx or stack.enter_context(closing(SphinxProcess()))
        log.info("site: running the pages in %s", work)
        version = program_version()
        if course:
            files, names = course_files(root, work, version, course)
        else:
            files = stage.book_files(root, work, version)
            names = stage.page_names(stage.read_toc(root))
        log.info("site: running Jupyter Book")
        build = rebuild(work, files, version, sphinx)
        if course:
            # The staged copy of an instructor's page has other line numbers than their own.
            for line in dict.fromkeys(PLACE.sub(": ", line) for line in build.warnings):
                log.warning("%s", line)
        elif build.warnings:
            raise UserError("The book has faults to fix:\n" + "\n".join(build.warnings))
        if show:
            show(site)
        write_search_index(build.sources, site)
        if pdf:
            log.info("site: printing the PDF")
            write_pdf(site / PDF_NAME, names, course.title if course else None)
        copy_site(site, out)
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
