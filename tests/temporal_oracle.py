"""PDDL 2.1's temporal semantics by brute force: a checker of schedules, and a search on a grid."""

import heapq
from fractions import Fraction
from itertools import combinations, count, permutations
from typing import NamedTuple

from oracle import ADDITIVE, OPERATOR_OF, STEPS, Semantics, TooManyStates, calculate, functions_in

from goalward.frontend.model import (
    DURATION,
    And,
    Atom,
    Comparison,
    DurativeAction,
    FunctionTerm,
    Not,
    Operation,
    Or,
    Snap,
)
from goalward.frontend.schedule import TimedStep, makespan
from goalward.frontend.walking import all_actions, updates_of

TOLERANCE = Fraction(1, 1000)
SLACK = Fraction(1, 10_000)
TICK = Fraction(1, 2)
TRUE = And(())


class Invalid(Exception):
    pass


class World(NamedTuple):
    state: frozenset
    # The steps that have started but not ended, each with the spanning effects that it may still
    # have, as (index, binding).
    running: tuple = ()


class Deed(NamedTuple):
    """What a start, an end, an instant step or a timed effect reads and writes."""

    reads: set
    adds: set
    deletes: set
    updates: list  # of (kind, value's name, amount)
    whens: list  # of (condition, binding, whether it holds)
    duration: object


class TemporalOracle(Semantics):
    """Action names must be distinct."""

    def __init__(self, problem):
        super().__init__(problem)
        domain = problem.domain
        self.actions = {each.name: each for each in (*domain.actions, *domain.durative_actions)}
        self.last_timed = max((timed.time for timed in problem.timed), default=0)
        self.inexact = {DURATION}  # the functions whose values come from it
        for _ in domain.functions:
            for _, target, amount, _ in updates_of(all_actions(domain)):
                self.inexact |= {target.name} if functions_in(amount) & self.inexact else set()
        self.inexact.remove(DURATION)

    def check(self, steps):
        """The metric of a valid schedule, or its length if there is none. Raises Invalid."""
        steps = [each if self.lasts(each) else each._replace(duration=None) for each in steps]
        if any(
            s.start < 0 or (self.lasts(s) and (s.duration is None or s.duration < 0)) for s in steps
        ):
            raise Invalid("times")
        own = {time for step in steps for time in (step.start, step.end)}
        times = sorted(own | {timed.time for timed in self.problem.timed})
        world = last = World(self.initial)
        while times:
            now = [time for time in times if time <= times[0] + TOLERANCE / 10]
            world = self.advance(world, now, [step for step in steps if step.start in now])
            last = world if own.intersection(now) else last
            times = times[len(now) :]
        if not self.is_true(self.problem.goal, world.state, {}):
            raise Invalid("goal")
        if self.problem.metric is None:
            return len(steps)
        values = self.values(last.state) | {STEPS: makespan(steps)}
        if (metric := self.number(self.problem.metric.expression, values, {})) is None:
            raise Invalid("metric")
        return metric

    def accepts(self, steps):
        try:
            self.check(steps)
        except Invalid:
            return False
        return True

    def lasts(self, step):
        return isinstance(self.actions[step.name], DurativeAction)

    def binding(self, step):
        names = [parameter.name for parameter in self.actions[step.name].parameters]
        return dict(zip(names, step.arguments, strict=True))

    def holds(self, condition, state, values, binding):
        truth = super().holds(condition, state, values, binding)
        is_loose = isinstance(condition, Comparison) and "=" in condition.operator
        if truth is False and is_loose and functions_in(condition) & self.inexact:
            left, right = (
                self.number(e, values, binding) for e in (condition.left, condition.right)
            )
            return abs(left - right) <= values.get("slack", SLACK)
        return truth

    def is_true(self, condition, state, binding, duration=None, slack=SLACK):
        values = self.values(state) | {f"({DURATION})": duration, "slack": slack}
        return self.holds(condition, self.with_derived(state), values, binding)

    def advance(self, world, now, starting):
        """The world after one happening, which covers the times in `now`."""
        state = world.state
        running = [*world.running]
        deeds = [
            self.deed(state, Snap((), TRUE, (timed.effect,)), {})
            for timed in self.problem.timed
            if timed.time in now
        ]
        for step in starting:
            deeds.append(self.start(state, step))
            if self.lasts(step):
                running.append((step, self.spans_begun(state, step)))
        for step, spans in running:
            if step.end in now:
                action = self.actions[step.name]
                earned = [(action.spanning[index].effect, dict(bound)) for index, bound in spans]
                deeds.append(
                    self.deed(state, action.end, self.binding(step), step.duration, earned)
                )
        if any(self.disturbs(state, *pair) for pair in permutations(deeds, 2)):
            raise Invalid("interference")
        after = self.after(state, deeds)
        return World(
            after, tuple(self.kept(after, *run) for run in running if run[0].end not in now)
        )

    def start(self, state, step):
        action, binding = self.actions[step.name], self.binding(step)
        if not self.lasts(step):
            return self.deed(state, Snap((), action.precondition, action.effects), binding)
        deed = self.deed(state, action.start, binding, step.duration)
        for span in action.spanning:
            for inner in self.bindings(span.effect.parameters, binding):
                deed.reads.update(self.mentioned(span.at_start, inner))
        return deed

    def spans_begun(self, state, step):
        return tuple(
            (index, tuple(inner.items()))
            for index, span in enumerate(self.actions[step.name].spanning)
            for inner in self.bindings(span.effect.parameters, self.binding(step))
            if self.is_true(span.at_start, state, inner, step.duration)
        )

    def kept(self, state, step, spans):
        action = self.actions[step.name]
        if not self.is_true(action.invariant, state, self.binding(step), step.duration, 0):
            raise Invalid("invariant")
        return step, tuple(
            (index, bound)
            for index, bound in spans
            if self.is_true(action.spanning[index].over_all, state, dict(bound), step.duration, 0)
        )

    def deed(self, state, snap, binding, duration=None, earned=()):
        full, values = self.with_derived(state), self.values(state) | {f"({DURATION})": duration}
        if not self.holds(snap.condition, full, values, binding):
            raise Invalid("condition")
        for bound in snap.duration:
            if not fits(duration, bound.operator, self.number(bound.right, values, binding)):
                raise Invalid("duration")
        reads = self.mentioned(And((snap.condition, *snap.duration)), binding)
        deed = Deed(reads, set(), set(), [], [], duration)
        cases = [(e, inner) for e in snap.effects for inner in self.bindings(e.parameters, binding)]
        for effect, inner in (*cases, *earned):
            fires = self.holds(effect.condition, full, values, inner)
            if fires is None:
                raise Invalid("effect")
            deed.whens.append((effect.condition, inner, fires))
            if fires:
                reads |= self.mentioned(effect.condition, inner)
                deed.adds.update(self.atom(atom, inner) for atom in effect.adds)
                deed.deletes.update(self.atom(atom, inner) for atom in effect.deletes)
                for kind, target, amount, _ in effect.updates:
                    reads |= self.mentioned(amount, inner)
                    number = self.number(amount, values, inner)
                    deed.updates.append((kind, self.term(target, inner), number))
        return deed

    def mentioned(self, node, binding, expanding=()):
        """Every atom and value in a condition or an expression, and in the rules behind it."""
        if isinstance(node, FunctionTerm):
            return {self.term(node, binding)}
        if isinstance(node, Atom):
            atom = self.atom(node, binding)
            cases = [
                (axiom.condition, inner)
                for axiom in self.problem.domain.axioms
                for inner in self.bindings(axiom.parameters, {})
                if self.text(axiom.predicate, inner.values()) == atom and atom not in expanding
            ]
            return {atom}.union(*(self.mentioned(*case, (*expanding, atom)) for case in cases))
        if isinstance(node, int | Fraction):
            cases = []
        elif isinstance(node, Comparison):
            cases = [(node.left, binding), (node.right, binding)]
        elif isinstance(node, Operation):
            cases = [(operand, binding) for operand in node.operands]
        elif isinstance(node, And | Or):
            cases = [(part, binding) for part in node.parts]
        else:
            parameters = () if isinstance(node, Not) else node.parameters
            cases = [(node.part, inner) for inner in self.bindings(parameters, binding)]
        return set().union(*(self.mentioned(*case, expanding) for case in cases))

    def disturbs(self, state, one, other):
        written = one.adds | one.deletes | {name for _, name, _ in one.updates}
        if written & other.reads or one.adds & other.deletes:
            return True
        whens = [when for when in other.whens if when[0] != TRUE]
        return any(
            self.is_true(condition, self.after(state, [one]), binding, other.duration) != fires
            for condition, binding, fires in whens
        )

    def after(self, state, deeds):
        values = self.values(state)
        updates = [update for deed in deeds for update in deed.updates]
        for one, other in combinations(updates, 2):
            if one[1] == other[1] and not {one[0], other[0]} <= ADDITIVE:
                raise Invalid("interference")
        for kind, name, amount in updates:
            operands = [values.get(name), amount]
            values[name] = amount if kind == "assign" else calculate(OPERATOR_OF[kind], operands)
            if values[name] is None:
                raise Invalid("effect")
        atoms = {each for each in state if isinstance(each, str)}
        atoms = atoms.difference(*(deed.deletes for deed in deeds))
        atoms = atoms.union(*(deed.adds for deed in deeds))
        return frozenset(atoms | (values.items() - self.first_values.items()))

    def startable(self, world, time, longest=6):
        """The steps whose start holds, with each duration on the grid. None overlaps itself."""
        busy = {step.action for step, _ in world.running}
        values = self.values(world.state)
        for name, action in self.actions.items():
            for binding in self.bindings(action.parameters, {}):
                step = TimedStep(time, name, tuple(binding.values()), None)
                options = [step]
                if self.lasts(step):
                    durations = [TICK * n for n in range(1, int(longest / TICK) + 1)]
                    for bound in action.start.duration:
                        limit = self.number(bound.right, values, binding)
                        durations = [
                            each for each in durations if fits(each, bound.operator, limit)
                        ]
                    options = [step._replace(duration=each) for each in durations]
                for option in options if step.action not in busy else ():
                    try:
                        self.start(world.state, option)
                    except Invalid:
                        continue
                    yield option

    def search(self, max_worlds=500, together=2):
        """A valid schedule with all its times on the grid, or None if there is none.

        Up to `together` steps start at once. Timed effects must be on the grid too. Those worlds
        come first that have the fewest steps and unmet goals. Raises TooManyStates.
        """
        goal = self.problem.goal
        goals = goal.parts if isinstance(goal, And) else (goal,)
        order, seen, expanded = count(), set(), 0
        queue = [(0, next(order), 0, World(self.initial), ())]
        while queue:
            _, _, time, world, steps = heapq.heappop(queue)
            if not world.running and self.accepts(steps):
                return list(steps)
            if (expanded := expanded + 1) > max_worlds:
                raise TooManyStates
            options = list(self.startable(world, time))
            for starting in (c for n in range(together + 1) for c in combinations(options, n)):
                if len({step.action for step in starting}) < len(starting):
                    continue
                try:
                    after = self.advance(world, [time], starting)
                except Invalid:
                    continue
                left = frozenset((s._replace(start=s.start - time), x) for s, x in after.running)
                if (key := (after.state, left, min(time, self.last_timed))) not in seen:
                    seen.add(key)
                    longer = *steps, *starting
                    lacking = sum(not self.is_true(part, after.state, {}) for part in goals)
                    rank = lacking + len(longer)
                    heapq.heappush(queue, (rank, -next(order), time + TICK, after, longer))
        return None

    def walk(self, rng, length):
        """A random schedule on the grid that can be carried out, and the world after it.

        It has at most `length` steps, and ends after the last timed effect.
        """
        for _ in range(3):
            world, time, steps = World(self.initial), 0, []
            while world.running or time <= self.last_timed or (len(steps) < length and time < 12):
                is_eager = len(steps) < length and rng.random() < 0.6
                options = list(self.startable(world, time)) if is_eager else []
                rng.shuffle(options)
                options.sort(key=lambda step: sum(step.name == each.name for each in steps))
                for starting in (*([step] for step in options), []):
                    try:
                        world = self.advance(world, [time], starting)
                    except Invalid:
                        continue
                    steps += starting
                    break
                else:
                    break
                time += TICK
            else:
                return steps, world
        return self.walk(rng, length - 1)


def fits(duration, operator, bound):
    if bound is None:
        return False
    if operator == "=":
        return abs(duration - bound) < TOLERANCE
    return duration <= bound + TOLERANCE if operator == "<=" else duration >= bound - TOLERANCE
