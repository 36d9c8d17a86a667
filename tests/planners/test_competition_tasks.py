import csv
import os
import subprocess
import sys

import pytest
from solving import grounded, heuristic, search, value

from goalward.frontend.reader import read_task
from goalward.frontend.source import read_source
from goalward.grounding import grounder


def exact_rows(shared):
    with (shared / "suites" / "exact.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            sources = (read_source(shared / "ipc" / row[file]) for file in ("domain", "problem"))
            yield row, read_task(*sources)[0]


def test_optimal_costs_are_the_known_ones(shared):
    for row, problem in exact_rows(shared):
        if row["cost"]:
            plan = search(grounded(problem), optimal=True)[0].plan
            assert (plan.cost, plan.optimal) == (int(row["cost"]), True), row["problem"]


def test_initial_values_are_the_known_ones_but_for_impossible_actions(shared, monkeypatch):
    """The known values count actions that need two facts of one mutex group. Grounding drops
    those, which can only raise a value."""
    for row, problem in exact_rows(shared):
        task = grounded(problem)
        with monkeypatch.context() as patch:
            patch.setattr(grounder, "without_impossible", lambda task, budget, **_: task)
            unpruned = grounded(problem)
        for name in ("hmax", "hadd", "hplus"):
            if row[name]:
                known, ours = (
                    value(heuristic(each, name), each.init) * task.cost_unit
                    for each in (unpruned, task)
                )
                assert known == int(row[name]) <= ours, (row["problem"], name)


@pytest.mark.parametrize(
    ("problem", "options"),
    [("floortile-sat14-strips/p01-6-5-2.pddl", []), ("depot/p07.pddl", ["--optimal"])],
)
def test_the_plan_does_not_depend_on_the_hash_seed(shared, problem, options):
    def plan(seed):
        command = [sys.executable, "-m", "goalward", shared / "ipc" / problem, *options]
        environment = os.environ | {"PYTHONHASHSEED": seed}
        output = subprocess.run(
            command, env=environment, capture_output=True, text=True, check=True
        )
        return [
            line
            for line in output.stdout.splitlines()
            if line[0] == "(" or "expanded" in line.lower()
        ]

    assert plan("1") == plan("2") != []
