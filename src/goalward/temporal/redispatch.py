"""Shortens a schedule by ruin and recreate (Schrimpf et al. 2000).

Each attempt drops some steps, and with them all that then fail to apply. The dispatcher completes
what is left. Attempts go on from any result that is nearly as good as the best.
"""

from itertools import count
from random import Random

from goalward.temporal.best import Best, Rating
from goalward.temporal.dispatch import Dispatch
from goalward.temporal.sequences import Sequence
from goalward.temporal.stage import Workshop

# All were found by trial.
THRIFTS = (100, 10, 30, 300)  # in percent. The first attempts take these in turn, from nothing
NOISES = (0, 10, 50)
EVALUATIONS_PER_STEP = 3  # that an attempt may take, for each step of the best plan
LEAST_PATIENCE = 1_000_000
TOLERANCE = 0.02  # by which a result may be worse than the best
SHARE_OF_CUTS = 0.4  # of the ruins. A cut drops all steps after some time; the others drop a few


class Redispatch:
    def __init__(self, workshop: Workshop, best: Best, seed: int) -> None:
        self._workshop, self._best, self._random = workshop, best, Random(seed)
        self._dispatch = Dispatch(workshop.timeline, workshop.workload)
        self._current: tuple[Rating, Sequence] | None = None
        self._attempts = count()

    def run(self, work: int) -> None:
        budget = self._workshop.transitions.budget
        stop = budget.work + work
        while budget.work < stop:
            self.attempt()

    def attempt(self, most_work: float = float("inf")) -> None:
        workshop, best, random = self._workshop, self._best, self._random
        assert best.schedule and best.rating
        if best.schedule.stage is workshop.stage and not self._is_good(self._current):
            self._current = best.rating, best.schedule.sequence
        number, known = next(self._attempts), best.schedule.sequence
        if number < 2 or self._current is None:
            prefix, thrift, noise, spread = [], THRIFTS[number % len(THRIFTS)], 0, 0
            noise = NOISES[number // len(THRIFTS) % len(NOISES)]
        else:
            prefix = self._ruined(self._current[1])
            thrift, noise = self._pick(THRIFTS), self._pick(NOISES)
            spread = int(known.makespan * random.random() ** 4)
        self._dispatch.restart(thrift, noise, spread, int(random.random() * 2**53))
        evaluations = EVALUATIONS_PER_STEP * len(known.actions)
        patience = LEAST_PATIENCE + evaluations * 3 * workshop.transitions.task.size
        engine = workshop.search(self._dispatch, workshop.gate(prefix))
        ending = engine.run(int(min(patience, most_work)))
        if ending and ending.plan is not None:
            result = best.offer(workshop, ending.plan)
            if result and (
                self._is_good(result) or not self._current or result[0] < self._current[0]
            ):
                self._current = result

    def _is_good(self, result: tuple[Rating, Sequence] | None) -> bool:
        assert self._best.rating
        least = float(self._best.rating[0])
        return result is not None and result[0][0] <= least + TOLERANCE * abs(least)

    def _ruined(self, sequence: Sequence) -> list[int]:
        random, steps = self._random, list(zip(sequence.actions, sequence.ends, strict=True))
        if random.random() < SHARE_OF_CUTS:
            cut = sequence.makespan * random.random()
            return [action for action, end in steps if end <= cut]
        for _ in range(self._pick((1, 1, 2, 4))):
            if steps:
                del steps[int(len(steps) * random.random())]
        # Without the last steps too, or the makespan could not fall.
        return [action for action, end in steps if end < sequence.makespan]

    def _pick(self, options: tuple[int, ...]) -> int:
        """Of Random's methods, only `random` is promised to be the same in every Python."""
        return options[int(len(options) * self._random.random())]
