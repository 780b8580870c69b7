"""Decide how much of the last build still holds, and have Sphinx do the rest.

If only the text of some pages changed, Sphinx reads and writes those. After any other change, or an
interrupted build, it starts from nothing, because it does not notice all that is then out of date.
"""

import contextlib
import json
import logging
import re
import shutil
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from autograder.course.files import files_in, mirror, write_whole
from autograder.site.sphinx_process import Build, SphinxProcess

SITE = "_build/html"  # in the work folder
RECORD = "_build/last.json"  # exists only while the stage and the site are those of a whole build
SEVERITY = re.compile(r"\b(?:WARNING|ERROR|CRITICAL): ")
log = logging.getLogger(__name__)


def rebuild(work: Path, files: Mapping[str, bytes], version: str, sphinx: SphinxProcess) -> Build:
    """Make the site in `work` that of the staged `files`, without its search index."""
    last = _last_build(work, version)
    (work / RECORD).unlink(missing_ok=True)
    edited = _restage(work / "stage", files, last) if last else None
    build = _only(edited, last, work, sphinx) if last and edited is not None else None
    build = build or _from_nothing(work, files, sphinx)
    record = {"version": version, "site": list(files_in(work / SITE)), "build": asdict(build)}
    write_whole(work / RECORD, json.dumps(record))
    return build


def _last_build(work: Path, version: str) -> Build | None:
    """Return it if it can be built upon. Remove what was added to it later, such as the PDF."""
    with contextlib.suppress(FileNotFoundError):
        record, present = json.loads((work / RECORD).read_bytes()), files_in(work / SITE)
        if record["version"] == version and present.keys() >= set(record["site"]):
            for name in present.keys() - record["site"]:
                present[name].unlink()
            return Build(**record["build"])
    return None


def _restage(stage: Path, files: Mapping[str, bytes], last: Build) -> list[str] | None:
    """Write the edited pages, and return the pages to read again. None: that is not enough."""
    present = files_in(stage)
    if present.keys() != files.keys():
        return None
    changed = {name for name, content in files.items() if present[name].read_bytes() != content}
    places = tuple(f"{page}." for page in last.sources)
    of_no_page = [w for w in last.warnings if SEVERITY.search(w) and not w.startswith(places)]
    if of_no_page or changed - set(last.sources.values()):
        return None
    for name in changed:
        write_whole(stage / name, files[name])
    # Sphinx would not repeat the warnings of a page that it does not read. A label that two pages
    # use is found only if both are read, and its warning names both.
    warned = "\n".join(last.warnings)
    return sorted(page for page, file in last.sources.items() if file in changed or page in warned)


def _only(edited: list[str], last: Build, work: Path, sphinx: SphinxProcess) -> Build | None:
    """Return None if the edit turns out to concern other pages, as a new heading does."""
    log.info("site: building again %s", ", ".join(edited) or "no page")
    # A page names a style sheet by its checksum, but only if the sheet is already there.
    shutil.rmtree(work / SITE / "_static")
    sphinx.start_from(last)
    build = sphinx.build(work, edited)
    return build if build.outline == last.outline else None


def _from_nothing(work: Path, files: Mapping[str, bytes], sphinx: SphinxProcess) -> Build:
    log.info("site: building every page")
    sphinx.start_from(None)
    for folder in (work / "stage", work / "_build"):
        if folder.exists():
            shutil.rmtree(folder)
    mirror(work / "stage", files)
    return sphinx.build(work)
