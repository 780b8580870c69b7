"""Which libraries a warm parent loads. Without the large ones it starts and forks much faster.

A notebook can import what was not loaded, as it does in the student's last check.
"""

import enum
import re
import sys

# The last two cannot be imported at all, but the hidden tests in a model notebook name them.
_SMALL = {*sys.stdlib_module_names, "numpy", "labkit", "autograder", "solutions"}
_IMPORTED = re.compile(r"(?m)^[ \t]*(?:import +|from +(?=[\w.]+ +import\b))(\w+)")
# The two libraries, the parts of labkit that load them, and magics, which may load anything.
_MAY_LOAD = re.compile(r"(?m)scipy|matplotlib|\bplots\b|\b(?:draw|datasets)\.\w|^[ \t]*%")


class Preload(enum.StrEnum):
    NUMPY = "NumPy"
    ALL = "NumPy, SciPy and Matplotlib"

    @classmethod
    def for_code(cls, code: str) -> "Preload":
        is_small = _SMALL.issuperset(_IMPORTED.findall(code)) and not _MAY_LOAD.search(code)
        return cls.NUMPY if is_small else cls.ALL
