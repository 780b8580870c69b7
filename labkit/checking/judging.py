"""The half of a check that judges: the same for the student's `check` and for the grader.

Replies may come from a process that lies, so nothing here assumes their form.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from labkit.checking.calling import OFF_LIMITS, Reply
from labkit.checking.outputs import Outputs, Wrong
from labkit.checking.recording import Case, Expectation, Recording
from labkit.checking.verdict import Status, Verdict

IN_PLACE = "changes an argument in place"
BORROWED = "calls a package that is off limits"
IGNORES_RNG = "does not use rng"
UNDEFINED = "function not defined"


def judge(recording: Recording, ask: Callable[[Case], Reply]) -> Verdict:
    """Put each case to an answer through `ask`, and give the verdict."""
    replies = []
    for case in recording.cases:
        replies.append(ask(case))
        if verdict := _disqualified(recording, replies[-1]):
            return verdict
    if all(reply.get("error") == "NotImplementedError" for reply in replies):
        return Verdict(recording.name, Status.NOT_ATTEMPTED)

    trials = list(zip(recording.cases, replies, strict=True))
    faults = [failures(case.right, case.repeat, reply) for case, reply in trials]
    met = _criteria_met(recording, {name for fault in faults for name in fault})
    failed = [(*trial, fault) for trial, fault in zip(trials, faults, strict=True) if fault]
    if not failed and all(reply.get("rng_unused") for reply in replies):
        return _unrepeatable(recording, met)
    if not failed:
        return Verdict(recording.name, Status.PASSED, 1.0, met)

    mistake = _likeliest_mistake(trials, [bool(fault) for fault in faults])
    hint, section = recording.hints.get(mistake, ("", recording.section))
    case, _, fault = failed[0]
    problem = f"{next(iter(fault.values()))} (Input: {case.label}.)"
    earned = sum(criterion.weight for criterion in recording.criteria if met[criterion.name])
    credit = earned / sum(criterion.weight for criterion in recording.criteria)
    return Verdict(recording.name, Status.NOT_YET, credit, met, problem, mistake, hint, section)


def failures(expectation: Expectation, repeat: int, reply: Reply) -> dict[str, str]:
    """Return the first complaint of each criterion that the reply does not meet."""
    try:
        outputs = Outputs(_results(reply, repeat), expectation.outputs)
    except Wrong as wrong:
        return dict.fromkeys(expectation.rules, str(wrong))
    complaints = {}
    for criterion, rules in expectation.rules.items():
        try:
            with np.errstate(all="ignore"):
                for rule in rules:
                    rule.enforce(outputs)
        except Wrong as wrong:
            complaints[criterion] = str(wrong)
        except np.linalg.LinAlgError:
            complaints[criterion] = "Its result holds numbers too extreme to work with."
    return complaints


def _results(reply: Reply, repeat: int) -> list[Any]:
    if "error" in reply:
        message = f": {reply['message']}" if reply.get("message") else ""
        place = f" at line {reply.get('line')}, `{reply['code']}`" if reply.get("code") else ""
        raise Wrong(f"It raised {reply['error']}{place}{message}".rstrip(".") + ".")
    results = reply.get("results")
    if not isinstance(results, list) or len(results) != repeat:
        raise Wrong("Its result could not be read.")
    return results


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


def _criteria_met(recording: Recording, failed: set[str]) -> dict[str, bool]:
    met: dict[str, bool] = {}
    for criterion in recording.criteria:
        founded = criterion.needs is None or met[criterion.needs]
        met[criterion.name] = founded and criterion.name not in failed
    return met


def _likeliest_mistake(trials: list[tuple[Case, Reply]], failed: list[bool]) -> str:
    """Return the known mistake that explains at least half of the failed cases, or ""."""
    explained: dict[str, int] = {}
    contradicted: dict[str, int] = {}
    for (case, reply), has_failed in zip(trials, failed, strict=True):
        for name, forms in case.mistakes.items():
            fits = has_failed and any(_resembles(form, case.repeat, reply) for form in forms)
            explained[name] = explained.get(name, 0) + fits
            contradicted[name] = contradicted.get(name, 0) + (not fits)
    likely = [name for name, count in explained.items() if 2 * count >= sum(failed)]
    return max(likely, key=lambda name: (explained[name], -contradicted[name]), default="")


def _resembles(expectation: Expectation, repeat: int, reply: Reply) -> bool:
    if expectation.error is not None:
        return expectation.error == error_signature(reply)
    return not failures(expectation, repeat, reply)


def error_signature(reply: Reply) -> str:
    """Return what tells one exception from another."""
    return f"{reply.get('error')}: {reply.get('message')}"
