"""From the course of a plan to its causal links and its partial order.

This is explanation-based order generalisation (Kambhampati and Kedar 1994): each reason is linked
to the event that brought it about, and whatever would undo it stays on its side of the link.
"""

from collections.abc import Iterable, Iterator, Sequence

from goalward.explain.plan.course import Course
from goalward.explain.plan.history import START, Drift, Fact, Spell
from goalward.explain.plan.order import Precedences
from goalward.explain.plan.resources import Resources, Supply
from goalward.validation.verdict import Poll


class Dependencies:
    """Of a course that is finished, so that its last event is the goal."""

    def __init__(self, course: Course, poll: Poll) -> None:
        self._poll = poll
        size = len(course.records)
        self.order = Precedences(size)
        self._spells: list[list[Spell]] = [[] for _ in range(size)]
        self._supplies: list[list[Supply]] = [[] for _ in range(size)]
        resources = Resources()
        for event in reversed(range(size)):  # an effect's readers are known when it is reached
            poll()
            record = course.records[event]
            reasons = record.reasons
            for begun, why in record.optional:
                if any(spell.readers for spell in begun):
                    reasons += why
            for reason in reasons:
                if not isinstance(reason, Spell):
                    self._supplies[event] += resources.rely(reason, event)
                elif not reason.readers or reason.readers[-1] != event:
                    reason.readers.append(event)
                    self._spells[event].append(reason)
        variables = course.world.variables.values()
        resources.constrain(self.order, variables)
        for fact in (*course.world.facts.values(), *(each.defined for each in variables)):
            if len(fact.spells) > 1:
                poll()
                _protect(fact, self.order)

    def needed(self, owners: Sequence[int]) -> set[int]:
        """The goal's owner, and all that it depends on. `owners` has the step of each event."""
        events: dict[int, list[int]] = {}
        for event, owner in enumerate(owners):
            events.setdefault(owner, []).append(event)
        pending, needed = [owners[-1]], {owners[-1]}
        reached: dict[tuple[Drift, int], int] = {}
        for owner in pending:
            self._poll()
            for event in events[owner]:
                makers = [spell.maker for spell in self._spells[event]]
                for supply in self._supplies[event]:
                    makers += _makers(supply, reached)
                for maker in makers:
                    if maker != START and owners[maker] not in needed:
                        needed.add(owners[maker])
                        pending.append(owners[maker])
        return needed

    def links(self, is_needed: Sequence[bool]) -> Iterator[tuple[int, str, int]]:
        """As (maker, fact, reader), by reader. `is_needed` is by event.

        Of the updates that add up to what a reader needs, those that an earlier one needed are
        left out, but for the last.
        """
        reached: list[dict[tuple[Drift, int], int]] = [{}, {}]
        for reader, (spells, supplies) in enumerate(zip(self._spells, self._supplies, strict=True)):
            self._poll()
            for spell in spells:
                yield spell.maker, str(spell), reader
            for supply in supplies:
                for maker in _makers(supply, reached[is_needed[reader]]):
                    yield maker, supply.variable.text, reader


def _makers(supply: Supply, reached: dict[tuple[Drift, int], int]) -> Iterable[int]:
    """Its assignment, its last update, and those that no supply has reached before."""
    _, assignment, drift, first, end = supply
    done = reached.get((drift, first), first)
    reached[drift, first] = max(done, end)
    return [assignment, *drift.events[max(min(done, end - 1), first) : end]]


def _protect(fact: Fact, order: Precedences) -> None:
    for holds in (True, False):
        readers: list[int] = []
        rivals: list[int] = []  # since those readers
        for spell in fact.spells:
            if spell.holds != holds:
                rivals += spell.writers
            elif spell.readers:
                order.require(readers, rivals)
                readers = spell.readers[::-1]
                if spell.maker != START:
                    order.require(rivals, [spell.maker])
                    order.require([spell.maker], readers)
                rivals = []
        order.require(readers, rivals)
