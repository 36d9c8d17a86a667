"""`export`: the ground task as a file for other programs."""

import os
from fractions import Fraction
from os import PathLike
from typing import NamedTuple

from goalward.api.options import OptionError
from goalward.api.states.atoms import initial_atoms
from goalward.api.states.contents import objects_of
from goalward.explain.wording import atoms_of, listed
from goalward.frontend.diagnostics import Diagnostic, UnsupportedError
from goalward.frontend.model import Number, Problem, exact
from goalward.frontend.printing import show_number
from goalward.report.output_file import check_output, whole_file
from goalward.simplify.relevance import without_irrelevant
from goalward.support.budget import Budget, in_charge
from goalward.task.costs import common_unit
from goalward.task.task import Task

JSON_FORMAT, JSON_VERSION = "goalward ground task", 1
BEGINNINGS = {".sas": b"begin_version", ".json": f'{{"format": "{JSON_FORMAT}"'.encode()}
DEAREST_SAS_PATH = 2**29 - 1  # Fast Downward keeps a path's cost in 30 bits, with a sign
SHORT_PATH = 1000  # in steps. If one this short might overflow, that is worth a warning


class Exported(NamedTuple):
    """What has been written."""

    actions: int
    cost_factor: Number  # a cost in the file is the task's times this
    warnings: tuple[Diagnostic, ...] = ()


class Exporter:
    """Checks the path now, since grounding can take long."""

    def __init__(self, path: str | PathLike[str], keep_irrelevant: bool) -> None:
        self.path, self._keep_irrelevant = os.fspath(path), keep_irrelevant
        self._suffix = os.path.splitext(self.path)[1].lower()
        if self._suffix not in BEGINNINGS:
            raise OptionError("the name of the file to export to must end in .sas or .json")
        try:
            self._check_path()
        except OSError as error:
            raise OptionError(f"will not export to {self.path!r}: {error.strerror}") from None

    def write(self, problem: Problem, task: Task, budget: Budget) -> Exported:
        """Raises UnsupportedError if the format cannot hold the task, and OSError."""
        self._check_path()
        with in_charge(budget):
            if self._suffix == ".json":
                return self._write_json(problem, task, budget)
            return self._write_sas(task, budget)

    def _check_path(self) -> None:
        check_output(self.path, self._is_export, "it holds something other than an exported task")

    def _is_export(self, path: str) -> bool:
        beginning = BEGINNINGS[self._suffix]
        with open(path, "rb") as file:
            return file.read(len(beginning)) in (beginning, b"")

    def _write_json(self, problem: Problem, task: Task, budget: Budget) -> Exported:
        from goalward.report.export.json_format import write_json

        changing = atoms_of(task, task.init)
        header = {
            "format": JSON_FORMAT,
            "version": JSON_VERSION,
            "domain": problem.domain.name,
            "problem": problem.name,
            "objects": objects_of(problem),
            "static": sorted(set(map(str, initial_atoms(problem))).difference(changing)),
        }
        with whole_file(self.path) as file:
            write_json(task, header, file, budget)
        return Exported(task.n_actions, 1)

    def _write_sas(self, task: Task, budget: Budget) -> Exported:
        from goalward.report.export.sas_format import write_sas

        if not self._keep_irrelevant:
            task = without_irrelevant(task, budget)
        if task.numbers is not None:
            raise _unfit(f"has no numbers, and this task {_need_of_numbers(task)}")
        unit = task.scale.exact_unit
        costs = {units: units * unit for units in set(map(task.exact_cost, range(task.n_actions)))}
        factor = _cost_factor(list(costs.values()))
        whole = {units: int(cost * factor) for units, cost in costs.items()}
        with whole_file(self.path) as file:
            n_operators = write_sas(task, whole, file, budget)
        warnings = _cost_warnings(factor, max(whole.values(), default=0))
        return Exported(n_operators, factor, tuple(Diagnostic("warning", w) for w in warnings))


def _unfit(reason: str) -> UnsupportedError:
    message = f"the .sas format {reason}; export it to a .json file instead"
    return UnsupportedError(Diagnostic("error", message))


def _need_of_numbers(task: Task) -> str:
    if names := task.numbers.names:
        return f"depends on {listed(map(str, names))}"
    return "has costs that are negative or depend on the state"


def _cost_factor(costs: list[Fraction]) -> Number:
    """It makes the costs whole. They are made smaller only if they would not fit otherwise."""
    unit, dearest = common_unit(costs), max(costs, default=0)
    for factor in (unit.denominator, exact(1 / unit)):
        if dearest * factor <= DEAREST_SAS_PATH:
            return factor
    raise _unfit(
        f"needs whole costs up to {DEAREST_SAS_PATH:,}, and in units of {show_number(unit)} "
        f"this task's go up to {dearest // unit:,}"
    )


def _cost_warnings(factor: Number, dearest: int) -> list[str]:
    warnings = []
    if factor != 1:
        warnings.append(f"the costs in the file are the task's times {factor}, to fit the format")
    if dearest * SHORT_PATH > DEAREST_SAS_PATH:
        warnings.append(
            f"a step in the file costs up to {dearest:,}, and Fast Downward overflows on a path "
            f"that costs over {DEAREST_SAS_PATH:,}"
        )
    return warnings
