"""Code that stopped, and what may be said of it."""

import builtins
import re
from dataclasses import dataclass

# These say that a package, a file, the network or a pool of processes is missing.
_LACKS = {"ImportError", "ModuleNotFoundError", "OSError", "FileNotFoundError", "PermissionError"}
_LACKS |= {"URLError", "ConnectionError", "gaierror", "UsageError"}
_ALSO_KNOWN = {"LinAlgError", "AxisError", "SystemExit", *_LACKS}


@dataclass(frozen=True)
class Failure:
    """`error` and `message` come from the student's process. Only `stop` is the runner's own."""

    code: str
    error: str = ""
    message: str = ""
    stop: str = ""

    @property
    def is_lack(self) -> bool:
        return self.error in _LACKS

    @property
    def place(self) -> str:
        first, *more = self.code.strip().split("\n")
        return f"{'The code that starts ' if more else ''}`{first[:80]}`" if first else "It"

    def __str__(self) -> str:
        """Only the student's own code is quoted. Other text could carry a hidden input."""
        quoted = re.search(r"'([\w./ -]{1,60})'", self.message) if self.is_lack else None
        named = f" for {quoted[1]}" if quoted and quoted[1] in self.code else ""
        cause = f"stopped. {self.stop}" if self.stop else f"raised {known_name(self.error)}{named}."
        return f"{self.place} {cause}"


def known_name(error: object) -> str:
    """Return an exception's name, unless it is one that the student's code could have made up."""
    if error == "_IncompleteInputError":  # Python 3.13's, for a bracket left open
        return "SyntaxError"
    name = str(error)
    is_known = name in _ALSO_KNOWN or (name.endswith("Error") and hasattr(builtins, name))
    return name if is_known else "an exception"
