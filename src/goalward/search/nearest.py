"""Remembers the state with the fewest unmet goals, to say how near a search came."""

import cython
from cython.cimports.goalward.search.nearest import GoalWord
from cython.cimports.goalward.states.packing import Layout
from cython.cimports.goalward.support.buffers import Pool
from cython.cimports.goalward.support.native import INFINITE, u64, u64p


class Nearest:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.n_unmet = INFINITE
        pool = self.pool = Pool()
        self.state = pool.words(layout.words)
        goals = self.goals = cython.cast(
            cython.pointer[GoalWord], pool.records(layout.words, cython.sizeof(GoalWord))
        )
        for fact in layout.task.goal.data[: layout.task.goal.size]:
            pattern = layout.bits_of[fact]
            rest = pattern.mask & pattern.mask >> 1
            goals[pattern.word].word = pattern.word
            goals[pattern.word].bits |= pattern.bits
            goals[pattern.word].rest |= rest
            goals[pattern.word].top |= pattern.mask ^ rest
        self.n_words = 0
        for word in range(layout.words):
            if goals[word].top:
                goals[self.n_words] = goals[word]
                self.n_words += 1

    def packed_state(self) -> bytes:
        return cython.cast(cython.p_char, self.state)[: self.layout.words * cython.sizeof(u64)]

    def observe_packed(self, state: bytes) -> None:
        self.observe(cython.cast(u64p, cython.cast(cython.p_char, state)))

    def unmet_goals(self) -> list[str]:
        task = self.layout.task
        return [
            task.fact_name(goal) for goal in task.goal if not self.layout.holds(self.state, goal)
        ]
