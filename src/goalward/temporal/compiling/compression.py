"""A durative action as one step, during which nothing else happens."""

from collections.abc import Iterator

from goalward.frontend.model import ADDITIVE, DURATION, Action, DurativeAction, Effect, Not, Update
from goalward.temporal.compiling.durations import Span
from goalward.temporal.compiling.regression import NoRegression, Regression, makes, updated
from goalward.temporal.compiling.rewriting import (
    all_of,
    condition_with_terms,
    effect_with_terms,
    is_plain,
    setting,
    with_terms,
)
from goalward.temporal.compiling.symbols import Symbols


def compressed(action: DurativeAction, span: Span, symbols: Symbols) -> Action:
    """Raises NoRegression if its end depends on its start in a way that one step cannot say."""
    start = Regression(action, symbols)
    late_bounds = action.end.duration if span.is_read else ()
    later = start.condition(all_of(action.invariant, action.end.condition, *late_bounds))
    ends = [_after(start, effect) for effect in action.end.effects]
    for at_start, over_all, effect in action.spanning:
        end = _after(start, effect._replace(condition=all_of(over_all, effect.condition)))
        ends.append(end._replace(condition=all_of(at_start, end.condition)))
    effects = (*(part for e in start.effects for part in _lasting(e, ends, start)), *ends)
    precondition = all_of(action.start.condition, later, *start.assumptions)
    if span.is_read:
        duration = setting(DURATION, span.least[0])
        precondition = all_of(condition_with_terms(precondition, duration))
        effects = tuple(effect_with_terms(effect, duration) for effect in effects)
    precondition = all_of(precondition, span.condition)
    return Action(action.name, action.parameters, precondition, effects, action.position)


def _after(start: Regression, effect: Effect) -> Effect:
    """An effect of the end, in terms of the state before the start."""

    def regressed(update: Update) -> Update:
        update = update._replace(amount=with_terms(update.amount, start.term))
        if _adds_up(update, start):
            return update
        return update._replace(kind="assign", amount=updated(start.term(update.target), update))

    if any(update.target.name in start.uncertain for update in effect.updates):
        raise NoRegression
    return effect._replace(
        condition=start.condition(effect.condition), updates=tuple(map(regressed, effect.updates))
    )


def _adds_up(update: Update, start: Regression) -> bool:
    """Whether it can stand beside the start's updates, as it is."""
    earlier = [each for each in start.updates if each.target.name == update.target.name]
    return not earlier or all(each.kind in ADDITIVE for each in (update, *earlier))


def _lasting(effect: Effect, ends: list[Effect], start: Regression) -> Iterator[Effect]:
    """An effect of the start, without what the end undoes. An add of the end wins by itself."""
    adds = []
    for atom in effect.adds:
        rivals = [(e, a.args) for e in ends for a in e.deletes if a.predicate == atom.predicate]
        if rivals and not (is_plain(effect) and all(is_plain(end) for end, _ in rivals)):
            survives = all_of(effect.condition, Not(makes(atom, False, ends)))
            yield Effect(effect.parameters, survives, (atom,), ())
        elif all(args != atom.args for _, args in rivals):
            start.assume_distinct(atom.args, (args for _, args in rivals))
            adds.append(atom)
    updates = effect.updates
    for end in ends:
        for target in (update.target for update in end.updates if not _adds_up(update, start)):
            if not is_plain(end):
                raise NoRegression
            key = target.name, target.args
            updates = tuple(u for u in updates if (u.target.name, u.target.args) != key)
    yield effect._replace(adds=tuple(adds), updates=updates)
