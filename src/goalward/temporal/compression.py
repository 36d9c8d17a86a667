"""A durative action as one step, during which nothing else happens."""

from goalward.frontend.model import ADDITIVE, DURATION, Action, DurativeAction, Effect, Update
from goalward.temporal.durations import Span
from goalward.temporal.regression import NoRegression, Regression, updated
from goalward.temporal.rewriting import (
    TRUE,
    all_of,
    condition_with_terms,
    effect_with_terms,
    is_plain,
    setting,
    with_terms,
)
from goalward.temporal.symbols import Symbols, written_by


def compressed(action: DurativeAction, span: Span, symbols: Symbols) -> Action:
    """Raises NoRegression if its end depends on its start in a way that one step cannot say."""
    start = Regression(action, symbols)
    late_bounds = action.end.duration if span.is_read else ()
    later = start.condition(all_of(action.invariant, action.end.condition, *late_bounds))
    ends = [_after(start, effect) for effect in action.end.effects]
    for at_start, over_all, effect in action.spanning:
        end = _after(start, effect._replace(condition=all_of(over_all, effect.condition)))
        ends.append(end._replace(condition=all_of(at_start, end.condition)))
    lasting = Effect((), TRUE, tuple(start.adds), tuple(start.deletes), tuple(start.updates))
    for end in ends:
        lasting = _surviving(lasting, end, start)
    effects = (lasting, *(e for e in action.start.effects if not is_plain(e)), *ends)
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

    if start.uncertain & written_by([effect]):
        raise NoRegression
    return effect._replace(
        condition=start.condition(effect.condition), updates=tuple(map(regressed, effect.updates))
    )


def _adds_up(update: Update, start: Regression) -> bool:
    """Whether it can stand beside the start's updates, as it is."""
    earlier = [each for each in start.updates if each.target.name == update.target.name]
    return not earlier or all(each.kind in ADDITIVE for each in (update, *earlier))


def _surviving(lasting: Effect, end: Effect, start: Regression) -> Effect:
    """The start's effect, without what this effect of the end overwrites. An add wins by itself."""
    adds, updates = lasting.adds, lasting.updates
    for atom in end.deletes:
        start.assume_distinct(atom.args, (a.args for a in adds if a.predicate == atom.predicate))
        adds = tuple(a for a in adds if (a.predicate, a.args) != (atom.predicate, atom.args))
    for target in (update.target for update in end.updates if not _adds_up(update, start)):
        key = target.name, target.args
        updates = tuple(u for u in updates if (u.target.name, u.target.args) != key)
    if not is_plain(end) and (adds, updates) != (lasting.adds, lasting.updates):
        raise NoRegression
    return lasting._replace(adds=adds, updates=updates)
