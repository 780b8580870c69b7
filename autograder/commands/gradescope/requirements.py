"""The libraries that grading needs, at the versions that are installed here."""

import re
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.course.assignment import Assignment
from autograder.course.files import files_in

PROJECT = "lowrank-course"
# For the book and the feedback pages, or declared by nbgrader and never imported by it.
_NOT_FOR_GRADING = re.compile(
    r"docutils|jupyter-book|jupytext|pybtex|sphinx.*|latex2mathml|mdit-py-plugins"
    r"|jupyterlab|jupyterlab-server|notebook"
)
_LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}
_IMPORTED = re.compile(r"^\s*(?:import|from)\s+(\w+)", re.MULTILINE)


def requirements(assignment: Assignment) -> dict[str, list[str]]:
    """Return the lines of two files for pip. What only Linux needs may have no version here."""
    pinned, unpinned = {}, set()
    seen: set[tuple[str, str]] = set()
    pending = [Requirement(name) for name in {PROJECT, *_imported_by(assignment)}]
    while pending:
        wanted = pending.pop()
        name = canonicalize_name(wanted.name)
        if _NOT_FOR_GRADING.fullmatch(name):
            continue
        try:
            installed = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            unpinned.add(f"{name}{wanted.specifier}")
            continue
        pinned[name] = installed.version
        for extra in {"", *wanted.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                pending += [
                    needed
                    for needed in map(Requirement, installed.requires or [])
                    if not needed.marker or needed.marker.evaluate(_LINUX | {"extra": extra})
                ]
    pins = [f"{name}=={version}" for name, version in sorted(pinned.items()) if name != PROJECT]
    return {"requirements.txt": pins, "unpinned.txt": sorted(unpinned)}


def _imported_by(assignment: Assignment) -> list[str]:
    """Return the installed packages that the instructor's own code imports, such as pandas."""
    files = [*assignment.files.values(), *files_in(assignment.course.exercises).values()]
    code = [file.read_text("utf-8", "replace") for file in files if file.suffix == ".py"]
    cells = [cell for sheet in assignment.sheets for cell in sheet.instructor.cells]
    code += [cell.source for cell in cells if cell.cell_type == "code"]
    packages = metadata.packages_distributions()
    return [name for top in _IMPORTED.findall("\n".join(code)) for name in packages.get(top, [])]
