"""The Sphinx extension that fits the theme and sphinx-proof to this book."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx


def _drop_repeated_ids(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """sphinx-proof gives every proof the same id, and every statement's body another."""
    for node in doctree.findall(nodes.Element):
        if node["ids"] == ["proof"]:
            node["ids"], node["classes"] = [], ["proof-body"]
        elif node["ids"] == ["proof-content"]:
            node["ids"] = [f"{node.parent['label']}-content"]


def setup(app: Sphinx) -> dict[str, Any]:
    # Jupyter Book always sets this, for an extension that _config.yml leaves out.
    app.add_config_value("comments_config", {}, "")
    app.connect("doctree-resolved", _drop_repeated_ids)
    return {"parallel_read_safe": True}
