"""The Sphinx extension of a course's site: limits on what an instructor's pages read."""

import html
import posixpath
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from docutils import nodes
from myst_parser.mdit_to_docutils.sphinx_ import SphinxRenderer
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.util import logging
from sphinx.util.osutil import relative_uri

from autograder.course.files import digest, write_whole

LINKABLE = ".linkable"  # a folder that Sphinx skips, with every file that a page may link to
ELSEWHERE = re.compile(r"#|//|(?!file:|attachment:)[a-z][a-z+.-]+:", re.IGNORECASE)
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
ADDRESS = re.compile(r"""(?<=\s)(src|href)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.I)
log = logging.getLogger(__name__)


def _forbid_inclusion(app: Sphinx) -> None:
    """Turn off `include`, `literalinclude`, and the `file` option of `raw` and `csv-table`."""
    app.env.settings["file_insertion_enabled"] = False


class OwnLinks(SphinxTransform):
    """Let an instructor's text link only to the site's pages and to files in `LINKABLE`."""

    default_priority = 100  # before Sphinx collects pictures and downloads from wherever they are

    def apply(self, **_: Any) -> None:
        if self.env.docname.partition("/")[0] not in ("index", "schedule", "pages", "assignments"):
            return
        for raw in list(self.document.findall(nodes.raw)):
            text = ADDRESS.sub(self._attribute, COMMENT.sub("", raw.astext()))
            raw[:] = [nodes.Text(text)]
        for image in list(self.document.findall(nodes.image)):
            image.parent.replace(image, self._picture(image))
        for download in list(self.document.findall(addnodes.download_reference)):
            link = nodes.reference("", download.astext(), refuri=download["reftarget"])
            download.parent.replace(download, link)
        for link in list(self.document.findall(nodes.reference)):
            if "refuri" not in link:
                continue
            if address := self._published(html.unescape(link["refuri"])):
                link["refuri"] = address
            else:
                link.parent.replace(link, link.children)
        # Docutils allows a horizontal line only between two paragraphs.
        for line in list(self.document.findall(nodes.transition)):
            line.parent.replace(line, nodes.raw("", "<hr>", format="html"))

    def _attribute(self, found: re.Match[str]) -> str:
        address = self._published(html.unescape(found[2] or found[3] or found[4] or ""))
        return f'{found[1]}="{html.escape(address)}"' if address else ""

    def _picture(self, image: nodes.image) -> nodes.Node:
        if not (address := self._published(image["uri"])):
            return nodes.Text(image.get("alt", ""))
        shown = {"src": address, "alt": ""} | {k: image[k] for k in ("alt", "width") if k in image}
        attributes = " ".join(f'{key}="{html.escape(value)}"' for key, value in shown.items())
        return nodes.raw("", f"<img {attributes}>", format="html")

    def _published(self, address: str) -> str | None:
        """Return where `address` leads on the site, and note its file. None: nowhere."""
        if ELSEWHERE.match(address):
            return address
        docname, (path, mark, fragment) = self.env.docname, address.partition("#")
        folder = docname if docname.startswith("assignments/") else "pages"
        target = posixpath.normpath(posixpath.join(folder, unquote(path)))
        linkable = Path(self.env.srcdir, LINKABLE).resolve()
        file = (linkable / target).resolve()
        pages = [re.sub(r"\.(md|html)$", "", one) for one in (target, unquote(path).lstrip("./"))]
        if file.is_relative_to(linkable) and file.is_file():
            name = file.relative_to(linkable).as_posix()
            self.env.dependencies[docname].add(f"{LINKABLE}/{name}")
            target = f"_files/{name}"
        elif page := next((page for page in pages if page in self.env.found_docs), None):
            target = f"{page}.html"
        else:
            log.warning("%s is not on the site, so it gets no link", address, location=docname)
            return None
        return relative_uri(quote(f"{docname}.html"), quote(target)) + mark + fragment or "#"


def _publish_linked_files(app: Sphinx, error: Exception | None) -> None:
    for name in {str(name) for names in app.env.dependencies.values() for name in names}:
        if name.startswith(f"{LINKABLE}/"):
            target = Path(app.outdir, name.replace(LINKABLE, "_files", 1))
            write_whole(target, Path(app.srcdir, name).read_bytes())


def _equation_label(renderer: SphinxRenderer) -> str:
    """MyST gives an `align` a random label, which would change at each edit of its page."""
    env = renderer.sphinx_env
    return f"{digest([env.docname])[:8]}-{env.new_serialno('amsmath')}"


def _name_the_page(app: Sphinx, error: Exception | None) -> None:
    """A directive can crash, as an empty proof does, and Sphinx does not say on which page."""
    if error and (docname := app.env.temp_data.get("docname")):
        log.warning("this page cannot be read. Check its directives.", location=docname)


def setup(app: Sphinx) -> dict[str, Any]:
    SphinxRenderer._random_label = _equation_label  # type: ignore[method-assign, assignment]
    app.connect("builder-inited", _forbid_inclusion)
    app.connect("build-finished", _publish_linked_files)
    app.connect("build-finished", _name_the_page)
    app.add_transform(OwnLinks)
    return {"parallel_read_safe": True}
