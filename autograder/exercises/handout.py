"""What a student downloads: the notebook, its recorded checks, `labkit` and the data it loads."""

import io
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode

import labkit
from autograder.course.cells import tested_exercise
from autograder.course.student_copy import student_notebook
from autograder.exercises.markdown import assignment_names, instructor_notebook
from autograder.exercises.recorder import VISIBLE_SEED, record
from autograder.exercises.registry import built_in_exercises
from autograder.exercises.spec import Exercise
from labkit import datasets
from labkit.checking import recording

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


def visible_checks(notebooks: Iterable[NotebookNode], exercises: Mapping[str, Exercise]) -> bytes:
    """Record the student's checks for the exercises that these instructor's notebooks test."""
    names = [name for nb in notebooks for cell in nb.cells if (name := tested_exercise(cell))]
    return recording.dump(record(exercises[name], VISIBLE_SEED) for name in names)


def handout_files(students: Mapping[str, NotebookNode]) -> dict[str, bytes]:
    """Return the student's notebooks, by name, with the part of the kit that they use."""
    code = "\n".join(cell.source for nb in students.values() for cell in nb.cells)
    kit = kit_files(code) if "labkit" in code else {}
    notebooks = {f"{name}.ipynb": nbformat.writes(nb).encode() for name, nb in students.items()}
    return notebooks | {name: file.read_bytes() for name, file in kit.items()}


def zipped(files: Mapping[str, bytes], folder: str = "") -> bytes:
    """Return a zip that is the same, byte for byte, whenever the files are."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(f"{folder}/{name}" if folder else name)
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def write_student_files(folder: Path) -> list[Path]:
    """Write the student's notebook and the handout zip of every assignment, for the site."""
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    for name in assignment_names():
        instructor = instructor_notebook(name)
        files = handout_files({name: student_notebook(instructor)})
        files[name + recording.SUFFIX] = visible_checks([instructor], built_in_exercises())
        notebook, handout = folder / f"{name}.ipynb", folder / f"{name}.zip"
        notebook.write_bytes(files[notebook.name])
        handout.write_bytes(zipped(files, name))
        written += [notebook, handout]
    return written
