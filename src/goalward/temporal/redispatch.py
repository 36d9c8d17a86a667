"""Shortens a schedule by ruin and recreate (Schrimpf et al. 2000).

Each attempt drops some steps, and with them all that then fail to apply. The dispatcher completes
what is left. Attempts go on from any result that is nearly as good as the best.
"""

import math
from fractions import Fraction
from random import Random

from goalward.search.evaluators import ByNovelty
from goalward.temporal.best import Best, Rated, Rating
from goalward.temporal.dispatching.dispatch import Dispatch
from goalward.temporal.dispatching.handover import Handover
from goalward.temporal.scheduling.sequences import Sequence
from goalward.temporal.stage import Workshop

# The dispatcher's settings, in percent. These and the rest were found by trial.
THRIFTS = (100, 10, 30, 300)
URGENCIES = (0, 2, 0, 20, 70)
NOISES = (0, 10, 50)

FRESH_STARTS = 3  # attempts that keep no step, and take those settings in turn
SHARE_OF_CUTS = 0.4  # of the ruins. A cut drops all steps after some time; the others drop a few
TOLERANCE = 0.02  # by which a result may be worse than the record
FRUITLESS = 2000  # attempts after the last record, beyond as many as came before it

HEAD_START = 0.05  # of the most work that an attempt may take: so much needs no progress
SLICE = 200_000  # the work between two looks at its progress
LEAST_PATIENCE = 1_000_000  # with the search that takes over
WORK_PER_ATTEMPT = 200_000  # in the interpreter


class Redispatch:
    """Its *record* is its own best, which may miss deadlines. `best` gets those that do not."""

    def __init__(self, workshop: Workshop, best: Best, seed: int) -> None:
        self._workshop, self._best, self._random = workshop, best, Random(seed)
        self._dispatch = Dispatch(workshop.timeline, workshop.workload, workshop.stage.closings)
        self._record: Rated | None = None
        self._current: Rated | None = None
        self._handover = Handover(workshop.timeline)
        self._evened: Rated | None = None  # the record when it was last evened out
        self._attempts = self._record_at = 0
        self._has_run_dry = False  # a search from nothing has run out of states

    @property
    def is_stuck(self) -> bool:
        return self._has_run_dry or self._attempts > 2 * self._record_at + FRUITLESS

    def run(self, work: int) -> None:
        budget = self._workshop.transitions.budget
        stop = budget.work + work
        while budget.work < stop:
            self.attempt()
        if self._record is not self._evened:
            self.even_out(work)
            self._evened = self._record

    def attempt(self, most_work: float = math.inf) -> None:
        workshop, random = self._workshop, self._random
        self._note_best()
        number, self._attempts = self._attempts, self._attempts + 1
        if number < FRESH_STARTS or self._current is None:
            prefix, thrift, spread = [], THRIFTS[number % len(THRIFTS)], 0
            urgency = URGENCIES[number % len(URGENCIES)]
            noise = NOISES[number // len(THRIFTS) % len(NOISES)]
        else:
            prefix = self._ruined(self._current.sequence)
            thrift, urgency, noise = map(self._pick, (THRIFTS, URGENCIES, NOISES))
            spread = int(self._current.sequence.makespan * Fraction(random.random()) ** 4)
        workshop.transitions.budget.charge(WORK_PER_ATTEMPT)
        self._dispatch.restart(thrift, urgency, noise, spread, int(random.random() * 2**53))
        if (plan := self._completed(prefix, most_work)) is not None:
            self._offer(plan)

    def even_out(self, work: int) -> None:
        """Hand over steps of the best so far, for as long as that helps."""
        self._note_best()
        if self._record is None:
            return
        budget, sequence = self._workshop.transitions.budget, self._record.sequence
        stop = budget.work + work
        while budget.work < stop and (better := self._handover.improved(sequence)):
            sequence = better
        if sequence is not self._record.sequence:
            self._offer(sequence.actions)

    def _offer(self, plan: list[int]) -> None:
        if result := self._best.offer(self._workshop, plan):
            self.consider(result)

    def _note_best(self) -> None:
        best = self._best
        if best.schedule and best.rated and best.schedule.stage is self._workshop.stage:
            self.consider(best.rated, only_if_record=True)

    def _completed(self, prefix: list[int], most_work: float) -> list[int] | None:
        """If the dispatcher gets lost, or is too slow to end in time, a plain search goes on."""
        workshop, dispatch = self._workshop, self._dispatch
        budget, gate = workshop.transitions.budget, workshop.gate(prefix)
        started, engine = budget.work, workshop.search(dispatch, gate)
        while not (ending := engine.run(SLICE)):
            spent = budget.work - started
            if dispatch.is_lost or spent > most_work * (dispatch.progress() + HEAD_START):
                onward = workshop.gate(gate.last_path())
                finisher = workshop.search(workshop.ff, onward, ByNovelty())
                ending = finisher.run(int(min(spent, most_work * HEAD_START)) + LEAST_PATIENCE)
                break
        is_exhausted = ending is not None and ending.plan is None
        self._has_run_dry = is_exhausted and not (prefix or dispatch.is_lost)
        return ending and ending.plan

    def consider(self, result: Rated, only_if_record: bool = False) -> None:
        if self._record is None or result.rating < self._record.rating:
            self._record, self._current, self._record_at = result, result, self._attempts
        elif not only_if_record and _is_near(result.rating, self._record.rating):
            self._current = result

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


def _is_near(rating: Rating, record: Rating) -> bool:
    if record.tardiness:
        return rating.tardiness <= record.tardiness + TOLERANCE * record.makespan
    least = float(record.cost)
    return not rating.tardiness and rating.cost <= least + TOLERANCE * abs(least)
