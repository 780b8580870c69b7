"""The student's last check: run the notebook as the grader will, and print the score."""

import contextlib
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from labkit.checking.notebook_check import HANDOUT, recordings_in
from labkit.checking.verdict import Status
from labkit.notebooks.document import Unreadable
from labkit.notebooks.labels import Cell, grade_id_of
from labkit.notebooks.reading import read_notebook
from labkit.notebooks.statements import squash
from labkit.running.launcher import Fresh
from labkit.running.limits import CannotRun
from labkit.running.plan import PLAN_FILE, Plan, Question, load_plans, text_key
from labkit.running.program import Program
from labkit.running.runner import Run
from labkit.running.session import Session

USAGE = (
    "Name your notebook, and any other file that you will hand in with it. For example: "
    "python -m labkit 03-pca.ipynb"
)
MOST_LINES_SHOWN = 10
Finding = tuple[bool, str]  # whether all is well, and what to print


def main(arguments: list[str]) -> int:
    """Print the findings. The exit status is 0 only if nothing is wrong or missing."""
    paths = [Path(argument) for argument in arguments] or sorted(Path().glob("*.ipynb"))
    notebooks = [path for path in paths if path.suffix.lower() == ".ipynb"]
    try:
        if len(notebooks) != 1 or not all(path.is_file() for path in paths):
            raise CannotRun(USAGE)
        findings = _check(notebooks[0], [path for path in paths if path not in notebooks])
    except Unreadable as cause:
        print(f"The grader could not read {notebooks[0]}: {cause}.", file=sys.stderr)
        return 2
    except CannotRun as error:
        print(error, file=sys.stderr)
        return 2
    print("\n".join(text for _, text in findings))
    to_do = sum(not fine for fine, _ in findings)
    print(f"\n{to_do} to look at before you hand in." if to_do else "\nReady to hand in.")
    return int(to_do > 0)


def _check(path: Path, also_handed_in: list[Path]) -> list[Finding]:
    cells = read_notebook(path.read_bytes()).cells
    folder, plan = _find_plan(path, cells)
    files = {_name_beside(path, file): file for file in [path, *also_handed_in]}
    files |= {name: folder / name for name in plan.files if (folder / name).is_file()}
    print(f"Running {path.name} as the grader will...\n", flush=True)
    launcher = Fresh({"packages": plan.packages}, can_interrupt=os.name != "nt")
    with contextlib.closing(Session(plan.limits, launcher, files)) as session:
        run = Run(Program(cells, plan), plan, recordings_in(folder), session)
    findings = [*_tests(run, plan), *_written(cells, plan), *_lines(run)]
    return [*findings, *_other_copies(path, run), _score(run, plan)]


def _find_plan(path: Path, cells: Sequence[Cell]) -> tuple[Path, Plan]:
    """Return the handout's folder, and the plan whose exercises the notebook has most of."""
    text = "\n".join(cell["source"] for cell in cells)
    found = [
        (sum(test.name in text for test in plan.tests), folder, plan)
        for folder in (path.parent, HANDOUT)
        if (folder / PLAN_FILE).is_file()
        for plan in load_plans((folder / PLAN_FILE).read_bytes()).values()
    ]
    count, folder, plan = max(found, key=lambda entry: entry[0], default=(0, path, None))
    if plan is None or 3 * count < len(plan.tests):
        raise CannotRun(
            f"{path.name} is not in the folder of its own handout. "
            "Move it there, and run this command in that folder."
        )
    return folder, plan


def _name_beside(notebook: Path, file: Path) -> str:
    folder, file = notebook.resolve().parent, file.resolve()
    return file.relative_to(folder).as_posix() if file.is_relative_to(folder) else file.name


def _tests(run: Run, plan: Plan) -> Iterator[Finding]:
    for outcome in (run.outcomes[test.id] for test in plan.tests):
        text = str(outcome.verdict)
        if outcome.failure and outcome.failure.is_lack:
            text += (
                f"\n  The grader will lack something that this needs: {outcome.failure.message}"
                "\n  Write your answer without it. If it is a file of your own, copy its code "
                "into the notebook,\n  or hand it in too and add its name to this command."
            )
        yield outcome.verdict.credit == 1, text


def _written(cells: Sequence[Cell], plan: Plan) -> Iterator[Finding]:
    for question in plan.questions:
        answers = _answers(cells, question, plan)
        if any(squash(answer) not in ("", squash(question.stub)) for answer in answers):
            yield True, f"{question.title}: answered. A person will mark it."
        elif answers:
            yield False, f"{question.title}: no answer yet. Type it in the cell below the question."
        else:
            advice = "Add a cell directly below the question, and type your answer there."
            yield False, f"{question.title}: its answer cell is missing. {advice}"


def _answers(cells: Sequence[Cell], question: Question, plan: Plan) -> list[str]:
    """Return the cells that have the question's label, and any text directly below its prompt."""
    answers, is_below = [], False
    for cell in cells:
        key = text_key(cell["source"])
        is_text = cell["cell_type"] != "code"
        is_below = is_below and is_text and key not in plan.prose
        if is_below or question.id in (grade_id_of(cell), cell["id"]):
            answers.append(cell["source"])
        is_below = is_below or key == question.prompt
    return answers


def _lines(run: Run) -> Iterator[Finding]:
    for failure in [f for f in run.failures if f.error != "NotImplementedError"][:MOST_LINES_SHOWN]:
        cause = failure.stop or f"{failure.error}: {failure.message[:200]}"
        fails = "will fail on the grader" if failure.is_lack else "fails"
        yield True, f"Note: {failure.place} {fails} ({cause}). The lines after it still run."
    for name in dict.fromkeys(run.slow):
        yield False, f"{name} used over half of its time limit. A slower grader may stop it."


def _other_copies(path: Path, run: Run) -> Iterator[Finding]:
    is_blank = all(one.verdict.status is Status.NOT_ATTEMPTED for one in run.outcomes.values())
    others = [file.name for file in sorted(path.parent.glob("*.ipynb")) if file.name != path.name]
    if is_blank and run.outcomes and others:
        advice = "If your work is in one of those, check that file and hand it in."
        yield True, f"Note: {path.name} has no answers. Beside it: {', '.join(others)}. {advice}"


def _score(run: Run, plan: Plan) -> Finding:
    earned = sum(run.outcomes[test.id].verdict.points(test.points) for test in plan.tests)
    text = f"\nScore: {earned:g} of {sum(test.points for test in plan.tests):g} automatic points."
    if marked := sum(question.points for question in plan.questions):
        text += f" A person marks {marked:g} more."
    if plain := [test.name for test in plan.tests if not test.exercise]:
        text += f" The grader may have further tests for {', '.join(plain)}."
    return True, text
