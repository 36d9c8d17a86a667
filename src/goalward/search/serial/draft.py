"""The beginning of a plan, and the state that it leads to."""

from collections.abc import Iterable

import cython
from cython.cimports.goalward.search.serial.flags import any_flagged
from cython.cimports.goalward.states.successors import Transitions
from cython.cimports.goalward.support.buffers import Ints, Pool
from cython.cimports.goalward.support.native import copy_words, i32
from cython.cimports.libc.string import memcmp


class Draft:
    """Its steps apply one after another from s0. Its methods leave it as it is."""

    def __init__(self, transitions: Transitions) -> None:
        words = transitions.layout.words
        self.transitions, self.steps, self.pool = transitions, Ints(), Pool()
        self.state, self.successor = self.pool.words(words), self.pool.words(words)
        copy_words(self.state, transitions.initial, words)

    def then(self, actions: Iterable[int]) -> "Draft":
        """This draft, followed by each of the actions that applies when its turn comes."""
        longer: Draft = Draft(self.transitions)
        longer.steps.assign(self.steps.all())
        copy_words(longer.state, self.state, self.transitions.layout.words)
        self.transitions.budget.spend(1000 + self.steps.size // 8)
        for action in actions:
            longer.take(action)
        return longer

    def without(self, places: list[int]) -> "Draft":
        """Without the steps at these places, and without those that then no longer apply."""
        dropped = set(places)
        rest = [step for place, step in enumerate(self.steps) if place not in dropped]
        return Draft(self.transitions).then(rest)

    def take(self, action: i32) -> cython.bint:
        """Append the action to a draft that is being made, if it applies."""
        self.transitions.budget.spend(20 + self.transitions.layout.words)
        if not self.transitions.allows(self.state, action):
            return False
        self.transitions.apply(self.state, action, self.successor)
        self.state, self.successor = self.successor, self.state
        self.steps.push(action)
        return True

    def holds(self, fact: i32) -> bool:
        return self.transitions.layout.holds(self.state, fact)

    def unmet(self, facts: list[int]) -> list[int]:
        self.transitions.budget.spend(10 * len(facts))
        return [fact for fact in facts if not self.transitions.layout.holds(self.state, fact)]

    def until(self, facts: list[int], actions: list[int]) -> "Draft":
        """This draft, followed by the actions up to the first after which the facts hold."""
        longer: Draft = self.then(())
        for action in actions:
            if longer.unmet(facts):
                longer.take(action)
        return longer

    def extends(self, other: "Draft") -> bool:
        beginning: Ints = other.steps
        size = beginning.size * cython.sizeof(i32)
        return beginning.size <= self.steps.size and not memcmp(
            beginning.data, self.steps.data, size
        )

    def after(self, beginning: "Draft") -> list[int]:
        """Its steps after those of a draft that it begins with."""
        steps = self.steps
        return [step for step in steps.data[len(beginning.steps) : steps.size]]

    def gathering(self, missed: list[int]) -> "Draft":
        """The same steps, and among them whatever gains a missed fact and is not in their way."""
        task, layout = self.transitions.task, self.transitions.layout
        pool: Pool = Pool()
        is_needed = pool.flags(task.n_facts)
        for step in self.steps.data[: self.steps.size]:
            pre = task.pre.of(step)
            for needed in pre.data[: pre.size]:
                is_needed[needed] = True
        gains: Ints = Ints()
        chances: Ints = Ints()
        fact: i32
        for fact in missed:
            adders = task.adders().of(fact)
            self.transitions.budget.spend(10 + 4 * adders.size)
            for action in adders.data[: adders.size]:
                if not any_flagged(is_needed, task.delete.of(action)):
                    gains.push(fact)
                    chances.push(action)
        richer: Draft = Draft(self.transitions)
        for step in self.steps.data[: self.steps.size]:
            self.transitions.budget.spend(4 * chances.size)
            for place in range(chances.size):
                action = chances.data[place]
                is_open = self.transitions.allows(richer.state, action)
                if is_open and not layout.holds(richer.state, gains.data[place]):
                    richer.take(action)
            richer.take(step)
        return richer
