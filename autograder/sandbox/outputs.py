"""A cell's outputs, kept valid and small whatever is offered.

The child collects with this class to keep its reply short, and the grader does so again because
it does not trust the child. An error, the fact of text on stderr and a trailing value decide a
test cell's score, so they outlast the cut.
"""

import json
import re
from typing import Any

Output = dict[str, Any]

CUT_NOTE = "\n[The rest of this cell's output was cut off.]\n"
MAX_OUTPUTS = 500
_SHORT = 2000
_TRACEBACK_PARTS = 40
_JSON_TYPE = re.compile(r"application/(.*\+)?json")


class Outputs:
    def __init__(self, room: float) -> None:
        self.room = int(room)
        self.cut = False
        self._items: list[Output] = []
        self._kinds: set[str] = set()

    def add(self, output: Any) -> None:
        """Keep as much of an output as fits. Raise ValueError if it is not one."""
        match output:
            case {"output_type": "stream", "name": "stdout" | "stderr" as name, "text": str(text)}:
                self.write(name, text)
            case {
                "output_type": "error",
                "ename": str(name),
                "evalue": str(value),
                "traceback": list(parts),
            } if all(isinstance(part, str) for part in parts):
                self._add_error(name, value, parts)
            case {
                "output_type": "display_data" | "execute_result" as kind,
                "data": dict(data),
                "metadata": dict(metadata),
            }:
                self._add_bundle(kind, data, metadata)
            case _:
                raise ValueError("not an output")

    def write(self, name: str, text: str) -> None:
        continues = bool(self._items) and self._items[-1].get("name") == name
        room = self.room if continues or len(self._items) < MAX_OUTPUTS else 0
        kept = text[: max(room, 0 if name in self._kinds else _SHORT)]
        self.cut |= len(kept) < len(text)
        if not kept:
            return
        if not continues:
            self._keep(name, {"output_type": "stream", "name": name, "text": []}, 0)
        self._items[-1]["text"].append(kept)
        self.room -= len(kept)

    def as_list(self) -> list[Output]:
        return [
            item | {"text": "".join(item["text"])} if "text" in item else item
            for item in self._items
        ]

    def _add_error(self, name: str, value: str, parts: list[str]) -> None:
        parts = [part[:_SHORT] for part in parts[-_TRACEBACK_PARTS:]]
        error = {"output_type": "error", "ename": name[:_SHORT], "evalue": value[:_SHORT]}
        size = sum(map(len, [*error.values(), *parts]))
        if self._fits(size):
            self._keep("error", error | {"traceback": parts}, size)
        elif "error" not in self._kinds:
            self._keep("error", error | {"traceback": parts[-2:]}, size)

    def _add_bundle(self, kind: str, data: dict[str, Any], metadata: dict[str, Any]) -> None:
        data = {
            mime: value
            for mime, value in data.items()
            if isinstance(value, str) or _JSON_TYPE.fullmatch(mime)
        }
        output: Output = {"output_type": kind, "data": data, "metadata": metadata}
        if kind == "execute_result":
            output["execution_count"] = None
        try:
            size = len(json.dumps(output, allow_nan=False))
        except TypeError as error:
            raise ValueError(error) from None
        if self._fits(size):
            self._keep(kind, output, size)
        elif kind == "execute_result" and kind not in self._kinds:
            text = data.get("text/plain", "")[:_SHORT]
            self._keep(kind, output | {"data": {"text/plain": text}, "metadata": {}}, len(text))

    def _fits(self, size: int) -> bool:
        fits = size <= self.room and len(self._items) < MAX_OUTPUTS
        self.cut |= not fits
        return fits

    def _keep(self, kind: str, output: Output, size: int) -> None:
        self._items.append(output)
        self._kinds.add(kind)
        self.room -= size


def checked(reply: dict[str, Any], room: float) -> tuple[list[Output], float]:
    """Return the outputs in a child's reply and the room that they take, or raise ValueError."""
    offered = reply.get("outputs")
    if not isinstance(offered, list):
        raise ValueError("no outputs")
    outputs = Outputs(room)
    for output in offered:
        outputs.add(output)
    kept = outputs.as_list()
    if outputs.cut or reply.get("cut") is True:
        kept.append({"output_type": "stream", "name": "stdout", "text": CUT_NOTE})
    return kept, room - outputs.room
