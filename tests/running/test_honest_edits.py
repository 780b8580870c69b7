"""After any honest editing of a right notebook, both sides agree, and marks are full or held."""

import copy
import os
import random

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.course.assignment import load_assignment
from tests.courses import ESSAY, new_course, sheet, solved
from tests.running.both_sides import both_sides

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("honest edits")]
NAMES = ["03-pca", "02-kmeans"]
NOTEBOOKS = int(os.environ.get("FUZZ_EXAMPLES", 10))
SCRATCH = [
    "import absent_package as ap",
    "import absent_package, math",
    "toy = np.loadtxt('mine.csv')",
    "print(not_defined)",
    "%matplotlib widget",
    "!echo hello",
    "breakpoint()",
    "X = W = k = mean = None",
    "assert False, 'try this later'",
    "exit()",
    "what does this do?",
]


def pick(cells, rng, wanted=lambda cell: cell.cell_type == "code"):
    return rng.choice([n for n, cell in enumerate(cells) if wanted(cell)] or [0])


def is_answer(cell):
    return "BEGIN SOLUTION" in cell.source and cell.cell_type == "code"


def scratch_line(cells, rng):
    cell, line = cells[pick(cells, rng)], rng.choice(SCRATCH)
    if not cell.source.startswith(" "):
        cell.source = f"{line}\n{cell.source}"


def scratch_cell(cells, rng):
    whole = [n for n, cell in enumerate(cells) if not cell.source.startswith(" ")]
    cells.insert(rng.choice(whole), new_code_cell("\n".join(rng.sample(SCRATCH, 2))))


def remark(cells, rng):
    cells.append(new_markdown_cell("This one took me a long time."))


def moved(cells, rng):
    cells.insert(rng.randrange(len(cells)), cells.pop(pick(cells, rng)))


def late(cells, rng):
    cells.append(cells.pop(pick(cells, rng, is_answer)))


def repeated(cells, rng):
    cells.insert(rng.randrange(len(cells)), copy.deepcopy(cells[pick(cells, rng)]))


def merged(cells, rng):
    first, second = sorted([pick(cells, rng), pick(cells, rng)])
    if first != second:
        cells[first].source += "\n\n" + cells.pop(second).source


def check_deleted(cells, rng):
    cells.pop(
        pick(cells, rng, lambda cell: cell.source.count("\n") == 0 and "check(" in cell.source)
    )


def labels_lost(cells, rng):
    for number, cell in enumerate(cells):
        cell.update(metadata={}, id=f"cell{number}")


def late_helper(cells, rng):
    cell = cells[pick(cells, rng, is_answer)]
    cell.source = cell.source.replace(
        "    ### BEGIN SOLUTION", "    ### BEGIN SOLUTION\n    later()"
    )
    cells.append(new_code_cell("def later():\n    return None"))


def needs_a_package(cells, rng):
    cell = cells[pick(cells, rng, is_answer)]
    used = cell.source.replace("    ### BEGIN SOLUTION", "    ### BEGIN SOLUTION\n    table.of()")
    cell.source = f"import absent_package as table\n{used}"


def split(cells, rng):
    number = pick(cells, rng, is_answer)
    top, mark, bottom = cells[number].source.rpartition("    ### BEGIN SOLUTION")
    cells[number : number + 1] = [copy.deepcopy(cells[number]) for _ in "ab"]
    cells[number].source, cells[number + 1].source = top, mark + bottom


EDITS = [scratch_line, scratch_cell, remark, moved, late, repeated, merged, check_deleted]
EDITS += [labels_lost, late_helper, needs_a_package]


@pytest.fixture(scope="module", params=NAMES)
def sides(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("honest")
    with both_sides(
        new_course(root / "course", names=[request.param]), request.param, root
    ) as sides:
        yield sides


@pytest.mark.parametrize("seed", range(NOTEBOOKS))
def test_both_sides_agree_and_marks_are_full_or_held(sides, seed):
    rng, notebook = random.Random(f"{sides.name} {seed}"), solved(sides.name)
    if rng.random() < 0.3:
        notebook.cells += copy.deepcopy(sheet(sides.name).student.cells)
    edits = rng.choices(EDITS, k=rng.randint(2, 8)) + [split] * (rng.random() < 0.4)
    for edit in edits:
        edit(notebook.cells, rng)
    result, told = sides.grade(notebook), sides.last_check(notebook)
    assert told.score == result.points, told.text
    for question in load_assignment(sides.course, sides.name).questions:
        if question.is_code and result.scores[question.key] != question.points:
            assert needs_a_package in edits and question.key in result.holds, told.text
            assert not told.ready
        elif not question.is_code:
            assert result.scores[question.key] is None and ESSAY in result.answers[question.key]
