"""Run a student's code in this process. Only the page can stop it, by ending the whole worker."""

import ast
import contextlib
import importlib
import io
import linecache
import textwrap
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np

from labkit import draw
from labkit.checking.calling import Reply
from labkit.checking.notebook_check import call_with_prints
from labkit.notebooks.outputs import Output
from labkit.notebooks.statements import Statement
from labkit.running.cell_outputs import CUT_NOTE, CellOutputs, Stderr
from labkit.running.failure import Failure
from labkit.running.limits import Limits
from labkit.workbook.figures import plain_figure

MOST_CHARACTERS = 50_000  # of one cell's text
MOST_FIGURES = 40
FRAMES_SHOWN = 8
NO_MAGICS = "A line that starts with % or ! works only in Jupyter."


class _Stream(io.TextIOBase):
    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write

    def write(self, text: str) -> int:
        self._write(text)
        return len(text)


class PagePython:
    """One pass over the page's `cells`, given by name, starting with no variables.

    `announce` is told what is about to run, and how many seconds the grader would allow it.
    """

    stderr = Stderr.NONE  # The page lets a test pass that writes there.

    def __init__(
        self, cells: Mapping[str, str], limits: Limits, announce: Callable[[str, float], None]
    ) -> None:
        self.time_share = 0.0
        self._cells, self._limits, self._announce = cells, limits, announce
        self._names: dict[str, Any] = {"__name__": "__main__", "input": _no_input, "display": print}

    def run_cell(self, source: str, more_follows: bool = False) -> list[Output]:
        self._shown: list[Output] = []
        self._text = CellOutputs(MOST_CHARACTERS)
        out = _Stream(lambda text: self._text.write("stdout", text))
        with (
            self._timed(Failure(Statement(source).code).place, self._limits.cell_seconds),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(out),
            warnings.catch_warnings(),  # so that each run gives its warnings again
            draw.shown_by(self._add_figure),
        ):
            try:
                self._execute(source, shows_value=not more_follows)
            except BaseException as error:
                self._text.add(self._described(error))
        self._end_text()
        return self._shown

    def call_each(
        self, name: str, calls: Sequence[tuple[Sequence[Any], int]], allows: Sequence[str]
    ) -> Iterator[Reply]:
        for arguments, repeat in calls:
            with draw.shown_by(lambda kind, figure: None):
                reply = call_with_prints(self._names.get(name), arguments, repeat, allows)
            yield reply

    def one_time_limit(self) -> contextlib.AbstractContextManager[None]:
        return self._timed("Your function", self._limits.exercise_seconds)

    @contextlib.contextmanager
    def _timed(self, what: str, seconds: float) -> Iterator[None]:
        self._announce(what, seconds)
        start = time.monotonic()
        yield
        self.time_share = (time.monotonic() - start) / seconds

    def _execute(self, source: str, shows_value: bool) -> None:
        file, padded = self._located(source)
        tree = ast.parse(textwrap.dedent(padded), file)
        last = tree.body[-1] if tree.body else None
        if not (shows_value and isinstance(last, ast.Expr)) or source.rstrip().endswith(";"):
            exec(compile(tree, file, "exec"), self._names)
            return
        exec(compile(ast.Module(tree.body[:-1], []), file, "exec"), self._names)
        value = eval(compile(ast.Expression(last.value), file, "eval"), self._names)
        if value is not None:
            self._text.add({"output_type": "execute_result", "data": {"text/plain": repr(value)}})

    def _located(self, source: str) -> tuple[str, str]:
        """Name the cell that holds a statement, and move it down to its line in that editor."""
        holders = ((name, text) for name, text in self._cells.items() if source in text)
        name, text = min(holders, key=lambda one: one[1] != source, default=("given code", source))
        file = f"[{name}]"
        linecache.cache[file] = (len(text), None, f"{text}\n".splitlines(keepends=True), file)
        return file, "\n" * text[: text.index(source)].count("\n") + source

    def _described(self, error: BaseException) -> Output:
        """Show the student's own lines, and not those of NumPy or of this file."""
        frames = traceback.walk_tb(error.__traceback__)
        own = [(frame, line) for frame, line in frames if frame.f_globals is self._names]
        stack = traceback.StackSummary.extract(iter(own[-FRAMES_SHOWN:]))
        lines = [f"In {frame.filename[1:-1]}, line {frame.lineno}: {frame.line}" for frame in stack]
        name, message = type(error).__name__, str(error)
        if isinstance(error, SyntaxError) and error.text:
            place = f"In {(error.filename or '').strip('[]')}, line {error.lineno}"
            lines.append(f"{place}: {error.text.strip()}")
            message = NO_MAGICS if error.text.lstrip().startswith(("%", "!")) else error.msg
        lines.append(f"{name}: {message}".removesuffix(": "))
        return {"output_type": "error", "ename": name, "evalue": message, "traceback": lines}

    def _add_figure(self, kind: str, figure: dict[str, Any]) -> None:
        if sum("figure" in output for output in self._shown) >= MOST_FIGURES:
            raise RuntimeError(f"A cell can draw at most {MOST_FIGURES} figures.")
        self._end_text()
        self._shown.append({"output_type": "figure", "figure": plain_figure(kind, figure)})

    def _end_text(self) -> None:
        self._shown += self._text.as_list()
        if self._text.cut:
            self._shown.append({"output_type": "stream", "name": "stdout", "text": CUT_NOTE})
        self._text = CellOutputs(self._text.room)


@contextlib.contextmanager
def libraries_restored() -> Iterator[None]:
    """Undo what a run does to NumPy, such as `np.mean = 3`: the grader starts afresh each time."""
    names = ("builtins", "math", "numpy", "numpy.linalg", "numpy.random")
    saved = [(vars(module), dict(vars(module))) for module in map(importlib.import_module, names)]
    try:
        with np.errstate(), np.printoptions():
            yield
    finally:
        for now, before in saved:
            now.update(before)


def _no_input(prompt: object = "") -> NoReturn:
    raise RuntimeError("input() cannot be used: the grader has nobody to answer it.")
