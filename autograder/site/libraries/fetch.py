"""Install the pinned libraries in the user's cache, once for each set of pins."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from autograder.course.files import digest_of_files
from autograder.site.cache import cache_folder

PINS = {
    name: Path(__file__).with_name(name)
    for name in ("package.json", "package-lock.json", "wheels.txt")
}
MOST_SECONDS = 600


class Unavailable(Exception):
    """The libraries could not be fetched. The message is the cause, and what to do."""


def fetched() -> Path | None:
    """Return the folder of node_modules/ and wheels/, if `fetch` has filled it."""
    folder = _folder()
    return folder if folder.is_dir() else None


def fetch() -> Path:
    folder = _folder()
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            draft = folder.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            for name, pins in PINS.items():
                shutil.copyfile(pins, draft / name)
            _install_packages(draft)
            _download_wheels(draft)
            draft.rename(folder)
    return folder


def _folder() -> Path:
    return cache_folder("libraries") / digest_of_files(PINS)


def _install_packages(folder: Path) -> None:
    if not (npm := shutil.which("npm")):
        raise Unavailable("npm is not on the PATH. Install Node.js 18 or newer, which includes it.")
    quick = ["--prefer-offline", "--fetch-retries=0", "--no-audit", "--no-fund"]
    _run("npm", [npm, "ci", "--ignore-scripts", *quick], folder)


def _download_wheels(folder: Path) -> None:
    runtime = json.loads((folder / "node_modules/pyodide/pyodide-lock.json").read_bytes())["info"]
    target = [f"--platform=pyemscripten_{runtime['abi_version']}_{runtime['arch']}"]
    target += [f"--python-version={runtime['python']}", "--only-binary=:all:"]
    options = ["--quiet", "--retries=1", "--disable-pip-version-check", "--dest=wheels"]
    _run(
        "pip", [sys.executable, "-m", "pip", "download", "-rwheels.txt", *target, *options], folder
    )


def _run(name: str, command: list[str], folder: Path) -> None:
    try:
        result = subprocess.run(
            command, cwd=folder, capture_output=True, errors="replace", timeout=MOST_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise Unavailable(f"{name} did not finish. Check the network.") from None
    if result.returncode:
        said = result.stderr.strip().partition("\n")[0][:300]
        raise Unavailable(f"{name} could not fetch them. Check the network. It said: {said}")
