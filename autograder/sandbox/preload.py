"""Which libraries a warm parent loads. Without the large ones it starts and forks much faster.

A notebook can import what was not loaded, as it does in the student's last check.
"""

import enum
import importlib.util
import re
import sys
from collections.abc import Iterable
from pathlib import PurePath

# The last two cannot be imported at all, but the hidden tests in a model notebook name them.
_SMALL = {*sys.stdlib_module_names, "numpy", "labkit", "autograder", "solutions"}
_IMPORTED = re.compile(r"(?m)^[ \t]*(?:import +|from +(?=[\w.]+ +import\b))(\w+)")
# The two libraries, the parts of labkit that load them, and magics, which may load anything.
_MAY_LOAD = re.compile(r"(?m)scipy|matplotlib|\bplots\b|\b(?:draw|datasets)\.\w|^[ \t]*%")


class Preload(enum.StrEnum):
    NUMPY = "NumPy"
    ALL = "NumPy, SciPy and Matplotlib"

    @classmethod
    def for_code(cls, code: str, files: Iterable[str] = ()) -> "Preload":
        """`files` lie beside the notebook. A module that exists nowhere can load nothing."""
        beside = {PurePath(PurePath(name).parts[0]).stem for name in files}
        others = set(_IMPORTED.findall(code)) - _SMALL
        may_load = _MAY_LOAD.search(code) or others & beside or any(map(_is_installed, others))
        return cls.ALL if may_load else cls.NUMPY


def _is_installed(name: str) -> bool:
    return name in sys.modules or importlib.util.find_spec(name) is not None
