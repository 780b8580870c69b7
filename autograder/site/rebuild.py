"""Decide how much of the last build still holds, and have Sphinx do the rest.

| what changed                                 | what Sphinx does                             |
|----------------------------------------------|----------------------------------------------|
| the text of some pages                       | reads and writes those pages                 |
| also a heading, a label, a number, a picture | reads those pages, and writes every page     |
| anything else, or the last build was cut off | starts from nothing                          |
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
    if last is None or edited is None:
        build = _from_nothing(work, files, sphinx)
    else:
        log.info("site: building again %s", ", ".join(edited) or "no page")
        # A page names a style sheet by its checksum, but only if the sheet is already there.
        shutil.rmtree(work / SITE / "_static")
        sphinx.start_from(last)
        build = sphinx.build(work, edited)
        if build.outline != last.outline:
            # After a warning, such as for a label used twice, the order of reading may matter.
            if build.warnings or last.warnings:
                build = _from_nothing(work, files, sphinx)
            else:
                build = _write_every_page(work, sphinx)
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
    # Sphinx would not repeat the warnings of a page that it does not read.
    warned = "\n".join(last.warnings)
    return sorted(p for p, file in last.sources.items() if file in changed or f"{p}." in warned)


def _from_nothing(work: Path, files: Mapping[str, bytes], sphinx: SphinxProcess) -> Build:
    sphinx.start_from(None)
    for folder in (work / "stage", work / "_build"):
        if folder.exists():
            shutil.rmtree(folder)
    mirror(work / "stage", files)
    return _write_every_page(work, sphinx)


def _write_every_page(work: Path, sphinx: SphinxProcess) -> Build:
    log.info("site: writing every page")
    sphinx.start_from(None)
    if (work / SITE).exists():
        shutil.rmtree(work / SITE)
    return sphinx.build(work)
