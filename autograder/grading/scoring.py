"""Read a run notebook's scores, and note which text each mark would belong to."""

from collections import defaultdict

from nbformat import NotebookNode

from autograder.course.assignment import Assignment, Sheet, cell_key, has_points, is_answer
from autograder.files import digest
from autograder.gradebook.result import Result
from autograder.grading.execute import is_test
from autograder.notebooks.code import Block, names_in, split_blocks
from labkit.checking.verdict import Status, Verdict


def read_scores(
    sheet: Sheet, notebook: NotebookNode, verdicts: dict[str, Verdict], result: Result
) -> None:
    for cell in filter(lambda cell: is_answer(cell) or has_points(cell), notebook.cells):
        key, label = cell_key(sheet.name, cell), cell.metadata.nbgrader
        stub = sheet.template.by_grade_id[label.grade_id].released
        untouched = label.get("solution") and cell.source.split() == stub.split()
        if label.get("solution"):
            result.answers[key] = "" if untouched else cell.source
            result.texts[key] = digest(result.answers[key].split())
        elif label.get("task"):
            # A task may be answered anywhere, so its mark belongs to all that the student wrote.
            given = {slot.cell.source for slot in sheet.template.slots}
            result.texts[key] = digest(c.source for c in notebook.cells if c.source not in given)
        if is_test(cell):
            # A test cell with no code is never run, and nbgrader passes it.
            verdict = verdicts.get(label.grade_id, Verdict(label.grade_id, Status.PASSED, 1.0))
            result.verdicts[key], result.scores[key] = verdict, verdict.points(float(label.points))
        elif has_points(cell):
            result.scores[key] = 0.0 if untouched or not float(label.points) else None


def finish(assignment: Assignment, notebooks: list[NotebookNode], result: Result) -> None:
    """Give 0 for a notebook that is missing, and tie each test to its answer and its helpers."""
    functions = defaultdict(list)
    for cell in (cell for notebook in notebooks for cell in notebook.cells):
        if cell.cell_type == "code" and "def " in cell.source and not is_test(cell):
            for block in split_blocks(cell.source):
                functions[block.function or ""].append(block)
    for question in assignment.questions:
        result.scores.setdefault(question.key, 0.0)
        if question.key not in result.texts:
            answer = " ".join(result.answers.get(key, "") for key in question.answers)
            result.texts[question.key] = digest([*answer.split(), *_helpers(answer, functions)])


def _helpers(code: str, functions: dict[str, list[Block]]) -> list[str]:
    """Return the text of each function that `code` calls, directly or not."""
    reached: set[str] = set()
    pending = set(names_in(code) & functions.keys())
    while pending:
        reached.add(name := pending.pop())
        for block in functions[name]:
            pending |= (block.needs & functions.keys()) - reached
    return [functions[name][-1].key for name in sorted(reached)]
