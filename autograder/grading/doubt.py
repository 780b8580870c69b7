"""When marks may have been lost through no fault of the answer, a person decides."""

from nbformat import NotebookNode

from autograder.course.assignment import Assignment
from autograder.course.result import Result
from labkit.checking.verdict import Status
from labkit.notebooks.labels import grade_id_of
from labkit.running.cell_outputs import Stderr
from labkit.running.plan import Test
from labkit.running.runner import Outcome

STRAY_TEXT = "its cell was empty. Text or files that were added elsewhere have been copied into it."


def doubt_about(test: Test, outcome: Outcome, submitted: NotebookNode) -> str:
    """Return why a test's lost marks are in doubt, or "". `submitted` has the saved outputs."""
    if outcome.stderr is Stderr.EARLIER_CELL:
        return "the test raised no error, but code that it calls wrote to stderr."
    if not (failure := outcome.failure):
        return ""
    if failure.is_lack:
        return f"it needs a package, a file or a permission that the grader lacks. {failure}"
    # A hidden test may fairly raise an error that the student's visible part did not.
    is_unforeseen = bool(test.exercise or failure.stop or failure.code)
    is_unforeseen = is_unforeseen or (
        test.source == test.released and failure.error != "AssertionError"
    )
    if is_unforeseen and _passed_when_saved(test, submitted):
        return f"it passed when the student saved the notebook, but not here. {failure}"
    return ""


def hold_if_incomplete(
    assignment: Assignment, result: Result, problem: str | None, set_aside: list[str]
) -> None:
    """The marks that were lost may have been earned by a file that was not graded."""
    if not (problem or set_aside):
        return
    why = f"part of the upload was not graded: {problem or ', '.join(set_aside[:5])}."
    for question in assignment.questions:
        score = result.scores[question.key]
        if score is not None and score < question.points:
            result.holds.setdefault(question.key, why)


def _passed_when_saved(test: Test, submitted: NotebookNode) -> bool:
    cells = [cell for cell in submitted.cells if cell.cell_type == "code"]
    if test.exercise:
        printed = "\n".join(output.get("text", "") for cell in cells for output in cell.outputs)
        return f"\n{test.exercise}: {Status.PASSED}" in f"\n{printed}"
    own = [cell for cell in cells if grade_id_of(cell) == test.id or cell.source == test.released]
    return any(c.execution_count and not any("ename" in out for out in c.outputs) for c in own)
