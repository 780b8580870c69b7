"""Run a repaired notebook in a session, and reach a verdict on each test cell from outside it."""

import ast
import builtins
import contextlib
import dataclasses
import re
from collections.abc import Mapping
from typing import Any

from nbformat import NotebookNode, from_dict
from nbgrader import utils

from autograder.exercises.cells import added_code, tested_exercise
from autograder.notebooks.code import Block, split_blocks
from autograder.notebooks.template import DISPLAY_TAG
from autograder.sandbox.session import Session, Stopped
from labkit.checking.calling import Reply
from labkit.checking.judging import UNDEFINED, error_signature, judge
from labkit.checking.recording import Case, Recording
from labkit.checking.verdict import Status, Verdict

STOPPED = "stopped by a limit or a crash"


class Run:
    """One pass over a notebook. It fills in the cells' outputs, and `verdicts` by grade id."""

    def __init__(
        self, notebook: NotebookNode, session: Session, recordings: Mapping[str, Recording]
    ) -> None:
        self.verdicts: dict[str, Verdict] = {}
        self.notes: list[str] = []
        self.missed_a_name = False
        self._session, self._recordings = session, recordings
        self._code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
        self._errors: list[NotebookNode] = []  # since the last test

    def run(self, cell: NotebookNode) -> None:
        if not is_test(cell):
            cell.outputs = self._outputs(cell.source)
            self._errors += (errors := _errors(cell.outputs))
            if errors and self._recordings and _depends_on_the_machine(errors[0], cell.source):
                self._rescue(cell.source, errors[0])
            return
        name = tested_exercise(cell)
        verdict = self._spec_test(cell, name) if name else self._plain_test(cell)
        self.verdicts[cell.metadata.nbgrader.grade_id] = verdict
        self._errors = []

    def _rescue(self, source: str, error: NotebookNode) -> None:
        """Run the definitions of a cell that may well have run through on the student's machine."""
        _, *later = blocks = split_blocks(source)
        if any(block.defines for block in later):
            for block in filter(_only_defines, blocks):
                self._outputs(block.text)
            cause = _error_name(error.ename)
            self.notes.append(f"A cell stopped here with {cause}; its definitions were still run.")

    def _outputs(self, source: str) -> list[NotebookNode]:
        try:
            outputs = [from_dict(output) for output in self._session.run_cell(source)]
        except Stopped as stop:
            outputs = [_output("error", ename=STOPPED, evalue=str(stop), traceback=[str(stop)])]
        self.missed_a_name |= any(error.ename == "NameError" for error in _errors(outputs))
        return outputs

    def _spec_test(self, cell: NotebookNode, name: str) -> Verdict:
        extra = added_code(cell.source, name)
        errors = _errors(self._outputs(extra)) if extra else []
        try:
            with self._session.one_time_limit():
                verdict = judge(self._recordings[name], lambda case: self._ask(name, case))
        except Stopped as stop:
            verdict = Verdict(name, Status.NOT_YET, problem=str(stop), mistake=STOPPED)
        if verdict.mistake == UNDEFINED and self._errors:
            cause = f"{verdict.problem} A cell above it stopped: {_told(self._errors[-1], '')}"
            verdict = dataclasses.replace(verdict, problem=cause)
        if errors and verdict.credit:
            verdict = Verdict(name, Status.NOT_YET, problem=_told(errors[0], extra))
        points = repr(verdict.points(float(cell.metadata.nbgrader.points)))
        cell.outputs = [
            _output("stream", name="stdout", text=f"{verdict}\n"),
            _output(
                "execute_result", data={"text/plain": points}, metadata={}, execution_count=None
            ),
        ]
        return verdict

    def _ask(self, name: str, case: Case) -> Reply:
        reply = self._session.call(name, case.arguments, case.repeat)
        self.missed_a_name |= reply.get("error") == "NameError"
        if "results" not in reply:
            failed_imports = [e.evalue for e in self._errors if e.ename == "ModuleNotFoundError"]
            if any("'solutions'" in str(text) for text in [*failed_imports, reply.get("message")]):
                return {"used": "solutions"}
        return self._redacted(reply, case) if "error" in reply else reply

    def _redacted(self, reply: Reply, case: Case) -> Reply:
        """Keep only what could not spell out a hidden input: feedback goes to the student."""
        kept: Reply = {"error": _error_name(reply["error"])}
        line, code, message = reply.get("line"), reply.get("code"), str(reply.get("message"))
        if type(line) is int and 0 < line < 10_000 and isinstance(code, str) and code in self._code:
            kept |= {"line": line, "code": code[:200]}
        known = {form.error for forms in case.mistakes.values() for form in forms}
        unknown_name = re.fullmatch(r"name '(\w{1,60})' is not defined", message)
        if error_signature(reply) in known or (unknown_name and unknown_name[1] in self._code):
            kept["message"] = message
        return kept

    def _plain_test(self, cell: NotebookNode) -> Verdict:
        """Score an instructor's own cell as nbgrader does, except that a warning is no failure."""
        name, points = cell.metadata.nbgrader.grade_id, float(cell.metadata.nbgrader.points)
        cell.outputs = self._outputs(cell.source)
        for output in cell.outputs:
            if output.get("name") == "stderr" and "stderr" not in cell.source:
                output.name = "stdout"
        if errors := _errors(cell.outputs):
            if errors[0].ename == "NotImplementedError":
                return Verdict(name, Status.NOT_ATTEMPTED)
            return Verdict(name, Status.NOT_YET, problem=_told(errors[0], cell.source))
        score = _partial_credit(cell, points)
        if score == points:
            return Verdict(name, Status.PASSED, 1.0)
        return Verdict(
            name, Status.NOT_YET, score / points, problem="The test did not give full credit."
        )


def _depends_on_the_machine(error: NotebookNode, source: str) -> bool:
    kind = getattr(builtins, error.ename, None)
    absent = isinstance(kind, type) and issubclass(kind, ImportError | OSError)
    refused = error.ename in ("UsageError", "URLError", "StdinNotImplementedError")
    return absent or refused or (error.ename != STOPPED and "%matplotlib" in source)


def _only_defines(block: Block) -> bool:
    """Tell an import, a function or a constant, which can be run again without harm."""
    starts_so = re.match(
        r"\s*(?:import|from)\b|\s*\w+\s*=\s*(?:lambda\b|[-\d.e_]+\s*$)", block.masked
    )
    return bool(block.function or starts_so)


def is_test(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and utils.is_grade(cell) and not utils.is_solution(cell)


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]


def cells_for_scores(notebook: NotebookNode) -> list[NotebookNode]:
    """Leave out display cells, and all that follows the last graded code."""
    needed = [
        cell for cell in code_cells(notebook) if DISPLAY_TAG not in cell.metadata.get("tags", ())
    ]
    while needed and not (utils.is_grade(needed[-1]) or utils.is_solution(needed[-1])):
        needed.pop()
    return needed


def _partial_credit(cell: NotebookNode, points: float) -> float:
    for output in cell.outputs:
        if output.output_type == "execute_result":
            text = output.data.setdefault("text/plain", "") or "no number"
            output.data["text/plain"] = text
            # nbgrader gives full marks for NaN or a negative number, and gives up on a large one.
            with contextlib.suppress(ValueError):
                if not 0 <= float(text) <= points:
                    output.data["text/plain"] = "0"
    return utils.determine_grade(cell)[0]


def _errors(outputs: list[NotebookNode]) -> list[NotebookNode]:
    return [output for output in outputs if output.output_type == "error"]


def _told(error: NotebookNode, test_source: str) -> str:
    """Name an error. Its message is shown only if it is ours, or one that the instructor wrote."""
    if error.ename == STOPPED:
        return error.evalue
    messages = []
    with contextlib.suppress(SyntaxError):
        asserts = [
            node for node in ast.walk(ast.parse(test_source)) if isinstance(node, ast.Assert)
        ]
        messages = [node.msg.value for node in asserts if isinstance(node.msg, ast.Constant)]
    if error.evalue in messages:
        return error.evalue
    return f"It raised {_error_name(error.ename)}."


def _error_name(name: Any) -> str:
    if name == "_IncompleteInputError":  # Python 3.13's, for a bracket left open
        return "SyntaxError"
    known = isinstance(name, str) and name.endswith("Error") and hasattr(builtins, name)
    return name if known or name in ("LinAlgError", "AxisError", "SystemExit") else "an exception"


def _output(kind: str, **fields: Any) -> NotebookNode:
    return from_dict({"output_type": kind, **fields})
