"""The manual's commands and examples, run as they are written."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from autograder.commands.cli import commands
from autograder.course.folder import Course
from tests.courses import ENVIRONMENT, lowrank, run, scores

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# One serves until it is stopped, and one takes minutes. Each has tests of its own.
RUN_ELSEWHERE = ("mark", "book")


def blocks(page, language):
    return re.findall(
        rf"(?ms)^(?P<fence>```+){language}\n(.*?)^(?P=fence)$", page.read_text("utf-8")
    )


def command_lines(page):
    lines = [line for _, block in blocks(page, "sh") for line in block.splitlines()]
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("lowrank ")]


def test_a_first_assignment_by_the_manual(tmp_path):
    manual = ROOT / "docs" / "instructor.md"
    for arguments in command_lines(manual) + command_lines(ROOT / "docs" / "changing.md"):
        if arguments[0] not in RUN_ELSEWHERE:
            lowrank(*arguments, cwd=tmp_path)
    course = Course(tmp_path / "course")
    assert len(scores(course)) == 30
    for made in ("results/03-pca/canvas-feedback.zip", "results/term.csv", "gradescope/03-pca.zip"):
        assert (course.root / made).exists()
    course.settings_file.write_text(blocks(manual, "toml")[0][1])
    lowrank("grade", "03-pca", cwd=course.root)
    late = [row["name"] for row in scores(course).values() if "1 day late" in row["notes"]]
    assert late == ["synthetic12"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_links_exist(page):
    for name, *arguments in command_lines(page):
        options = {
            option for parameter in commands.commands[name].params for option in parameter.opts
        }
        assert {word for word in arguments if word.startswith("--")} <= options
    # A link in a code block is an example, and leads to no page of the manual.
    prose = re.sub(r"(?ms)^(```+).*?^\1$", "", page.read_text("utf-8"))
    for target, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)$", linked.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in headings]


@pytest.mark.exhaustive
def test_an_exercise_added_by_the_guide_takes_three_files(tmp_path):
    guide = ROOT / "docs" / "contributing.md"
    (_, answer), (_, spec) = blocks(guide, "python")[:2]
    ((_, text),) = blocks(guide, "markdown")
    for folder in ("autograder", "labkit", "solutions", "data/prepared", "tests", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for file in ("pyproject.toml", "data/README.md"):
        shutil.copy(ROOT / file, tmp_path / file)
    with (tmp_path / "solutions" / "pca.py").open("a", encoding="utf-8") as module:
        module.write(f"\n\n{answer}")
    (tmp_path / "autograder" / "specs" / "whiten.py").write_text(spec, "utf-8")
    source = tmp_path / "solutions" / "assignments" / "03-pca.md"
    closing = "## Main exercises"
    edited = source.read_text("utf-8").replace('"pca_fit" points=3', '"pca_fit" points=1')
    source.write_text(edited.replace(closing, f"{text}\n{closing}"), "utf-8")
    tests = ["tests/exercises", "tests/release/test_assignments.py"]
    chosen = "whiten or in_one_assignment or (03-pca and (full_marks or main_exercises))"
    here = {
        "cwd": tmp_path,
        "env": ENVIRONMENT | {"PYTHONPATH": str(tmp_path), "PYTEST_ADDOPTS": ""},
    }
    told = run([sys.executable, "-m", "pytest", "-v", *tests, "-k", chosen], **here)
    assert "own_hint[whiten] PASSED" in told
