"""The zip that each page with code offers: a chapter with its kit, or an assignment's handout."""

import functools
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
from docutils import nodes
from pybtex.backends.plaintext import Backend
from pybtex.database import Entry, parse_file
from pybtex.richtext import Text
from pybtex.style.formatting.plain import Style
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from autograder.course.files import write_whole
from autograder.exercises.handout import kit_files, zipped
from autograder.site.pages import code_of
from autograder.site.plain import plain_notebook

NEEDS = "pip install numpy scipy matplotlib scikit-learn jupyterlab"


def offer_download(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Put a link to the page's zip at its foot. An assignment has its own, under its title."""
    source = Path(app.env.doc2path(docname))
    if source.suffix != ".ipynb" or source.with_suffix(".zip").exists():
        return
    link = (
        f'<p class="book-download"><a href="{quote(source.stem)}.zip" download>Download this '
        f"page as a notebook</a>, with its data. Unzip it, run <code>{NEEDS}</code> once, "
        "and start <code>jupyter lab</code> in its folder.</p>"
    )
    next(doctree.findall(nodes.section)).append(nodes.raw("", link, format="html"))


def add_download_button(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if doctree and (source := Path(app.env.doc2path(name))).suffix == ".ipynb":
        button = {"type": "link", "url": f"{quote(source.stem)}.zip", "icon": "fas fa-download"}
        context["header_buttons"].append(button | {"tooltip": "Download as a notebook, with data"})


def write_download(
    app: Sphinx, docname: str, template: str, context: object, doctree: nodes.document | None
) -> None:
    if not doctree:
        return
    source, target = Path(app.env.doc2path(docname)), Path(app.outdir, f"{docname}.zip")
    if source.with_suffix(".zip").exists():
        write_whole(target, source.with_suffix(".zip").read_bytes())
    elif source.suffix == ".ipynb":
        cited, works = _bibliography(app)
        names = _printed_names(app.env) | cited
        notebook = plain_notebook(nbformat.read(source, 4), names, works)
        files = {name: path.read_bytes() for name, path in kit_files(code_of(notebook)).items()}
        # Named apart from the assignment, so that unzipping never overwrites a student's work.
        name = f"{docname}-chapter"
        files[f"{name}.ipynb"] = nbformat.writes(notebook).encode()
        write_whole(target, zipped(files, name))


@functools.cache
def _bibliography(app: Sphinx) -> tuple[dict[str, str], dict[str, str]]:
    """Return how each work is cited, and its full reference."""
    entries = parse_file(str(app.srcdir / "references.bib")).entries
    works = {e.key: e.text.render(Backend()) for e in Style().format_entries(entries.values())}
    return {key: _author_year(work) for key, work in entries.items()}, works


def _printed_names(env: BuildEnvironment) -> dict[str, str]:
    """Map each label to its words on the site: a title, "Theorem 3.4", "Figure 3.1" or "(3.2)"."""
    names = {docname: title.astext() for docname, title in env.titles.items()}
    names |= {label: title for label, (*_, title) in env.domaindata["std"]["labels"].items()}
    statements = getattr(env, "proof_list", {})
    for numbered in env.toc_fignumbers.values():
        for kind, numbers in numbered.items():
            for label, parts in numbers.items():
                number = ".".join(map(str, parts))
                if kind == "displaymath":
                    names[label.removeprefix("equation-")] = f"({number})"
                else:
                    word = statements[label]["realtype"] if label in statements else kind
                    names[label] = f"{word.title()} {number}"
    return names


def _author_year(work: Entry) -> str:
    surnames = [
        Text.from_latex(" ".join(author.last_names)).render(Backend())
        for author in work.persons["author"]
    ]
    many = len(surnames) > 2 or "others" in surnames
    return f"{f'{surnames[0]} et al.' if many else ' and '.join(surnames)}, {work.fields['year']}"
