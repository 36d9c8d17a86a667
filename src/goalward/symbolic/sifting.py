"""Finds an order of the variables under which some sets of states are smaller (Rudell 1993)."""

from goalward.symbolic.bdd.diagrams import Diagram
from goalward.symbolic.courses import pause
from goalward.symbolic.encoding import Encoding
from goalward.symbolic.tiers import Tiers

MOST_GROWTH = 1.2  # a variable goes no farther once the sets have grown this much
WORTHWHILE = 0.7  # of their old size. With less gain, the search seldom got quicker in trials
FIRST_PART, PART_PER_GAIN = 1 / 6, 3  # of the work: the rest must be earned. Found by trial
LARGEST_PART = 1 / 16  # of all the work, for one tier


async def sifted_order(encoding: Encoding, sets: list[Diagram], work: int) -> list[int] | None:
    """None if about this much work finds none that is much better."""
    tiers = Tiers(encoding.manager.nodes, [each.root for each in sets], int(LARGEST_PART * work))
    for variable in encoding.order:
        n_values = len(encoding.model.domains[variable])
        if not tiers.add(variable, encoding.level_of(variable), n_values):
            return None
        await pause()
    old_size = tiers.size
    for variable in tiers.largest_first():
        gain = 1 - tiers.size / max(old_size, 1)
        if tiers.work > work * min(FIRST_PART + PART_PER_GAIN * gain, 1):
            break
        await _sift(tiers, variable)
    return tiers.order() if tiers.size < WORTHWHILE * old_size else None


async def _sift(tiers: Tiers, variable: int) -> None:
    """Try it higher up and lower down, and leave it where the sets are smallest."""
    order = tiers.order()
    place = start = order.index(variable)
    least, best = tiers.size, start
    for end in (0, len(order) - 1):
        place = await _move(tiers, place, start)
        while place != end and tiers.size <= MOST_GROWTH * least:
            step = 1 if end > place else -1
            if not tiers.can_swap(min(place, place + step)):
                break
            place = await _move(tiers, place, place + step)
            if tiers.size < least:
                least, best = tiers.size, place
    await _move(tiers, place, best)


async def _move(tiers: Tiers, place: int, target: int) -> int:
    for upper in range(place, target) if place < target else reversed(range(target, place)):
        tiers.swap(upper)
        await pause()
    return target
