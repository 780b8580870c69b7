"""The grader's handle on one child: ask it something, and watch it until it answers."""

import contextlib
import signal
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from labkit.checking.wire import WireError
from labkit.running import scratch
from labkit.running.channel import OUT_OF_MEMORY, Exchange, TooLong
from labkit.running.interpreter import START_SECONDS
from labkit.running.launcher import Launcher
from labkit.running.limits import MB, CannotRun, Limits, Stopped
from labkit.running.watch import Allowance, Watch, too_much_memory

JUNK = (
    "The grader could not read what came back from your code. Either it is far too large, "
    "or your code wrote to the grader's own connection."
)
_LOOK_EVERY = 0.05
# A reply that took this long is followed by a look, so that the right cell is blamed.
_LOOK_AFTER = 0.02
_GRACE_SECONDS = 1
# A longer gap means that the grader itself was suspended or starved.
_LONGEST_GAP = 1


class OutOfTime(Exception):
    """An allowance was spent before the child answered."""


class Child:
    def __init__(self, launcher: Launcher, limits: Limits, files: Mapping[str, Path]) -> None:
        self._launcher = launcher
        self._limits = limits
        self._unwatched = 0.0
        self._exit_code = 0
        self.alive = True
        with contextlib.ExitStack() as stack:
            root = stack.enter_context(launcher.root())
            self._watch = Watch(limits, scratch.home_in(root), scratch.fill(root, files))
            self._connection = stack.enter_context(launcher.start())
            stack.callback(self._kill)
            self._greet()
            self._cleanup = stack.pop_all()
        self._connection.settimeout(_LOOK_EVERY)

    def ask(
        self, request: dict[str, Any], allowances: list[Allowance], look_after: float = _LOOK_AFTER
    ) -> dict[str, Any]:
        """Return the child's reply. After a failure it stays alive only if an interrupt worked."""
        exchange = Exchange(self._connection, request, self._limits.result_mb * MB)
        try:
            if self._wait(exchange, allowances, look_after):
                reply = exchange.reply()
                if reply.keys() == OUT_OF_MEMORY.keys():
                    raise too_much_memory(self._limits)
                return reply
            grace = Allowance(_GRACE_SECONDS, self._limits.wall_factor)
            if not (self._launcher.interrupt() and self._recovers(exchange, grace)):
                self.end()
        except ConnectionError:
            raise Stopped(_how_it_ended(self.end())) from None
        except TooLong:
            self.end()
            raise Stopped(f"Your result is larger than {self._limits.result_mb:g} MB.") from None
        except WireError:
            self.end()
            raise Stopped(JUNK) from None
        except BaseException:
            self.end()
            raise
        raise OutOfTime

    def end(self) -> int:
        """Kill the child and all that it started, remove its folder, and return its exit code."""
        self._cleanup.close()
        return self._exit_code

    def _kill(self) -> None:
        self.alive = False
        self._exit_code = self._launcher.end()

    def _greet(self) -> None:
        """Wait until the child is ready. No student's code has run, so it can be trusted."""
        self._connection.settimeout(START_SECONDS)
        exchange = Exchange(self._connection, {}, MB)
        started = time.monotonic()
        try:
            while not exchange.step():
                if time.monotonic() - started > START_SECONDS:
                    raise TimeoutError
            failure = exchange.reply().get("failure")
        except (OSError, WireError):
            self._launcher.interpreter.fail()
        if failure:
            raise CannotRun(f"The sandbox could not be set up, so no code was run: {failure}")
        if time.monotonic() - started >= _LOOK_AFTER:
            try:
                self._look([])  # so that starting Python is charged to nobody
            except Stopped:
                raise CannotRun("The limits are too low for Python itself. Raise them.") from None

    def _recovers(self, exchange: Exchange, grace: Allowance) -> bool:
        try:
            return self._wait(exchange, [grace], look_after=0)
        except ConnectionError:
            return False

    def _wait(self, exchange: Exchange, allowances: list[Allowance], look_after: float) -> bool:
        """Return whether the reply came in time."""
        started = before = time.monotonic()
        while True:
            done = exchange.step()
            now = time.monotonic()
            self._unwatched += min(now - before, _LONGEST_GAP)
            before = now
            if self._unwatched >= _LOOK_EVERY or (done and now - started >= look_after):
                self._look(allowances)
                if not done and self._launcher.has_ended():
                    raise ConnectionError("the child has gone")
            if done or any(allowance.spent for allowance in allowances):
                return done

    def _look(self, allowances: list[Allowance]) -> None:
        used = self._watch.look(self._launcher.pids(), self._unwatched)
        for allowance in allowances:
            allowance.used += used
            allowance.waited += self._unwatched
        self._unwatched = 0


def _how_it_ended(exit_code: int) -> str:
    names = {-number: number.name for number in signal.Signals}
    if exit_code in names and names[exit_code] != "SIGKILL":
        return f"Your code crashed Python ({names[exit_code]})."
    return "Your code ended the Python process, or cut it off from the grader."
