"""What a student downloads: the notebook, its recorded checks, `labkit` and the data it loads."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import nbformat

import labkit
from autograder.course.plan import plans_for_students
from autograder.course.sheet import Sheet
from autograder.exercises.recorder import VISIBLE_SEED, record
from autograder.exercises.spec import Exercise
from labkit import datasets
from labkit.checking import recording
from labkit.running.limits import Limits
from labkit.running.plan import PLAN_FILE

KIT = Path(labkit.__file__).parent


def kit_files(code: str) -> dict[str, Path]:
    """Return `labkit`, and the data of the loaders that `code` names, by name in an archive."""
    files = {
        f"labkit/{file.relative_to(KIT).as_posix()}": file
        for file in sorted(KIT.rglob("*"))
        if file.is_file() and {"__pycache__", "prepared"}.isdisjoint(file.relative_to(KIT).parts)
    }
    needed = [name for loader, names in datasets.FILES.items() if loader in code for name in names]
    files |= {f"labkit/prepared/{name}": datasets.prepared_path(name) for name in needed}
    bundled_credits = KIT / "prepared" / "README.md"
    credits = bundled_credits if bundled_credits.exists() else KIT.parent / "data" / "README.md"
    return files | {"labkit/prepared/README.md": credits}


def handout_files(
    name: str,
    sheets: Sequence[Sheet],
    exercises: Mapping[str, Exercise],
    limits: Limits,
    beside: Sequence[str],
) -> dict[str, bytes]:
    """Return the student's notebooks, their recorded checks, and the part of the kit they use."""
    files = {f"{sheet.name}.ipynb": nbformat.writes(sheet.student).encode() for sheet in sheets}
    if tested := [exercises[tested] for sheet in sheets for tested in sheet.exercises]:
        files[name + recording.SUFFIX] = recording.dump(record(e, VISIBLE_SEED) for e in tested)
    code = "\n".join(source for sheet in sheets for source in sheet.released)
    if tested:
        given = [path for path in files if not path.endswith(".ipynb")] + list(beside)
        files[PLAN_FILE] = plans_for_students(sheets, limits, given)
    kit = kit_files(code) if "labkit" in code else {}
    return files | {path: file.read_bytes() for path, file in kit.items()}


def zipped(files: Mapping[str, bytes], folder: str = "") -> bytes:
    """Return a zip that is the same, byte for byte, whenever the files are."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(f"{folder}/{name}" if folder else name)
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
