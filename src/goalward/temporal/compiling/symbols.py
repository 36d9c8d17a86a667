"""Which predicates and functions a temporal problem reads and changes."""

from collections.abc import Iterable, Iterator

from goalward.frontend.model import Atom, Condition, DurativeAction, Effect, Expression, Problem
from goalward.frontend.walking import compared_terms, function_terms, leaves


def end_effects(action: DurativeAction) -> tuple[Effect, ...]:
    return (*action.end.effects, *(spanning.effect for spanning in action.spanning))


def written_by(effects: Iterable[Effect]) -> set[str]:
    names: set[str] = set()
    for effect in effects:
        names.update(atom.predicate for atom in effect.adds + effect.deletes)
        names.update(update.target.name for update in effect.updates)
    return names


class Symbols:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        domain = problem.domain
        self.effects = [timed.effect for timed in problem.timed]
        self.conditions = [problem.goal, *(axiom.condition for axiom in domain.axioms)]
        for instant in domain.actions:
            self.effects += instant.effects
            self.conditions.append(instant.precondition)
        for action in domain.durative_actions:
            self.effects += (*action.start.effects, *end_effects(action))
            self.conditions += (action.start.condition, action.invariant, action.end.condition)
            self.conditions += (*action.start.duration, *action.end.duration)
            self.conditions += (part for spanning in action.spanning for part in spanning[:2])
        self.conditions += (effect.condition for effect in self.effects)
        self.changing = written_by(self.effects)

    def read_by(self, *conditions: Condition) -> set[str]:
        """Also what their derived predicates depend on."""
        names: set[str] = set()
        pending = list(conditions)
        for condition in pending:
            new = set(_names_in(condition)) - names
            names |= new
            pending += (a.condition for a in self.problem.domain.axioms if a.predicate in new)
        return names

    def is_static(self, expression: Expression) -> bool:
        return not any(term.name in self.changing for term in function_terms(expression))


def _names_in(condition: Condition) -> Iterator[str]:
    yield from (leaf.predicate for leaf, _ in leaves(condition) if isinstance(leaf, Atom))
    yield from (term.name for term in compared_terms(condition))
