"""The beginning of a plan, and the state that it leads to."""

from collections.abc import Iterable

import cython
from cython.cimports.goalward.search.serial.flags import any_flagged
from cython.cimports.goalward.states.packing import all_hold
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
        wanted: Ints = Ints(facts)
        for action in actions:
            if all_hold(self.transitions.layout, longer.state, wanted.all()):
                break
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

    def free_to_gain(self, facts: list[int]) -> list[int]:
        """Those that no step needs, and that some action adds without deleting what one needs."""
        task = self.transitions.task
        pool: Pool = Pool()
        is_needed = pool.flags(task.n_facts)
        for step in self.steps.data[: self.steps.size]:
            pre = task.pre.of(step)
            for needed in pre.data[: pre.size]:
                is_needed[needed] = True
        free = []
        for fact in facts:
            adders = task.adders().of(fact)
            self.transitions.budget.spend(50 + 4 * adders.size)
            if is_needed[fact]:
                continue
            for action in adders.data[: adders.size]:
                if not any_flagged(is_needed, task.delete.of(action)):
                    free.append(fact)
                    break
        return free
