"""Tell one version of the builder from another, so that nothing that an older one made is kept."""

import sys
from pathlib import Path

import autograder
import solutions
from autograder.course.files import digest, digest_of_files, files_in
from autograder.exercises.handout import kit_files
from autograder.site.libraries.fetch import fetched
from labkit import datasets

TEXTS = ("autograder/bundled/", "solutions/assignments/")  # what the builder is given to build
_first_seen: dict[str, str] = {}


def program_version() -> str:
    """Return a digest of our code and data, and of the packages and libraries that it uses."""
    files = kit_files(" ".join(datasets.FILES))
    for home in (Path(package.__file__ or "").parent for package in (autograder, solutions)):
        files |= {f"{home.name}/{name}": file for name, file in files_in(home).items()}
    own = digest_of_files({name: f for name, f in files.items() if not name.startswith(TEXTS)})
    # The folder's name has the version, and opening each one would take ten times as long.
    packages = {found.name for folder in sys.path for found in Path(folder).glob("*.dist-info")}
    now = digest([own, sys.version, *sorted(packages)])
    # A process goes on with the code that it loaded, even if the files change.
    return digest([_first_seen.setdefault("version", now), now, str(fetched())])
