"""Gathers on the way what a draft would leave behind for good.

On a one-way road, the relaxed plan takes one spanner for all the nuts, and walks past the rest.
"""

from bisect import bisect_left

from goalward.search.serial.draft import Draft
from goalward.search.serial.errands import CONFINED, Attempt, Errands
from goalward.search.serial.guide import Guide
from goalward.states.successors import Transitions

MOST_FAILURES = 3  # found by trial


def gather(transitions: Transitions, guide: Guide, errands: Errands, draft: Draft) -> Attempt:
    """The draft, with an errand for each such fact before the step that would cut it off."""
    steps, start = list(draft.steps), Draft(transitions)
    wanted = draft.free_to_gain(guide.out_of_reach(draft, list(range(transitions.task.n_basic))))
    if not wanted:
        return None
    harmless = bisect_left(
        range(len(steps)),
        True,
        key=lambda place: bool(guide.out_of_reach(start.then(steps[: place + 1]), wanted)),
    )
    richer, failures = start.then(steps[:harmless]), 0
    for step in steps[harmless:]:
        yield
        lost = guide.out_of_reach(richer.then([step]), wanted)
        wanted, needs = sorted(set(wanted).difference(lost)), transitions.task.pre[step]
        for fact in sorted(set(lost).difference(guide.out_of_reach(richer, lost))):
            sketch = guide.sketch(richer, [fact])
            longer = sketch and (yield from errands.search(richer, sketch, [fact], needs, CONFINED))
            if longer:
                richer = longer
                errands.n_done += 1
            elif (failures := failures + 1) > MOST_FAILURES:
                return None
        richer = richer.then([step])
    return richer
