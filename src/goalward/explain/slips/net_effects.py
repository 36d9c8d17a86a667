"""A temporal problem as the hints see it: each durative action as one step, with its net effect."""

from goalward.explain.why.possibility import conjuncts, required_atoms
from goalward.explain.why.timeless import timed_actions
from goalward.frontend.model import Action, And, Arguments, Atom, DurativeAction, Effect, Problem
from goalward.frontend.walking import merged

Fact = tuple[str, Arguments]


def without_time(problem: Problem) -> Problem:
    domain = problem.domain
    actions = (
        *domain.actions,
        *map(_as_one_step, domain.durative_actions),
        *timed_actions(problem),
    )
    return problem._replace(domain=domain._replace(actions=actions, durative_actions=()), timed=())


def _as_one_step(action: DurativeAction) -> Action:
    """What its end undoes is left out, and so are the conditions that its start brings about."""
    whole, start = merged(action), action.start
    later = whole.effects[len(start.effects) :]
    restored = {_fact(atom) for effect in later for atom in effect.adds}
    withdrawn = {_fact(atom) for effect in later for atom in effect.deletes}
    given = {_fact(atom) for effect in start.effects for atom in effect.adds}
    supplied = given - set(map(_fact, required_atoms(start.condition)))

    def lasting(effect: Effect, undone_adds: set[Fact], undone_deletes: set[Fact]) -> Effect:
        return effect._replace(
            adds=tuple(atom for atom in effect.adds if _fact(atom) not in undone_adds),
            deletes=tuple(atom for atom in effect.deletes if _fact(atom) not in undone_deletes),
        )

    effects = [lasting(effect, withdrawn, restored) for effect in start.effects]
    effects += [lasting(effect, set(), supplied) for effect in later]
    needs = conjuncts(whole.precondition)
    needs = [part for part in needs if not (isinstance(part, Atom) and _fact(part) in supplied)]
    return whole._replace(precondition=And(tuple(needs)), effects=tuple(effects))


def _fact(atom: Atom) -> Fact:
    return atom.predicate, atom.args
