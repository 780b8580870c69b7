"""Take a program's steps in a session, and judge each test from outside the session's process."""

import ast
import contextlib
import dataclasses
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from labkit.checking.calling import Reply
from labkit.checking.judging import BORROWED, UNDEFINED, examine
from labkit.checking.recording import Case, Recording
from labkit.checking.trials import Trial
from labkit.checking.verdict import Status, Verdict
from labkit.notebooks.outputs import Output
from labkit.notebooks.statements import ANY_NAME, split_statements
from labkit.running.cell_outputs import Stderr
from labkit.running.failure import Failure, known_name
from labkit.running.limits import Stopped
from labkit.running.plan import Plan, Test
from labkit.running.program import Program, Step

STOPPED = "stopped by a limit or a crash"
MOST_TRIES = 4  # at its checks, so that nobody can pass by trying many guesses
NEAR_THE_LIMIT = 0.5


class Python(Protocol):
    """Where the code runs: a `Session`, or the Python of a web page."""

    stderr: Stderr
    time_share: float

    def run_cell(self, source: str, more_follows: bool = False) -> list[Output]: ...
    def call_each(
        self, name: str, calls: Sequence[tuple[Sequence[Any], int]], allows: Sequence[str]
    ) -> Iterator[Reply]: ...
    def one_time_limit(self) -> contextlib.AbstractContextManager[None]: ...


@dataclass
class Outcome:
    """`failure` is what stopped, if the test lost marks to an exception or a limit.

    `trial` is the one that the verdict describes. Show it only if its input is not hidden.
    """

    verdict: Verdict
    outputs: list[Output]
    failure: Failure | None = None
    stderr: Stderr = Stderr.NONE
    trial: Trial | None = None


class Run:
    """One pass over a notebook. `redact` sees each reply before the judge does."""

    def __init__(
        self,
        program: Program,
        plan: Plan,
        recordings: Mapping[str, Recording],
        session: Python,
        redact: Callable[[Reply, Case], Reply] = lambda reply, _: reply,
    ) -> None:
        self.outcomes: dict[str, Outcome] = {}  # by the id of the test
        self.outputs: dict[int | None, list[Output]] = defaultdict(list)  # by cell
        self.failures: list[Failure] = []  # of steps
        self.slow: list[str] = []  # steps and exercises that came near their time limit
        self._program, self._recordings = program, recordings
        self._session, self._redact = session, redact
        self._failed_to_set: dict[str, Failure | None] = {}  # by name, at its last assignment
        self._failed_unseen: list[Failure] = []  # of steps that might have set any name
        self._changed_since: dict[str, set[str]] = {}  # by the id of the test
        self._tries: Counter[str] = Counter()
        for step, following in zip(program.steps, [*program.steps[1:], None], strict=False):
            if step.test is None:
                self._run(
                    step, bool(following and following.cell == step.cell and not following.test)
                )
            elif self._tries[step.test.id] < MOST_TRIES:
                self._judge(step.test)
        for test in plan.tests:
            if plan.has_specs or test.id not in self.outcomes:
                self._judge(test)

    def _run(self, step: Step, more_follows: bool) -> None:
        outputs, failure = self._execute(step.source, more_follows)
        shown = self.outputs[step.cell]
        if shown and outputs and shown[-1].get("name", "") == outputs[0].get("name"):
            shown[-1]["text"] += outputs.pop(0)["text"]  # one stream, as in a whole cell
        shown += outputs
        for changed in self._changed_since.values():
            changed |= step.changes
        for name in (name for statement in step.statements for name in statement.binds):
            self._failed_to_set[name] = failure
        if failure:
            self.failures.append(failure)
            self._failed_unseen += [failure] if ANY_NAME in step.changes else []
        elif self._session.time_share > NEAR_THE_LIMIT:
            self.slow.append(Failure(step.statements[0].code).place)

    def _execute(
        self, source: str, more_follows: bool = False
    ) -> tuple[list[Output], Failure | None]:
        code = "\n".join(statement.code for statement in split_statements(source))
        try:
            outputs = self._session.run_cell(source, more_follows)
        except Stopped as stop:
            shown = {"ename": "Stopped", "evalue": str(stop), "traceback": [str(stop)]}
            return [{"output_type": "error", **shown}], Failure(code, stop=str(stop))
        errors = (Failure(code, out["ename"], out["evalue"]) for out in outputs if "ename" in out)
        return outputs, next(errors, None)

    def _judge(self, test: Test) -> None:
        """Judge a test, unless it has full marks or nothing that it needs has changed since."""
        names, best = self._program.names_behind(test), self.outcomes.get(test.id)
        if best and (best.verdict.credit == 1 or not names & self._changed_since[test.id]):
            return
        self._tries[test.id] += 1
        self._changed_since[test.id] = set()
        unset = filter(None, map(self._failed_to_set.get, [test.name, *sorted(names)]))
        earlier = min(unset, key=lambda failure: not failure.is_lack, default=None)
        found = self._by_spec(test, earlier) if test.exercise else self._by_own_code(test)
        if not earlier and found.failure and found.failure.error == "NameError":
            earlier = self._why_unset(found.failure, names)
        may_be_the_cause = found.verdict.credit < 1 and found.verdict.mistake != BORROWED
        if earlier and may_be_the_cause and (earlier.is_lack or found.failure):
            found.failure = earlier
            found.verdict = dataclasses.replace(
                found.verdict, problem=f"{found.verdict.problem} {earlier}".strip()
            )
        if not best or _rank(found) >= _rank(best):
            self.outcomes[test.id] = found

    def _why_unset(self, failure: Failure, names: set[str]) -> Failure | None:
        """A name that is imported but not set shows an error that the student's code caught."""
        for statement in (s for step in self._program.steps for s in step.statements):
            if any(f"'{name}'" in failure.message for name in statement.tries_to_import & names):
                return Failure(statement.code, "ImportError")
        return min(self._failed_unseen, key=lambda one: not one.is_lack, default=None)

    def _by_spec(self, test: Test, earlier: Failure | None) -> Outcome:
        name, raised, trial = test.name, [], None
        recording = self._recordings[name]
        calls = [(case.arguments, case.repeat) for case in recording.cases]
        replies = self._session.call_each(name, calls, recording.allows)

        def ask(case: Case) -> Reply:
            reply = next(replies)
            if "results" not in reply and earlier and "'solutions'" in earlier.message:
                return {"used": "solutions"}
            if "error" in reply:
                reply = self._redact(reply, case)
                details = (str(reply.get(key) or "") for key in ("code", "error", "message"))
                raised.append(Failure(*details))
            return reply

        own = self._by_own_code(test) if test.source else None  # the instructor's added checks
        try:
            with self._session.one_time_limit():
                verdict, trial = examine(recording, ask)
        except Stopped as stop:
            verdict = Verdict(name, Status.NOT_YET, problem=str(stop), mistake=STOPPED)
            raised = [Failure("", stop=str(stop))]
        else:
            self.slow += [name] if self._session.time_share > NEAR_THE_LIMIT else []
        if verdict.mistake == UNDEFINED:
            raised = [Failure(name, "NameError")]
        if own and verdict.credit and own.failure:
            verdict, raised = dataclasses.replace(own.verdict, name=name), [own.failure]
        failure = min(raised, key=lambda failure: not failure.is_lack, default=None)
        failure = failure if verdict.credit < 1 else None
        return Outcome(verdict, _shown(verdict, test), failure, trial=trial)

    def _by_own_code(self, test: Test) -> Outcome:
        """Score a cell as nbgrader does, except that a warning on stderr is no failure."""
        outputs, failure = self._execute(test.source)
        stderr = Stderr.NONE if failure else self._session.stderr
        if failure and failure.error == "NotImplementedError":
            return Outcome(Verdict(test.id, Status.NOT_ATTEMPTED), outputs)
        if failure:
            failure = dataclasses.replace(failure, code="")  # the cell may hold hidden tests
            return Outcome(
                Verdict(test.id, Status.NOT_YET, problem=_told(failure, test)), outputs, failure
            )
        if stderr is not Stderr.NONE:
            problem = "Text was written to stderr during the test, which counts as a failure."
            return Outcome(
                Verdict(test.id, Status.NOT_YET, problem=problem), outputs, stderr=stderr
            )
        outputs = [out | {"name": "stdout"} if "name" in out else out for out in outputs]
        if (credit := _partial_credit(outputs, test.points)) == 1:
            return Outcome(Verdict(test.id, Status.PASSED, 1.0), outputs)
        problem = "The test did not give full credit."
        return Outcome(Verdict(test.id, Status.NOT_YET, credit, problem=problem), outputs)


def _rank(outcome: Outcome) -> tuple[float, bool, bool]:
    """More credit is better. Of equals, keep the one that a person may need to see."""
    is_lack = bool(outcome.failure and outcome.failure.is_lack)
    return outcome.verdict.credit, is_lack, outcome.verdict.status != Status.NOT_ATTEMPTED


def _shown(verdict: Verdict, test: Test) -> list[Output]:
    """Return the outputs from which nbgrader would read this verdict's points."""
    value = {"data": {"text/plain": repr(verdict.points(test.points))}, "metadata": {}}
    return [
        {"output_type": "stream", "name": "stdout", "text": f"{verdict}\n"},
        {"output_type": "execute_result", **value, "execution_count": None},
    ]


def _partial_credit(outputs: list[Output], points: float) -> float:
    """A cell that ends in a number earns that many points, or none if it cannot be a score."""
    values = [out["data"] for out in outputs if out["output_type"] == "execute_result"]
    try:
        score = float(values[0]["text/plain"])
    except (LookupError, ValueError):
        return 1.0
    return 1.0 if score == points else score / points if 0 <= score < points else 0.0


def _told(failure: Failure, test: Test) -> str:
    """Show an exception's message only if the instructor wrote it in an `assert`."""
    with contextlib.suppress(SyntaxError):
        for node in ast.walk(ast.parse(test.source)):
            match node:
                case ast.Assert(msg=ast.Constant(value=message)) if message == failure.message:
                    return failure.message
    return failure.stop or f"It raised {known_name(failure.error)}."
