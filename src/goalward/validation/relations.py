"""The true atoms of one predicate, with indexes that are made when a query first asks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter

from goalward.frontend.model import Arguments

Rows = Mapping[str, Iterable[Arguments]]  # atoms, by predicate
RowIndex = dict[Arguments, set[Arguments]]


def picker(places: Sequence[int]) -> Callable[[Sequence[str]], Arguments]:
    """Like itemgetter, but it gives a tuple for any number of places."""
    if len(places) > 1:
        return itemgetter(*places)
    if places:
        (only,) = places
        return lambda values: (values[only],)
    return lambda values: ()


class Extension:
    """`rows` and the indexes change in place, so that compiled queries may keep them."""

    def __init__(self, rows: Iterable[Arguments] = ()) -> None:
        self.rows = set(rows)
        self._indexes: dict[tuple[int, ...], tuple[Callable[[Arguments], Arguments], RowIndex]] = {}

    def index(self, columns: tuple[int, ...]) -> RowIndex:
        """The rows by their values in `columns`."""
        if columns not in self._indexes:
            key = picker(columns)
            index: RowIndex = {}
            for row in self.rows:
                index.setdefault(key(row), set()).add(row)
            self._indexes[columns] = key, index
        return self._indexes[columns][1]

    def add(self, rows: set[Arguments]) -> None:
        self.rows |= rows
        for key, index in self._indexes.values():
            for row in rows:
                index.setdefault(key(row), set()).add(row)

    def remove(self, rows: set[Arguments]) -> None:
        self.rows -= rows
        for key, index in self._indexes.values():
            for row in rows:
                index[key(row)].remove(row)

    def flip(self, row: Arguments) -> None:
        change = set.remove if row in self.rows else set.add
        change(self.rows, row)
        for key, index in self._indexes.values():
            change(index.setdefault(key(row), set()), row)

    def replace(self, rows: set[Arguments]) -> None:
        self.rows.clear()
        for _, index in self._indexes.values():
            index.clear()
        self.add(rows)
