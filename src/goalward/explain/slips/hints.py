"""Hints at slips in a valid task: a forgotten delete, and an object that starts wrongly.

Each is an exception to a rule that the rest of the task keeps to. Neither is proved.
"""

from collections.abc import Callable, Iterator
from itertools import islice

from goalward.explain.slips.balance import Exchange, group_of
from goalward.explain.slips.kinds import Kinds
from goalward.explain.slips.locator import Locator
from goalward.explain.slips.net_effects import without_time
from goalward.explain.slips.rules import GroupRule, GroupRules
from goalward.explain.wording import listed
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Arguments, Problem
from goalward.frontend.printing import show_condition
from goalward.frontend.source import Source

MOST_HINTS = 10  # of each sort


def likely_slips(
    problem: Problem, source: Source, tick: Callable[[], None]
) -> Iterator[Diagnostic]:
    """`source` is the problem's. `tick` is called often, and may raise."""
    problem = without_time(problem)
    rules = GroupRules(problem, tick)
    yield from (hint for _, hint in islice(_forgotten_deletes(rules), MOST_HINTS))
    yield from islice(_wrong_starts(rules, Kinds(problem, tick), Locator(source, tick)), MOST_HINTS)


def forgotten_deletes(
    problem: Problem, tick: Callable[[], None]
) -> Iterator[tuple[Exchange, Diagnostic]]:
    """Those hints alone, each with the add that lacks its delete."""
    return islice(_forgotten_deletes(GroupRules(without_time(problem), tick)), MOST_HINTS)


def _forgotten_deletes(rules: GroupRules) -> Iterator[tuple[Exchange, Diagnostic]]:
    told = set()
    for rule in rules.all:
        if not rule.breach or not rule.holds_at_start or _is_far_fetched(rule, rules):
            continue
        action, old, new = rule.breach
        if old.position not in told:
            told.add(old.position)
            kept, added = show_condition(old, {}), show_condition(new, {})
            forms = rule.forms(group_of(rule.parts, new.predicate, new.args))
            message = (
                f"the action '{action.name}' may have forgotten (not {kept})\n"
                f"  it adds {added} while {kept} still holds\n"
                f"  :init and every other action keep to one fact of the form {forms}"
            )
            yield rule.breach, Diagnostic("warning", message, *new.position)


def _is_far_fetched(rule: GroupRule, rules: GroupRules) -> bool:
    """Whether the breach may be just a condition that is read, beside an unrelated add."""
    assert rule.breach
    old, new = rule.breach.old.predicate, rule.breach.new.predicate
    if old == new or any((m.old.predicate, m.new.predicate) == (new, old) for m in rule.moves):
        return False
    key = set(rule.parts[new])
    is_paid_for = any(set(r.parts[new]) == key and r.holds_at_start for r in rules.unbroken[new])
    return is_paid_for or not key


def _wrong_starts(rules: GroupRules, kinds: Kinds, locator: Locator) -> Iterator[Diagnostic]:
    told = set()
    for rule in rules.all:
        if rule.breach or not rule.moves or rule.key_size > 1:
            continue
        for group, peers in _exceptions(rule, rules, kinds):
            if (mark := (group, *rule.parts)) not in told:
                told.add(mark)
                yield _describe(rule, group, peers, locator)


def _exceptions(
    rule: GroupRule, rules: GroupRules, kinds: Kinds
) -> Iterator[tuple[Arguments, int]]:
    """The groups that do not start with one fact, each with how many of its kind do."""
    if not rule.key_size:
        if rule.counts[()] == 2 and _is_one_place(rule, rules):
            yield (), 0
        return
    for kind, is_moved in kinds.under(rule):
        usual = [name for name in kind if rule.counts[name,] == 1]
        crowded = [name for name in kind if rule.counts[name,] > 1]
        absent = kinds.like(usual, [name for name in kind if rules.omits(rule, (name,))])
        if usual:
            stand_out = len(crowded) + len(absent) <= max(1, len(usual) // 2)
        else:
            is_alone = is_moved and len(kind) == 1
            stand_out = is_alone and rule.counts[kind[0],] <= 2 and _is_one_place(rule, rules)
        if stand_out:
            odd = crowded + absent if rule.needs_a_start else crowded
            yield from (((name,), len(usual)) for name in odd)


def _is_one_place(rule: GroupRule, rules: GroupRules) -> bool:
    """Whether the actions alone suggest one thing that goes from place to place."""
    steps = {move.new.predicate for move in rule.moves if move.old.predicate == move.new.predicate}
    # With a finer rule, the group is really several, as (at _ _) is one for each robot.
    finer = (r for name in rule.parts for r in rules.unbroken[name] if r.key_size > rule.key_size)
    return any(map(rule.has_place, steps)) and not any(other.moves for other in finer)


def _describe(rule: GroupRule, group: Arguments, peers: int, locator: Locator) -> Diagnostic:
    subject = f"'{group[0]}'" if group else "something"
    evidence = "actions only ever exchange one such fact for another"
    if peers:
        others = "1 other object" if peers == 1 else f"each of {peers:,} other objects"
        evidence = f"{others} of its kind has exactly one such fact, and no action adds a second"
    if facts := rule.start_of(group):
        places = "two" if len(facts) == 2 else "several"
        finding = f"{subject} seems to start in {places} places at once"
        detail = f":init has {listed(map(str, facts))}"
        return locator.at_last_of(facts, f"{finding}\n  {detail}\n  {evidence}")
    detail = f":init has no fact of the form {rule.forms(group)}"
    return locator.at_object(
        group[0], f"{subject} seems to start nowhere\n  {detail}\n  {evidence}"
    )
