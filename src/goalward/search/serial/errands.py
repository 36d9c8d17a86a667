"""An errand reaches one more goal, its *aim*, and leaves the kept ones true.

It searches the scope of the aim's relaxed plan, where other agents multiply no states. If that
fails, there is a remedy for each way in which a relaxed plan can mislead.
"""

from collections.abc import Generator, Iterable
from typing import TypeVar

from goalward.search.engine import Counts
from goalward.search.serial.draft import Draft
from goalward.search.serial.guide import Guide, Sketch
from goalward.search.serial.scope import Scope, Width
from goalward.search.serial.scoped_search import ScopedSearch
from goalward.states.successors import Transitions

T = TypeVar("T")
Pausing = Generator[None, None, T]  # it yields wherever its turn may end
Attempt = Pausing[Draft | None]

# A scope's width, and whether actions may also change what lies outside it.
CONFINED = ((Width.NONE, False), (Width.MEANS, False))
LOOSE = ((Width.MEANS, True), (Width.ALL, True))

# All found by trial.
UNDONE_STEPS = (4, 8, 16, 32, 64)
MOST_STALLS = 3  # relaxed plans in a row that are no shorter than the shortest
MOST_DETOURS = 3
DISCOURAGEMENT = 4  # in steps


class Errands:
    """Each attempt gives a draft in which the aims and the kept goals hold, or None."""

    def __init__(
        self, transitions: Transitions, counts: Counts, guide: Guide, search_work: int
    ) -> None:
        self._transitions, self._counts = transitions, counts
        self._guide, self._search_work = guide, search_work
        self.n_done = 0  # counted by the callers, who know which results they keep
        self._was_too_large = False  # the last scope that was searched
        self._remedies = [Errands._widen, Errands._redo, Errands._advance, Errands._detour]

    def reach(self, draft: Draft, aims: list[int], kept: list[int]) -> Attempt:
        """By any means. The result may lack some of the draft's steps."""
        sketch = self._guide.sketch(draft, aims)
        if sketch is None:
            return None
        if longer := (yield from self.search(draft, sketch, aims, kept, CONFINED)):
            return longer
        for remedy in self._remedies:
            longer = yield from remedy(self, draft, sketch, aims, kept)
            if longer:
                self._remedies.remove(remedy)  # what has worked is tried first next time
                self._remedies.insert(0, remedy)
                return longer
        return None

    def search(
        self,
        draft: Draft,
        sketch: Sketch,
        aims: list[int],
        kept: list[int],
        scopes: Iterable[tuple[Width, bool]] = CONFINED + LOOSE,
    ) -> Attempt:
        """Extend the draft, in ever wider scopes until one is too large."""
        targets, aims = aims + kept, self._basis(draft, sketch, aims)
        for width, has_side_effects in scopes:
            yield
            scope = Scope(self._transitions, sketch, aims, width)
            actions = scope.actions(draft, kept, has_side_effects)
            search = ScopedSearch(scope, actions, draft, aims + targets, self._counts)
            longer = search.run(self._search_work)
            self._was_too_large = not search.is_exhausted
            if longer or self._was_too_large:
                return longer
        return None

    def insist(self, draft: Draft, sketch: Sketch, aims: list[int], kept: list[int]) -> Attempt:
        """With the sketch's agents and no others."""
        longer = yield from self.search(draft, sketch, aims, kept)
        return longer or (yield from self._redo(draft, sketch, aims, kept))

    def scope_of(self, draft: Draft, sketch: Sketch, aims: list[int]) -> Scope:
        return Scope(self._transitions, sketch, self._basis(draft, sketch, aims), Width.MEANS)

    def _basis(self, draft: Draft, sketch: Sketch, aims: list[int]) -> list[int]:
        """Of the ways to derive an aim, as by any of many objects, only the sketch's is tried."""
        return draft.unmet(self._guide.basis(aims, draft, sketch.subgoals))

    def _widen(self, draft: Draft, sketch: Sketch, aims: list[int], kept: list[int]) -> Attempt:
        """The way may need something that the relaxed plan does without, such as a refill."""
        return self.search(draft, sketch, aims, kept, LOOSE)

    def _redo(self, draft: Draft, sketch: Sketch, aims: list[int], kept: list[int]) -> Attempt:
        """The agent may have been run down. Undo its last steps, and do their work with this."""
        scope, steps = self.scope_of(draft, sketch, aims), list(draft.steps)
        own = [place for place, step in enumerate(steps) if scope.is_changed_by(step)]
        for count in UNDONE_STEPS if own else ():
            shorter = draft.without(own[-count:])
            # Those in the scope are the agent's own, and need hold only at the end.
            lost = [f for f in self._guide.basis(shorter.unmet(kept), draft) if f not in scope]
            both = Sketch([steps[p] for p in own[-count:]] + sketch.actions, sketch.subgoals)
            longer = yield from self.search(shorter, both, lost + aims, kept)
            if longer or self._was_too_large or count >= len(own):
                return longer
        return None

    def _advance(self, draft: Draft, sketch: Sketch, aims: list[int], kept: list[int]) -> Attempt:
        """It may be too much at once, or use one thing many times.

        Go as far as the relaxed plan leads, and then take a fresh one for what is unmet.
        """
        unmet, shortest, stalls = aims, len(sketch.actions), 0
        while stalls <= MOST_STALLS:
            longer = yield from self.search(draft, sketch, unmet, [], CONFINED)
            longer = longer or self._guide.follow(draft, sketch)
            if not (unmet := longer.unmet(aims + kept)):
                return longer
            if not longer.after(draft) or not (fresh := self._guide.sketch(longer, unmet)):
                break
            draft, sketch = longer, fresh
            stalls = 0 if len(sketch.actions) < shortest else stalls + 1
            shortest = min(shortest, len(sketch.actions))
        return None

    def _detour(self, draft: Draft, sketch: Sketch, aims: list[int], kept: list[int]) -> Attempt:
        """The agent may not be up to it. Make its actions dearer, so that another is chosen."""
        for _ in range(MOST_DETOURS):
            yield
            actions = self.scope_of(draft, sketch, aims).actions(
                draft, kept, has_side_effects=False
            )
            self._guide.discourage(actions, DISCOURAGEMENT)
            other = self._guide.sketch(draft, aims, with_care=True)
            if other and other != sketch:
                if longer := (yield from self.insist(draft, other, aims, kept)):
                    return longer
                sketch = other
        return None
