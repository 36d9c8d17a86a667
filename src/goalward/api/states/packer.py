"""Puts a state that is known by names into the words that the search uses."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from threading import Lock

from goalward.api.states.pickling import digest_of
from goalward.explain.wording import scales_of
from goalward.states.conversion import packed
from goalward.states.successors import Transitions


class Packer:
    """Threads take turns at its transitions."""

    def __init__(self, transitions: Transitions) -> None:
        self._transitions, self._task, self._lock = transitions, transitions.task, Lock()
        self.scales = scales_of(transitions)

    def pack(self, changed: Iterable[str], values: Sequence[float]) -> bytes:
        """The state that differs from the first in these atoms, and has these scaled values."""
        facts = set(self._task.init)
        facts ^= {fact for atom in changed for fact in self._facts_about.get(atom, ())}
        with self._lock:
            return packed(self._transitions, facts, values)

    @cached_property
    def digest(self) -> bytes:
        """Of what each bit of a state means."""
        task, variables = self._task, self._transitions.layout.variables
        facts = [*map(task.fact_name, range(task.n_facts)), *map(list, variables.facts)]
        numbers = task.numbers and task.numbers.names
        return digest_of((facts, list(variables.has_none), numbers, self.scales))

    @cached_property
    def _facts_about(self) -> dict[str, list[int]]:
        """By atom, itself and its negation."""
        facts: dict[str, list[int]] = {}
        for fact in range(self._task.n_basic):
            if literal := self._task.literal(fact):
                facts.setdefault(str(literal.atom), []).append(fact)
        return facts
