"""Reads exported tasks back, strictly and by their documents alone, and steps through them."""

import json
import math
from collections import defaultdict
from fractions import Fraction


class Sas:
    """A state is a tuple of values, derived ones included."""

    def __init__(self, text):
        self.lines = iter(text.splitlines())
        self.expect("begin_version", "3", "end_version", "begin_metric")
        self.has_costs = self.number()
        self.expect("end_metric")
        self.layers, self.names = zip(*self.several("variable", self.variable), strict=True)
        self.groups = self.several("mutex_group", self.pairs)
        self.expect("begin_state")
        self.defaults = [self.number() for _ in self.names]
        self.expect("end_state", "begin_goal")
        self.goal = self.condition(self.pairs())
        self.expect("end_goal")
        self.operators = self.several("operator", self.operator)
        self.rules = self.several("rule", self.rule)
        assert self.goal and next(self.lines, None) is None
        self.initial = self.derive(self.defaults)

    def expect(self, *lines):
        assert tuple(next(self.lines) for _ in lines) == lines

    def numbers(self):
        return [int(word) for word in next(self.lines).split(" ")]

    def number(self):
        [number] = self.numbers()
        return number

    def pairs(self):
        return [tuple(self.numbers()) for _ in range(self.number())]

    def condition(self, pairs):
        assert pairs == sorted(dict(pairs).items())
        assert all(0 <= value < len(self.names[variable]) for variable, value in pairs)
        return dict(pairs)

    def several(self, kind, read):
        found = []
        for _ in range(self.number()):
            self.expect(f"begin_{kind}")
            found.append(read())
            self.expect(f"end_{kind}")
        return found

    def variable(self):
        next(self.lines)
        layer, size = self.number(), self.number()
        assert size == 2 or (size > 2 and layer == -1)
        return layer, [next(self.lines) for _ in range(size)]

    def operator(self):
        name, prevail = next(self.lines), self.condition(self.pairs())
        pre, effects = dict(prevail), []
        for _ in range(self.number()):
            count, *flat, variable, before, after = self.numbers()
            assert len(flat) == 2 * count and variable not in prevail
            assert self.layers[variable] == -1
            when = self.condition(list(zip(flat[::2], flat[1::2], strict=True)))
            assert pre.setdefault(variable, before) == before
            effects.append((when, variable, after))
        pre = {variable: value for variable, value in pre.items() if value != -1}
        assert effects and not any(pre.keys() & when.keys() for when, _, _ in effects)
        cost = self.number()
        return f"({name})", pre, effects, cost if self.has_costs else 1

    def rule(self):
        body, (head, before, after) = self.condition(self.pairs()), self.numbers()
        assert self.layers[head] >= 0 and before == self.defaults[head] != after
        for variable, value in body.items():
            assert self.layers[variable] + (value == self.defaults[variable]) <= self.layers[head]
        return body, head, after

    @staticmethod
    def holds(condition, state):
        return all(state[variable] == value for variable, value in condition.items())

    def derive(self, values):
        state = [self.defaults[v] if self.layers[v] >= 0 else x for v, x in enumerate(values)]
        for layer in range(max(self.layers) + 1):
            rules = [rule for rule in self.rules if self.layers[rule[1]] == layer]
            while news := [(h, x) for b, h, x in rules if state[h] != x and self.holds(b, state)]:
                state[news[0][0]] = news[0][1]
        for group in self.groups:
            assert sum(state[variable] == value for variable, value in group) <= 1
        return tuple(state)

    def is_goal(self, state):
        return self.holds(self.goal, state)

    def arcs(self, state):
        for name, pre, effects, cost in self.operators:
            if self.holds(pre, state):
                fired = {(v, value) for when, v, value in effects if self.holds(when, state)}
                assert len(dict(fired)) == len(fired), "effects collide"
                yield name, cost, self.derive([dict(fired).get(*each) for each in enumerate(state)])

    def literals(self, state):
        """The atoms that its values name, and whether each holds."""
        for names, value in zip(self.names, state, strict=True):
            sign, _, atom = names[value].partition(" ")
            if sign != "<none" and "@" not in atom and not atom.startswith("="):
                words = atom.replace("(", " ").replace(",", "").removesuffix(")").split()
                yield f"({' '.join(words)})", sign == "Atom"


class Json:
    """A state is a frozenset of basic facts and a tuple of values."""

    def __init__(self, text):
        task = self.task = json.loads(text, parse_float=Fraction)
        values = [each["initial"] for each in task["variables"]]
        self.initial = frozenset(task["init"]), tuple(v and Fraction(v) for v in values)

    @staticmethod
    def polynomial(terms, values):
        if any(values[variable] is None for term in terms for variable in term["variables"]):
            return None
        return sum(
            Fraction(t["factor"]) * math.prod(values[v] for v in t["variables"]) for t in terms
        )

    def quotient(self, parts, values):
        top, bottom = (self.polynomial(parts[key], values) for key in ("numerator", "denominator"))
        return top / bottom if top and bottom else 0

    @staticmethod
    def holds(condition, true):
        return true.issuperset(condition["true"]) and true.isdisjoint(condition["false"])

    def facts(self, state):
        true = set(state[0])
        for each in self.task["comparisons"]:
            value = self.polynomial(each["polynomial"], state[1])
            tests = {"defined": lambda x: True, ">= 0": lambda x: x >= 0, "> 0": lambda x: x > 0}
            if value is not None and tests[each["is"]](value):
                true.add(each["fact"])
        layers = defaultdict(list)
        for axiom in self.task["axioms"]:
            layers[axiom["layer"]].append(axiom)
        assert list(layers) == sorted(layers)
        for axioms in layers.values():
            while news := {axiom["head"] for axiom in axioms if self.holds(axiom, true)} - true:
                true |= news
        assert true - state[0] <= set(self.task["derived"])
        assert all(len(true.intersection(group)) <= 1 for group in self.task["mutex_groups"])
        return true

    def is_goal(self, state):
        return self.holds(self.task["goal"], self.facts(state))

    def arcs(self, state):
        true = self.facts(state)
        for action in self.task["actions"]:
            if self.holds(action, true):
                fired = [action, *(each for each in action["when"] if self.holds(each, true))]
                facts = state[0].difference(*(each["delete"] for each in fired))
                facts = facts.union(*(each["add"] for each in fired))
                cost, values = self.updated(
                    [u for each in fired for u in each["updates"]], state[1]
                )
                yield action["name"], Fraction(action["cost"]) + cost, (facts, values)

    def updated(self, updates, before):
        cost, after = 0, list(before)
        for update in map(self.task["updates"].__getitem__, updates):
            amount = self.quotient(update, before)
            if update["kind"] == "cost":
                cost += amount
            else:
                base = after[update["variable"]] if update["kind"] == "increase" else 0
                after[update["variable"]] = base + amount
        if objective := self.task["objective"]:
            cost += self.quotient(objective, after) - self.quotient(objective, before)
        return cost, tuple(after)

    def literals(self, state):
        yield from ((atom, True) for atom in self.task["static"])
        for number, name in enumerate(self.task["facts"]):
            if number not in self.task["derived"] and not name.startswith("(not "):
                yield name, number in state[0]
