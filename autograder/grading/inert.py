"""Make a graded notebook safe to open in the Formgrader, which runs any script it is given."""

import base64
import re
from typing import Any

import nh3
from nbformat import NotebookNode

# Where a tag, a link or a link's definition begins. A pasted picture may stay.
_ACTIVE = re.compile(r"<(?=[A-Za-z/!?])|\](?=:|\((?!attachment:))")


def make_inert(notebook: NotebookNode, trusted: set[str]) -> None:
    """Keep text and pictures. Cells whose source is in `trusted` are the instructor's own."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            for output in cell.outputs:
                if "data" in output:
                    output.data, output.metadata = _inert_data(output.data), {}
        elif cell.source not in trusted:
            cell.cell_type = "markdown"
            # A space disarms each, and changes nothing in a formula such as $k<d$.
            cell.source = _ACTIVE.sub(r"\g<0> ", cell.source)
            cell.attachments = {
                name: _pictures(bundle) for name, bundle in cell.get("attachments", {}).items()
            }


def _inert_data(data: dict[str, Any]) -> dict[str, str]:
    kept = {"text/plain": str(data.get("text/plain", ""))} | _pictures(data)
    if isinstance(data.get("text/html"), str):
        kept["text/html"] = nh3.clean(data["text/html"], url_schemes=set(), url_relative="deny")
    return kept


def _pictures(data: dict[str, Any]) -> dict[str, str]:
    return {kind: data[kind] for kind in ("image/png", "image/jpeg") if _is_base64(data.get(kind))}


def _is_base64(value: Any) -> bool:
    try:
        return bool(base64.b64decode(value.replace("\n", ""), validate=True))
    except (AttributeError, ValueError):
        return False
