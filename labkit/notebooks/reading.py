"""Read what a student handed in as a notebook with valid cells, outputs and ids."""

import itertools
import math
import re
from collections.abc import Collection
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4.convert import upgrade_output

from labkit.notebooks.document import plain_cell, read_document
from labkit.notebooks.outputs import clean_output
from labkit.notebooks.values import as_count, as_dict, as_list, as_text

MADE_UP_ID = "unnamed-"
_VALID_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")


def read_notebook(content: bytes) -> NotebookNode:
    """Return the notebook in the shape of nbformat 4.5, or raise `Unreadable`.

    Metadata stays as the file has it, and is not to be trusted.
    """
    plain, metadata = read_document(content)
    cells = list(map(_node, plain))
    give_ids(cells)
    return NotebookNode(cells=cells, metadata=clean_json(metadata), nbformat=4, nbformat_minor=5)


def clean_cell(entry: Any) -> NotebookNode | None:
    """Return a cell of nbformat 3 or 4 as one of 4.5, or None if the entry is no cell at all."""
    return _node(plain) if (plain := plain_cell(entry)) else None


def _node(plain: dict[str, Any]) -> NotebookNode:
    cell = NotebookNode({key: plain[key] for key in ("cell_type", "id", "source")})
    cell["metadata"] = clean_json(plain["metadata"])
    if cell["cell_type"] == "code":
        cell["execution_count"] = as_count(plain.get("execution_count", plain.get("prompt_number")))
        cell["outputs"] = _outputs(plain.get("outputs"))
    elif plain["attachments"]:
        cell["attachments"] = from_dict(plain["attachments"])
    return cell


def clean_json(value: Any) -> Any:
    """Return a copy, made of NotebookNodes, that can be written as strict JSON in UTF-8."""
    if isinstance(value, dict):
        return NotebookNode({as_text(key): clean_json(item) for key, item in value.items()})
    if isinstance(value, list):
        return [clean_json(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return as_text(value) if isinstance(value, str) else value


def _outputs(outputs: Any) -> list[NotebookNode]:
    cleaned = (clean_output(_from_version_3(as_dict(output))) for output in as_list(outputs))
    return [from_dict(out) for out in cleaned if out and out.get("data", out.get("text", True))]


def _from_version_3(output: dict[str, Any]) -> dict[str, Any]:
    kind = output.get("output_type")
    if kind in ("pyout", "pyerr") or (kind == "display_data" and "data" not in output):
        kept = {key: value for key, value in output.items() if key not in ("json", "metadata")}
        return upgrade_output(NotebookNode({k: v for k, v in kept.items() if "/json" not in k}))
    return output


def give_ids(cells: list[NotebookNode], reserved: Collection[str] = ()) -> None:
    """Replace each id that is missing, invalid, reserved or a repeat, in place."""
    taken = set(reserved)
    nameless = []
    for cell in cells:
        if cell["id"] in taken or not _VALID_ID.fullmatch(cell["id"]):
            nameless.append(cell)
        taken.add(cell["id"])
    names = (f"{MADE_UP_ID}{number}" for number in itertools.count(1))
    for cell in nameless:
        cell["id"] = next(name for name in names if name not in taken)
