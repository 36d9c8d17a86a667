"""A durative action as two steps, between which others can happen (Long and Fox 2003)."""

from collections.abc import Iterator
from typing import NamedTuple

from goalward.frontend.model import (
    ADDITIVE,
    DURATION,
    Action,
    Atom,
    Condition,
    DurativeAction,
    Effect,
    Exists,
    FunctionTerm,
    Not,
    Parameter,
    Update,
)
from goalward.frontend.walking import leaves
from goalward.temporal.compiling.durations import Span
from goalward.temporal.compiling.regression import NoRegression, Regression
from goalward.temporal.compiling.rewriting import (
    TRUE,
    all_of,
    condition_with_terms,
    conjuncts,
    effect_with_terms,
    plain_effect,
    setting,
)
from goalward.temporal.compiling.symbols import Symbols, end_effects


class Halves(NamedTuple):
    start: Action
    end: Action
    predicates: dict[str, tuple[Parameter, ...]]  # new ones. The first says that it is running
    functions: dict[str, tuple[Parameter, ...]]  # likewise: a duration that its end must know
    held: Condition  # the literals of its invariant, which no other step may touch meanwhile
    watched: Condition  # the rest, whose values may change so long as it stays true
    violation: Condition  # some running instance's `watched` is false


def split(action: DurativeAction, name: str, span: Span, symbols: Symbols) -> Halves:
    """`name` is the action's own among all, and goes into the new predicates."""
    parameters, position = action.parameters, action.position
    variables = tuple(parameter.name for parameter in parameters)
    running = Atom(f"{name} is running", variables, position)
    predicates, functions = {running.predicate: parameters}, {}
    first = [*action.start.effects, plain_effect(adds=(running,))]
    last = [*action.end.effects, plain_effect(deletes=(running,))]
    for number, (at_start, over_all, effect) in enumerate(action.spanning):
        every = (*parameters, *effect.parameters)
        armed = Atom(f"{name} arms effect {number}", tuple(p.name for p in every), position)
        predicates[armed.predicate] = every
        first.append(Effect(effect.parameters, at_start, (armed,), ()))
        last.append(effect._replace(condition=all_of(armed, over_all, effect.condition)))
        last.append(Effect(effect.parameters, TRUE, (), (armed,)))

    held, watched, needed = _invariant_parts(action, symbols)
    before = all_of(action.start.condition, needed, Not(running))
    after = all_of(running, action.invariant, action.end.condition)
    if span.is_read:
        value = kept = span.least[0]
        if not symbols.is_static(value):
            kept = FunctionTerm(f"{name} lasts", variables, position)
            functions[kept.name] = parameters
            first.append(Effect((), TRUE, (), (), (Update("assign", kept, value, position),)))
        now, later = setting(DURATION, value), setting(DURATION, kept)
        before = all_of(condition_with_terms(before, now))
        after = all_of(condition_with_terms(all_of(after, *action.end.duration), later))
        watched = condition_with_terms(watched, later)
        first = [effect_with_terms(effect, now) for effect in first]
        last = [effect_with_terms(effect, later) for effect in last]
    return Halves(
        Action(name, parameters, all_of(before, span.condition), tuple(first), position),
        Action(f"the end of {name}", parameters, after, tuple(last), position),
        predicates,
        functions,
        held,
        watched,
        Exists(parameters, all_of(running, Not(watched))),
    )


def _invariant_parts(
    action: DurativeAction, symbols: Symbols
) -> tuple[Condition, Condition, Condition]:
    """What is held, what is watched, and what must hold before the start for both to hold."""
    held: list[Condition] = []
    watched: list[Condition] = []
    needed = []
    for part in conjuncts(action.invariant):
        start = Regression(action, symbols)
        try:
            before = start.condition(part)
        except NoRegression:
            before = None
        if before is None or start.assumptions:
            watched.append(part)
            continue
        needed.append(before)
        atom = part.part if isinstance(part, Not) else part
        is_literal = isinstance(atom, Atom) and atom.predicate not in symbols.problem.domain.strata
        is_fixed = not symbols.changing & symbols.read_by(part)
        (held if is_literal or is_fixed else watched).append(part)
    return all_of(*held), all_of(*watched), all_of(*needed)


def is_envelope(action: DurativeAction, symbols: Symbols, pools: set[str]) -> bool:
    """Whether it lends others something until its end, or may need them to act before its end."""
    signs = {
        (leaf.predicate, positive)
        for condition in symbols.conditions
        for leaf, positive in leaves(condition)
        if isinstance(leaf, Atom)
    }
    for rule in symbols.problem.domain.axioms:  # its head may be wanted true or false
        signs |= {
            (name, sign) for name in symbols.read_by(rule.condition) for sign in (True, False)
        }
    given, taken = _changes(action.start.effects), _changes(end_effects(action))
    for name, is_gain in given:
        is_useful = (
            name,
            is_gain,
        ) in signs or name in symbols.problem.domain.functions.keys() - pools
        if is_useful and (name, not is_gain) in taken:
            return True
    return bool(symbols.changing & symbols.read_by(action.end.condition))


def _changes(effects: tuple[Effect, ...]) -> set[tuple[str, bool]]:
    """Each symbol, and whether it is added or increased."""
    return {change for effect in effects for change in _changes_of(effect)}


def _changes_of(effect: Effect) -> Iterator[tuple[str, bool]]:
    yield from ((atom.predicate, True) for atom in effect.adds)
    yield from ((atom.predicate, False) for atom in effect.deletes)
    for kind, target, _, _ in effect.updates:
        signs = (kind == "increase",) if kind in ADDITIVE else (True, False)
        yield from ((target.name, sign) for sign in signs)
