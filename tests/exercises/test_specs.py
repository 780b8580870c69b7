"""Every check passes right answers, fails wrong ones and names known mistakes. See `--seeds`."""

import copy
import itertools
import warnings

import numpy as np
import pytest

from autograder.exercises.recorder import VISIBLE_SEED
from labkit.checking import wire
from labkit.checking.calling import call_unwatched
from labkit.checking.judging import IN_PLACE, judge
from labkit.checking.verdict import Status
from tests.exercises.harness import EXERCISES, answers, equivalent_mutants, recorded, verdict
from tests.exercises.mutants import mutants

pytestmark = pytest.mark.slow


# One worker takes all tests of an exercise, so that it is recorded only once.
@pytest.fixture(
    scope="module", params=[pytest.param(e, marks=pytest.mark.xdist_group(e)) for e in EXERCISES]
)
def name(request):
    return request.param


def test_the_first_89_exercises_have_other_people_s_answers():
    covered = [name for name in EXERCISES if len(answers(name)) >= 3 and answers(name, wrong=True)]
    assert len(covered) >= 89


def test_right_answers_get_full_marks(name, seeds):
    right = answers(name)
    right["reference"] = EXERCISES[name].reference
    for seed, (title, function) in itertools.product(seeds, right.items()):
        found = verdict(name, function, seed)
        assert (found.status, found.credit) == (Status.PASSED, 1), f"{title}, {seed}: {found}"


def test_known_mistakes_lose_marks_and_draw_their_own_hint(name, seeds):
    mistakes = EXERCISES[name].mistakes
    assert len({mistake.name for mistake in mistakes}) >= 2
    for seed, mistake in itertools.product(seeds, mistakes):
        found = verdict(name, mistake.function, seed)
        assert found.credit < 1, f"{mistake.name}, {seed}"
        assert found.mistake == mistake.name, f"{seed}: {found}"
        assert found.hint == mistake.hint
        assert mistake.hint in str(found)


def test_unknown_wrong_answers_lose_marks(name, seeds):
    wrong = answers(name, wrong=True)
    for seed, (title, function) in itertools.product(seeds, wrong.items()):
        assert verdict(name, function, seed).credit < 1, f"{title}, {seed}"


def test_mutants_are_caught_in_view_and_hidden_or_are_equivalent(name, seeds):
    equivalent = equivalent_mutants(name)
    with warnings.catch_warnings(action="ignore"):
        made = list(mutants(EXERCISES[name].reference))
    passes = [
        (line, {verdict(name, function, seed).credit == 1 for seed in seeds[:6]})
        for line, function in made
    ]
    assert made
    assert [line for line, outcomes in passes if len(outcomes) > 1] == [], "depends on the seed"
    assert {line for line, outcomes in passes if True in outcomes} == set(equivalent)
    assert all(equivalent.values())


def test_hard_coding_the_visible_cases_earns_nothing(name, hidden_seeds):
    reference = EXERCISES[name].reference
    seen = {
        wire.encode(case.arguments): call_unwatched(reference, case.arguments, case.repeat)
        for case in recorded(name, VISIBLE_SEED).cases
    }

    def recall(case):
        return seen.get(wire.encode(case.arguments), next(iter(seen.values())))

    assert judge(recorded(name, VISIBLE_SEED), recall).credit == 1
    for seed in hidden_seeds:
        assert judge(recorded(name, seed), recall).credit == 0, seed


@pytest.mark.parametrize("filler", [0, 1, np.nan])
def test_a_constant_of_the_right_shape_earns_nothing(name, filler):
    def constant(*arguments):
        result = EXERCISES[name].reference(*arguments)
        if isinstance(result, tuple):
            return tuple(np.full(np.shape(part), filler) for part in result)
        return np.full(np.shape(result), filler)

    assert verdict(name, constant, "course 0").credit == 0


def test_a_stub_is_not_attempted(name):
    def stub(*_):
        raise NotImplementedError()

    found = verdict(name, stub)
    assert (found.status, found.credit) == (Status.NOT_ATTEMPTED, 0)


def test_changing_an_argument_is_named(name):
    def careless(*arguments):
        result = copy.deepcopy(EXERCISES[name].reference(*arguments))
        for argument in arguments:
            if isinstance(argument, np.ndarray | list):
                argument[:] = 0 if isinstance(argument, np.ndarray) else []
        return result

    arguments = recorded(name, VISIBLE_SEED).cases[0].arguments
    changeable = any(isinstance(argument, np.ndarray | list) for argument in arguments)
    found = verdict(name, careless)
    assert (found.mistake, found.credit) == ((IN_PLACE, 0) if changeable else ("", 1))


def test_each_criterion_is_tested(name):
    made = recorded(name, VISIBLE_SEED)
    tested = {key for case in made.cases for key, rules in case.right.rules.items() if rules}
    assert tested == {criterion.name for criterion in made.criteria}
