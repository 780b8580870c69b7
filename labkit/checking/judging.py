"""The half of a check that judges: the same for the student's `check` and for the grader.

Replies may come from a process that lies, so nothing here assumes their form.
"""

from collections.abc import Callable

from labkit.checking.calling import OFF_LIMITS, Reply, is_restarting
from labkit.checking.hints import error_signature, is_unfinished, likely_cause
from labkit.checking.recording import Case, Recording
from labkit.checking.trials import Trial, failures
from labkit.checking.verdict import Status, Verdict

__all__ = ["error_signature", "examine", "failures", "judge"]

IN_PLACE = "changes an argument in place"
BORROWED = "calls a package that is off limits"
IGNORES_RNG = "does not use rng"
UNDEFINED = "function not defined"


def judge(recording: Recording, ask: Callable[[Case], Reply]) -> Verdict:
    """Put each case in turn to an answer through `ask`, and give the verdict."""
    return examine(recording, ask)[0]


def examine(recording: Recording, ask: Callable[[Case], Reply]) -> tuple[Verdict, Trial | None]:
    """Return the verdict, and the failed trial that it describes first, if there is one."""
    trials = []
    for case in recording.cases:
        reply = ask(case)
        if verdict := _disqualified(recording, reply):
            return verdict, None
        trials.append(Trial(case, reply, failures(case.right, case.repeat, reply)))
    if all(is_unfinished(trial.reply) and "line" not in trial.reply for trial in trials):
        return Verdict(recording.name, Status.NOT_ATTEMPTED), None

    # An answer that never draws from `rng` has a verdict of its own, and pays for that only once.
    if ignores_rng := all(trial.reply.get("rng_unused") for trial in trials):
        trials = [trial for trial in trials if not any(map(is_restarting, trial.case.arguments))]
    met = _criteria_met(recording, trials)
    failed = [trial for trial in trials if trial.complaints]
    if not failed and ignores_rng:
        return _unrepeatable(recording, met), None
    if not failed:
        return Verdict(recording.name, Status.PASSED, 1.0, met), None

    cause = likely_cause(recording, trials)
    # A hint fits the usual inputs, which come first. Without one, the smallest is easiest to debug.
    if not cause.mistake:
        failed.sort(key=lambda trial: trial.size)
    criteria = recording.criteria
    credit = sum(c.weight for c in criteria if met[c.name]) / sum(c.weight for c in criteria)
    waiting = {c.name: c.needs for c in criteria if c.needs and not met[c.needs]}
    verdict = Verdict(
        recording.name, Status.NOT_YET, credit, met, _problem(failed), *cause, waiting
    )
    return verdict, failed[0]


def _problem(failed: list[Trial]) -> str:
    """Describe the first failure, and also the first exception if that is another."""
    shown = failed[:1]
    if not failed[0].raised:
        shown += [trial for trial in failed if trial.raised][:1]
    return " ".join(f"{trial.complaint} (Input: {trial.case.label}.)" for trial in shown)


def _disqualified(recording: Recording, reply: Reply) -> Verdict | None:
    """Return the verdict for a fault that costs the whole exercise, if the reply shows one."""
    match reply:
        case {"undefined": True}:
            mistake = UNDEFINED
            problem = f"No function named `{recording.name}` is defined when its check runs."
            hint = "Keep the name that the stub has, and see that its cell runs without an error."
        case {"used": str(package)} if package in OFF_LIMITS:
            mistake, problem = BORROWED, f"It uses {OFF_LIMITS[package]}, so it earns nothing."
            hint = "The point is to write it yourself, with NumPy, SciPy and the standard library."
        case {"changed": int(position)} if 0 <= position < len(recording.parameters):
            mistake = IN_PLACE
            problem = f"It changes its argument `{recording.parameters[position]}` in place."
            hint = (
                "`-=`, `*=` and assigning to entries all overwrite the caller's data. "
                "Build a new array, or work on a `.copy()`."
            )
        case _:
            return None
    return Verdict(recording.name, Status.NOT_YET, problem=problem, mistake=mistake, hint=hint)


def _unrepeatable(recording: Recording, met: dict[str, bool]) -> Verdict:
    problem = "Its results look right, but it draws nothing from the `rng` that it is given."
    hint = "`np.random` and a generator of your own ignore the caller's seed, so no run repeats."
    criteria = met | {"uses rng": False}
    return Verdict(recording.name, Status.NOT_YET, 0.5, criteria, problem, IGNORES_RNG, hint)


def _criteria_met(recording: Recording, trials: list[Trial]) -> dict[str, bool]:
    met: dict[str, bool] = {}
    for criterion in recording.criteria:
        tried = [trial for trial in trials if criterion.name in trial.case.right.rules]
        failed = [trial for trial in tried if criterion.name in trial.complaints]
        forgiven = (
            criterion.forgives_exceptions
            and 2 * len(failed) < len(tried)
            and all(_raised_for_another(trial, criterion.name) for trial in failed)
        )
        founded = criterion.needs is None or met[criterion.needs]
        met[criterion.name] = founded and (forgiven or not failed)
    return met


def _raised_for_another(trial: Trial, criterion: str) -> bool:
    """Tell whether this is an exception that another criterion pays for."""
    return trial.raised and len(trial.complaints) > 1 and trial.case.criterion != criterion
