"""On a student's machine, hide what the grader will not have. This is a warning, not a guard."""

import builtins
import os
import sys
from pathlib import Path
from typing import Any

import labkit
from labkit.running import scratch
from labkit.running.inside.pools import allow_threads_only

_SYSTEM = ("/usr", "/etc", "/lib", "/dev", "/proc", "/sys", "/System", "/Library", "/private/etc")


def hide_the_rest(root: Path, packages: list[str]) -> None:
    """Leave the scratch folder, these packages and the standard library. Close the network."""
    kit = Path(labkit.__file__).resolve().parent
    if not any(kit.parent.glob("*.dist-info")):  # the handout's folder, with the student's files
        sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != kit.parent]
    own = [os.environ.get(name, sys.prefix) for name in ("MPLCONFIGDIR", "SYSTEMROOT")]
    folders = [
        str(root),
        str(kit),
        sys.prefix,
        sys.base_prefix,
        *filter(None, sys.path),
        *own,
        *_SYSTEM,
    ]
    _hide_files_and_network(tuple(os.path.realpath(folder) + os.sep for folder in folders))
    _hide_packages({*packages, *sys.stdlib_module_names, "labkit"}, scratch.work_in(root))
    allow_threads_only()


def _hide_files_and_network(folders: tuple[str, ...]) -> None:
    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "socket.getaddrinfo":
            raise PermissionError("The grader has no network.")
        if event == "open" and not isinstance(arguments[0], int):
            name = os.fsdecode(arguments[0])
            if name != os.devnull and not (os.path.realpath(name) + os.sep).startswith(folders):
                raise FileNotFoundError(f"The grader will not have {name}.")

    sys.addaudithook(audit)


def _hide_packages(allowed: set[str], work: Path) -> None:
    """Only from the student's own code: a library may need others on this machine."""
    usual = builtins.__import__

    def checked(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        module, top = usual(name, globals, locals, fromlist, level), name.partition(".")[0]
        if level or top in allowed or not globals or _lies_in(vars(sys.modules[top]), work):
            return module
        if globals.get("__name__") == "__main__" or _lies_in(globals, work):
            raise ModuleNotFoundError(f"No module named {top!r}", name=top)
        return module

    builtins.__import__ = checked


def _lies_in(module: dict[str, Any], folder: Path) -> bool:
    places = [module.get("__file__") or "", *module.get("__path__", ())]
    return any(place and Path(place).resolve().is_relative_to(folder) for place in places)
