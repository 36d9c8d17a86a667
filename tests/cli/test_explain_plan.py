import pickle

import pytest
from command_support import ARM, DOMAINS, SUSSMAN, plan, plan_json, write_task

import goalward

ERRANDS = """(define (domain errands) (:requirements :fluents)
  (:predicates (at ?r ?l) (road ?a ?b) (fetched ?l) (waved ?r)) (:functions (fuel ?r))
  (:action move :parameters (?r ?a ?b) :precondition (and (at ?r ?a) (road ?a ?b) (>= (fuel ?r) 1))
    :effect (and (not (at ?r ?a)) (at ?r ?b) (decrease (fuel ?r) 1.5)))
  (:action fetch :parameters (?r ?l) :precondition (at ?r ?l) :effect (fetched ?l))
  (:action wave :parameters (?r) :effect (waved ?r)))"""
TOWN = """(define (problem town) (:domain errands) (:objects ann bob home shop park moon)
  (:init (at ann home) (at bob home) (road home shop) (road home park) (road shop park)
    (= (fuel ann) 5) (= (fuel bob) 5))
  (:goal (and (fetched shop) (fetched park))))"""
STEPS = "(move ann home shop) (wave bob) (fetch ann shop) (move bob home park) (fetch bob park)"
TEXT = """\
 1. (move ann home shop)
     + (at ann shop)  for 3
     - (at ann home)
     = (fuel ann) 5 -> 3.5
 2. (wave bob)  not needed
     + (waved bob)
 3. (fetch ann shop)  after 1
     + (fetched shop)  for the goal
 4. (move bob home park)
     + (at bob park)  for 5
     - (at bob home)
     = (fuel bob) 5 -> 3.5
 5. (fetch bob park)  after 4
     + (fetched park)  for the goal

Layers: the steps in each may run together
 1  1. (move ann home shop)
    2. (wave bob)
    4. (move bob home park)
 2  3. (fetch ann shop)
    5. (fetch bob park)

Valid: 5 steps, cost 5, in 2 layers
Not needed: step 2
"""
FERRY = DOMAINS / "lighthouse" / "last-ferry.pddl"
CROSSING = """0: (wind-clockwork) [3]
3.001: (shine) [10]
3.001: (sail ferry reef sea buoy) [4]
7.002: (sail ferry narrows buoy harbour) [3]"""


@pytest.fixture
def errands(tmp_path):
    (tmp_path / "my.plan").write_text(STEPS)
    return (*write_task(tmp_path, ERRANDS, TOWN), "--plan", tmp_path / "my.plan")


def test_a_plan_from_stdin_is_explained_in_words(errands):
    assert plan("explain", errands[1], "--plan", "-", input=STEPS).stdout == TEXT


def test_the_plan_may_be_the_third_file(errands):
    assert plan("explain", *errands[:2], errands[-1]).stdout == TEXT
    assert plan("explain", *errands, errands[-1]).exit_code == 2


def test_the_json_has_steps_order_and_layers(errands):
    code, found = plan_json("explain", *errands)
    assert (code, found["status"], found["cost"], found["unneeded"]) == (0, "ok", 5, [2])
    assert (found["order"], found["layers"]) == ([[1, 3], [4, 5]], [[1, 2, 4], [3, 5]])
    assert found["steps"][0] == {
        "action": "(move ann home shop)",
        "adds": ["(at ann shop)"],
        "deletes": ["(at ann home)"],
        "values": [{"term": "(fuel ann)", "before": 5, "after": 3.5}],
        "supports": [{"fact": "(at ann shop)", "step": 3}],
        "given": ["(at ann home)", "(fuel ann)"],
        "needed": True,
        "helps": [],
    }
    assert found["steps"][2]["supports"] == [{"fact": "(fetched shop)", "step": None}]


def test_without_a_plan_it_explains_one_that_it_finds():
    found = plan_json("explain", SUSSMAN, "--optimal")[1]
    assert found["plan"] == plan_json(SUSSMAN, "--optimal")[1]["plan"]
    assert found["layers"] == [[n] for n in range(1, 7)]


def test_an_invalid_plan_gets_the_validators_verdict_and_no_graph(errands, tmp_path):
    errands[-1].write_text("(fetch ann shop)")
    verdict = plan_json("validate", *errands[:2], errands[-1])
    assert plan_json("explain", *errands, "--graph", tmp_path / "g.dot") == verdict
    assert verdict[0] == 1 and not (tmp_path / "g.dot").exists()


def test_a_task_without_a_plan_ends_as_its_search_does(tmp_path):
    task = write_task(tmp_path, ERRANDS, TOWN.replace("(fetched park)", "(fetched moon)"))
    code, found = plan_json("explain", *task)
    assert (code, found["status"], found["steps"]) == (11, "unsolvable", None)
    assert goalward.load(*task).explain().status == "unsolvable"


def test_an_empty_plan_is_explained_and_drawn(tmp_path):
    task = write_task(tmp_path, ERRANDS, TOWN.replace("(fetched shop) (fetched park)", ""))
    ran = plan("explain", *task, "--graph", tmp_path / "g.html")
    assert (ran.exit_code, ran.stdout) == (0, "Valid: 0 steps, cost 0\n")


@pytest.mark.parametrize(
    ("steps", "warning"),
    [
        ("(fetch ann home)", "step 3 relies on (at ann home), which step 1 left behind"),
        ("(wave ann)", None),
    ],
)
def test_a_step_that_profits_from_a_forgotten_delete_is_pointed_out(steps, warning):
    domain = ERRANDS.replace("(not (at ?r ?a))", "")
    task = goalward.load(domain, TOWN.replace("(fetched park)", ""))
    found = task.explain(f"(move ann home shop) (fetch ann shop) {steps}")
    hints = [each.message for each in found.diagnostics if "forgotten" in each.message]
    assert [hint.splitlines()[-1].strip() for hint in hints] == [warning] * bool(warning)


def test_why_not_explains_the_plan_that_uses_the_action(errands):
    code, found = plan_json("explain", *errands, "--why-not", "(wave ann)")
    answer = found["why_not"]
    assert (code, answer["extra_cost"], answer["given_cost"], found["cost"]) == (0, 1, 5, 5)
    assert found["unneeded"] == answer["uses"] == [found["plan"].index("(wave ann)") + 1]
    text = plan("explain", *errands, "--why-not", "(wave ann)").stdout
    assert "(wave ann)  not needed  <- asked for" in text and answer["summary"] in text


def test_why_not_gives_the_reason_for_no_such_plan(errands):
    code, found = plan_json("explain", *errands[:2], "--why-not", "(move * home moon)")
    assert (code, found["plan"], found["why_not"]["status"]) == (0, None, "impossible")
    assert "(road home moon)" in found["why_not"]["reason"]
    assert goalward.load(*errands[:2]).why_not("(move * home moon)").status == "impossible"


@pytest.mark.parametrize(
    "words", [["--why-not", "(fly ann)"], ["--optimal"], ["--graph", "plan.png"]]
)
def test_a_bad_option_is_a_usage_error(errands, words):
    assert plan("explain", *errands, *words).exit_code == 2


def test_optimal_with_time_suggests_only_what_explain_takes():
    ran = plan("explain", FERRY, "--optimal")
    assert ran.exit_code == 2 and "leave out --optimal" in ran.stderr
    assert "use --anytime" not in ran.stderr


def test_a_temporal_plan_gets_its_critical_path_and_a_chart(tmp_path):
    (tmp_path / "my.plan").write_text(CROSSING)
    found = plan_json("explain", FERRY, "--plan", tmp_path / "my.plan")[1]
    assert (found["critical_path"], float(found["makespan"])) == ([1, 2], 13.001)
    assert [float(step["slack"]) for step in found["schedule"]] == [0, 0, 2.998, 2.998]
    assert goalward.validate(FERRY.with_name("domain.pddl"), FERRY, found["plan"]).valid
    text = plan("explain", FERRY, "--plan", tmp_path / "my.plan").stdout
    assert [line.split()[0] for line in text.splitlines() if "█" in line] == ["1.", "2."]


def test_the_api_explains_what_it_finds_or_is_given(tmp_path):
    task = goalward.load(ARM, SUSSMAN)
    found = task.explain(optimal=True, graph=tmp_path / "g.mmd")
    assert isinstance(found, goalward.Explanation) and found.cost == len(found.plan) == 6
    assert task.why_not(task.solve(optimal=True).steps[0]).extra_cost == 0
    assert found == task.explain(step.action for step in found.steps)
    assert found == pickle.loads(pickle.dumps(found))
    assert (tmp_path / "g.mmd").read_text().count("-->") == len(found.order)
    assert task.explain(["(pickup a)"]).verdict.failed_step == 1
    with pytest.raises(goalward.OptionError, match="optimal is for a search"):
        task.explain([], optimal=True)


def test_a_limit_ends_the_explanation():
    found = goalward.load(ERRANDS, TOWN).explain(STEPS, time_limit=1e-9)
    assert (found.status, found.steps) == ("timeout", [])
    assert found.diagnostics[-1].message == "out of time while explaining the plan"
