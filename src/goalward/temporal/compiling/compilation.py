"""A temporal problem as one without time, whose plans are sequences that may be schedulable.

None of them proves anything: a sequence may break a deadline, and a schedule may have no sequence.
"""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from goalward.frontend.model import (
    TOTAL_TIME,
    Action,
    Atom,
    Condition,
    DurativeAction,
    Metric,
    Not,
    Number,
    Problem,
    TimedEffect,
)
from goalward.frontend.printing import show_call
from goalward.frontend.walking import function_terms
from goalward.temporal.compiling.compression import compressed
from goalward.temporal.compiling.durations import Span, spans
from goalward.temporal.compiling.pools import pools
from goalward.temporal.compiling.regression import NoRegression
from goalward.temporal.compiling.rewriting import TRUE, all_of, plain_effect, setting, with_terms
from goalward.temporal.compiling.splitting import is_envelope, split
from goalward.temporal.compiling.symbols import Symbols, written_by

NO_SPAN = Span((), (), TRUE)


class Overlap(IntEnum):
    """Which durative actions are split into two steps. The others are compressed into one."""

    NONE = 0
    ENVELOPES = 1
    ALL = 2


class Role(IntEnum):
    INSTANT = 0
    WHOLE = 1
    START = 2
    END = 3
    TIMED = 4


class Origin(NamedTuple):
    """What an action of the compiled problem stands for."""

    role: Role
    source: Action | DurativeAction  # for timed effects, an action that has just those
    span: Span = NO_SPAN
    held: Condition = TRUE  # of the invariant, as in Halves
    watched: Condition = TRUE
    partner: str | None = None  # the other half or, for timed effects, the next on their target
    time: Number = 0  # of timed effects
    varies: bool = False  # its duration depends on the state


class Compilation:
    def __init__(self, temporal: Problem, overlap: Overlap, tick: Callable[[], object]) -> None:
        self.temporal, self.symbols = temporal, Symbols(temporal)
        self.pools = pools(self.symbols)  # functions
        self.origins: dict[str, Origin] = {}  # by the action's name
        self.first_timed: list[str] = []  # those that no others on their target precede
        self.running: set[str] = set()  # predicates, which must be false in the end
        self.last_phases: set[str] = set()  # predicates: a chain that the goal ignores has ended
        domain = temporal.domain
        self._actions: list[Action] = []
        self._changed_by_halves: set[str] = set()
        self._predicates, self._functions = dict(domain.predicates), dict(domain.functions)
        self._init, self._goals = dict(temporal.init), [temporal.goal]
        for instant in domain.actions:
            self._add(
                instant._replace(name=self._unique(instant.name)), Origin(Role.INSTANT, instant)
            )
        for action in domain.durative_actions:
            for span in spans(action, self.symbols, overlap is Overlap.ALL):
                tick()
                self._add_durative(action, span, overlap)
        self.pools -= self._changed_by_halves
        self._add_timed_effects(tick)
        self.problem = self._assembled()

    def _unique(self, name: str) -> str:
        return name if name not in self.origins else f"{name}, variant {len(self.origins)}"

    def _add(self, action: Action, origin: Origin) -> None:
        self._actions.append(action)
        self.origins[action.name] = origin

    def _add_durative(self, action: DurativeAction, span: Span, overlap: Overlap) -> None:
        name = self._unique(action.name)
        varies = not all(map(self.symbols.is_static, span.least + span.most))
        origin = Origin(Role.WHOLE, action, span, action.invariant, varies=varies)
        if overlap is Overlap.NONE or (
            overlap is Overlap.ENVELOPES and not is_envelope(action, self.symbols, self.pools)
        ):
            with suppress(NoRegression):
                whole = compressed(action, span, self.symbols)._replace(name=name)
                return self._add(whole, origin)
        if overlap is Overlap.NONE:
            return None
        halves = split(action, name, span, self.symbols)
        origin = origin._replace(held=halves.held, watched=halves.watched)
        self._add(halves.start, origin._replace(role=Role.START, partner=halves.end.name))
        self._add(halves.end, origin._replace(role=Role.END, partner=name))
        self._changed_by_halves |= written_by((*action.start.effects, *action.end.effects))
        self._predicates |= halves.predicates
        self._functions |= halves.functions
        self.running.add(next(iter(halves.predicates)))
        if halves.watched != TRUE:  # as a goal it is grounded, so that a gate can test it
            self._goals.append(Not(halves.violation))
        return None

    def _add_timed_effects(self, tick: Callable[[], object]) -> None:
        """Those on one atom or value form a chain. A plan needs only the links that it uses."""
        chains: defaultdict[str, list[TimedEffect]] = defaultdict(list)
        for timed in self.temporal.timed:
            chains[_target_of(timed)].append(timed)
        in_goal = self.symbols.read_by(self.temporal.goal)
        deadlines = self.symbols.only_required() if chains else set()
        for target, chain in chains.items():
            links = [list(group) for _, group in groupby(chain, key=lambda timed: timed.time)]
            names = [f"timed effect {number} on {target}" for number in range(len(links) + 1)]
            phases = [Atom(f"{name} is next", (), chain[0].position) for name in names]
            self._predicates |= {phase.predicate: () for phase in phases}
            self._init[phases[0].predicate] = [()]
            self.first_timed.append(names[0])
            for number, link in enumerate(links):
                tick()
                effects = tuple(timed.effect for timed in link)
                source = Action(names[number], (), TRUE, effects, link[0].position)
                advance = plain_effect(adds=(phases[number + 1],), deletes=(phases[number],))
                later = names[number + 1] if number + 1 < len(links) else None
                self._add(
                    source._replace(precondition=phases[number], effects=(*effects, advance)),
                    Origin(Role.TIMED, source, partner=later, time=link[0].time),
                )
            if in_goal & written_by([chain[0].effect]):  # the goal is tested after the last
                self._goals.append(phases[-1])
            elif not _ends_for_good(chain[-1], deadlines):
                self.last_phases.add(phases[-1].predicate)

    def _assembled(self) -> Problem:
        temporal = self.temporal
        domain = temporal.domain._replace(
            predicates=self._predicates,
            functions=self._functions,
            actions=tuple(self._actions),
            durative_actions=(),
        )
        goal, metric = all_of(*self._goals), _timeless(temporal.metric)
        return temporal._replace(domain=domain, init=self._init, goal=goal, metric=metric, timed=())


def _target_of(timed: TimedEffect) -> str:
    effect = timed.effect
    for atom in effect.adds + effect.deletes:
        return show_call(atom.predicate, atom.args)
    return show_call(effect.updates[0].target.name, effect.updates[0].target.args)


def _ends_for_good(timed: TimedEffect, only_required: set[str]) -> bool:
    """Then no step can touch its atom after it, so it need never be applied."""
    return any(atom.predicate in only_required for atom in timed.effect.deletes)


def _timeless(metric: Metric | None) -> Metric | None:
    """The metric at a makespan of 1; None if it reads nothing else."""
    if metric is None or all(t.name == TOTAL_TIME for t in function_terms(metric.expression)):
        return None
    return metric._replace(expression=with_terms(metric.expression, setting(TOTAL_TIME, 1)))
