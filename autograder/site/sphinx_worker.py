"""The process in which Sphinx runs. It stays alive, and builds once for each line of its input.

`sphinx_process.py` is the other end.
"""

import contextlib
import functools
import gc
import json
import os
import queue
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import pybtex.plugin
from jupyter_book.config import get_final_config
from pybtex.database import Entry
from pybtex.style.formatting import BaseStyle
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import docutils_namespace, patch_docutils

from autograder.course.files import digest
from autograder.site.finish.steps import NO_INDEX
from autograder.site.sphinx_process import DONE


def main() -> None:
    requests = queue.SimpleQueue[str]()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    _remember_citations()
    gc.freeze()  # The modules are never garbage.
    app = None
    with patch_docutils(), docutils_namespace():
        while True:
            work, edited = json.loads(requests.get())
            app = app or _application(Path(work))
            with _forgotten_afterwards(app):
                _build(app, edited)
                sources = {page: str(app.env.doc2path(page, False)) for page in app.env.found_docs}
                reply = json.dumps([sources, _outline(app.env)])
                print(f"\n{DONE}{reply}", file=sys.stderr, flush=True)


def _listen(requests: queue.SimpleQueue[str]) -> None:
    for line in sys.stdin:
        requests.put(line)
    os._exit(0)  # The builder has gone, and with it the lock on the work folder.


def _application(work: Path) -> Sphinx:
    """Set Sphinx up as `jupyter-book build -n` does."""
    stage, built = work / "stage", work / "_build"
    options = {"external_toc_path": (stage / "_toc.yml").as_posix(), "nitpicky": True}
    config, _ = get_final_config(
        user_yaml=stage / "_config.yml",
        cli_config=options | {"latex_individualpages": False},
        sourcedir=stage,
    )
    folders = (built / "html", built / ".doctrees")
    return Sphinx(stage, None, *folders, "html", config, status=None, tags=[NO_INDEX])


def _remember_citations() -> None:
    """sphinxcontrib-bibtex formats every work in each build, and finds a plugin for each citation.

    That is a third of a small build. Another bibliography always gets another process.
    """
    formatted, format_entry = {}, BaseStyle.format_entry

    def format_once(style: BaseStyle, label: str, entry: Entry, **options: object) -> object:
        if (key := (type(style), label, entry.key)) not in formatted:
            formatted[key] = format_entry(style, label, entry, **options)
        return formatted[key]

    BaseStyle.format_entry = format_once
    pybtex.plugin.find_plugin = functools.cache(pybtex.plugin.find_plugin)


def _build(app: Sphinx, edited: list[str] | None) -> None:
    """Read and write the pages `edited` and the first page. With None, build every page."""
    if edited is None:
        app.build()
        return
    gc.disable()  # Somebody is waiting, so the garbage is collected after the reply.
    names = {*edited, app.config.root_doc, *app.env.get_outdated_files(config_changed=False)[1]}
    # A page is read for each time that it is written, or a bibliography would list its works twice.
    for name in names:
        Path(app.doctreedir, f"{name}.doctree").unlink()
    app.build(filenames=[str(app.env.doc2path(name)) for name in names])


@contextlib.contextmanager
def _forgotten_afterwards(app: Sphinx) -> Iterator[None]:
    """Sphinx expects one build in a process. It keeps the old text, and each page's scripts."""
    scripts, sheets = app.registry.js_files.copy(), app.registry.css_files.copy()
    yield
    app.registry.js_files, app.registry.css_files = scripts, sheets
    html = cast(StandaloneHTMLBuilder, app.builder)
    html._js_files[:], html._css_files[:] = html._orig_js_files, html._orig_css_files
    app.env._pickled_doctree_cache.clear()
    vars(app.env).pop("master_doctree", None)
    gc.collect()


def _outline(env: BuildEnvironment) -> str:
    """Digest all that a page can show of another, and the names of the files that pages show."""
    tables = [
        {name: title.pformat() + env.tocs[name].pformat() for name, title in env.titles.items()},
        {name: sorted(map(str, files)) for name, files in env.dependencies.items() if files},
        {name: env.metadata[name].get("tocdepth") for name in env.found_docs},
        env.toc_secnumbers,
        env.toc_fignumbers,
        env.domaindata["math"]["objects"],
        getattr(env, "proof_list", {}),
    ]
    labels = [repr(label) for domain in env.domains.values() for label in domain.get_objects()]
    works = [repr((c.key, c.bibliography_key)) for c in env.domaindata["cite"]["citations"]]
    return digest([json.dumps(tables, sort_keys=True), *sorted(labels), *works])
