"""`lowrank new`: start an assignment of the instructor's own. It never overwrites a file."""

import contextlib
import re
from pathlib import Path

from autograder.commands.init import STARTER
from autograder.commands.terminal import tell
from autograder.course.built_notebook import write_built
from autograder.course.errors import UserError
from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.exercises.markdown import assignment_names
from autograder.specs.own_assignment import build_notebook

# It becomes the name of files, of a folder and of a table in course.toml.
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")


def run(name: str, course: Path) -> None:
    with (opened := Course.open(course)).locked():
        markdown, specs = start_assignment(opened, name)
    tell(
        f"Text and model answers: {markdown}",
        f"Specs: {specs}",
        f"Data files and pictures go in: {opened.source(name)}",
        f"Edit the text and the specs. Then run `lowrank release {name} --course {course}`.",
    )


def start_assignment(course: Course, name: str) -> tuple[Path, Path]:
    """Write the Markdown, the specs and the notebook, or none of them. Return the first two."""
    markdown, specs = course.markdown(name), course.exercises / f"{name}.py"
    _check_name(course, name, [markdown, specs])
    course.seed()  # Without one, the example could not be graded.
    # The exercises of all assignments share one set of names.
    words = {"NAME": name, "EXERCISE": f"rescale_{name.lower().replace('-', '_')}"}
    with contextlib.ExitStack() as undo:
        for file, starter in [(markdown, "assignment.md"), (specs, "spec.txt")]:
            if not file.parent.exists():
                file.parent.mkdir()
                undo.callback(file.parent.rmdir)
            text = (STARTER / starter).read_text("utf-8")
            write_whole(file, re.sub("|".join(words), lambda word: words[word[0]], text))
            undo.callback(file.unlink)
        write_built(course, name, build_notebook(course, name))
        undo.pop_all()
    return markdown, specs


def _check_name(course: Course, name: str, files: list[Path]) -> None:
    if not _NAME.fullmatch(name):
        raise UserError(
            f"{name!r} cannot be the name of an assignment. Use up to 40 letters a to z, digits, "
            "- and _, and start with a letter or a digit: for example, 10-ica."
        )
    if name.lower() in assignment_names():
        raise UserError(f"{name} is one of Low Rank's own assignments. Choose another name.")
    # Work that is left from a deleted assignment would be taken for the new one's.
    folders = [course.source, course.release, course.handout, course.originals, course.results]
    for path in [*files, *(folder(name) for folder in folders)]:
        # Some file systems ignore case.
        for other in path.parent.glob("*"):
            if other.name.lower() == path.name.lower():
                raise UserError(f"The name {name} is taken: {other} exists. Choose another name.")
