"""The validator's queries against evaluation by brute force, on random ADL tasks with axioms."""

import random
from itertools import product

import pytest
from courier import read
from hypothesis import settings

from goalward.frontend.model import And, Atom, Exists, Not, Or
from goalward.validation import derivation
from goalward.validation.simulation import Simulation, ground

OBJECTS = ["a", "b", "c"]
TYPES = ["object", "object", "wide", "narrow", "other", "none", "(either narrow other)"]
BASIC = {"p": 0, "q": 1, "r": 2, "s": 3}
LAYERS = [{"d": 2, "e": 1}, {"f": 1, "g": 0}]
DERIVED = LAYERS[0] | LAYERS[1]


class Writer:
    def __init__(self, rng):
        self.rng = rng

    def variables(self, count):
        names = self.rng.sample(["?x", "?y", "?z"], count)  # few, so that they shadow each other
        return names, " ".join(f"{name} - {self.rng.choice(TYPES)}" for name in names)

    def atom(self, arities, scope):
        name = self.rng.choice(list(arities))
        return f"({name} {' '.join(self.rng.choices(scope * 3 + OBJECTS, k=arities[name]))})"

    def condition(self, scope, plain, negated, depth=3):
        """`plain` and `negated` are the predicates allowed under even and odd negations."""
        kinds = ["atom", "not", "and", "and", "or", "imply", "exists", "forall"]
        kind = self.rng.choice(kinds) if depth else "atom"
        if kind == "atom":
            return self.atom(plain | {"=": 2}, scope)
        if kind in ("exists", "forall"):
            names, declared = self.variables(self.rng.randint(1, 2))
            body = self.condition(scope + names, plain, negated, depth - 1)
            return f"({kind} ({declared}) {body})"
        count = {"not": 0, "imply": 1}.get(kind, self.rng.choice([0, 1, 2, 2, 2, 3]))
        parts = [self.condition(scope, plain, negated, depth - 1) for _ in range(count)]
        if kind in ("not", "imply"):
            parts.insert(0, self.condition(scope, negated, plain, depth - 1))
        return f"({kind} {' '.join(parts)})"

    def effect(self, scope, depth=3):
        kind = self.rng.choice(["and", "when", "forall"]) if depth else "literal"
        if kind == "and":
            return f"(and {self.effect(scope, depth - 1)} {self.effect(scope, depth - 1)})"
        if kind == "when":
            condition = self.condition(scope, BASIC | DERIVED, BASIC | DERIVED, 2)
            return f"(when {condition} {self.effect(scope, depth - 1)})"
        if kind == "forall":
            names, declared = self.variables(1)
            return f"(forall ({declared}) {self.effect(scope + names, depth - 1)})"
        return self.rng.choice(["{}", "(not {})"]).format(self.atom(BASIC, scope))

    def task(self):
        parts, below = [], BASIC
        for layer in LAYERS:
            for name, arity in [*layer.items()] * 2:
                names, declared = self.variables(arity)
                body = self.condition(names, self.rng.choice([below, {}]) | layer, below)
                parts.append(f"(:derived ({name} {declared}) {body})")
            below = below | layer
        for number in range(4):
            names, declared = self.variables(self.rng.randint(0, 2))
            parts.append(
                f"(:action act{number} :parameters ({declared}) :effect {self.effect(names)}"
                f" :precondition {self.condition(names, below, below, 2)})"
            )
        predicates = " ".join(f"({name}{' ?v' * arity})" for name, arity in below.items())
        init = " ".join(self.atom(BASIC, []) for _ in range(15))
        return read(
            "(define (domain d) (:types narrow - wide other none) (:predicates "
            f"{predicates}) (:constants a - narrow b - wide c - other) {' '.join(parts)})",
            f"(define (problem p) (:domain d) (:init {init}) (:goal (and)))",
        )[0]


def bindings(task, parameters, outer):
    choices = [sorted({o for t in types for o in task.members[t]}) for _, types in parameters]
    for values in product(*choices):
        yield outer | dict(zip([name for name, _ in parameters], values, strict=True))


def holds(task, state, condition, binding):
    if isinstance(condition, Atom):
        args = ground(condition, binding)
        return (
            args[0] == args[1] if condition.predicate == "=" else fact(condition, binding) in state
        )
    if isinstance(condition, Not):
        return not holds(task, state, condition.part, binding)
    if isinstance(condition, And | Or):
        results = (holds(task, state, part, binding) for part in condition.parts)
    else:
        inner = bindings(task, condition.parameters, binding)
        results = (holds(task, state, condition.part, each) for each in inner)
    return any(results) if isinstance(condition, Or | Exists) else all(results)


def fact(atom, binding):
    return atom.predicate, ground(atom, binding)


def with_derived(task, basic):
    state = set(basic)
    for layer in LAYERS:
        size = None
        while size != len(state):
            size = len(state)
            for axiom in (axiom for axiom in task.domain.axioms if axiom.predicate in layer):
                for binding in bindings(task, axiom.parameters, {}):
                    if holds(task, state, axiom.condition, binding):
                        state.add((axiom.predicate, tuple(binding.values())))
    return state


def successor(task, state, action, binding):
    adds, deletes = set(), set()
    for effect in action.effects:
        for inner in bindings(task, effect.parameters, binding):
            if holds(task, state, effect.condition, inner):
                adds.update(fact(atom, inner) for atom in effect.adds)
                deletes.update(fact(atom, inner) for atom in effect.deletes)
    return with_derived(task, {each for each in state - deletes if each[0] in BASIC} | adds)


@pytest.mark.parametrize("share", [derivation.MOST_REVISED, 1])
def test_random_walks_agree_with_brute_force(share, monkeypatch):
    monkeypatch.setattr(derivation, "MOST_REVISED", share)
    changes = 0
    for seed in range(3 * settings().max_examples):
        rng = random.Random(seed)
        task = Writer(rng).task()
        simulation = Simulation(task)
        state = with_derived(task, {(name, row) for name in task.init for row in task.init[name]})
        steps = [
            (a, each) for a in task.domain.actions for each in bindings(task, a.parameters, {})
        ]
        for action, binding in rng.sample(steps, min(8, len(steps))):
            applicable = holds(task, state, action.precondition, binding)
            assert applicable != any(simulation.false_parts(action.precondition, binding)), seed
            changed = simulation.changes(action, tuple(binding.values()))
            assert (changed is not None) == applicable, seed
            if applicable:
                simulation.flip(changed)
                before, state = state, successor(task, state, action, binding)
                changes += before != state
            if rng.random() < 0.5:  # derived atoms must also be right after going unread
                for name, arity in (BASIC | DERIVED).items():
                    for args in product(OBJECTS, repeat=arity):
                        found = simulation.holds(Atom(name, args, None), {})
                        assert found == ((name, args) in state), seed
    assert changes > 50
