"""The Sphinx extension that fits the theme and sphinx-proof to this book."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from autograder.site import downloads, layout, stage
from autograder.site.finish.formulas import STYLE_SHEET
from autograder.site.questions import QuestionDirective
from autograder.site.workbook.extension import add_workbook

REPLACED_SCRIPTS = ["mathjax", "sphinx_highlight"]  # by finish/formulas.py and finish/search.py
SCRIPT_CLASSES = {"togglebutton": {"toggle", "dropdown"}, "design-tabs": {"sd-tab-set"}}


def _configure(app: Sphinx, config: Config) -> None:
    config.templates_path = [str(Path(__file__).with_name("templates"))]
    # Let a plain `jupyter-book build .` work too, by pointing it at a staged copy.
    if (app.srcdir / "book").is_dir():
        work = app.doctreedir.parent
        # On Sphinx's own paths, `replace` is that of str.
        stage.stage_book(Path(app.srcdir), Path(work))
        app.srcdir = app.confdir = work / "stage"
        config.html_static_path = ["_static"]
        for sheet in sorted(app.srcdir.glob("_static/*.css")):
            app.add_css_file(sheet.name, priority=800)
        for script in sorted(app.srcdir.glob("_static/*.js")):
            app.add_js_file(script.name)


def _drop_own_search(app: Sphinx) -> None:
    """finish/search.py writes the index."""
    app.builder.search = False  # type: ignore[attr-defined]


def _number_chapters(app: Sphinx, env: BuildEnvironment) -> Iterable[str]:
    """Sphinx counts the chapters of each part. Give each the number in its file's name."""
    for docname, sections in env.toc_secnumbers.items():
        if chapter := stage.chapter_number(docname):
            for table in [sections, *env.toc_fignumbers.get(docname, {}).values()]:
                table.update({key: (chapter, *old[1:]) for key, old in table.items() if old})
            for node in [env.titles[docname], *env.tocs[docname].findall(nodes.reference)]:
                if node.get("secnumber"):
                    node["secnumber"] = [chapter, *node["secnumber"][1:]]
    return []


def _drop_scripts(app: Sphinx, name: str, template: str, context: dict[str, Any], _: Any) -> None:
    """A page waits for each script in its head, so keep only those that have work to do."""
    classes = set(" ".join(re.findall(r'class="([^"]*)"', context.get("body", ""))).split())
    idle = [*REPLACED_SCRIPTS, *(s for s, served in SCRIPT_CLASSES.items() if not served & classes)]
    scripts = context["script_files"]
    scripts[:] = [one for one in scripts if not any(word in str(one.filename) for word in idle)]


def _fix_page(app: Sphinx, name: str, template: str, context: dict[str, Any], _: Any) -> None:
    if body := context.get("body"):
        # Names, punctuation and spaces have no colour, and their tags are half of a listing.
        body = re.sub(r'<span class="[npw]">([^<]*)</span>', r"\1", body)
        # Two things that docutils writes and screen readers misread.
        body = body.replace('role="doc-biblioentry"', 'role="listitem"')
        context["body"] = re.sub(r"<th [^>]*><p></p></th>", "<td></td>", body)


def setup(app: Sphinx) -> dict[str, Any]:
    # Jupyter Book always sets this, for an extension that _config.yml leaves out.
    app.add_config_value("comments_config", {}, "")
    app.add_css_file(STYLE_SHEET)
    app.add_directive("question", QuestionDirective)
    app.setup_extension("autograder.site.slides.extension")
    app.connect("config-inited", _configure, priority=100)
    app.connect("builder-inited", _drop_own_search)
    app.connect("env-get-updated", _number_chapters, priority=900)
    app.connect("doctree-resolved", layout.arrange)
    app.connect("doctree-resolved", downloads.offer_download)
    app.connect("html-page-context", downloads.add_download_button, priority=900)
    app.connect("html-page-context", add_workbook)
    app.connect("html-page-context", _drop_scripts, priority=900)
    app.connect("html-page-context", _fix_page, priority=900)
    app.connect("html-page-context", downloads.write_download)
    app.setup_extension("autograder.site.finish.steps")
    return {"parallel_read_safe": True}
