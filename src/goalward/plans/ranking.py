"""Takes plans that come in nearly the right order, and passes the cheapest on."""

import heapq
from collections.abc import Callable
from fractions import Fraction
from itertools import count

from goalward.plans.plan import Plan
from goalward.task.names import Call


def multiset_of(plan: Plan) -> tuple[Call, ...]:
    """Equal for two plans that differ only in the order of their steps."""
    return tuple(sorted(plan.steps))


def how_many_exist(count: int, kind: str = "plan") -> str:
    return (
        f"only {count:,} {kind}{' exists' if count == 1 else 's exist'}; one that visits a state "
        "twice, or has the steps of another in a different order, does not count"
    )


def how_many_found(count: int) -> str:
    return f"found only {count:,} of the plans; more may exist"


class Ranking:
    """A search counts in rounded costs, so a plan waits until no cheaper one can turn up."""

    def __init__(
        self, wanted: int, max_cost: Fraction | None, on_plan: Callable[[Plan], object]
    ) -> None:
        self._wanted, self._max_cost, self._on_plan = wanted, max_cost, on_plan
        self.first: Plan | None = None
        self.is_proved = True  # that no plan has been missed
        self._passed: set[tuple[Call, ...]] = set()
        self._waiting: list[tuple[Fraction, int, Plan]] = []
        self._ages = count()

    def __len__(self) -> int:
        return len(self._passed)

    @property
    def is_full(self) -> bool:
        return len(self) >= self._wanted

    def offer(self, plan: Plan) -> None:
        if self._max_cost is None or plan.cost <= self._max_cost:
            heapq.heappush(self._waiting, (plan.cost, next(self._ages), plan))

    def release(self, bound: Fraction | float, is_proved: bool) -> None:
        """Every plan that costs less than the bound has been offered, as far as is known."""
        self.is_proved &= is_proved
        while self._waiting and self._waiting[0][0] <= bound and not self.is_full:
            plan = heapq.heappop(self._waiting)[-1]._replace(
                optimal=self.is_proved and not self._passed
            )
            if (multiset := multiset_of(plan)) not in self._passed:
                self._passed.add(multiset)
                self.first = self.first or plan
                self._on_plan(plan)
