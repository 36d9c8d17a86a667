"""Keeps derived atoms up to date, at a cost that follows what has changed.

This is delete and rederive (Gupta, Mumick and Subrahmanian 1993): remove all that followed from a
literal that is now false, put back what has another proof, and go on from what is now true.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from goalward.frontend.checking.strata import literals
from goalward.frontend.model import Arguments, Axiom
from goalward.frontend.walking import compared_terms
from goalward.validation.formulas import Frame, SignedName, incremental_forms
from goalward.validation.queries import Database, QueryPlanner, Solver, Test
from goalward.validation.relations import picker

Atoms = dict[str, set[Arguments]]  # by predicate
Literals = dict[SignedName, set[Arguments]]

MOST_REVISED = 0.5  # of a stratum's atoms. Each is found, removed and tested, so more do not pay


class _Rule:
    def __init__(self, database: Database, axiom: Axiom) -> None:
        frame = Frame()
        scope = frame.declare(axiom.parameters)
        self.head = axiom.predicate
        self.reads = {(atom.predicate, sign) for atom, sign in literals(axiom.condition)}
        self._body, self._slots = frame.formula(axiom.condition, scope), list(scope.values())
        self._planner, self._pick = QueryPlanner(database, frame), picker(self._slots)
        self._members = [database.members(types) for _, types in axiom.parameters]
        self._solvers: dict[SignedName | None, list[Solver]] = {}

    def heads(self, through: SignedName | None = None) -> set[Arguments]:
        """The rows for which the body holds, or at least those that rest on a newest literal."""
        if through not in self._solvers:
            forms = [self._body]
            if through and self._planner.frame.types:  # without variables, nothing is gained
                forms = incremental_forms(self._body, through)
            self._solvers[through] = [self._planner.solver(form, self._slots) for form in forms]
        pick, values = self._pick, self._planner.values
        return {pick(values) for solve in self._solvers[through] for _ in solve()}

    def proves(self, row: Arguments) -> bool:
        self._planner.values[: len(row)] = row
        return self._holds() and all(map(dict.__contains__, self._members, row))

    @cached_property
    def _holds(self) -> Test:
        return self._planner.test(self._body)


class Stratum:
    """Derived predicates that are computed together."""

    def __init__(self, database: Database, axioms: Sequence[Axiom]) -> None:
        self._relations, self._newest = database.relations, database.newest
        self._rules: defaultdict[str, list[_Rule]] = defaultdict(list)  # by head
        self._readers: defaultdict[SignedName, list[_Rule]] = defaultdict(list)
        for axiom in axioms:
            rule = _Rule(database, axiom)
            self._rules[rule.head].append(rule)
            for literal in rule.reads:
                self._readers[literal].append(rule)
        self._inputs = {name for name, _ in self._readers} - self._rules.keys()
        self._functions = {term.name for each in axioms for term in compared_terms(each.condition)}
        self._flipped: defaultdict[str, set[Arguments]] = defaultdict(set)  # since the last update
        self._is_void = True

    def note(self, flipped: Iterable[tuple[str, Arguments]], functions: Iterable[str] = ()) -> None:
        """These atoms have been flipped, and these functions have new values."""
        for name, row in flipped:
            if name in self._inputs:
                self._flipped[name] ^= {row}
        self._is_void |= not self._functions.isdisjoint(functions)

    def update(self) -> Iterator[tuple[str, Arguments]]:
        """Gives the atoms that it flips. One that it flips back comes twice."""
        gone: Atoms = {}
        new: list[Atoms] = []
        if self._is_void or self._flipped:
            gained, lost = self._literals(True), self._literals(False)
            doomed = None if self._is_void or self._functions else self._resting_on(lost)
            gone, found = self._clear() if doomed is None else self._revise(doomed, gained)
            new = self._close(found)
            self._is_void = False
            self._flipped.clear()
        return ((name, row) for atoms in (gone, *new) for name in atoms for row in atoms[name])

    def _literals(self, holding: bool) -> Literals:
        """Of the flipped atoms, the literals that now hold, or that now do not."""
        found = {}
        for name, rows in self._flipped.items():
            true = rows & self._relations[name].rows
            found[name, holding], found[name, not holding] = true, rows - true
        return {key: rows for key, rows in found.items() if rows and key in self._readers}

    def _resting_on(self, lost: Literals) -> Atoms | None:
        """What followed from these before the flips. None if starting afresh is quicker."""
        doomed: Atoms = defaultdict(set)
        if not lost:
            return doomed
        room = sum([len(self._relations[name].rows) for name in self._rules]) * MOST_REVISED
        self._flip_inputs()
        while lost and room >= 0:
            found, lost = self._consequences(lost), {}
            for name, rows in found.items():
                if rows := rows - doomed[name]:
                    doomed[name] |= rows
                    lost[name, True] = rows
                    room -= len(rows)
        self._flip_inputs()
        return doomed if room >= 0 else None

    def _flip_inputs(self) -> None:
        for name, rows in self._flipped.items():
            for row in rows:
                self._relations[name].flip(row)

    def _clear(self) -> tuple[Atoms, Atoms]:
        """Removes all atoms. Gives them, and those that follow without them."""
        gone = {name: set(self._relations[name].rows) for name in self._rules}
        for name in gone:
            self._relations[name].replace(set())
        return gone, {
            name: {row for rule in rules for row in rule.heads()}
            for name, rules in self._rules.items()
        }

    def _revise(self, doomed: Atoms, gained: Literals) -> tuple[Atoms, Atoms]:
        """As `_clear`, for the doomed atoms alone."""
        for name, rows in doomed.items():
            self._relations[name].remove(rows)
        found = self._consequences(gained)
        for name, rows in doomed.items():
            for rule in self._rules[name]:
                found[name].update(filter(rule.proves, rows))
        return doomed, found

    def _close(self, found: Atoms) -> list[Atoms]:
        """Adds these atoms and all that follows, semi-naively. Gives the new ones of each round."""
        rounds = []
        while fresh := {
            name: new for name, rows in found.items() if (new := rows - self._relations[name].rows)
        }:
            for name, rows in fresh.items():
                self._relations[name].add(rows)
            rounds.append(fresh)
            found = self._consequences({(name, True): rows for name, rows in fresh.items()})
        return rounds

    def _consequences(self, newest: Literals) -> Atoms:
        found: Atoms = defaultdict(set)
        for literal, rows in newest.items():
            if literal in self._readers:
                self._newest[literal[0]].replace(rows)
                for rule in self._readers[literal]:
                    found[rule.head] |= rule.heads(literal)
        return found
