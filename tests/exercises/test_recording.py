"""A recording holds what was recorded."""

import gc

from labkit.checking.rules.random_starts import Breaks, SameBetweenCalls


def test_a_plain_rule_stays_whole_when_the_rule_is_collected():
    rule = Breaks.of(SameBetweenCalls("W"))
    plain = rule.to_plain()
    cycle = [rule]
    cycle.append(cycle)
    del rule, cycle
    gc.collect()
    assert plain[1]["rule"][0] == "SameBetweenCalls"
