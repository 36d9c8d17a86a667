import re

import pytest
from command_support import ARM, DOMAINS, SUSSMAN, plan, plan_json, write_task

from goalward.api.questions import checking
from goalward.explain.slips.hints import likely_slips
from goalward.frontend.reader import read_task
from goalward.frontend.source import Source, find_domain, read_source

PORT = """(define (domain port) (:types ship crate quay)
  (:predicates (moored ?s - ship ?q) (lies ?c - crate ?q) (aboard ?c - crate ?s - ship))
  (:action sail :parameters (?s - ship ?a ?b - quay) :precondition (moored ?s ?a)
    :effect (and (not (moored ?s ?a)) (moored ?s ?b)))
  (:action load :parameters (?c - crate ?s - ship ?q - quay)
    :precondition (and (moored ?s ?q) (lies ?c ?q))
    :effect (and (not (lies ?c ?q)) (aboard ?c ?s)))
  (:action unload :parameters (?c - crate ?s - ship ?q - quay)
    :precondition (and (moored ?s ?q) (aboard ?c ?s))
    :effect (and (not (aboard ?c ?s)) (lies ?c ?q))))"""
DAY = """(define (problem day) (:domain port)
  (:objects s - ship east west - quay
    c1 c2 c3 - crate)
  (:init (moored s east) (lies c1 east) (aboard c2 s)
    (lies c3 west))
  (:goal (lies c1 west)))"""
WALK = """(define (domain walk) (:predicates (at ?x) (next ?x ?y))
  (:action go :parameters (?a ?b) :precondition (and (at ?a) (next ?a ?b)) :effect {}))"""
STROLL = """(define (problem p) (:domain walk) (:objects a b c)
  (:init (next a b) (next b c) {}) (:goal {}))"""


def hints(domain, problem, tick=lambda: None):
    source = Source("problem", problem)
    model, _ = read_task(Source("domain", domain), source)
    return [(h.file, h.line, h.message.split("\n")[0]) for h in likely_slips(model, source, tick)]


@pytest.mark.parametrize(
    ("action", "delete", "line"),
    [
        ("sail", "(not (moored ?s ?a))", 4),
        ("load", "(not (lies ?c ?q))", 7),
        ("unload", "(not (aboard ?c ?s))", 10),
    ],
)
def test_a_forgotten_delete(action, delete, line):
    assert hints(PORT, DAY) == []
    message = f"the action '{action}' may have forgotten {delete}"
    assert hints(PORT.replace(delete, ""), DAY) == [("domain", line, message)]


def test_any_delete_forgotten_in_the_blocks_world_is_named():
    domain = ARM.read_text()
    deletes = list(re.finditer(r"\(not \([^=][^()]*\)\)", domain))
    assert len(deletes) == 9
    for delete in deletes:
        ((_, _, hint),) = hints(
            domain[: delete.start()] + domain[delete.end() :], SUSSMAN.read_text()
        )
        assert hint.endswith(f"forgotten {delete[0]}")


@pytest.mark.parametrize(
    ("right", "wrong", "line", "hint"),
    [
        ("(lies c3 west)", "", 3, "'c3' seems to start nowhere"),
        ("(lies c3 west)", "(lies c3 west) (lies c2 west)", 5, "'c2' seems to start in two places"),
        ("(moored s east)", "", 2, "'s' seems to start nowhere"),
        ("(lies c3 west)", "(lies c3 west) (moored s west)", 5, "'s' seems to start in two places"),
    ],
)
def test_a_wrong_start(right, wrong, line, hint):
    ((file, found_line, message),) = hints(PORT, DAY.replace(right, wrong))
    assert (file, found_line) == ("problem", line) and message.startswith(hint)


def test_without_types_a_kind_is_what_the_actions_can_move():
    domain = """(define (domain d) (:predicates (car ?c) (at ?c ?p))
      (:action go :parameters (?c ?a ?b) :precondition (and (car ?c) (at ?c ?a))
        :effect (and (not (at ?c ?a)) (at ?c ?b))))"""
    problem = """(define (problem p) (:domain d) (:objects c d e town)
      (:init (car c) (car d) (car e) (at c town) (at d town) {}) (:goal (at c town)))"""
    assert hints(domain, problem.format("(at e town)")) == []
    assert hints(domain, problem.format("")) == [("problem", 1, "'e' seems to start nowhere")]


@pytest.mark.parametrize(
    ("effect", "init", "goal", "count"),
    [
        ("(at ?b)", "(at a)", "(at c)", 1),
        ("(at ?b)", "(at a)", "(and (at b) (at c))", 0),  # the facts are meant to pile up
        ("(at ?b)", "(at a)", "(forall (?x) (at ?x))", 0),
        ("(at ?b)", "(at a) (at b)", "(at c)", 0),
        ("(and (at ?b) (forall (?x) (not (at ?x))))", "(at a)", "(at c)", 0),
        ("(and (at ?b) (when (next ?b ?a) (not (at ?a))))", "(at a)", "(at c)", 0),
        ("(and (at ?b) (not (at ?a)))", "(at a) (at b)", "(at c)", 1),
        ("(and (at ?b) (not (at ?a)))", "(at a) (at b)", "(and (at b) (at c))", 0),
    ],
)
def test_a_lone_walker(effect, init, goal, count):
    assert len(hints(WALK.format(effect), STROLL.format(init, goal))) == count


def test_the_examples_get_no_hint():
    problems = [path for path in DOMAINS.glob("*/*.pddl") if path.name != "domain.pddl"]
    assert problems
    for path in problems:
        assert hints(read_source(find_domain(path)).text, path.read_text()) == [], path


def test_only_check_hints_and_strict_counts_it(tmp_path):
    files = write_task(tmp_path, PORT, DAY.replace("(lies c3 west)", ""))
    code, report = plan_json("check", *files)
    assert (code, [each["severity"] for each in report["diagnostics"]]) == (0, ["warning"])
    assert plan("check", *files, "--strict").exit_code == 31
    assert plan_json(*files, "--strict")[1]["diagnostics"] == []


def test_the_hints_stop_at_the_time_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(checking, "SECONDS", 1e-9)
    _, report = plan_json("check", *write_task(tmp_path, PORT, DAY.replace("(lies c3 west)", "")))
    (note,) = report["diagnostics"]
    assert note["severity"] == "note" and note["message"].startswith("likely slips")


def test_the_work_grows_no_faster_than_the_problem():
    def ticks(count):
        crates = [f"k{n}" for n in range(count)]
        facts = " ".join(f"(lies {crate} east)" for crate in crates[count // 10 :])
        problem = DAY.replace("c3 -", f"c3 {' '.join(crates)} -").replace(
            "(:init", f"(:init {facts}"
        )
        calls = []
        assert len(hints(PORT, problem, lambda: calls.append(None))) == 10
        return len(calls)

    assert ticks(4000) < 4.5 * ticks(1000)


@pytest.mark.parametrize(
    ("domain", "problem", "expected"),
    [
        ("domain", "right", []),
        ("forgotten-delete-domain", "right", [(10, "'move' may have forgotten (not (at ?r ?a))")]),
        ("domain", "two-places", [(36, "(at r0 l0-2) and (at r0 l2-2)")]),
        ("domain", "nowhere", [(1, "'r1' seems to start nowhere")]),
    ],
)
def test_the_shared_slips(shared, domain, problem, expected):
    folder = shared / "faults" / "slips"
    _, report = plan_json("check", folder / f"{domain}.pddl", folder / f"{problem}.pddl")
    for found, (line, words) in zip(report["diagnostics"], expected, strict=True):
        assert found["line"] == line and words in found["message"]


def test_hints_are_rare_on_the_competition_domains(shared):
    flagged = set()
    for folder in (shared / "ipc").glob("*/"):
        problems = (path for path in folder.glob("*.pddl") if "domain" not in path.name)
        path = min(problems, key=lambda path: (path.stat().st_size, path.name))
        if hints(read_source(find_domain(path)).text, read_source(path).text):
            flagged.add(folder.name.split("-")[0])
    assert flagged <= {"agricola", "optical", "philosophers", "tetris"}
