"""--top, --diverse, --forbid and --max-cost, as the command shows them."""

import pytest
from click import unstyle
from command_support import ARM, DOMAINS, SUSSMAN, plan, plan_json, write_task

import goalward
from goalward.api.runs.plan_list import PlanList
from goalward.report.alternatives_text import terminal_lines
from goalward.support.budget import TimeLimitError

TOWN = DOMAINS / "delivery" / "domain.pddl", DOMAINS / "delivery" / "town.pddl"
# Its plans are (finish) after any number of (count), so they are a million.
ENDLESS = (
    """(define (domain d) (:predicates (done)) (:functions (n))
    (:action count :precondition (not (done)) :effect (increase (n) 1))
    (:action finish :precondition (>= (n) 0) :effect (done)))""",
    "(define (problem p) (:domain d) (:init (= (n) 0)) (:goal (and (done) (< (n) 1000000))))",
)


@pytest.mark.parametrize("option", ["--top", "--diverse"])
def test_the_json_lists_the_plans_and_the_first_is_the_plan(option):
    code, answer = plan_json(*TOWN, option, 3)
    assert code == 0
    assert [sorted(each) for each in answer["plans"]] == [["cost", "plan"]] * 3
    assert answer["plans"][0] == {"plan": answer["plan"], "cost": answer["cost"]}
    assert "plans" not in plan_json(*TOWN)[1]


def test_no_plan_gives_an_empty_list_and_names_the_restriction():
    code, answer = plan_json(SUSSMAN, "--top", 2, "--max-cost", "5.5", "--forbid", "(stack c b)")
    restriction = "without (stack c b) and at a cost of at most 5.5"
    assert (code, answer["plans"], answer["restriction"]) == (11, [], restriction)
    assert answer["diagnostics"][0]["message"].startswith(f"no plan exists {restriction}: ")


def test_it_says_when_there_are_fewer():
    ran = plan(SUSSMAN, "--top", 2, "--forbid", "(stack c b)")
    assert ran.exit_code == 0
    assert "only 1 plan exists without (stack c b);" in ran.stderr
    assert "; restriction: without (stack c b)\n" in ran.stdout


def test_a_pipe_gets_a_valid_plan_file_with_the_other_plans_as_comments():
    text = plan(*TOWN, "--top", 2).stdout
    first, second = goalward.solve(*TOWN, top=2).plans
    assert goalward.validate(*TOWN, text).cost == first.cost
    assert text.endswith("".join(f"; {step}\n" for step in second.plan))


def test_a_terminal_marks_the_steps_that_the_first_plan_lacks():
    first, second = plans = goalward.solve(*TOWN, top=2).plans
    lines = list(map(unstyle, terminal_lines(plans)))
    marked = [line.split(". ")[1].removesuffix(" +") for line in lines if line.endswith(" +")]
    assert marked == [step for step in second.plan if step not in first.plan] != []


def test_each_plan_gets_a_file_and_no_older_one_is_left(tmp_path):
    out = tmp_path / "out"
    plan(*TOWN, out, "--top", 6)
    (tmp_path / "out.4").rename(out)
    kept = {"out.7": "notes\n", "out.2024": "(mine)\n", "out.03": "(mine)\n"}
    for name, text in kept.items():
        (tmp_path / name).write_text(text)
    _, answer = plan_json(*TOWN, out, "--diverse", 2)
    assert {path.name for path in tmp_path.iterdir()} == {"out.1", "out.2", *kept}
    assert all((tmp_path / name).read_text() == text for name, text in kept.items())
    for number, each in enumerate(answer["plans"], start=1):
        assert goalward.validate(*TOWN, tmp_path / f"out.{number}").cost == each["cost"]
    assert plan(*TOWN, out, "--top", 2, "--max-cost", 0).exit_code == 11
    assert {path.name for path in tmp_path.iterdir()} == set(kept)


def test_a_numbered_file_that_is_no_plan_is_refused_before_the_search(tmp_path):
    (tmp_path / "out.2").write_text("notes\n")
    ran = plan(ARM, SUSSMAN, tmp_path / "out", "--top", 2)
    assert ran.exit_code == 2
    assert "out.2" in ran.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["notes\n"]


@pytest.mark.parametrize(
    ("ending", "cause"), [(TimeLimitError, "out of time"), (KeyboardInterrupt, "interrupted")]
)
def test_a_limit_keeps_the_plans_so_far(tmp_path, monkeypatch, ending, cause):
    add = PlanList.add

    def add_three(self, found):
        if len(self.plans) == 3:
            raise ending
        return add(self, found)

    monkeypatch.setattr(PlanList, "add", add_three)
    files = write_task(tmp_path, *ENDLESS)
    code, answer = plan_json(*files, tmp_path / "out", "--top", 10**30)
    assert (code, [each["cost"] for each in answer["plans"]]) == (0, [1, 2, 3])
    assert answer["diagnostics"][-1]["message"].startswith(f"{cause}, with 3 of the plans")
    assert len(list(tmp_path.glob("out.*"))) == 3


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--top 0", "a whole number above 0"),
        ("--top 2 --diverse 2", "not both"),
        ("--top 2 --anytime", "choose one"),
        ("--top 2 --search greedy", "astar or ucs"),
        ("--top 2 --heuristic hff", "hff is not admissible"),
        ("--top 2 --trace", "show one plan"),
        ("--diverse 2 --search astar", "picks its own engines"),
        ("--max-cost cheap", "a finite number"),
        ("--max-cost nan", "a finite number"),
        ("--forbid fly", "there is no action 'fly'"),
    ],
)
def test_what_makes_no_sense_is_a_usage_error(options, reason):
    ran = plan(SUSSMAN, *options.split())
    assert ran.exit_code == 2
    assert reason in ran.stderr


def test_a_temporal_task_takes_forbid_but_not_top(tmp_path):
    domain = """(define (domain d) (:predicates (there))
      (:durative-action fly :parameters () :duration (= ?duration 1) :effect (at end (there)))
      (:durative-action walk :parameters () :duration (= ?duration 5) :effect (at end (there))))"""
    files = write_task(tmp_path, domain, "(define (problem p) (:domain d) (:goal (there)))")
    _, answer = plan_json(*files, "--forbid", "(fly)")
    assert answer["schedule"] == [{"start": 0, "action": "(walk)", "duration": 5}]
    assert "for tasks without time" in plan(*files, "--top", 2).stderr
