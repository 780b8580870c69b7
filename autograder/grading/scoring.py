"""Read a run notebook's scores, and note which text each mark would belong to."""

import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from nbformat import NotebookNode

from autograder.course.assignment import Assignment
from autograder.course.cells import cell_key, has_points, is_answer, is_test
from autograder.course.files import digest, digest_of_files
from autograder.course.result import Result
from autograder.course.sheet import Sheet
from autograder.course.submission import is_notebook
from autograder.repair.template import template_of
from labkit.checking.verdict import Verdict
from labkit.notebooks.statements import Statement, names_in, split_statements


def read_scores(
    sheet: Sheet,
    notebook: NotebookNode,
    verdicts: dict[str, Verdict],
    result: Result,
    files: Mapping[str, Path],
) -> None:
    for cell in filter(lambda cell: is_answer(cell) or has_points(cell), notebook.cells):
        key, label = cell_key(sheet.name, cell), cell.metadata.nbgrader
        stub = template_of(sheet).by_grade_id[label.grade_id].released
        untouched = label.get("solution") and cell.source.split() == stub.split()
        if label.get("solution"):
            result.answers[key] = "" if untouched else cell.source
            result.texts[key] = digest(result.answers[key].split()) + _digest_of_parts(cell, files)
        elif label.get("task"):
            # A task may be answered anywhere, so its mark belongs to all that the student wrote.
            given = {slot.cell.source for slot in template_of(sheet).slots}
            result.texts[key] = digest(c.source for c in notebook.cells if c.source not in given)
        if is_test(cell):
            verdict = verdicts[label.grade_id]
            result.verdicts[key], result.scores[key] = verdict, verdict.points(float(label.points))
        elif has_points(cell):
            result.scores[key] = 0.0 if untouched or not float(label.points) else None


def _digest_of_parts(cell: NotebookNode, files: Mapping[str, Path]) -> str:
    """A written answer includes its pasted pictures, and the student's files that it names."""
    named = {
        name: f for name, f in files.items() if f.name in cell.source and not is_notebook(name)
    }
    if cell.cell_type == "code" or not (named or cell.get("attachments")):
        return ""
    return digest([digest_of_files(named), json.dumps(cell.get("attachments"), sort_keys=True)])


def finish(assignment: Assignment, notebooks: list[NotebookNode], result: Result) -> None:
    """Give 0 for a notebook that is missing, and tie each test to its answer and its helpers."""
    functions = defaultdict(list)
    for cell in (cell for notebook in notebooks for cell in notebook.cells):
        if cell.cell_type == "code" and "def " in cell.source and not is_test(cell):
            for statement in split_statements(cell.source):
                functions[statement.function or ""].append(statement)
    for question in assignment.questions:
        result.scores.setdefault(question.key, 0.0)
        if question.key not in result.texts:
            answer = " ".join(result.answers.get(key, "") for key in question.answers)
            result.texts[question.key] = digest([*answer.split(), *_helpers(answer, functions)])


def _helpers(code: str, functions: dict[str, list[Statement]]) -> list[str]:
    """Return the text of each function that `code` calls, directly or not."""
    reached: set[str] = set()
    pending = set(names_in(code) & functions.keys())
    while pending:
        reached.add(name := pending.pop())
        for statement in functions[name]:
            pending |= (statement.needs & functions.keys()) - reached
    return [functions[name][-1].key for name in sorted(reached)]
