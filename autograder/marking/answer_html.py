"""One student's answer as HTML. Nothing in it can run, link or fetch."""

import base64
import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup

from autograder.course.assignment import Assignment, Question
from autograder.course.cells import cell_key, is_test
from autograder.course.files import files_in
from autograder.course.pictures import Picture, data_addresses, split_at_pictures
from autograder.course.result import Result
from autograder.course.safe_html import illustrated
from autograder.course.submission import is_notebook

LONGEST_OUTPUT = 3000  # characters
LARGEST_FILE = 10 * 2**20
_CODE = Markup("<pre>{}</pre>")


def answer_html(assignment: Assignment, question: Question, result: Result) -> str:
    folder = assignment.course.autograded(assignment.name, result.student)
    cells = [
        (cell_key(file.stem, cell), cell)
        for file in sorted(folder.glob("*.ipynb"))
        for cell in json.loads(file.read_bytes())["cells"]
    ]
    stored, parts = dict(cells), []
    for key in question.answers:
        if text := result.answers.get(key):
            cell = stored.get(key, {"cell_type": "code" if question.is_code else "markdown"})
            parts += [*_cell(cell, text), *_named_files(assignment, result.student, cell, text)]
    if verdict := result.verdicts.get(question.key):
        parts.insert(0, Markup('<pre class="verdict">{}</pre>').format(verdict))
    # An exercise may depend on other cells. A task has no answer cell, so show what is below it.
    is_task = not verdict and question.key not in result.answers
    if is_task and question.key in stored:
        below = cells[[key for key, _ in cells].index(question.key) + 1 :]
        parts.append(_own_cells(assignment, below) or Markup("<p>Nothing was added below it.</p>"))
    if verdict or is_task:
        details = Markup("<details><summary>All of the student's cells</summary>{}</details>")
        parts.append(details.format(_own_cells(assignment, cells)))
    return str(Markup().join(parts)) or '<p class="soft">The answer is empty.</p>'


def _own_cells(assignment: Assignment, cells: list[tuple[str, dict[str, Any]]]) -> Markup:
    given = {text for sheet in assignment.sheets for text in sheet.released}
    texts = [(cell, "".join(cell["source"])) for _, cell in cells if not is_test(cell)]
    return Markup().join(part for c, text in texts if text not in given for part in _cell(c, text))


def _cell(cell: dict[str, Any], text: str) -> Iterator[Markup]:
    if cell["cell_type"] != "code":
        shown = illustrated(text, data_addresses(cell.get("attachments", {})))
        yield Markup("<p>{}</p>").format(shown)
        return
    yield _CODE.format(text)
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if picture := data_addresses({"output": data}).get("output"):
            yield Markup('<img src="{}" alt="The output of the cell">').format(picture)
        else:
            error = [output.get("ename", ""), ": ", output.get("evalue", "")]
            printed = "".join(output.get("text") or data.get("text/plain") or error)
            yield Markup('<pre class="output">{}</pre>').format(printed[:LONGEST_OUTPUT])


def _named_files(
    assignment: Assignment, student: str, cell: dict[str, Any], text: str
) -> Iterator[Markup]:
    """Offer each file that the answer names as a download, which the browser does not open.

    A picture that is shown needs none.
    """
    named = " ".join(
        part.address if isinstance(part, Picture) else part
        for part in split_at_pictures(text)
        if not (isinstance(part, Picture) and part.key in cell.get("attachments", {}))
    )
    for name, file in files_in(assignment.course.submitted(assignment.name, student)).items():
        if is_notebook(name) or not (file.name in named or file.name in unquote(named)):
            continue
        if file.stat().st_size > LARGEST_FILE:
            yield Markup('<p class="soft">{} is too large to show here.</p>').format(file.name)
            continue
        content = base64.b64encode(file.read_bytes()).decode()
        link = (
            '<p><a download="{0}" href="data:application/octet-stream;base64,{1}">Save {0}</a></p>'
        )
        yield Markup(link).format(file.name, content)
