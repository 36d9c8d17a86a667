"""A heuristic that the caller wrote as a table."""

from os import PathLike

from goalward.api.heuristics.table_reader import read_table
from goalward.api.states.atoms import initial_atoms
from goalward.explain.wording import atom_of
from goalward.frontend.diagnostics import Diagnostic, InputError
from goalward.frontend.model import Problem
from goalward.frontend.source import read_source
from goalward.heuristics.lookup import LookupHeuristic, LookupRow
from goalward.states.successors import Transitions
from goalward.task.task import Task


class TableHeuristic:
    """Goes in SearchOptions.heuristic. `prepare` must see the task before the search does."""

    def __init__(self, path: str | PathLike[str], admissible: bool) -> None:
        self._path = path
        self.admissible = admissible

    def __str__(self) -> str:
        return "the table"

    def prepare(self, problem: Problem, task: Task) -> None:
        source = read_source(self._path)
        rows = read_table(source, problem)
        facts = {atom_of(task, fact): fact for fact in range(task.n_facts)}
        initial = set(initial_atoms(problem))
        self._rows = []
        for literals, value, line in rows:
            row = LookupRow(value, [], [])
            can_match = True
            for atom, must_hold in literals:
                if atom in facts:
                    (row.true if must_hold else row.false).append(facts[atom])
                elif atom.name in problem.domain.strata:
                    message = (
                        f"the search does not compute {atom}: it is derived, and either never "
                        "changes or is read by no condition"
                    )
                    raise InputError(Diagnostic("error", message, source.name, line))
                else:  # it never changes
                    can_match &= (atom in initial) == must_hold
            if can_match:
                self._rows.append(row)

    def __call__(self, transitions: Transitions) -> LookupHeuristic:
        return LookupHeuristic(transitions, self._rows, self.admissible)
