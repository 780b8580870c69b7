"""A cell's outputs, kept within a size limit.

The child collects with this class to keep its reply short, and the grader does so again because
it does not trust the child. An error, text on stderr and a trailing value decide a test cell's
score, so the first of each is kept even past the limit.
"""

import enum
from typing import Any

from labkit.notebooks.outputs import Output, clean_output

CUT_NOTE = "\n[The rest of this cell's output was cut off.]\n"
MAX_OUTPUTS = 500
_SHORT = 2000
_TRACEBACK_PARTS = 40


class Stderr(enum.Enum):
    """Which code wrote to stderr while a cell ran. Python's warnings do not count."""

    NONE = "none"
    EARLIER_CELL = "earlier cell"  # only functions that other cells define
    THIS_CELL = "this cell"


class CellOutputs:
    def __init__(self, room: float) -> None:
        self.room = int(room)
        self.cut = False
        self._items: list[Output] = []
        self._kinds: set[str] = set()

    def add(self, offered: Any) -> None:
        """Keep as much of an output as fits. Raise ValueError if it is not one."""
        match output := clean_output(offered) or {}:
            case {"name": name, "text": text}:
                self.write(name, text)
            case {"ename": name, "evalue": value, "traceback": traceback}:
                parts = [part[:_SHORT] for part in traceback[-_TRACEBACK_PARTS:]]
                error = output | {"ename": name[:_SHORT], "evalue": value[:_SHORT]}
                self._add(error | {"traceback": parts}, shorter={"traceback": parts[-2:]})
            case {"output_type": "execute_result", "data": data}:
                self._add(output, {"data": {"text/plain": data.get("text/plain", "")[:_SHORT]}})
            case {"output_type": "display_data"}:
                self._add(output, shorter=None)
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
            self._items.append({"output_type": "stream", "name": name, "text": []})
            self._kinds.add(name)
        self._items[-1]["text"].append(kept)
        self.room -= len(kept)

    def as_list(self) -> list[Output]:
        return [
            item | {"text": "".join(item["text"])} if "text" in item else item
            for item in self._items
        ]

    def _add(self, output: Output, shorter: Output | None) -> None:
        if len(str(output)) > self.room or len(self._items) >= MAX_OUTPUTS:
            self.cut = True
            if shorter is None or output["output_type"] in self._kinds:
                return
            output = output | shorter
        self._items.append(output)
        self._kinds.add(output["output_type"])
        self.room -= len(str(output))


def checked(reply: dict[str, Any], room: float) -> tuple[list[Output], float]:
    """Return the outputs in a child's reply and the room that they take, or raise ValueError."""
    offered = reply.get("outputs")
    if not isinstance(offered, list):
        raise ValueError("no outputs")
    outputs = CellOutputs(room)
    for output in offered:
        outputs.add(output)
    kept = outputs.as_list()
    if outputs.cut or reply.get("cut") is True:
        kept.append({"output_type": "stream", "name": "stdout", "text": CUT_NOTE})
    return kept, room - outputs.room
