"""Orders of the variables that are worth a try. None of them is the best on most tasks."""

import math
from collections.abc import Iterable
from functools import reduce
from operator import or_
from statistics import median

from goalward.support.budget import Budget
from goalward.symbolic.arrangement import Arrangement
from goalward.symbolic.bits import as_bits, members
from goalward.symbolic.courses import pause
from goalward.symbolic.model import Model

MOST_LINKS = 200_000  # between variables. Any more are left out, to bound the memory
LINK_WORK = 200  # of the interpreter
# These were found by trial.
MOST_TRIES, ARRANGING_WORK = 20, 6_000_000  # for one order
HUB = 1.5  # it has this many times the neighbours of the median variable
HEAVIEST = 30  # the weight of the strongest tie

Influence = dict[tuple[int, int], float]  # by cause and effect: how strong it is
Ties = list[dict[int, float]]  # by variable and neighbour: their weight


async def candidate_orders(model: Model, seed: int) -> list[list[int]]:
    """Each has the top variable first."""
    influence = await _influence(model)
    model.budget.charge(20 * LINK_WORK * len(influence))
    ties: Ties = [{} for _ in model.domains]
    for (cause, effect), weight in influence.items():
        ties[cause][effect] = ties[effect][cause] = ties[cause].get(effect, 0) + weight

    async def arranged(weights: list[dict[int, int]]) -> list[int]:
        order = await _closest(Arrangement(weights, model.budget, seed), model.budget)
        place = {variable: place for place, variable in enumerate(order)}
        causes_first = sum(place[effect] - place[cause] for cause, effect in influence) >= 0
        return order if causes_first else order[::-1]

    plain = await arranged([dict.fromkeys(own, 1) for own in ties])
    orders = [plain, await arranged(_by_share(ties)), plain[::-1]]
    # Distances put a variable that most others depend on in the middle. On top, it is settled
    # before they are read.
    least_degree = HUB * median(map(len, ties)) if ties else 0
    if hubs := dict.fromkeys(v for v in plain if len(ties[v]) > least_degree):
        apart = [
            {} if v in hubs else dict.fromkeys(sorted(own.keys() - hubs), 1)
            for v, own in enumerate(ties)
        ]
        orders.insert(1, [*hubs, *(v for v in await arranged(apart) if v not in hubs)])
    return [order for number, order in enumerate(orders) if order not in orders[:number]]


async def _closest(arrangement: Arrangement, budget: Budget) -> list[int]:
    tries: list[tuple[int, list[int]]] = []
    stop = budget.work + ARRANGING_WORK
    while len(tries) < MOST_TRIES and budget.work < stop:
        tries.append(arrangement.try_again())
    await pause()
    return min(tries)[1]


def _by_share(ties: Ties) -> list[dict[int, int]]:
    """Each tie's weight, against all those of its two variables."""
    totals = [math.fsum(own.values()) for own in ties]
    shares = [
        {other: weight / math.sqrt(total * totals[other]) for other, weight in own.items()}
        for own, total in zip(ties, totals, strict=True)
    ]
    largest = max((share for own in shares for share in own.values()), default=1)
    return [{v: round(HEAVIEST * share / largest) for v, share in own.items()} for own in shares]


async def _influence(model: Model) -> Influence:
    """An action that involves few variables binds them more closely."""
    deciders, budget = await _deciders(model), model.budget
    footprints: dict[tuple[int, int], None] = {}  # the variables that decide a write, and its own
    for number in range(model.task.n_actions):
        action = model.action(number)
        budget.charge(LINK_WORK * (12 + len(action.pre) + 4 * len(action.writes)))
        shared = _union(deciders, action.pre)
        shared |= as_bits(write.variable for write in action.writes if not write.condition)
        for variable, _, condition in action.writes:
            footprints[shared | _union(deciders, condition) | 1 << variable, variable] = None
        await pause()
    influence: Influence = {}
    for involved, effect in footprints:
        if len(influence) > MOST_LINKS:
            break
        budget.charge(2 * LINK_WORK * involved.bit_count())
        for cause in members(involved ^ 1 << effect):
            influence[cause, effect] = influence.get((cause, effect), 0) + 1 / involved.bit_count()
        await pause()
    return influence


async def _deciders(model: Model) -> list[int]:
    """By fact, the variables that decide whether it holds, as bits."""
    task = model.task
    derived = range(task.n_basic, task.n_facts)
    deciders = [1 << variable for variable in model.variable_of] + [0] * len(derived)
    negated = [fact for fact in derived if task.negation[fact] and task.complement[fact] >= 0]
    before = None
    while before != deciders:
        before = deciders.copy()
        for axiom, head in enumerate(task.axiom_head):
            model.budget.charge(5 * LINK_WORK)
            deciders[head] |= _union(deciders, task.axiom_body[axiom])
            await pause()
        for fact in negated:
            deciders[fact] |= deciders[task.complement[fact]]
    return deciders


def _union(deciders: list[int], facts: Iterable[int]) -> int:
    return reduce(or_, map(deciders.__getitem__, facts), 0)
