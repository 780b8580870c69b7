"""Which of the files in an assignment's folder a notebook uses, directly or through others."""

import fnmatch
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from nbformat import NotebookNode

from autograder.course import references
from autograder.course.file_access import Access, in_order
from labkit.notebooks.document import Unreadable
from labkit.notebooks.reading import read_notebook

_LARGEST_READ = 4 * 2**20
_TABLES = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".csv", ".tsv", ".txt")

Cells = Sequence[NotebookNode]


def used_files(
    files: Mapping[str, Path],
    notebooks: Iterable[Cells],
    listed: Sequence[str] = (),
    shown_as: Callable[[str], Cells | None] = lambda _: None,
) -> set[str]:
    """Return what the notebooks name or `listed` matches, and all that those files name.

    `shown_as` may give the cells to read in place of a file, such as those without its answers.
    """
    if not files:
        return set()
    patterns = [pattern for cells in notebooks for pattern in _in_cells(cells)]
    pending = matching(patterns, files) | listed_files(listed, files)
    used: set[str] = set()
    while pending:
        used.add(name := pending.pop())
        cells = shown_as(name)
        named = set(_in_file(files[name]) if cells is None else _in_cells(cells))
        # A path in a file starts at that file's folder, or at the notebook's.
        named |= {posixpath.join(posixpath.dirname(name), pattern) for pattern in named}
        pending |= matching(named, files) - used
    return used


def results(files: Mapping[str, Path], cells: Cells) -> set[str]:
    """Return the files that the cells write before they read them, or look for and never read."""
    if not files:
        return set()
    read: set[str] = set()
    swept: set[str] = set()  # read only as one of a folder or a pattern
    written: set[str] = set()
    looked_for: set[str] = set()
    steps = in_order(_code(cells), lambda name: _code_in(files, name))
    for access, pattern in dict.fromkeys(steps):
        found = matching([pattern], files)
        named = found & {posixpath.normpath(pattern)}
        if access is Access.READ:
            read |= named
            swept |= found
        elif access is Access.WRITE:
            # A look through a folder does not make an input of a file that is written by name.
            written |= (named - read) | (found - swept)
        else:
            looked_for |= named
    linked = matching(_in_cells([cell for cell in cells if cell.cell_type == "markdown"]), files)
    return written | {name for name in looked_for - swept - linked if not _code_in(files, name)}


def listed_files(listed: Sequence[str], files: Mapping[str, Path]) -> set[str]:
    return set(files) if "*" in listed else matching((f"{entry}/" for entry in listed), files)


def matching(patterns: Iterable[str], files: Mapping[str, Path]) -> set[str]:
    """Return the files that the patterns name. One that ends in / may also name a folder."""
    found = set()
    for pattern in set(patterns):
        path = posixpath.normpath(pattern)
        if path in files:
            found.add(path)
        # "." and "*" would name the instructor's whole folder.
        elif re.search(r"\w", path) and (pattern.endswith("/") or "*" in path):
            wanted = path.split("/")
            found |= {name for name in files if _fits(name.split("/"), wanted, pattern[-1] == "/")}
    return found


def _fits(parts: list[str], wanted: list[str], may_be_folder: bool) -> bool:
    if not wanted:
        return not parts or (may_be_folder and not any(part[0] == "." for part in parts))
    if wanted[0] == "**":
        return any(_fits(parts[skip:], wanted[1:], may_be_folder) for skip in range(len(parts) + 1))
    if not parts or (parts[0][0] == ".") != wanted[0].startswith("."):
        return False
    is_same = parts[0] == wanted[0] or fnmatch.fnmatchcase(parts[0], wanted[0])
    return is_same and _fits(parts[1:], wanted[1:], may_be_folder)


def _code(cells: Cells) -> list[str]:
    return [cell.source for cell in cells if cell.cell_type == "code"]


def _code_in(files: Mapping[str, Path], name: str) -> list[str]:
    file = files.get(posixpath.normpath(name))
    if file and file.suffix == ".ipynb":
        return _code(_cells_of(file))
    return [file.read_text("utf-8-sig", "replace")] if file and file.suffix == ".py" else []


def _cells_of(file: Path) -> Cells:
    try:
        return list(read_notebook(file.read_bytes()).cells)
    except Unreadable:
        return []


def _in_cells(cells: Cells) -> Iterator[str]:
    yield from references.in_code(_code(cells))
    for cell in cells:
        if cell.cell_type == "markdown":
            yield from references.in_markdown(cell.source)


def _in_file(file: Path) -> Iterable[str]:
    if file.suffix == ".ipynb":
        return _in_cells(_cells_of(file))
    if file.suffix not in (".py", ".md", ".html", *_TABLES) or file.stat().st_size > _LARGEST_READ:
        return []
    text = file.read_text("utf-8-sig", "replace")
    if file.suffix in _TABLES:
        fields = {field.strip(" -[]\r") for field in re.split(r"""[\n\t,;:="']""", text)}
        return [field for field in fields if "." in field and "*" not in field]
    return references.in_code([text]) if file.suffix == ".py" else references.in_markdown(text)
