"""Small random temporal tasks, each a function of its seed, and schedules that are nearly right."""

import random
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from random_tasks import applied, parse
from temporal_oracle import TemporalOracle

from goalward.frontend.model import Problem
from goalward.frontend.printing import show_number

FEATURES = (
    "overlap",  # a fact that holds only while one action runs, and that others need
    "invariants",
    "negation",
    "numbers",
    "duration-effects",
    "inequalities",
    "whens",
    "spanning",
    "quantifiers",
    "derived",
    "instant",
    "windows",
    "deadlines",
    "timed-values",
)
OBJECTS = ("o1", "o2")
FACTS = ("(p0)", "(p1)", "(p2)", "(p3)", "(p4)")
DEEDS = ("(did0)", "(did1)", "(did2)", "(did3)")
TIMES = ("at start", "over all", "over all", "at end")
METRICS = ("", "minimize (total-time)", "minimize (total-time)")
NUMERIC_METRICS = (
    "minimize (+ (total-time) (* 2 (spent)))",
    "minimize (spent)",
    "maximize (- (level) (* 10 (total-time)))",
)
DECLARATIONS = """(:requirements :adl :fluents :durative-actions :duration-inequalities
  :timed-initial-literals :derived-predicates)
(:types thing) (:constants o1 o2 - thing)
(:predicates (p0) (p1) (p2) (p3) (p4) (q0 ?a - thing) (q1 ?a - thing) (big ?a - thing)
  (did0) (did1) (did2) (did3) (lit) (open) (early) (ready))
(:functions (level) (stock) (spent) (size ?a - thing))"""


class TemporalCase(NamedTuple):
    domain: str
    problem: str
    task: Problem
    features: frozenset
    walk: list  # steps that can be carried out
    is_planted: bool  # the goal was chosen so that the walk is a plan


@lru_cache(maxsize=64)
def temporal_case(seed, among=FEATURES):
    """Three in four are planted. The others have a random goal, and are often unsolvable."""
    rng = random.Random(seed)
    share = rng.choice([0.15, 0.3, 0.5])
    features = frozenset(each for each in among if rng.random() < share)
    is_planted = rng.random() < 0.75
    while True:
        writer = _Writer(rng, features)
        domain, init = writer.domain(), writer.init()
        oracle = TemporalOracle(parse(domain, _problem(init, [], "")))
        walk, world = oracle.walk(rng, rng.randint(3, 7))
        goal = writer.goal_met(oracle, world.state) if is_planted else writer.any_goal()
        problem = _problem(init, goal, rng.choice(METRICS + NUMERIC_METRICS * writer.has_numbers))
        task = parse(domain, problem)
        if len({step.name for step in walk}) > 1 and not TemporalOracle(task).accepts([]):
            return TemporalCase(domain, problem, task, features, walk, is_planted)


def _problem(init, goal, metric):
    return (
        f"(define (problem p) (:domain d)\n(:init {' '.join(init)})\n"
        f"(:goal {applied('and', goal)}) {metric and f'(:metric {metric})'})\n"
    )


class _Writer:
    def __init__(self, rng, features):
        self.rng, self.features = rng, features
        self.has_numbers = bool(features & {"numbers", "duration-effects", "timed-values"})
        self.facts = [*FACTS, *(f"(q{n} {name})" for n in (0, 1) for name in OBJECTS)]
        self.local = FACTS  # the atoms that the action in hand may use

    def uses(self, feature, chance=0.5):
        return feature in self.features and self.rng.random() < chance

    def some(self, make, *counts):
        return [make() for _ in range(self.rng.choice(counts))]

    def domain(self):
        rng = self.rng
        rules = [self.durative(f"a{n}", n) for n in range(rng.randint(2, 4))]
        if "instant" in self.features:
            rules += [self.instant(f"i{n}") for n in range(rng.randint(1, 2))]
        if "derived" in self.features:
            body = applied(rng.choice(["and", "or"]), rng.sample(self.facts, 2))
            rules.insert(0, f"(:derived (ready) {body})")
        return "\n".join([f"(define (domain d) {DECLARATIONS}", *rules]) + ")\n"

    def parameters(self):
        is_lifted = self.rng.random() < 0.35
        self.local = (*FACTS, *("(q0 ?a)", "(q1 ?a)") * 2 * is_lifted)
        return "?a - thing" * is_lifted

    def instant(self, name):
        return (
            f"(:action {name} :parameters ({self.parameters()})\n"
            f"  :precondition {applied('and', self.some(self.condition, 0, 1, 2))}\n"
            f"  :effect {applied('and', self.changes(1, 2))})"
        )

    def durative(self, name, number):
        rng, parameters = self.rng, self.parameters()
        conditions = [f"(at start {each})" for each in self.some(self.condition, 0, 1, 1, 2)]
        conditions += [f"(at end {each})" for each in self.some(self.condition, 0, 0, 0, 1)]
        if self.uses("invariants", 0.7):
            conditions.append(f"(over all {self.condition()})")
        start, end = self.changes(0, 0, 1), self.changes(1, 1, 2)
        if rng.random() < 0.3:  # it holds a resource, or uses one up
            held = rng.choice(self.local)
            conditions.append(f"(at start {held})")
            start.append(f"(not {held})")
            end += [held] * (rng.random() < 0.7)
        rng.choice([start, end, end, end]).append(f"(did{number})")  # so that plans are longer
        if number and rng.random() < 0.4:
            conditions.append(f"({rng.choice(TIMES)} (did{rng.randrange(number)}))")
        is_envelope = "overlap" in self.features and number == 0
        if is_envelope:
            start.append("(lit)")
            end.append("(not (lit))")
        for feature, fact in ("overlap", "(lit)"), ("windows", "(open)"), ("deadlines", "(early)"):
            if not is_envelope and self.uses(feature, 0.6):
                conditions.append(f"({rng.choice(TIMES)} {fact})")
        if self.uses("duration-effects", 0.6):
            kind, rate = rng.choice(["increase", "increase", "decrease"]), rng.choice([1, 2])
            rng.choice([start, end, end]).append(f"({kind} (level) (* ?duration {rate}))")
        if self.has_numbers:
            end.append(f"(increase (spent) {rng.randint(0, 3)})")
        effects = [f"(at start {each})" for each in start] + [f"(at end {each})" for each in end]
        return (
            f"(:durative-action {name} :parameters ({parameters})\n"
            f"  :duration {self.duration(parameters, 2 * is_envelope)}\n"
            f"  :condition {applied('and', conditions)}\n"
            f"  :effect {applied('and', [*effects, *self.timed_whens()])})"
        )

    def duration(self, parameters, extra):
        rng, length = self.rng, self.rng.randint(1, 4) + extra
        if self.uses("inequalities"):
            upper = "(+ 1 (stock))" if self.uses("numbers", 0.3) else length + 1
            return f"(and (>= ?duration {rng.choice([1, length])}) (<= ?duration {upper}))"
        if self.uses("numbers", 0.25):
            return "(= ?duration (+ 1 (/ (stock) 2)))"
        return f"(= ?duration {'(size ?a)' if parameters and rng.random() < 0.5 else length})"

    def literal(self):
        atom = self.rng.choice(self.local)
        return f"(not {atom})" if self.uses("negation", 0.35) else atom

    def condition(self):
        rng = self.rng
        if self.has_numbers and rng.random() < 0.35:
            operator = rng.choice([">=", ">=", "<=", ">", "<"])
            bound = rng.randint(0, 3) + 3 * ("<" in operator)
            return f"({operator} {rng.choice(['(level)', '(stock)'])} {bound})"
        if self.uses("quantifiers", 0.35):
            return rng.choice(
                [
                    f"(exists (?b - thing) (q{rng.randint(0, 1)} ?b))",
                    f"(forall (?b - thing) (imply (big ?b) (q{rng.randint(0, 1)} ?b)))",
                    f"(or {self.literal()} {self.literal()})",
                ]
            )
        return "(ready)" if self.uses("derived", 0.3) else self.literal()

    def change(self):
        atom = self.rng.choice(self.local)
        return f"(not {atom})" if self.rng.random() < 0.25 else atom

    def changes(self, *counts):
        rng, effects = self.rng, self.some(self.change, *counts)
        if self.uses("numbers", 0.4):  # the stock is never negative, as durations depend on it
            amount = rng.choice(["1", "2", "(stock)"])
            updates = [f"(increase (level) {amount})", f"(decrease (level) {amount})"]
            updates += ["(increase (stock) 1)", f"(assign (stock) {rng.randint(0, 4)})"]
            effects.append(rng.choice(updates))
        return effects

    def timed_whens(self):
        rng = self.rng
        if self.uses("whens"):
            time = rng.choice(["at start", "at end"])
            yield f"(when ({time} {self.condition()}) ({time} {self.change()}))"
        if self.uses("quantifiers", 0.3):
            effect = f"(at end {rng.choice(['(q1 ?b)', '(not (q1 ?b))'])})"
            if self.uses("spanning"):
                effect = f"(when (at start (q0 ?b)) {effect})"
            elif self.uses("whens"):
                effect = f"(when (at end (q0 ?b)) {effect})"
            yield f"(forall (?b - thing) {effect})"
        if self.uses("spanning"):
            times = rng.sample(["at start", "over all"], rng.randint(1, 2))
            times += ["at end"] * (rng.random() < 0.3)
            condition = applied("and", [f"({time} {self.condition()})" for time in times])
            yield f"(when {condition} (at end {self.change()}))"

    def init(self):
        rng = self.rng
        init = [fact for fact in self.facts if rng.random() < 0.45] + ["(big o1)"]
        init += [f"(= (size {name}) {rng.randint(1, 4)})" for name in OBJECTS]
        init += [f"(= ({name}) {rng.randint(0, 4)})" for name in ("level", "stock", "spent")]
        if "windows" in self.features:
            time = 0
            for _ in range(rng.randint(1, 2)):
                opens, time = time + rng.randint(1, 3), time + rng.randint(4, 8)
                init += [f"(at {opens} (open))", f"(at {time} (not (open)))"]
            if rng.random() < 0.3:
                self.local = self.facts
                init.append(f"(at {rng.randint(0, 9)} {self.change()})")
        if "deadlines" in self.features:
            init += ["(early)", f"(at {rng.randint(3, 9)} (not (early)))"]
        if "timed-values" in self.features:
            name = rng.choice(["level", "stock"])
            init.append(f"(at {rng.randint(1, 6)} (= ({name}) {rng.randint(0, 6)}))")
        return init

    def goal_met(self, oracle, state):
        """Mostly of what has changed on the way to the state."""
        rng = self.rng
        changed = [fact for fact in self.facts if fact in state - oracle.initial]
        if "negation" in self.features or not changed:
            changed += [f"(not {fact})" for fact in self.facts if fact in oracle.initial - state]
        goal = rng.sample(changed, min(len(changed), rng.randint(2, 4)))
        goal += [
            fact for fact in self.facts if fact in state & oracle.initial and rng.random() < 0.4
        ]
        goal += [fact for fact in DEEDS if fact in state and rng.random() < 0.8]
        first, last = oracle.first_values["(level)"], oracle.values(state)["(level)"]
        if first != last and rng.random() < 0.7:
            operator = rng.choice([">=" if last > first else "<="] * 3 + ["="])
            goal.append(f"({operator} (level) {show_number(last)})")
        return goal

    def any_goal(self):
        return self.rng.sample(FACTS + DEEDS[:2], self.rng.randint(2, 5))


def corrupted(steps, rng):
    """The schedule with one random change, which may or may not spoil it."""
    steps = list(steps)
    if not steps:
        return steps
    index, other = rng.randrange(len(steps)), rng.choice(steps)
    step = steps[index]
    nudge = rng.choice([-1, 1]) * Fraction(rng.choice(["0.00005", "0.0004", "0.002", "0.5", "3"]))
    meeting = rng.choice([other.start, other.end]) - rng.choice([0, step.duration or 0])
    swapped = rng.choice([each for each in steps if each.name == step.name]).arguments
    column = rng.randrange(len(swapped) + 1)
    steps[index : index + 1] = rng.choice(
        [
            [],
            [step, step._replace(start=max(meeting, 0))],
            [step._replace(start=max(step.start + nudge, 0))],
            [step._replace(start=max(step.start - Fraction(1, 1000), 0))],
            [step._replace(start=max(meeting, 0))],
            [step._replace(start=max(meeting + nudge, 0))],
            [step._replace(duration=step.duration and max(step.duration + nudge, 0))],
            [step._replace(arguments=step.arguments[:column] + swapped[column:])],
        ]
    )
    return steps
