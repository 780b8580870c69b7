"""Make one cell valid, and give cells ids that are valid and distinct."""

import itertools
import math
import re
from collections.abc import Collection
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4.convert import upgrade_output

from labkit.notebooks.outputs import clean_bundle, clean_output
from labkit.notebooks.values import as_count, as_dict, as_list, as_text

MADE_UP_ID = "unnamed-"
_VALID_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")


def clean_cell(entry: Any) -> NotebookNode | None:
    """Return a cell of nbformat 3 or 4 as one of 4.5, or None if the entry is no cell at all."""
    if not isinstance(entry, dict) or not {"cell_type", "source", "input"} & entry.keys():
        return None
    source = as_text(entry.get("source")) or as_text(entry.get("input"))
    source = source.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    if entry.get("cell_type") == "heading":
        source = f"{'#' * min(as_count(entry.get('level')) or 1, 6)} {source}"
    metadata = clean_json(as_dict(entry.get("metadata")))
    # Colab keeps a cell's id in its metadata.
    cell_id = as_text(entry.get("id")) or as_text(metadata.get("id"))
    cell = NotebookNode(cell_type=_cell_type(entry), id=cell_id, metadata=metadata, source=source)
    if cell["cell_type"] == "code":
        cell["execution_count"] = as_count(entry.get("execution_count", entry.get("prompt_number")))
        cell["outputs"] = _outputs(entry.get("outputs"))
    elif attachments := _attachments(entry.get("attachments")):
        cell["attachments"] = attachments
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


def _attachments(attachments: Any) -> NotebookNode:
    bundles = {as_text(name): clean_bundle(data) for name, data in as_dict(attachments).items()}
    return from_dict({name: bundle for name, bundle in bundles.items() if bundle})


def _cell_type(entry: dict[str, Any]) -> str:
    stated = as_text(entry.get("cell_type")).strip().lower()
    if stated in ("code", "markdown", "raw"):
        return stated
    if {"outputs", "execution_count", "input"} & entry.keys():
        return "code"
    return "markdown"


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
