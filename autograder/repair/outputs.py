"""Make saved outputs and attachments valid, and drop those that cannot be."""

import string
from typing import Any

from nbformat import NotebookNode
from nbformat.v4.convert import upgrade_output

from autograder.repair.values import as_count, as_dict, as_list, as_text

_TEXT_TYPES = ("text/plain", "text/html", "text/markdown", "text/latex", "image/svg+xml")
_BASE64_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_BASE64 = (string.ascii_letters + string.digits + "+/=\r\n").encode()


def clean_outputs(outputs: Any) -> list[NotebookNode]:
    cleaned = (_clean_output(_from_version_3(as_dict(output))) for output in as_list(outputs))
    return [output for output in cleaned if output is not None]


def clean_attachments(attachments: Any) -> NotebookNode:
    bundles = {as_text(name): _clean_bundle(data) for name, data in as_dict(attachments).items()}
    return NotebookNode({name: bundle for name, bundle in bundles.items() if bundle})


def _from_version_3(output: dict[str, Any]) -> dict[str, Any]:
    kind = output.get("output_type")
    if kind in ("pyout", "pyerr") or (kind == "display_data" and "data" not in output):
        kept = {key: value for key, value in output.items() if key not in ("json", "metadata")}
        return upgrade_output(NotebookNode({k: v for k, v in kept.items() if "/json" not in k}))
    return output


def _clean_output(output: dict[str, Any]) -> NotebookNode | None:
    kind = output.get("output_type")
    if kind == "stream" and (text := as_text(output.get("text"))):
        name = "stderr" if output.get("name", output.get("stream")) == "stderr" else "stdout"
        return NotebookNode(output_type=kind, name=name, text=text)
    if kind == "error":
        return NotebookNode(
            output_type=kind,
            ename=as_text(output.get("ename")),
            evalue=as_text(output.get("evalue")),
            traceback=[as_text(line) for line in as_list(output.get("traceback"))],
        )
    if kind in ("display_data", "execute_result") and (data := _clean_bundle(output.get("data"))):
        # An output's metadata goes: nbconvert writes it into the attributes of HTML tags.
        cleaned = NotebookNode(output_type=kind, data=data, metadata=NotebookNode())
        if kind == "execute_result":
            cleaned["execution_count"] = as_count(output.get("execution_count"))
        return cleaned
    return None


def _clean_bundle(data: Any) -> NotebookNode:
    """Keep text and pictures. Scripts and widgets go, and so does a picture that is not base64."""
    bundle = NotebookNode()
    for mime, value in as_dict(data).items():
        text = as_text(value) if mime in _TEXT_TYPES + _BASE64_TYPES else ""
        if text and (mime in _TEXT_TYPES or not text.encode().translate(None, _BASE64)):
            bundle[mime] = text
    return bundle
