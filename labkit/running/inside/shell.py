"""An IPython shell that behaves like a notebook's kernel, and collects each cell's outputs."""

import ast
import base64
import builtins
import codecs
import contextlib
import inspect
import io
import os
import re
import subprocess
import sys
import traceback
from typing import Any, NoReturn

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError, UsageError
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets.config import Config

from labkit.running.cell_outputs import CellOutputs, Stderr

_FRAMES_SHOWN = 20
_WARNINGS = ("warnings", "_py_warnings")
_ENDS_QUIETLY = re.compile(r";[ \t]*(?:#.*)?\s*\Z")


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "Shell", name: str) -> None:
        self._shell = shell
        self.name = name

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if self.name == "stderr" and text:
            self._shell.note_stderr()
        self._shell.emit_text(self.name, text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1 if self.name == "stdout" else 2

    def close(self) -> None:
        """Stay open, or one cell could silence the rest."""


class _ResultHook(DisplayHook):
    shell: Any

    def quiet(self) -> bool:
        return self.shell.is_quiet

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.emit_bundle("execute_result", format_dict)


class _Publisher(DisplayPublisher):
    shell: Any

    def publish(self, data: Any, *_: Any, **__: Any) -> None:
        self.shell.emit_bundle("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.clear(wait)


class Shell(InteractiveShell):
    is_quiet = False  # a cell that ends in a semicolon does not show its value
    _stderr: Stderr
    _outputs: CellOutputs

    @classmethod
    def create(cls) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(
            config=config, displayhook_class=_ResultHook, display_pub_class=_Publisher
        )
        shell.begin(room=0)
        shell.set_hook("show_in_pager", lambda *_, **__: None)
        sys.stdout, sys.stderr = _Stream(shell, "stdout"), _Stream(shell, "stderr")
        builtins.input = _no_input
        return shell

    def run(self, source: str, room: float, more_follows: bool = False) -> dict[str, Any]:
        """Run a cell, and return the reply that `cell_outputs.checked` reads."""
        self.begin(room)
        written = _size_of_stderr()
        result = self._execute(source, quiet=more_follows)
        if self._stderr is Stderr.NONE and _size_of_stderr() > written:
            self._stderr = Stderr.EARLIER_CELL  # It went past `sys.stderr`, from an unknown place.
        if not more_follows:
            self.events.trigger("post_execute")  # which draws the figures
            self.events.trigger("post_run_cell", result)
        error = result.error_before_exec or result.error_in_exec
        self._clear_next = False
        # As in nbgrader, a cell that failed has an error among its outputs, whatever it hid.
        if error and not any("ename" in output for output in self._outputs.as_list()):
            self._emit_error(error)
        return {
            "outputs": self._outputs.as_list(),
            "cut": self._outputs.cut,
            "stderr": self._stderr.value,
        }

    def _execute(self, source: str, quiet: bool) -> ExecutionResult:
        """`run_cell` would also keep a copy of all output for its history, with no limit."""
        python = self.transform_cell(source)
        self.is_quiet = quiet or _ENDS_QUIETLY.search(python) is not None
        running = self.run_cell_async(source, transformed_cell=python)
        if self.should_run_async(source, transformed_cell=python):
            return self.loop_runner(running)
        try:
            running.send(None)
        except StopIteration as finished:
            return finished.value
        raise RuntimeError("The cell waits for something that cannot come.")

    def begin(self, room: float) -> None:
        self._room, self._stderr = room, Stderr.NONE
        self.clear(wait=False)

    def clear(self, wait: bool) -> None:
        self._clear_next = wait
        if not wait:
            self._outputs = CellOutputs(self._room)

    def note_stderr(self) -> None:
        """A test may report a failure on stderr, but a right answer may show progress there."""
        if self._stderr is Stderr.THIS_CELL:
            return
        frames = [frame for frame, _ in traceback.walk_stack(inspect.currentframe())]
        if any(frame.f_globals.get("__name__") in _WARNINGS for frame in frames):
            return
        cells = {f.f_code.co_filename for f in frames if f.f_globals is self.user_global_ns}
        self._stderr = Stderr.EARLIER_CELL if len(cells) > 1 else Stderr.THIS_CELL

    def emit_text(self, name: str, text: str) -> None:
        self._current().write(name, text)

    def emit_bundle(self, kind: str, data: Any) -> None:
        texts = {mime: _as_text(value) for mime, value in data.items()}
        self._current().add({"output_type": kind, "data": texts})

    def _current(self) -> CellOutputs:
        if self._clear_next:
            self.clear(wait=False)
        return self._outputs

    def _emit_error(self, error: BaseException) -> None:
        """Format with the standard library, which is many times quicker than IPython."""
        if type(error) is Exception and error.__cause__:  # as `%run` wraps a missing file
            error = error.__cause__
        trace = error.__traceback__
        while trace and trace.tb_frame.f_globals is not self.user_global_ns:
            trace = trace.tb_next
        report = traceback.TracebackException(
            type(error), error, trace, limit=-_FRAMES_SHOWN, compact=True
        )
        parts = [part.rstrip("\n") for part in report.format()]
        described = {"ename": type(error).__name__, "evalue": str(report), "traceback": parts}
        self._current().add({"output_type": "error", **described})

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        error = (exc_tuple or sys.exc_info())[1]
        if isinstance(error, UsageError):
            self.show_usage_error(error)
        elif error is not None:
            self._emit_error(error)

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def transform_cell(self, raw_cell: str) -> str:
        """Skip the slow search for magics in plain Python. A lone name may be one, as `ls` is."""
        with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            ast.parse(raw_cell)
            if "\n" in raw_cell.strip() or raw_cell.partition("(")[0] in self.user_ns:
                return raw_cell + "\n"
        return super().transform_cell(raw_cell)

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        mentioned = "await" in raw_cell or "async" in raw_cell
        return mentioned and super().should_run_async(raw_cell, **options)

    def system(self, cmd: str) -> None:
        """Run `!cmd`. IPython's way needs a terminal, and mixes both streams just the same."""
        command = self.var_expand(cmd, depth=1)
        pipes: Any = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, shell=True, **pipes) as process:
            chunks = iter(process.stdout.read1, b"")  # type: ignore[union-attr]
            for text in codecs.iterdecode(chunks, "utf-8", "replace"):
                sys.stdout.write(text)
        self.user_ns["_exit_code"] = process.returncode

    def ask_exit(self) -> NoReturn:
        raise SystemExit

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def init_virtualenv(self) -> None:
        pass


def _size_of_stderr() -> int:
    try:
        return os.fstat(2).st_size
    except OSError:
        return 0


def _no_input(prompt: object = "") -> NoReturn:
    raise StdinNotImplementedError("input() cannot be used: nobody can answer it.")


def _as_text(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
