"""Why a goal is out of reach: the way back from it, on the lifted model, to a missing fact.

Grounding has proved that there is no plan, and says which literals can ever hold. Every route to
the goal is blocked, so the choice among them only aims at the one that the modeller meant.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from goalward.explain.why.possibility import (
    Lack,
    OpenLiteral,
    Possibility,
    is_forbidding,
    names_of,
    required_atoms,
)
from goalward.explain.why.timeless import unstaged
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.made_up import MATCHES
from goalward.frontend.model import (
    EQUALS,
    Action,
    And,
    Arguments,
    Atom,
    Axiom,
    Condition,
    Effect,
    Problem,
)
from goalward.frontend.printing import show_condition
from goalward.frontend.walking import leaves
from goalward.frontend.widths import packed
from goalward.simplify.reachability import unreachable_goals
from goalward.support.budget import Budget, WorkLimitError
from goalward.task.task import Task
from goalward.validation.relations import Rows

MOST_WORK = 100_000
WORK_PER_ITEM = 50  # more for each object, initial fact, action and rule, as chains grow with them
BINDINGS_TRIED = 50  # for each way to achieve a literal
KEYSTONES_TRIED = 20
LINKS_AT_EACH_END = 4  # of a long chain
LONGEST_GOAL = 300
CYCLE_WIDTH = 74  # fits 80 columns, indented twice


class _Way(NamedTuple):
    """One instance of an action or a rule that would achieve a literal."""

    name: str
    lacks: list[Lack]
    undefined_effect: str | None = None  # as a clause


class _Link(NamedTuple):
    wanted: OpenLiteral
    way: _Way
    lack: Lack


def explain_unreachable(
    problem: Problem, task: Task, derivable: Rows, budget: Budget
) -> Diagnostic:
    """`derivable` has at least the derived atoms that can ever hold."""
    parts = problem.goal.parts if isinstance(problem.goal, And) else (problem.goal,)
    items = [problem.objects, *problem.init.values(), problem.domain.actions, problem.domain.axioms]
    work = iter(range(MOST_WORK + WORK_PER_ITEM * sum(map(len, items)) + 2 * len(parts)))

    def spend() -> None:
        budget.poll()
        if next(work, None) is None:
            raise WorkLimitError

    possible = Possibility(problem, *extremes(problem, task, derivable), spend)
    with suppress(WorkLimitError):
        for part in parts:
            if lacks := possible.lacks(part, {}):
                return _describe(part, lacks[0], _Tracer(possible).trace(lacks[0]))
    names = map(task.fact_name, unreachable_goals(task))
    named = next((f" {name}" for name in names if not name.startswith(("(or ", "(or)"))), "")
    return Diagnostic("error", f"no plan exists: the goal{named} can never hold")


def extremes(problem: Problem, task: Task, derivable: Rows) -> tuple[Rows, Rows]:
    """The atoms that may ever be true, and those that always are."""
    true: dict[str, set[Arguments]] = defaultdict(set)
    always: dict[str, set[Arguments]] = defaultdict(set)
    for name, rows in problem.init.items():
        true[name], always[name] = set(rows), set(rows)
    true.update((name, set(derivable[name])) for name in problem.domain.strata)
    for fact in range(task.n_basic):  # grounding keeps the atoms that change
        if literal := task.literal(fact):
            name, args = literal.atom
            true[name].add(args)
            always[name].discard(args)
    for goal in unreachable_goals(task):
        if literal := task.literal(goal):
            (name, args), positive = literal
            if positive:
                true[name].discard(args)
            else:
                always[name].add(args)
    return true, always


class _Tracer:
    def __init__(self, possible: Possibility) -> None:
        self.possible = possible
        self.problem = possible.problem
        self._has_forbidden_steps = any(name.startswith(MATCHES) for name in self.problem.init)
        self._rules: defaultdict[str, list[Axiom]] = defaultdict(list)
        for axiom in self.problem.domain.axioms:
            self._rules[axiom.predicate].append(axiom)
        # By predicate, and whether they add it.
        self._changers: defaultdict[tuple[str, bool], list[tuple[Action, Effect, Atom]]]
        self._changers = defaultdict(list)
        for action in unstaged(self.problem.domain.actions):
            for effect in action.effects:
                for is_add, atoms in ((True, effect.adds), (False, effect.deletes)):
                    for atom in atoms:
                        self._changers[atom.predicate, is_add].append((action, effect, atom))

    def trace(self, start: Lack) -> list[str]:
        """Breadth first to a forbidden step, a literal that nothing achieves, or else a cycle."""
        came_by: dict[Lack, _Link | None] = {start: None}
        likeliest: dict[OpenLiteral, list[_Way]] = {}
        queue = deque([start])
        dead_end: list[str] = []
        with suppress(WorkLimitError):
            while queue:
                wanted = queue.popleft()
                if is_forbidding(wanted):
                    return self._chain(came_by, wanted)
                ways = [] if isinstance(wanted, str) else self._likeliest_ways(wanted)
                if isinstance(wanted, str) or not ways or not ways[0].lacks:
                    dead_end = dead_end or [*self._chain(came_by, wanted), self._root(wanted, ways)]
                    if not self._has_forbidden_steps:
                        break
                    continue
                likeliest[wanted] = ways
                for way in ways:
                    for lack in way.lacks:
                        if lack not in came_by:
                            came_by[lack] = _Link(wanted, way, lack)
                            queue.append(lack)
        if dead_end or not likeliest:
            return dead_end
        hub = _keystone(start, likeliest)
        cycle = _cycle_from(hub, likeliest)
        with suppress(WorkLimitError):
            if link := self._forgotten_way_into(cycle):
                came_by[link.lack] = link
                return [*self._chain(came_by, link.lack), self._root(link.lack, [])]
        if len(cycle) < 2:
            return [*self._chain(came_by, hub), self._root(hub, likeliest[hub])]
        first, second = cycle[:2]
        way = next(way for way in likeliest[first] if second in way.lacks)
        root = self._root(first, [way._replace(lacks=[second])])
        return [*self._chain(came_by, first), root, *_cycle_lines(cycle)]

    def _forgotten_way_into(self, cycle: list[OpenLiteral]) -> _Link | None:
        """A static fact marks a route as not meant, unless :init has none of its kind."""
        for wanted in cycle:
            for way in self._ways(wanted):
                if len(way.lacks) == 1 and self._is_never_stated(way.lacks[0]):
                    return _Link(wanted, way, way.lacks[0])
        return None

    def _is_never_stated(self, lack: Lack) -> bool:
        if isinstance(lack, str) or lack.predicate == EQUALS or not lack.positive:
            return False
        return self.possible.is_static(lack) and not self.problem.init.get(lack.predicate)

    def _likeliest_ways(self, wanted: OpenLiteral) -> list[_Way]:
        if self.possible.is_static(wanted):
            return []
        # An action that needs what it achieves explains nothing, unless there is no other.
        ways = list(self._ways(wanted))
        ways = [way for way in ways if wanted not in way.lacks] or ways
        least = min((self.possible.distance(way.lacks) for way in ways), default=None)
        ways = [way for way in ways if self.possible.distance(way.lacks) == least]
        # If each has an effect that can never be made, what they wait for is beside the point.
        if least and not least[0] and all(way.undefined_effect for way in ways):
            return [way._replace(lacks=[]) for way in ways]
        return ways

    def _ways(self, wanted: OpenLiteral) -> Iterator[_Way]:
        possible = self.possible
        for axiom in self._rules[wanted.predicate]:
            head, types = names_of(axiom.parameters), dict(axiom.parameters)
            if (binding := possible.unify(head, wanted.args, types, {})) is not None:
                yield _Way("", possible.lacks(axiom.condition, binding, wanted.positive))
        for action, effect, atom in self._changers[wanted.predicate, wanted.positive]:
            types = dict(action.parameters + effect.parameters)
            condition = And((action.precondition, effect.condition))
            yield from self._instances(action, condition, types, atom, wanted)

    def _instances(
        self,
        action: Action,
        condition: Condition,
        types: dict[str, tuple[str, ...]],
        effect: Atom,
        wanted: OpenLiteral,
    ) -> Iterator[_Way]:
        possible = self.possible
        start = possible.unify(effect.args, wanted.args, types, {})
        if start is None:
            return
        atoms = required_atoms(condition)
        call = Atom(action.name, names_of(action.parameters), action.position)
        if unmatched := possible.unmatched(atoms, start):
            yield _Way(show_condition(call, start), unmatched)
            return
        for binding in islice(possible.bindings(atoms, types, start), BINDINGS_TRIED):
            lacks = possible.lacks(condition, binding)
            undefined = possible.numbers.undefined_effect(action, binding)
            yield _Way(show_condition(call, binding), lacks, undefined)

    def _chain(self, came_by: dict[Lack, _Link | None], last: Lack) -> list[str]:
        lines = []
        while link := came_by[last]:
            lines.append(_blocked(*link))
            last = link.wanted
        lines.reverse()
        if (hidden := len(lines) - 2 * LINKS_AT_EACH_END) > 1:
            lines[LINKS_AT_EACH_END:-LINKS_AT_EACH_END] = [f"... and so on, {hidden} more times"]
        return lines

    def _root(self, lack: Lack, ways: list[_Way]) -> str:
        if isinstance(lack, str) or lack.predicate == EQUALS:
            return self.possible.reasons.get(str(lack), f"{lack} is false in every state")
        if lack.predicate in self.problem.domain.strata:
            if ways and ways[0].lacks:
                return f"{_blocked(lack, ways[0], ways[0].lacks[0])}, which is out of reach too"
            return f"{lack.atom} is {'never' if lack.positive else 'always'} derived"
        verb = "add" if lack.positive else "delete"
        start = f"{lack.atom} is {'not ' * lack.positive}in :init"
        if any(term[0] == "?" for term in lack.args):
            start = f":init has no fact of the form {lack.atom}"
        if not ways:
            return f"{start}, and no action {verb}s it"
        way = ways[0]
        if way.lacks:
            obstacle = f"lacks {way.lacks[0]}, which is out of reach too"
        elif way.undefined_effect:
            obstacle = way.undefined_effect
        else:
            obstacle = "its conditions never hold together" if lack.positive else "never gets to"
        return f"{start}; {way.name} would {verb} it, but {obstacle}"


def _keystone(goal: Lack, ways: dict[OpenLiteral, list[_Way]]) -> OpenLiteral:
    """Of literals that wait for each other, the likeliest to be missing from :init."""
    waiting: defaultdict[Lack, list[tuple[OpenLiteral, _Way]]] = defaultdict(list)
    for wanted in ways:
        for way in ways[wanted]:
            for lack in way.lacks:
                waiting[lack].append((wanted, way))

    def merit(first: OpenLiteral) -> tuple[bool, bool, int, int]:
        free: set[Lack] = {first}
        pending = [first]
        while pending:
            for wanted, way in waiting[pending.pop()]:
                if wanted not in free and free.issuperset(way.lacks):
                    free.add(wanted)
                    pending.append(wanted)
        is_on_cycle = any(free.issuperset(way.lacks) for way in ways[first])
        # A fact about few objects, such as a free hand, is the easiest to forget.
        return is_on_cycle, goal in free, -len(first.args), len(free)

    most_wanted = sorted(ways, key=lambda lack: -len({wanted for wanted, _ in waiting[lack]}))
    return max(most_wanted[:KEYSTONES_TRIED], key=merit)


def _cycle_from(hub: OpenLiteral, ways: dict[OpenLiteral, list[_Way]]) -> list[OpenLiteral]:
    """A shortest cycle through the hub, or else through the first that the hub leads into."""

    def needs(wanted: OpenLiteral) -> list[OpenLiteral]:
        lacks = (lack for way in ways[wanted] for lack in way.lacks)
        return [lack for lack in lacks if isinstance(lack, OpenLiteral) and lack in ways]

    def shortest(first: OpenLiteral) -> list[OpenLiteral]:
        needed_by: dict[OpenLiteral, OpenLiteral] = {}
        queue = [first]
        for wanted in queue:
            for lack in needs(wanted):
                if lack not in needed_by:
                    needed_by[lack] = wanted
                    queue.append(lack)
        cycle = [needed_by[first]] if first in needed_by else []
        while cycle and cycle[-1] != first:
            cycle.append(needed_by[cycle[-1]])
        return cycle[::-1]

    walked, last = set(), hub
    while last not in walked and needs(last):
        walked.add(last)
        last = needs(last)[0]
    return shortest(hub) or shortest(last)


def _cycle_lines(cycle: list[OpenLiteral]) -> list[str]:
    links = [str(cycle[0]), *(f"-> {literal}" for literal in [*cycle[1:], cycle[0]])]
    title = f"these {len(cycle):,} form a cycle, in which each waits for the next:"
    return [title, *(f"  {line}" for line in packed(links, CYCLE_WIDTH))]


def _blocked(wanted: OpenLiteral, way: _Way, lack: Lack) -> str:
    if not way.name:
        rule = "would derive" if wanted.positive else "would stop deriving"
        return f"a rule {rule} {wanted.atom}, but lacks {lack}"
    verb = "add" if wanted.positive else "delete"
    obstacle = "is forbidden" if is_forbidding(lack) else f"lacks {lack}"
    return f"{way.name} would {verb} {wanted.atom}, but {obstacle}"


def _describe(goal: Condition, lack: Lack, reasons: list[str]) -> Diagnostic:
    shown = show_condition(goal, {})
    if shown != str(lack):
        reasons = [f"it lacks {lack}", *reasons]
    if len(shown) > LONGEST_GOAL:
        shown = f"{shown[:LONGEST_GOAL]} ..."
    message = "\n  ".join([f"no plan exists: the goal {shown} can never hold", *reasons])
    place = next((leaf.position[:2] for leaf, _ in leaves(goal)), (None, None))
    return Diagnostic("error", message, *place)
