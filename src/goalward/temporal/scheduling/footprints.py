"""What each event of a step reads and writes. Two events interfere if their footprints clash.

They come from the model as it was written. The ground task has dropped what its search does not
need, such as a lock that an action takes at its start and gives back at its end.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from goalward.frontend.model import (
    EQUALS,
    Action,
    Arguments,
)
from goalward.temporal.compiling.compilation import Compilation, Origin, Role
from goalward.temporal.compiling.rewriting import all_of, conjuncts
from goalward.temporal.compiling.symbols import end_effects
from goalward.temporal.scheduling.accesses import (
    Access,
    Accesses,
    Guard,
    Mode,
    Term,
    hiding,
    scope_of,
)

Resource = tuple[str, tuple[str | None, ...]]  # an atom or a value, or all that fit a pattern
IN_TURN = "the changes under a running invariant"  # a resource that only keeps its users in order
NAMED = "named: "  # begins the resources of the modes that need no order


class Footprint(NamedTuple):
    """An instant action has only an end."""

    start: list[Access]
    held: list[Access]  # reads that last from the start to the end
    end: list[Access]


class Footprints:
    def __init__(self, compilation: Compilation) -> None:
        self._accesses, self._pools = Accesses(compilation), compilation.pools
        self._static_rows = cache(lambda name: set(compilation.temporal.init.get(name, ())))
        self.numbers: dict[Resource, int] = {}
        self.lifted = {name: self._footprint(o) for name, o in compilation.origins.items()}
        # By name: which arguments are open in what is read as a pattern, or only named.
        self._patterns: defaultdict[str, set[tuple[Mode, tuple[bool, ...]]]] = defaultdict(set)
        for footprint in self.lifted.values():
            for name, terms, mode, _ in (access for event in footprint for access in event):
                if None in terms or mode is Mode.NAMES:
                    self._patterns[name].add((mode, tuple(term is None for term in terms)))
        # An invariant must hold after each change, so changes under it may not be reordered.
        self._uncommuting: set[str] = set()
        self._in_turn: set[str] = set()
        for origin in compilation.origins.values():
            for part in conjuncts(origin.watched):
                reads = set(self._accesses.of_condition(part, scope_of(origin.source.parameters)))
                is_single = len(reads) == 1 and None not in next(iter(reads)).terms
                (self._uncommuting if is_single else self._in_turn).update(r.name for r in reads)

    def ground(self, accesses: Iterable[Access], arguments: Arguments) -> dict[int, Mode]:
        """By the resource's number."""
        modes: dict[int, Mode] = {}
        for resource, mode in self._resources(accesses, arguments):
            number = self.numbers.setdefault(resource, len(self.numbers))
            both = Mode.NAMES_AND_CHANGES if mode > Mode.EXCLUSIVE else Mode.EXCLUSIVE
            modes[number] = mode if modes.get(number, mode) is mode else both
        return modes

    def _resources(
        self, accesses: Iterable[Access], arguments: Arguments
    ) -> Iterator[tuple[Resource, Mode]]:
        for name, terms, mode, guards in accesses:
            if guards and not all(self._holds(guard, arguments) for guard in guards):
                continue
            objects = _objects(terms, arguments)
            if mode in (Mode.READ, Mode.NAMES):
                yield (name if mode is Mode.READ else NAMED + name, objects), mode
                continue
            if name not in self._pools:
                yield (name, objects), Mode.EXCLUSIVE if name in self._uncommuting else mode
            for reading, pattern in sorted(self._patterns.get(name, ())):
                masked = [None if is_any else o for is_any, o in zip(pattern, objects, strict=True)]
                if reading is Mode.READ:
                    yield (name, tuple(masked)), Mode.CHANGE
                else:
                    yield (NAMED + name, tuple(masked)), Mode.CHANGES
            if name in self._in_turn:
                yield (IN_TURN, ()), Mode.EXCLUSIVE

    def _holds(self, guard: Guard, arguments: Arguments) -> bool:
        objects = _objects(guard.terms, arguments)
        if guard.name == EQUALS:
            return (objects[0] == objects[1]) == guard.truth
        return (objects in self._static_rows(guard.name)) == guard.truth

    def _footprint(self, origin: Origin) -> Footprint:
        action, accesses = origin.source, self._accesses
        scope = scope_of(action.parameters)
        if isinstance(action, Action):
            return Footprint([], [], accesses.of_event(action.precondition, action.effects, scope))
        first, last = (
            all_of(s.condition, origin.watched, *s.duration) for s in (action.start, action.end)
        )
        start = accesses.of_event(first, action.start.effects, scope)
        start += accesses.of_expressions(origin.span.least, scope)
        held = accesses.of_invariant(origin.held, scope)
        end = accesses.of_event(last, end_effects(action), scope)
        for at_start, over_all, effect in action.spanning:
            inner = hiding(scope, effect.parameters)
            start += accesses.of_condition(at_start, inner)
            # Others may change it while a split action runs. The validator sees if that matters.
            (held if origin.role is Role.WHOLE else end).extend(
                accesses.of_condition(over_all, inner)
            )
        return Footprint(*(list(dict.fromkeys(event)) for event in (start, held, end)))


def _objects(terms: tuple[Term, ...], arguments: Arguments) -> tuple[str | None, ...]:
    return tuple([arguments[term] if isinstance(term, int) else term for term in terms])
