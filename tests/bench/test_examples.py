import json
from pathlib import Path

import pytest
from bench_support import fast_downward, plan, stored
from oracle import Oracle
from temporal_oracle import TemporalOracle

import goalward
from goalward.examples.domains import DOMAINS

OPTIMAL_COSTS = {
    "blocks-arm/stack.pddl": 4,
    "blocks-arm/sussman.pddl": 6,
    "blocks-arm/swap.pddl": 4,
    "blocks-arm/two-towers.pddl": 22,
    "blocks-arm/undo.pddl": 6,
    "blocks-move/stack.pddl": 2,
    "blocks-move/sussman.pddl": 3,
    "blocks-move/swap.pddl": 2,
    "blocks-move/two-towers.pddl": 11,
    "blocks-move/undo.pddl": 3,
    "delivery/detour.pddl": 21,
    "delivery/town.pddl": 61,
    "graph/inadmissible.pddl": 4,
    "graph/inconsistent.pddl": 5,
    "graph/roads.pddl": 96,
    "lights-out/four-by-four.pddl": 6,
    "lights-out/three-by-three.pddl": 5,
    "power-grid/repair.pddl": 4,
    "power-grid/reroute.pddl": 7,
    "river/food-chain.pddl": 21,
    "river/wolf-goat-cabbage.pddl": 17,
    "sudoku/four-by-four.pddl": 28,
    "sudoku/nine-by-nine.pddl": 134,
}
NUMERIC_COSTS = {
    "bakery/market-day.pddl": -191,
    "warehouse/night-shift.pddl": 38,
    "warehouse/two-trips.pddl": 25,
}
TEMPORAL = ("lighthouse/herring-fleet.pddl", "lighthouse/last-ferry.pddl", "moon-garden/dusk.pddl")


def costs(tmp_path, *planner):
    classical = [DOMAINS / name for name in OPTIMAL_COSTS]
    outcome = plan("bench", *classical, *planner, "--results", tmp_path / "r.jsonl", "--json")
    assert outcome.exit_code == 0
    return {run["task"]: run["values"]["cost"] for run in json.loads(outcome.stdout)["tasks"]}


def test_the_command_copies_every_example(tmp_path):
    written = plan("examples", tmp_path).stdout.splitlines()
    names = {Path(path).relative_to(tmp_path).as_posix() for path in written}
    others = ("/domain.pddl", ".csv")
    assert {name for name in names if not name.endswith(others)} == {
        *OPTIMAL_COSTS,
        *NUMERIC_COSTS,
        *TEMPORAL,
    }
    assert "graph/roads.csv" in names
    assert all((tmp_path / name).read_bytes() == (DOMAINS / name).read_bytes() for name in names)


def test_the_command_keeps_an_edited_copy(tmp_path):
    plan("examples", tmp_path)
    (tmp_path / "river" / "domain.pddl").write_text("mine")
    assert plan("examples", tmp_path).exit_code == 1
    assert (tmp_path / "river" / "domain.pddl").read_text() == "mine"


def test_we_find_the_listed_costs(tmp_path):
    assert costs(tmp_path, "--config", "ours=--optimal", "--time-limit", 60) == OPTIMAL_COSTS


@pytest.mark.parametrize("name", NUMERIC_COSTS)
def test_we_prove_the_listed_costs_of_the_numeric_examples(tmp_path, name):
    mode = "--optimal" if NUMERIC_COSTS[name] > 0 else "--anytime"
    plan("bench", DOMAINS / name, "--config", f"ours={mode}", "--results", tmp_path / "r.jsonl")
    (run,) = stored(tmp_path / "r.jsonl")
    assert (run["cost"], run["optimal"], run["faults"]) == (NUMERIC_COSTS[name], True, [])
    assert run["metric"] == abs(run["cost"])


@pytest.mark.parametrize("name", TEMPORAL)
def test_we_schedule_the_temporal_examples(name):
    task = goalward.load(DOMAINS / name)
    result = task.solve()
    assert TemporalOracle(task._problem).check(result.schedule) == result.makespan


def test_the_oracle_finds_the_same_costs():
    for name in ("bakery/market-day.pddl", "warehouse/two-trips.pddl"):
        assert Oracle(goalward.load(DOMAINS / name)._problem).cost == NUMERIC_COSTS[name]


@pytest.mark.parametrize("name", ["stack", "swap", "undo"])
def test_the_small_blocks_tasks_take_two_moves_without_deletes(tmp_path, name):
    problem = DOMAINS / "blocks-move" / f"{name}.pddl"
    options = "ours=--search astar --heuristic hplus"
    plan("bench", problem, "--config", options, "--results", tmp_path / "r.jsonl")
    assert stored(tmp_path / "r.jsonl")[0]["statistics"]["initial_h"] == 2


def test_fast_downward_finds_the_listed_costs(tmp_path):
    peer = f"fd={fast_downward()} {{domain}} {{problem}} --search 'astar(blind())'"
    assert costs(tmp_path, "--peer", peer, "--time-limit", 60) == OPTIMAL_COSTS
