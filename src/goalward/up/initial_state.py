"""The initial values of fluents, without a row for each of the many that a default stands for."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

from goalward.frontend.model import Arguments
from goalward.up.names import PddlNames
from goalward.up.schemas import size_of, values_of
from goalward.up.support import refusal

InitialValue = bool | int | Fraction

FEW_INSTANCES = 1000


class Table(NamedTuple):
    """A fluent's values. For a Boolean fluent, no row has the value of `rest`."""

    rows: dict[Arguments, InitialValue]
    rest: InitialValue | None  # of all other instances; None if they have no value

    def values(self) -> set[InitialValue]:
        return {*self.rows.values(), *([] if self.rest is None else [self.rest])}


def is_worth_listing(instances: int, stated_size: int) -> bool:
    """Whether to spell a default out. Plain facts show the planner more, such as mutex groups."""
    return instances <= max(stated_size, FEW_INSTANCES)


class InitialState:
    def __init__(self, problem: Any, names: PddlNames, tick: Callable[[], None]) -> None:
        self._problem, self._names, self._tick = problem, names, tick
        self._members: dict[Any, list[str]] = defaultdict(list)
        for item, name in names.objects.items():
            for type in item.type.ancestors:
                self._members[type].append(name)
        self._stated: dict[Any, list[tuple[Any, Any]]] = defaultdict(list)
        # Not `initial_values`, which makes an expression for every ground fluent.
        for instance, value in problem.explicit_initial_values.items():
            tick()
            self._stated[instance.fluent()].append((instance, value))
        self._arguments: dict[Any, str] = {}

    def table(self, fluent: Any, in_full: bool = False) -> Table:
        """With `in_full`, a default is spelt out however many instances it has."""
        default = self._problem.fluents_defaults.get(fluent)
        rest = None if default is None else constant_of(fluent, default)
        rows = dict(self._exceptions(fluent, rest))
        if rest is not None and rest is not False:
            size = len(self._names.objects) + len(self._stated[fluent])
            if not (in_full or is_worth_listing(self._count(fluent), size)):
                return Table(rows, rest)
            rows = dict.fromkeys(self.instances(fluent), rest) | rows
        if fluent.type.is_bool_type():
            return Table({arguments: True for arguments in rows if rows[arguments]}, False)
        return Table(rows, None)

    def instances(self, fluent: Any) -> Iterator[Arguments]:
        members = [self._members_of(parameter.type) for parameter in fluent.signature]
        for arguments in product(*members):
            self._tick()
            yield arguments

    def has_gaps(self, fluent: Any, table: Table) -> bool:
        """Whether some instance has no value."""
        return table.rest is None and len(table.rows) < self._count(fluent)

    def is_empty(self, type: Any) -> bool:
        return type.is_user_type() and not self._members[type]

    def _count(self, fluent: Any) -> int:
        types = [parameter.type for parameter in fluent.signature]
        return math.prod(len(self._members[t]) if t.is_user_type() else size_of(t) for t in types)

    def _members_of(self, type: Any) -> Iterator[str]:
        if type.is_user_type():
            yield from self._members[type]
            return
        for value in values_of(type):
            self._tick()
            yield self._names.value(value)

    def _exceptions(
        self, fluent: Any, default: InitialValue | None
    ) -> Iterator[tuple[Arguments, InitialValue]]:
        value_of = cache(partial(constant_of, fluent))
        for instance, node in self._stated[fluent]:
            self._tick()
            if (value := value_of(node)) != default:
                yield tuple(map(self._argument, instance.args)), value

    def _argument(self, node: Any) -> str:
        if node not in self._arguments:
            if not (name := self._names.constant(node)):
                raise refusal(f"an initial value is set for '{node}', which is not an object")
            self._arguments[node] = name
        return self._arguments[node]


def constant_of(fluent: Any, node: Any, verb: str = "starts as") -> InitialValue:
    if not node.is_constant():
        node = node.simplify()
    is_number = node.is_int_constant() or node.is_real_constant()
    if not (node.is_bool_constant() if fluent.type.is_bool_type() else is_number):
        raise refusal(f"fluent '{fluent.name}' {verb} {node}, which is no constant of its type")
    value = node.constant_value()
    if is_number:
        least, most = fluent.type.lower_bound, fluent.type.upper_bound
        if (least is not None and value < least) or (most is not None and value > most):
            raise refusal(f"fluent '{fluent.name}' {verb} {node}, outside its type's bounds")
    return value
