"""Other people's answers, and a way to judge them as the grader would.

A module in `answers/` holds right answers named `<exercise>__<style>`, wrong ones that no spec
knows named `<exercise>__wrong_<fault>`, and `EQUIVALENT`: the mutants that are right, and why.
"""

import functools
import importlib
from pathlib import Path

from autograder.exercises.recorder import VISIBLE_SEED, record
from autograder.specs.catalogue import built_in_exercises
from labkit.checking import recording, wire
from labkit.checking.calling import call_unwatched
from labkit.checking.judging import judge

EXERCISES = built_in_exercises()


@functools.cache
def _modules():
    files = sorted(Path(__file__).with_name("answers").glob("*.py"))
    return [importlib.import_module(f"tests.exercises.answers.{file.stem}") for file in files]


def answers(name, wrong=False):
    return {
        title: function
        for module in _modules()
        for title, function in vars(module).items()
        if title.startswith(f"{name}__") and title.startswith(f"{name}__wrong_") == wrong
    }


def equivalent_mutants(name):
    tables = [getattr(module, "EQUIVALENT", {}) for module in _modules()]
    return {mutant: why for table in tables for mutant, why in table.get(name, {}).items()}


@functools.lru_cache(maxsize=128)
def recorded(name, seed):
    return recording.load(recording.dump([record(EXERCISES[name], seed)]))[name]


def verdict(name, function, seed=VISIBLE_SEED):
    def ask(case):
        return wire.decode(wire.encode(call_unwatched(function, case.arguments, case.repeat)))

    return judge(recorded(name, seed), ask)
