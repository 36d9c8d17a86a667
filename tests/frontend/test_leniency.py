"""What is not quite PDDL but has a plain meaning: the same in the planner, validator and states."""

import pytest
from courier import DOMAIN, PLAN, PROBLEM, read, read_changed

import goalward
from goalward.frontend.reader import read_domain
from goalward.frontend.source import Source
from goalward.frontend.syntax.document import MAX_WARNINGS_OF_A_KIND
from goalward.validation.replay import MAX_READINGS


def task(domain, problem):
    return goalward.load(
        f"(define (domain d) {domain})", f"(define (problem p) (:domain d) {problem})"
    )


def best(loaded):
    """An optimal plan and its cost, which the validator confirms."""
    result = loaded.solve(optimal=True)
    assert loaded.validate(result.plan)[:2] == (True, result.cost)
    return result.plan, result.cost


# What is replaced, by what, the text at the caret, and a part of the warning.
TOLERATED = [
    ("(?from ?to - depot)", "(?from, ?to - depot)", ",", "read as spaces"),
    ("harbour market mill", "harbour,market ,mill", ",m", "read as spaces"),
    ("(toll harbour market) 2", "(toll harbour, market), 2", ",", "read as spaces"),
    (":adl :action-costs", ":adl [:typing ; (a comment)\n :strips]", "[", "is skipped"),
    (":adl", "adl", "adl", "no flag"),
    ("(:init (van-at harbour)", "(:init (and (and (van-at harbour)))", "and", "left out"),
    ("(not (van-at ?to))", "(not (van-at ?to)) (not (loaded ?to))", "?to", "declared as parcel"),
    ("(not (van-at ?to))", "(not (van-at ?to)) (not (van-at mill))", "mill", "problem's object"),
    ("(:init", "(:init (waiting market hatbox)", "market", "declared as parcel"),
    ("(:init", "(:init (= (toll hatbox mill) 1)", "hatbox", "declared as depot"),
    ("(done))\n  (:f", "(done) (loaded ?d - depot))\n  (:f", "loaded ?d", "types of both"),
    ("market mill", "market mill HATBOX", "HATBOX", "parcel and depot"),
    ("parcel depot)", "parcel depot object - thing)", "object", "ordinary type"),
]


@pytest.mark.parametrize(("old", "new", "caret", "says"), TOLERATED)
def test_one_located_warning_and_the_same_plan(old, new, caret, says):
    loaded = goalward.load(DOMAIN.replace(old, new, 1), PROBLEM.replace(old, new, 1))
    (warning,) = loaded.warnings
    assert says in warning.message
    assert warning.source_line[warning.column - 1 :].startswith(caret)
    assert best(loaded)[0] == PLAN.splitlines()


@pytest.mark.parametrize(
    ("again", "otherwise"),
    [
        ("(:DOMAIN d)", "(:domain e)"),
        ("(:goal (and (p) ; once more\n (q)))", "(:goal (and (p) (q) (p)))"),
        ("(:metric minimize (* 2 (total-cost)))", "(:metric minimize (* 3 (total-cost)))"),
    ],
)
def test_a_section_may_be_repeated_but_not_changed(again, otherwise):
    domain = """(:predicates (p) (q)) (:functions (total-cost))
        (:action a :effect (and (p) (q) (increase (total-cost) 4)))"""
    problem = """(:init (= (total-cost) 0)) (:goal (and (p) (q)))
        (:metric minimize (* 2 (total-cost)))"""
    loaded = task(domain, problem + again)
    (warning,) = loaded.warnings
    assert "says the same" in warning.message
    assert best(loaded) == (["(a)"], 8)
    with pytest.raises(goalward.InputError, match="a second"):
        task(domain, problem + otherwise)


def test_commas_are_judged_alike_throughout_a_long_file():
    names = ",".join(f"o{n}" for n in range(40_000))
    assert len(read_changed("mill", f"mill,{names}")[0].objects) == 40_004


def test_only_the_first_warnings_of_a_kind_are_shown():
    names = [f"p{n}" for n in range(30)]
    problem = PROBLEM.replace("hatbox -", f"hatbox {' '.join(names)} -")
    problem = problem.replace("(:init", "(:init" + "".join(f"(van-at {n})" for n in names))
    model, warnings = read(problem=problem)
    assert len(model.init["van-at"]) == 31
    assert len(warnings) == MAX_WARNINGS_OF_A_KIND
    assert "not shown" in warnings[-1].message


def test_a_domain_alone_may_leave_an_object_to_its_problems():
    _, (warning,) = read_domain(Source("d", DOMAIN.replace("(van-at ?d)", "(van-at mill)")))
    assert (warning.line, "a problem must declare it" in warning.message) == (21, True)


def test_a_forgotten_question_mark_is_an_error_even_if_an_object_has_the_name():
    with pytest.raises(goalward.InputError, match=r"did you mean '\?to'"):
        read(DOMAIN.replace("(van-at ?to)", "(van-at to)"), PROBLEM.replace("mill", "to"))


MARK = "(:predicates (marked ?x)) (:action mark :parameters (?x - {}) :effect (marked ?x))"


def marks(loaded):
    return [step.action[6:-1] for step in loaded.initial_state.successors()]


def test_types_without_a_section():
    loaded = task(MARK.format("project"), "(:objects a - project b - tool c) (:goal (marked a))")
    assert marks(loaded) == ["a"]
    assert [each.message.split("'")[1] for each in loaded.warnings] == ["project", "tool"]
    assert marks(loaded.replace(goal="(marked b)")) == ["a"]
    with pytest.raises(goalward.InputError, match="did you mean 'project'"):
        task(MARK.format("project"), "(:objects a - projcet) (:goal (marked a))")


@pytest.mark.parametrize(("kind", "members"), [("object", "acd"), ("thing", "abcd"), ("spot", "b")])
def test_object_as_an_ordinary_type(kind, members):
    types = "(:types object spot - thing trunk - object hue thing)"
    objects = "(:objects a - trunk b - spot c - hue d)"
    assert marks(task(types + MARK.format(kind), f"{objects} (:goal (marked b))")) == [*members]


@pytest.mark.parametrize("kind", ["route", "halt"])
def test_an_object_of_two_types_is_one_object(kind):
    problem = "(:objects a - route a - halt) (:goal (marked a))"
    assert marks(task(f"(:types route halt) {MARK.format(kind)}", problem)) == ["a"]


DUSTING = """(:types folder drawer lamp)
  (:predicates (dusted ?f - folder) (inside ?f - folder ?d - drawer) (clean ?f - folder))
  (:derived (clean ?d - drawer) (dusted ?d))
  (:action wipe :parameters (?d - drawer) :effect (dusted ?d))
  (:action dust :parameters (?f - folder ?d - drawer)
    :precondition (and (inside ?f ?d) (clean ?d)) :effect (dusted ?f))"""
OFFICE = "(:objects f - folder d - drawer l - lamp) (:init (inside f d)) (:goal (dusted f))"


def test_an_atom_outside_its_declared_types(tmp_path):
    loaded = task(DUSTING, OFFICE)
    assert best(loaded) == (["(wipe d)", "(dust f d)"], 2)
    assert loaded.validate(["(dust f d)"]).unsatisfied == ("(clean d)",)
    wiped = loaded.initial_state.apply("(wipe d)")
    assert "(dusted d)" in wiped
    assert wiped.derived == {"(clean d)"}
    assert best(loaded.replace(init=wiped)) == (["(dust f d)"], 1)
    (tmp_path / "h.csv").write_text("(not (dusted d)),2")
    assert loaded.solve(h_table=tmp_path / "h.csv").initial_h == 2
    stuck = task(DUSTING.replace("(?d - drawer) :effect", "(?d - lamp) :effect"), OFFICE).solve()
    assert stuck.status == "unsolvable"
    assert "(dusted d) is not in :init" in stuck.diagnostics[-1].message


def test_types_that_the_task_never_uses_stay_errors_where_no_warning_would_be_seen(tmp_path):
    loaded = task(DUSTING, OFFICE)
    with pytest.raises(goalward.InputError, match="'l' is of type lamp"):
        loaded.replace(goal="(dusted l)")
    (tmp_path / "h.csv").write_text("(dusted l),2")
    with pytest.raises(goalward.InputError, match="'l' is no folder or drawer"):
        loaded.solve(h_table=tmp_path / "h.csv")


PAINTING = """(:predicates (bare ?x) (red ?x) (blue ?x) (dry) (gloss))
  (:action paint :parameters (?x) :precondition (bare ?x)
    :effect (and (not (bare ?x)) (red ?x) (increase (total-cost) 1)))
  (:action paint :parameters (?x) :precondition (bare ?x)
    :effect (and (not (bare ?x)) (blue ?x) (increase (total-cost) 5)))
  (:action paint :effect (and (dry) (increase (total-cost) 9)))
  (:action paint :precondition (gloss) :effect (and (dry) (increase (total-cost) 2)))"""


def walls(goal, names="ab", more=""):
    init = " ".join(f"(bare {name})" for name in names)
    return task(
        PAINTING,
        f"(:objects {' '.join(names)}) (:init {init} {more}) (:goal (and {goal}))"
        "(:metric minimize (total-cost))",
    )


@pytest.mark.parametrize(
    ("goal", "more", "cost"),
    [
        ("(blue a) (red b)", "", 6),
        ("(blue a) (blue b) (dry)", "", 19),
        ("(not (bare a)) (dry)", "(gloss)", 3),
    ],
)
def test_actions_of_one_name_are_alternatives(goal, more, cost):
    assert best(walls(goal, more=more))[1] == cost


def test_no_reading_mixes_two_actions_of_one_name():
    loaded = walls("(red a) (blue a)")
    assert loaded.solve().status == "unsolvable"
    assert not loaded.validate(["(paint a)"]).valid
    again = loaded.validate(["(paint a)", "(paint a)"])
    assert (again.failed_step, again.unsatisfied, again.cost) == (2, ("(bare a)",), 1)
    assert "line 6, 'paint' takes 0 arguments" in loaded.validate(["(paint a b)"]).message


def test_states_with_actions_of_one_name():
    state = walls("(dry)", "a", "(gloss)").initial_state
    steps = sorted(step[:2] for step in state.successors())
    assert steps == [("(paint a)", 1), ("(paint a)", 5), ("(paint)", 2)]
    assert "(dry)" in state.apply("(paint)")
    with pytest.raises(goalward.StepError, match="2 states"):
        state.apply("(paint a)")


def test_too_many_readings_are_refused_and_not_guessed_at():
    names = [f"w{n}" for n in range(MAX_READINGS.bit_length())]
    with pytest.raises(goalward.UnsupportedError, match="its own name"):
        walls("(dry)", names).validate([f"(paint {name})" for name in names])


LIBRARY = """(:predicates (shelved ?b ?s) (borrowed ?b))
  (:action borrow :vars (?s) :parameters (?b) :precondition (shelved ?b ?s)
    :effect (and (borrowed ?b) (not (shelved ?b ?s))))"""


def test_a_step_may_leave_out_its_vars():
    loaded = task(
        LIBRARY,
        "(:objects a b n s) (:init (shelved a n) (shelved b n) (shelved b s)) (:length :serial 2)"
        "(:goal (and (borrowed a) (borrowed b) (shelved b n)))",
    )
    assert sorted(best(loaded)[0]) == ["(borrow a n)", "(borrow b s)"]
    assert loaded.validate("(borrow b) (borrow a)").valid
    assert not loaded.validate("(borrow b n) (borrow a)").valid
    assert loaded.validate("(borrow n)").unsatisfied == ("(exists (?s) (shelved n ?s))",)
    assert "takes 1 or 2 arguments" in loaded.validate("(borrow)").message
    state = loaded.initial_state
    assert state.apply("(borrow a)") == state.apply("(borrow a n)") != state
    for step in ("(borrow b)", "(borrow n)", "(borrow)"):
        with pytest.raises(goalward.StepError):
            state.apply(step)


SPENT = DOMAIN.replace("total-cost", "spent")
SPENDING = PROBLEM.replace("total-cost", "spent").replace("(:init", "(:init (= spent 0)")


@pytest.mark.parametrize(
    ("old", "new", "cost", "says"),
    [
        ("", "", 5.25, None),
        ("minimize (spent)", "minimize (total-time)", 3, None),
        ("(:metric minimize (spent))", "", 3, "without (:metric minimize (spent))"),
        ("(= spent 0)", "", 5.25, "starts at 0"),
        ("(= spent 0)", "(= (spent) 7)", 5.25, "counts from 0"),
    ],
)
def test_costs_under_another_name(old, new, cost, says):
    loaded = goalward.load(SPENT, SPENDING.replace(old, new))
    assert best(loaded)[1] == cost
    assert [says in each.message for each in loaded.warnings] == [True] * bool(says)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(spent) 0.25", "(total-cost) 0.25"),
        ("increase (spent) 0.25", "decrease (spent) 0.25"),
        ("0.25", "(spent)"),
        ("(not (= ?from ?to))", "(< (spent) 3)"),
    ],
)
def test_a_function_that_is_more_than_a_cost_does_not_start_at_zero(old, new):
    task, warnings = read(SPENT.replace(old, new), SPENDING.replace("(= spent 0)", ""))
    assert "spent" not in task.values
    assert ["'spent' no value" in each.message for each in warnings] == [True]


@pytest.mark.parametrize("metric", ["", "(:metric minimize (total-time))"])
def test_an_action_whose_cost_has_no_value_never_applies(metric):
    problem = PROBLEM.replace("(:metric minimize (total-cost))", metric)
    loaded = goalward.load(DOMAIN, problem)
    assert "(drive harbour mill)" not in [step.action for step in loaded.initial_state.successors()]
    assert loaded.replace(goal="(van-at mill)").solve().status == "unsolvable"
    assert loaded.validate(["(drive harbour mill)"]).failed_step == 1
