"""The one place where an output or an attachment from a student is made valid, or dropped."""

import re
from typing import Any

from labkit.notebooks.values import as_count, as_dict, as_list, as_text

Output = dict[str, Any]
_TEXT_TYPES = ("text/plain", "text/html")
_PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\r\n]+")


def clean_output(offered: Any) -> Output | None:
    """Return a valid output of nbformat 4, or None if this is not one."""
    output = as_dict(offered)
    match kind := as_text(output.get("output_type")):
        case "stream":
            is_error = as_text(output.get("name", output.get("stream"))) == "stderr"
            fields: Output = {"name": "stderr" if is_error else "stdout"}
            fields["text"] = as_text(output.get("text"))
        case "error":
            fields = {name: as_text(output.get(name)) for name in ("ename", "evalue")}
            fields["traceback"] = [as_text(line) for line in as_list(output.get("traceback"))]
        case "display_data" | "execute_result":
            # The metadata is dropped: nbconvert writes it into the attributes of HTML tags.
            fields = {"data": clean_bundle(output.get("data")), "metadata": {}}
            if kind == "execute_result":
                fields["execution_count"] = as_count(output.get("execution_count"))
        case _:
            return None
    return {"output_type": kind} | fields


def clean_bundle(data: Any) -> dict[str, str]:
    """Keep text and pictures. Scripts, widgets and pictures that are not base64 are dropped."""
    texts = {kind: as_text(as_dict(data).get(kind)) for kind in _TEXT_TYPES + _PICTURE_TYPES}
    return {
        kind: text
        for kind, text in texts.items()
        if text and (kind in _TEXT_TYPES or _BASE64.fullmatch(text))
    }
