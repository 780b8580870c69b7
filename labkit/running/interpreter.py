"""Start a new Python that knows nothing of the user's environment."""

import json
import os
import site
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any, NoReturn

import platformdirs

from labkit.running.limits import CannotRun
from labkit.running.scratch import FOLDER_VARIABLES

START_SECONDS = 300
PROJECT = Path(__file__).resolve().parents[2]

# These tune the processor's kernels, or are needed for Python to start at all.
_PASSED = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "LD_LIBRARY_PATH", "SYSTEMROOT", "COMSPEC")
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_FIXED = {
    "NBGRADER_EXECUTION": "autograde",
    "PYTHONBREAKPOINT": "0",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "LANG": "C.UTF-8",
    "USER": "student",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "VECLIB_MAXIMUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",  # or each thread takes 64 MB of the address space
    "JOBLIB_MULTIPROCESSING": "0",  # or scikit-learn warns that shared memory is closed
    "PIP_NO_INDEX": "1",
    "PIP_NO_CACHE_DIR": "1",
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
}


class Interpreter:
    """A process that runs one module. Its own errors are kept for `fail`."""

    def __init__(self, module: str, root: Path, settings: dict[str, Any], **streams: Any) -> None:
        self._log = tempfile.TemporaryFile(dir=root)  # noqa: SIM115
        settings = settings | {"root": str(root), "grader": os.getpid()}
        safe_path = ["-P"] if sys.version_info >= (3, 11) else []
        self.process = subprocess.Popen(
            [sys.executable, *safe_path, "-m", module, json.dumps(settings)],
            env=_environment(root),
            cwd=root,
            stderr=self._log,
            start_new_session=True,
            **streams,
        )

    def fail(self) -> NoReturn:
        """Report a fault of the machinery, which is never the student's."""
        self._log.seek(0)
        said = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise CannotRun(
            f"The process that runs the notebooks failed: {said or 'it was killed or hung'}. "
            "No student is at fault. Check the installation and the free memory, and try again."
        )

    def close(self) -> int:
        self.process.kill()
        self._log.close()
        return self.process.wait()


def _environment(root: Path) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _PASSED if name in os.environ},
        **dict.fromkeys(_ONE_THREAD, "1"),
        **dict.fromkeys(FOLDER_VARIABLES, str(root)),  # until the scratch folder takes over
        **_FIXED,
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.defpath]),
        "PYTHONPATH": os.pathsep.join(_extra_libraries()),
        # Keeps the list of fonts between runs. A confined child cannot reach it.
        "MPLCONFIGDIR": str(platformdirs.user_cache_path("lowrank") / "matplotlib"),
    }


def _extra_libraries() -> list[str]:
    """Return where packages are installed, such as by `pip --user`, that a new Python misses."""
    found = [entry for entry in sys.path if entry and any(Path(entry).glob("*.dist-info"))]
    usual = {os.path.realpath(p) for p in [*site.getsitepackages(), sysconfig.get_path("stdlib")]}
    return [path for path in map(os.path.realpath, [*found, str(PROJECT)]) if path not in usual]
