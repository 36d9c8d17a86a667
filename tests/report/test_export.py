import json
import math
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count
from pathlib import Path

import pytest
from bench_support import fast_downward
from command_support import ARM, DOMAINS, LAMPS, SUSSMAN, lamps_problem, plan, plan_json, write_task
from exported_tasks import Json, Sas
from hypothesis import assume, given
from oracle import Oracle
from platforms import posix_only
from random_tasks import adl_text, any_text, numeric_text, parse, seeds
from small_oracles import half_as_many, small_oracle

import goalward
from goalward.report.output_file import whole_file

WAREHOUSE = DOMAINS / "warehouse" / "two-trips.pddl"


def exported(texts, suffix, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"task{suffix}")
        factor = goalward.load(*texts).export(path, **options).cost_factor
        return {".sas": Sas, ".json": Json}[suffix](path.read_text(encoding="utf-8")), factor


def walk(oracle, task, factor=1, compares_costs=True):
    """Both must have the same arcs and goals everywhere, but for steps that change nothing."""
    pairs = [(oracle.initial, task.initial)]
    seen = set(pairs)
    for theirs, ours in pairs:
        true = oracle.with_derived(theirs)
        assert all((atom in true) == holds for atom, holds in task.literals(ours))
        assert task.is_goal(ours) == (theirs in oracle.goals)
        arcs = list(task.arcs(ours))
        for name, cost, successor in arcs:
            their_cost, their_successor = oracle.arcs[theirs][name]
            assert not compares_costs or cost == their_cost * factor
            if (their_successor, successor) not in seen and len(seen) < 40:
                seen.add((their_successor, successor))
                pairs.append((their_successor, successor))
        for name in oracle.arcs[theirs].keys() - {name for name, _, _ in arcs}:
            assert oracle.arcs[theirs][name][1] == theirs or not compares_costs


def cheapest(task):
    """Its cost and steps, by uniform-cost search."""
    queue, closed, age = [(0, 0, task.initial, ())], set(), count(1)
    while queue:
        cost, _, state, steps = heappop(queue)
        if task.is_goal(state):
            return cost, steps
        if state not in closed:
            closed.add(state)
            for name, price, successor in task.arcs(state):
                heappush(queue, (cost + price, next(age), successor, (*steps, name)))
    return math.inf, None


def fitting(texts, **options):
    try:
        return exported(texts, ".sas", **options)
    except goalward.UnsupportedError as error:
        assert "whole costs" in str(error)
        assume(False)


@half_as_many
@given(seeds)
def test_a_whole_sas_file_has_the_oracles_state_space(seed):
    walk(small_oracle(seed), *fitting(any_text(seed), keep_irrelevant=True))


@half_as_many
@given(seeds)
def test_a_sas_file_keeps_a_cheapest_plan(seed):
    oracle, (task, factor) = small_oracle(seed), fitting(any_text(seed))
    cost, steps = cheapest(task)
    assert cost == oracle.cost * factor
    assert steps is None or oracle.replay(steps) == oracle.cost


@half_as_many
@given(seeds)
def test_the_json_has_the_oracles_state_space(seed):
    walk(small_oracle(seed), exported(any_text(seed), ".json")[0])


@half_as_many
@given(seeds)
def test_the_json_of_a_numeric_task_has_the_oracles_plans_and_costs(seed):
    oracle, (task, _) = Oracle(parse(*numeric_text(seed))), exported(numeric_text(seed), ".json")
    walk(oracle, task, compares_costs=False)
    # The metric's parts may be spread over the steps in another way, so whole plans are compared.
    if oracle.goals and not oracle.has_negative_costs and not task.task["objective"]:
        cost, steps = cheapest(task)
        assert cost == oracle.replay(steps) == oracle.cost


def propositional(actions, init, goal, rules=""):
    atoms = " ".join(sorted(set(re.findall(r"\([a-z]\d*\)", actions + init + goal + rules))))
    return (
        f"(define (domain d) (:predicates {atoms}) (:functions (total-cost)) {rules} {actions})",
        f"(define (problem p) (:domain d) (:init {init}) (:goal {goal})"
        f"{'(:metric minimize (total-cost))' * ('total-cost' in actions)})",
    )


def two_steps(first, second):
    return propositional(
        f"""(:action go :effect (and (p) (increase (total-cost) {first})))
        (:action on :precondition (p) :effect (and (q) (increase (total-cost) {second})))""",
        "",
        "(q)",
    )


def many_rivals(n):
    """One effect deletes (p), unless any of n others, each with two conditions, adds it."""
    adds = " ".join(f"(when (and (a{i}) (b{i})) (p))" for i in range(n))
    setters = " ".join(
        f"(:action set{i} :precondition (c{i}) :effect (and (a{i}) (b{i}) (not (c{i})) (c{i + 1})))"
        for i in range(n)
    )
    actions = f"(:action drop :effect (and (q) (not (p)) {adds})) {setters}"
    return propositional(actions, "(p) (c0)", "(and (p) (q))")


MOVE = "(:action go :precondition (p) :effect (and (not (p)) (q)))"
CORNERS = {
    "empty goal": (propositional(MOVE, "(p)", "(and)"), 0),
    "no actions, goal holds": (propositional("", "(p)", "(p)"), 0),
    "no actions, goal fails": (propositional("", "(p)", "(q)"), math.inf),
    "rival goals": (propositional(MOVE, "(p)", "(and (p) (q))"), math.inf),
    "a goal and its negation": (propositional(MOVE, "(p)", "(and (q) (not (q)))"), math.inf),
    "negative goal": (propositional(MOVE, "(p)", "(not (p))"), 1),
    "disjunctive goal": (propositional(MOVE, "(p)", "(or (q) (not (p)))"), 1),
    "strata": (
        propositional(
            MOVE,
            "(p)",
            "(f)",
            """(:derived (d) (or (p) (d))) (:derived (e) (or (not (d)) (e)))
            (:derived (g) (or (not (e)) (g))) (:derived (f) (not (g)))""",
        ),
        1,
    ),
    "fractions": (two_steps(0.25, 1.5), Fraction(7, 4)),
    "dear costs with a common factor": (two_steps(2 * 10**15, 3 * 10**15), 5 * 10**15),
    "free steps": (two_steps(0, 0), 0),
    "a few colliding effects": (many_rivals(3), 2),
    "very many colliding effects": (many_rivals(10), 2),
}


@pytest.mark.parametrize("name", CORNERS)
def test_corners(name):
    texts, cost = CORNERS[name]
    for suffix in (".sas", ".json"):
        task, factor = exported(texts, suffix, keep_irrelevant=True)
        walk(Oracle(parse(*texts)), task, factor)
        assert cheapest(task)[0] == cost * factor


def test_colliding_effects_need_axioms_only_if_they_are_very_many():
    assert not exported(many_rivals(3), ".sas")[0].rules
    task = exported(many_rivals(40), ".sas")[0]
    assert len(task.rules) == 40
    assert max(len(effects) for _, _, effects, _ in task.operators) == 42


def test_an_effect_that_only_tests_its_own_fact_is_unconditional():
    texts = propositional("(:action a :effect (and (q) (when (not (p)) (p))))", "", "(and (p) (q))")
    [(_, _, effects, _)] = exported(texts, ".sas")[0].operators
    assert [when for when, _, _ in effects] == [{}, {}]


def search_downward(path):
    """The steps that its blind A* finds, or None. The driver would only add to the time."""
    driver = Path(shlex.split(fast_downward())[0]).resolve()
    search = [driver.parent / "builds/release/bin/downward", "--search", "astar(blind())"]
    with path.open() as file:
        ran = subprocess.run(search, stdin=file, cwd=path.parent, capture_output=True, text=True)
    assert ran.returncode in (0, 11, 12), ran.stderr
    return None if ran.returncode else (path.parent / "sas_plan").read_text().splitlines()[:-1]


@posix_only
def test_fast_downward_finds_the_cheapest_plans(tmp_path):
    for texts in [*(texts for texts, _ in CORNERS.values()), *map(adl_text, range(20))]:
        oracle = Oracle(parse(*texts))
        if "3000000000" not in texts[0]:
            goalward.load(*texts).export(tmp_path / "task.sas")
            steps = search_downward(tmp_path / "task.sas")
            assert (math.inf if steps is None else oracle.replay(steps)) == oracle.cost


@posix_only
def test_val_accepts_fast_downwards_plans(tmp_path):
    if not (val := os.environ.get("VAL") or shutil.which("Validate")):
        pytest.skip("VAL's Validate is not on PATH, and VAL is not set")
    for problem in (SUSSMAN, DOMAINS / "delivery/town.pddl", DOMAINS / "power-grid/repair.pddl"):
        assert plan("ground", problem, "--export", tmp_path / "task.sas").exit_code == 0
        assert search_downward(tmp_path / "task.sas")
        files = [problem.with_name("domain.pddl"), problem, tmp_path / "sas_plan"]
        assert "Plan valid" in subprocess.run([val, *files], capture_output=True, text=True).stdout


def test_mutex_groups_become_variables_and_causes_come_first():
    blocks = exported((ARM, SUSSMAN), ".sas")[0]
    assert max(map(len, blocks.names)) == 4 and blocks.groups
    for predicates in (["z", "y", "x"], ["x", "y", "z"]):
        a, b, c = predicates
        actions = f"""(:action one :effect ({a})) (:action two :precondition ({a}) :effect ({b}))
            (:action three :precondition ({b}) :effect ({c}))"""
        chain = exported(propositional(actions, "", f"({c})"), ".sas")[0]
        assert [names[0] for names in chain.names] == [f"Atom {name}()" for name in predicates]


def test_the_json_has_the_numbers_of_the_api():
    for problem in (SUSSMAN, WAREHOUSE):
        task, fields = goalward.load(problem), exported((problem,), ".json")[0].task
        assert (fields["format"], fields["version"]) == ("goalward ground task", 1)
        assert tuple(fields["facts"][: len(task.facts)]) == task.facts
        assert tuple(action["name"] for action in fields["actions"]) == task.actions
        assert tuple(variable["name"] for variable in fields["variables"]) == task.variables
        assert fields["objects"] == task.objects


def test_costs_that_do_not_fit_are_scaled_with_a_warning_or_refused(tmp_path):
    out = tmp_path / "task.sas"
    code, report = plan_json(
        "ground", *write_task(tmp_path, *two_steps(0.25, 1.5)), "--export", out
    )
    assert (code, report["export"]) == (0, {"actions": 2, "cost_factor": 4})
    assert "times 4" in report["diagnostics"][-1]["message"]
    ran = plan("ground", *write_task(tmp_path, *two_steps(1, 10**8)), "--export", out)
    assert ran.exit_code == 0 and "overflows" in ran.stderr
    before = out.read_bytes()
    ran = plan("ground", *write_task(tmp_path, *two_steps(1, 2**29)), "--export", out)
    assert ran.exit_code == 34 and ".json" in ran.stderr
    assert out.read_bytes() == before


def test_numbers_are_refused_for_sas_and_time_for_both(tmp_path):
    code, report = plan_json("ground", WAREHOUSE, "--export", tmp_path / "task.sas")
    assert (code, report["export"]) == (34, None)
    assert re.search(r"\(battery r1\).*\.json", report["diagnostics"][-1]["message"])
    timed = propositional(MOVE, "(at 5 (p))", "(q)")
    for name in ("task.sas", "task.json"):
        with pytest.raises(goalward.UnsupportedError, match="time"):
            goalward.load(*timed).export(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_an_unsolvable_task_is_exported_too(tmp_path):
    files = write_task(tmp_path, *propositional(MOVE, "", "(q)"))
    assert plan("ground", *files, "--export", tmp_path / "task.sas").exit_code == 11
    assert cheapest(Sas((tmp_path / "task.sas").read_text()))[0] == math.inf


def test_the_command_says_that_a_limit_struck_in_the_export(tmp_path, monkeypatch):
    def fails(*args):
        raise MemoryError

    monkeypatch.setattr("goalward.report.export.sas_format.write_sas", fails)
    ran = plan("ground", SUSSMAN, "--export", tmp_path / "task.sas")
    assert (ran.exit_code, ran.stderr) == (22, "error: out of memory while exporting\n")
    assert not list(tmp_path.iterdir())


def test_only_an_earlier_export_is_replaced(tmp_path):
    problem, notes = tmp_path / "problem.sas", tmp_path / "notes.json"
    problem.write_text(SUSSMAN.read_text())
    notes.write_text("{}")
    for path in (problem, notes, tmp_path / "task.txt", tmp_path / "absent" / "task.sas"):
        assert plan("ground", ARM, problem, "--export", path).exit_code == 2
    assert (problem.read_text(), notes.read_text()) == (SUSSMAN.read_text(), "{}")
    for task in (WAREHOUSE, SUSSMAN):
        assert plan("ground", task, "--export", tmp_path / "task.json").exit_code == 0
    assert json.loads((tmp_path / "task.json").read_text())["problem"] == "sussman"


@pytest.mark.parametrize("name", ["task.sas", "task.json"])
def test_a_limit_while_writing_leaves_the_earlier_file(tmp_path, name):
    task = goalward.load(LAMPS, lamps_problem(20))
    task.export(tmp_path / name)
    before = (tmp_path / name).read_bytes()
    with pytest.raises(TimeoutError):  # it is ground already, so only the export can be late
        task.export(tmp_path / name, time_limit=1e-9)
    with pytest.raises(KeyboardInterrupt), whole_file(str(tmp_path / name)) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]
