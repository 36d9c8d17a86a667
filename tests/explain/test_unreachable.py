import re

import pytest
from command_support import ARM, SUSSMAN, plan, write_task
from hypothesis import given, settings
from oracle import Oracle
from random_tasks import adl_text, moving_text, parse, seeds

import goalward

DOMAIN = """(define (domain house) (:types room key)
  (:predicates (at ?r - room) (door ?a ?b - room) (locked ?r - room) (safe ?r - room)
               (has ?k - key) (lamp) (power) (both))
  (:derived (safe ?r - room) (and (at ?r) (lamp)))
  (:action go :parameters (?a ?b - room)
    :precondition (and (at ?a) (door ?a ?b) (not (locked ?b))) :effect (and (not (at ?a)) (at ?b)))
  (:action unlock :parameters (?r - room) :precondition (exists (?k - key) (has ?k))
    :effect (not (locked ?r)))
  (:action switch :effect (when (power) (lamp)))
  (:action straddle :parameters (?a ?b - room)
    :precondition (and (at ?a) (at ?b) (door ?a ?b)) :effect (both)))"""


def reason(goal, init="", objects="a b c - room k - key"):
    problem = (
        f"(define (problem p) (:domain house) (:objects {objects})"
        f"(:init (at a) (door a b) {init})\n(:goal {goal}))"
    )
    result = goalward.solve(DOMAIN, problem)
    assert (result.status, result.expanded, result.initial_h) == ("unsolvable", 0, float("inf"))
    assert result.diagnostics[-1].line == 2
    return [line.strip() for line in result.diagnostics[-1].message.splitlines()]


def test_it_follows_negative_conditions_back_to_the_missing_fact():
    assert reason("(and (at b) (at c))", "(door b c) (locked c)") == [
        "no plan exists: the goal (at c) can never hold",
        "(go b c) would add (at c), but lacks (not (locked c))",
        "(unlock c) would delete (locked c), but lacks (has k)",
        "(has k) is not in :init, and no action adds it",
    ]


@pytest.mark.parametrize(
    ("goal", "init", "root"),
    [
        ("(at c)", "", ":init has no fact of the form (door ?a c), and no action adds it"),
        ("(door b a)", "", "(door b a) is not in :init, and no action adds it"),
        ("(not (door a b))", "", "(door a b) is in :init, and no action deletes it"),
        ("(not (locked c))", "(locked c)", "(has k) is not in :init"),
        ("(safe b)", "", "(power) is not in :init"),
        ("(or (lamp) (safe a))", "", "(power) is not in :init"),
        ("(forall (?r - room) (imply (door a ?r) (locked ?r)))", "", "(locked b) is not in :init"),
        ("(= a b)", "", "(= a b) is false in every state"),
        ("(both)", "", "(straddle a b) would add it, but its conditions never hold together"),
    ],
)
def test_the_root(goal, init, root):
    assert root in reason(goal, init)[-1]


def test_a_long_chain_is_shortened():
    rooms = [f"r{n}" for n in range(200)]
    doors = " ".join(f"(door r{n} r{n + 1})" for n in range(199))
    lines = reason("(at r199)", doors, f"a b {' '.join(rooms)} - room")
    assert len(lines) == 11
    assert "(door ?a r0)" in lines[-1]


def test_in_a_cycle_it_blames_the_fact_that_most_is_waiting_for():
    task = goalward.load(ARM, SUSSMAN)
    (hand,) = [fact for fact in task.initial_state if " " not in fact]
    result = task.replace(init=task.initial_state.facts - {hand}).solve()
    assert f"{hand} is not in :init" in result.diagnostics[0].message
    result = task.replace(init=["(on-table a)", "(clear a)"], goal="(holding a)").solve()
    assert f"{hand} is not in :init" in result.diagnostics[0].message


BUILD = """(define (domain build) (:predicates (uses ?a ?b) (built ?a))
  (:action build :parameters (?a) :precondition {} :effect (built ?a)))"""


@pytest.mark.parametrize("length", [2, 3, 12, 1000])
@pytest.mark.parametrize(
    "ready",
    [
        "(forall (?b) (imply (uses ?a ?b) (built ?b)))",
        "(not (exists (?b) (and (uses ?a ?b) (not (built ?b)))))",
    ],
)
def test_a_cycle_is_named_whole(length, ready, tmp_path):
    ring = [f"m{n}" for n in range(length)]
    uses = " ".join(f"(uses {ring[n - 1]} {ring[n]})" for n in range(length))
    problem = (
        f"(define (problem p) (:domain build) (:objects app base {' '.join(ring)})"
        f"(:init (uses app m0) (uses m1 base) {uses}) (:goal (built app)))"
    )
    ran = plan(*write_task(tmp_path, BUILD.format(ready), problem))
    assert ran.exit_code == 11
    assert re.findall(r"\(built (\w+)\)", ran.stderr.partition("the next:")[2]) == [*ring, "m0"]


@pytest.mark.parametrize(
    ("init", "cause"), [("", "(charged r1) is not in :init"), ("(charged r2)", "form a cycle")]
)
def test_a_predicate_that_init_never_states_is_blamed_before_a_cycle(init, cause):
    domain = """(define (domain d) (:types robot place) (:constants shop - place)
      (:predicates (at ?r - robot ?p - place) (box ?p - place) (charged ?r - robot))
      (:action move :parameters (?r - robot ?a ?b - place)
        :precondition (and (charged ?r) (at ?r ?a) (charged ?r))
        :effect (and (not (at ?r ?a)) (at ?r ?b)))
      (:action haul :parameters (?r - robot ?a ?b - place) :precondition (and (at ?r ?a) (box ?a))
        :effect (and (not (at ?r ?a)) (not (box ?a)) (at ?r ?b) (box ?b))))"""
    problem = f"""(define (problem p) (:domain d) (:objects r1 r2 - robot yard - place)
      (:init (at r1 shop) (box yard) {init}) (:goal (box shop)))"""
    assert cause in goalward.solve(domain, problem).diagnostics[0].message


def test_the_shared_cycle(shared):
    result = goalward.solve(
        shared / "faults/slips/cycle-domain.pddl", shared / "faults/slips/cycle.pddl"
    )
    assert "(up api) -> (up auth) -> (up db) -> (up api)" in result.diagnostics[0].message


@settings(max_examples=4 * settings.default.max_examples)
@given(seeds)
def test_whatever_is_said_to_be_lacking_never_holds(seed):
    texts = [adl_text, adl_text, moving_text][seed % 3](seed)
    result = goalward.solve(*texts, search="bfs")
    message = result.diagnostics[-1].message if result.diagnostics else ""
    if "can never hold" in message:
        oracle = Oracle(parse(*texts))
        assert not oracle.goals
        states = [oracle.with_derived(state) for state in oracle.arcs]
        for negated, atom in re.findall(r"lacks (\(not )?(\([^()=?]*\))", message):
            assert atom in ("(and)", "(or)") or all((atom in s) == bool(negated) for s in states)
        for atom, absent in re.findall(r"(\([^()]*\)) is (not )?in :init", message):
            assert (atom in oracle.initial) != bool(absent)
