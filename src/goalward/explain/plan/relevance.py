"""Which conditional effects can make a difference to a plan, going by their predicates."""

from collections.abc import Collection, Iterable

from goalward.frontend.checking.strata import literals
from goalward.frontend.model import Action, And, Axiom, Condition, Effect
from goalward.frontend.walking import comparisons


class Relevance:
    """The predicates that some event may rely on being true, and on being false."""

    def __init__(self, actions: Collection[Action], axioms: Iterable[Axiom]) -> None:
        preconditions = And(tuple(action.precondition for action in actions))
        self._wanted = {(atom.predicate, holds) for atom, holds in literals(preconditions)}
        for axiom in axioms:
            self._want_either_way(axiom.condition)
        left = [each for action in actions for each in action.effects if each.condition != And(())]
        while relevant := [effect for effect in left if self._matters(effect)]:
            left = [effect for effect in left if not self._matters(effect)]
            for effect in relevant:
                self._want_either_way(effect.condition)

    def can_harm(self, effect: Effect) -> bool:
        """Whether anything can be the worse for its firing."""
        return has_numbers(effect) or self._touches(effect, made_true=False)

    def _matters(self, effect: Effect) -> bool:
        return self.can_harm(effect) or self._touches(effect, made_true=True)

    def _touches(self, effect: Effect, made_true: bool) -> bool:
        """Whether it makes a wanted literal true, or false."""
        adds = ((atom.predicate, made_true) for atom in effect.adds)
        deletes = ((atom.predicate, not made_true) for atom in effect.deletes)
        return not self._wanted.isdisjoint((*adds, *deletes))

    def _want_either_way(self, condition: Condition) -> None:
        for atom, _ in literals(condition):
            self._wanted.update(((atom.predicate, True), (atom.predicate, False)))


def has_numbers(effect: Effect) -> bool:
    """Such an effect must fire, or not, just as it did: else it might be undefined."""
    return bool(effect.updates) or any(comparisons(effect.condition))
