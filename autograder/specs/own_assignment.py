"""Join an instructor's Markdown and its specs into the notebook for `source/`."""

from nbformat import NotebookNode

from autograder.course.built_notebook import notebook_file, read_markdown, stamp
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.course.gradebook.editions import stored_editions
from autograder.exercises.blocks import Block, Kind, read_blocks
from autograder.exercises.markdown import notebook_from
from autograder.specs.catalogue import built_in_exercises, editions_in_file, own_exercises, users
from labkit.notebooks.statements import split_statements


def build_notebook(course: Course, name: str) -> NotebookNode:
    """Nothing is written."""
    file = course.markdown(name)
    blocks = read_blocks(text := read_markdown(file), str(file))
    if all(block.points is None for block in blocks):
        raise UserError(f"{file} has no exercise and no question. Add one.")
    wanted = [block for block in blocks if block.kind is Kind.EXERCISE]
    names = [block.name for block in wanted]
    own = own_exercises(course.exercises, names) if wanted else {}
    known = built_in_exercises() | own
    for block in wanted:
        if block.name not in known:
            raise UserError(
                f"{block.place}: no spec declares {block.name}. In a file in {course.exercises}, "
                f"write the function {block.name} and an Exercise of it."
            )
        if block.name in own and (others := set(users(course, block.name)) - {name}):
            raise UserError(
                f"{block.place}: {block.name} is an exercise of {min(others)}, so a change to "
                "its spec would regrade that too. Give this one its own name and spec."
            )
    if wanted and not any(map(_imports_check, blocks)):
        raise UserError(
            f"{file} does not import `check`, which students need. Put "
            "`from labkit import check` in its first code block."
        )
    # Correcting the text of an assignment must not add inputs to its tests.
    earlier = stored_editions(course, name) | editions_in_file(notebook_file(course, name))
    exercises = {f: known[f].in_edition(earlier.get(f, known[f].edition)) for f in names}
    notebook = notebook_from(name, blocks, exercises)
    stamp(notebook, text)
    return notebook


def _imports_check(block: Block) -> bool:
    statements = split_statements(block.source) if block.cell_type == "code" else ()
    return any("check" in one.binds or "import *" in one.code for one in statements)
