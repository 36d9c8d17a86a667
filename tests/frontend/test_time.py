"""Durative actions and timed effects: what they are read as, and what their mistakes are called."""

from fractions import Fraction

import pytest
from laundry import DOMAIN, read_changed

from goalward.frontend.diagnostics import InputError, UnsupportedError
from goalward.frontend.limits import MAX_NESTING
from goalward.frontend.model import TOTAL_TIME
from goalward.frontend.printing import show_condition, show_update
from goalward.frontend.walking import function_terms

DURATION = "(= ?duration (* 2 (weight ?l)))"
START, INVARIANT = "(at start (free))", "(over all (at ?l ?p))"
TAKE, SOAK = "(at start (not (free)))", "(at end (assign (damp ?l) 5))"
OPEN = "(at 2.5 (open))"


def shown(condition):
    return show_condition(condition, {})


def described(effect):
    changes = [*map(shown, effect.adds), *(f"(not {shown(atom)})" for atom in effect.deletes)]
    changes += [show_update(update, {}) for update in effect.updates]
    return [name for name, _ in effect.parameters], shown(effect.condition), " ".join(changes)


def wash(*changes):
    task, warnings = read_changed(*changes)
    assert warnings == []
    return task.domain.durative_actions[0]


def test_the_parts_of_a_durative_action():
    action = wash()
    assert (action.name, action.position.line) == ("wash", 11)
    assert (list(map(shown, action.start.duration)), action.end.duration) == ([DURATION], ())
    conditions = action.start.condition, action.invariant, action.end.condition
    assert list(map(shown, conditions)) == ["(and (free))", "(and (at ?l ?p))", "(and (open))"]
    assert list(map(described, action.start.effects)) == [([], "(and)", "(not (free))")]
    assert list(map(described, action.end.effects)) == [
        ([], "(and)", "(free) (clean ?l) (assign (damp ?l) 5)")
    ]


def test_instant_actions_timed_effects_and_the_makespan():
    task, _ = read_changed()
    assert task.is_temporal
    assert [action.name for action in task.domain.actions] == ["carry"]
    assert [(each.time, described(each.effect)[2], each.position.line) for each in task.timed] == [
        (Fraction(5, 2), "(open)", 6),
        (20, "(assign (tariff) 1)", 7),
        (30, "(not (open))", 5),
    ]
    assert "open" not in task.init
    assert next(function_terms(task.metric.expression)).name == TOTAL_TIME


@pytest.mark.parametrize(
    ("written", "at_start", "at_end"),
    [
        ("()", "", ""),
        ("(and)", "", ""),
        ("(= ?duration tariff)", "(= ?duration (tariff))", ""),
        ("(and (>= ?duration -1) (and (<= ?duration 2)))", "(>= ?duration -1)(<= ?duration 2)", ""),
        ("(at start (= ?duration 0))", "(= ?duration 0)", ""),
        (
            "(and (at end (<= ?duration 4)) (>= ?duration 1))",
            "(>= ?duration 1)",
            "(<= ?duration 4)",
        ),
    ],
)
def test_durations(written, at_start, at_end):
    action = wash(DURATION, written)
    assert "".join(map(shown, action.start.duration)) == at_start
    assert "".join(map(shown, action.end.duration)) == at_end


def test_a_quantifier_outside_the_time_specifiers_goes_to_each():
    action = wash(START, "(forall (?m - load) (and (at start (dry ?m)) (at end (clean ?m))))")
    assert shown(action.start.condition) == "(and (forall (?m - load) (and (dry ?m))))"
    assert shown(action.end.condition) == "(and (forall (?m - load) (and (clean ?m))) (open))"
    assert shown(action.invariant) == "(and (at ?l ?p))"


def test_a_condition_may_read_the_duration():
    action = wash(START, "(at start (or (= ?duration 4) (< tariff ?duration)))")
    assert shown(action.start.condition) == "(and (or (= ?duration 4) (< (tariff) ?duration)))"


def test_conditional_effects_at_one_instant_are_plain_ones():
    action = wash(
        *(TAKE, "(forall (?m - load) (when (at start (dry ?m)) (at start (clean ?m))))"),
        *(SOAK, "(when (at end (open)) (at end (forall (?m - load) (when (clean ?m) (dry ?m)))))"),
    )
    assert action.spanning == ()
    assert described(action.start.effects[0]) == (["?m"], "(and (dry ?m))", "(clean ?m)")
    assert described(action.end.effects[1]) == (["?m"], "(and (open) (clean ?m))", "(dry ?m)")


def test_a_conditional_effect_that_spans_the_action():
    inner = "(when (and (over all (open)) (at end (free))) (at end (forall (?l - load) (dry ?l))))"
    action = wash(SOAK, f"(forall (?l - load) (when (at start (clean ?l)) {inner}))")
    ((at_start, over_all, effect),) = action.spanning
    (outer, innermost), at_end, change = described(effect)
    assert len({"?l", outer, innermost}) == 3
    assert (shown(at_start), shown(over_all)) == (f"(and (clean {outer}))", "(and (open))")
    assert (at_end, change) == ("(and (free))", f"(dry {innermost})")


def test_the_words_of_time_are_names_too():
    task, warnings = read_changed(
        *("(:predicates", "(:constants start end all 10) (:predicates (over ?a ?b)"),
        *("(at ?l - load ?p - place)", "(at ?l ?p)"),
        *(START, "(at start (at start end)) (over all (over all end))"),
        *(OPEN, "(at 10 start) (at start 10) (at 10 (at 10 end)) (over all 10)"),
    )
    action = task.domain.durative_actions[0]
    assert warnings == []
    assert shown(action.start.condition) == "(and (at start end))"
    assert shown(action.invariant) == "(and (over all end) (at ?l ?p))"
    assert task.init["at"] == [("towels", "hall"), ("10", "start"), ("start", "10")]
    assert (task.timed[0].time, described(task.timed[0].effect)[2]) == (10, "(at 10 end)")


def test_a_repeated_timed_literal_counts_once():
    assert len(read_changed(OPEN, OPEN + "(at 2.50 (open))")[0].timed) == 3


def test_a_timed_value_is_a_value():
    assert read_changed("(= (tariff) 2)", "")[1] == []


def test_a_value_that_only_a_duration_reads_is_missed():
    (warning,) = read_changed("(= (weight towels) 3)", "")[1]
    assert "gives 'weight' no value" in warning.message


# What is replaced, by what, the text that means the same, and a part of the warning.
TOLERATED = [
    (DURATION, "(>= 4 ?duration)", "(<= ?duration 4)", "comes first"),
    (START, "(not (= ?l ?p))", "(at start (not (= ?l ?p)))", "no time"),
    (START, "(not (at end (free)))", "(at end (not (and (free))))", "belongs inside"),
    (
        START,
        "(imply (at start (free)) (at start (open)))",
        "(at start (imply (and (free)) (and (open))))",
        "belongs inside",
    ),
    (
        START,
        "(exists (?m - load) (at end (dry ?m)))",
        "(at end (exists (?m - load) (and (dry ?m))))",
        "belongs inside",
    ),
    (OPEN, "(at 1 (and (open) (not (free))))", "(at 1 (open)) (at 1 (not (free)))", "several"),
]


@pytest.mark.parametrize(("old", "new", "proper", "says"), TOLERATED)
def test_what_has_one_meaning_is_read_with_a_warning(old, new, proper, says):
    def meaning(task):
        action = task.domain.durative_actions[0]
        conditions = *action.start.duration, action.start.condition, action.end.condition
        return list(map(shown, conditions)), [(t.time, described(t.effect)) for t in task.timed]

    task, (warning,) = read_changed(old, new)
    assert says in warning.message
    assert meaning(task) == meaning(read_changed(old, proper)[0])


# What is replaced, by what, the text at the caret, and a part of the message.
MISTAKES = [
    (f":duration {DURATION}", "", "wash", "has no :duration"),
    (DURATION, "5", "5", "(= ?duration 5)"),
    (DURATION, "(5)", "(5)", "(= ?duration 5)"),
    (DURATION, "(weight ?l)", "(weight", "(= ?duration 5)"),
    (DURATION, "(* 2 (weight ?l))", "*", "(= ?duration 5)"),
    (DURATION, "(= duration 5)", "(=", "does not constrain ?duration"),
    (DURATION, "(= ?dur 5)", "(=", "does not constrain ?duration"),
    (DURATION, "(?duration = 5)", "?duration", "(= ?duration 5)"),
    (DURATION, "(= ?duration)", ")", "(= A B)"),
    (DURATION, "(= ?duration -5)", "(=", "negative"),
    (DURATION, "(< ?duration 5)", "<", "write '<='"),
    (DURATION, "(<= ?duration (* 2 ?duration))", "(<=", "its own bound"),
    (DURATION, "(over all (= ?duration 5))", "over", "not 'over all'"),
    (DURATION, "(>= ?duration 1) (<= ?duration 5)", "(<=", "(and ...)"),
    (DURATION, "(= ?duration (wieght ?l))", "wieght", "did you mean 'weight'"),
    ("(?l - load ?p - place)\n", "(?duration)\n", "?duration", "cannot name a variable"),
    (":condition", ":precondition", ":precondition", "has a :condition"),
    (":condition", ":conditions", ":conditions", "did you mean ':condition'"),
    (":precondition", ":condition", ":condition", "(:durative-action"),
    (":precondition", ":duration (= ?duration 1) :precondition", ":duration", "(:durative-action"),
    ("(:durative-action", "(:durative_action", ":durative_", "did you mean ':durative-action'"),
    ("(and (at ?l ?a)", "(and (at start (at ?l ?a))", "at start", "only in a (:durative-action"),
    ("(at ?l ?b)))", "(increase (bill) ?duration)))", "?duration", "only in a (:durative-action"),
    ("(dry towels)", "(at end (dry towels))", "at end", "only in a (:durative-action"),
    ("(dry towels)", "(at 9 (dry towels))", "at 9", "only in :init"),
    (START, "(free)", "(free)", "condition has no time"),
    (START, "(> (tariff) 1)", "(>", "condition has no time"),
    (START, "(at ?l ?p)", "(at ?l", "condition has no time"),
    (START, "(at start free)", "free", "in parentheses"),
    (START, "(at start dry ?l)", "dry", "in parentheses"),
    (START, "(at strat (free))", "at strat", "did you mean 'at start'"),
    (START, "(at 5 (free))", "at 5", "unknown time specifier"),
    (START, "(at-start (free))", "at-start", "did you mean 'at start'"),
    (START, "(at (free))", "at (", "time specifier"),
    (START, "(overall (free))", "overall", "did you mean 'over all'"),
    (START, "(at start (free) (open))", "(open)", "(and ...)"),
    (START, "(at start (over all (free)))", "over", "do not nest"),
    (START, "(or (at start (free)) (at end (free)))", "or", "cannot enclose"),
    (INVARIANT, "(not (over all (free)))", "not", "(over all (not ...))"),
    (TAKE, "(not (free))", "(not", "effect has no time"),
    (TAKE, "(increase (bill) 1)", "(increase", "effect has no time"),
    (TAKE, "(not (at start (free)))", "at start", "write (at start (not ...))"),
    (TAKE, "(over all (free))", "over", "'over all' is for conditions"),
    (TAKE, "(when (open) (at end (free)))", "(open)", "condition has no time"),
    (TAKE, "(when (at end (open)) (free))", "(free)", "effect has no time"),
    (TAKE, "(when (at end (open)) (at start (free)))", "at start", "holds later"),
    (TAKE, "(at end (or (free) (open)))", "or", "cannot be an effect"),
    (TAKE, "(at end (increase (damp ?l) 1))", "(assign", "conflicts"),
    (OPEN, "(at -1 (open))", "-1", "negative"),
    (OPEN, "(at 1 (opne))", "opne", "did you mean 'open'"),
    (OPEN, "(at 1 (open) (free))", "(free)", "give each its own"),
    (OPEN, "(at start (open))", "(open)", "plain number"),
    (OPEN, "(at 1 open)", "open", "write (at 1 (open))"),
    (OPEN, "(at 1 dry towels)", "dry", "write (at 1 (dry towels))"),
    ("(total-time)", "(makespan)", "(makespan", "is (total-time)"),
    ("(total-time)", "total_time", "total_time", "is (total-time)"),
    (OPEN, "(at noon (open))", "(open)", "plain number"),
    (OPEN, "(at (tariff) (open))", "(tariff)", "plain number"),
    (OPEN, "(at 1 (at 2 (open)))", "(at 2", "inside another"),
    (OPEN, "(not (at 1 (open)))", "at 1", "write (at 1 (not ...))"),
    (OPEN, "(at 1 (increase (bill) 1))", "increase", "in :init"),
    (OPEN, "(at 30 (open))", "(open)", "contradicts what line 5"),
    (OPEN, "(at 20 (= (tariff) 7))", "(= (tariff) 1", "contradicts what line 6"),
]


@pytest.mark.parametrize(("old", "new", "caret", "says"), MISTAKES)
def test_mistakes_are_located_and_explained(old, new, caret, says):
    with pytest.raises(InputError) as caught:
        read_changed(old, new)
    found = caught.value.diagnostics[0]
    assert caught.type is InputError
    assert says in found.message
    assert found.source_line[found.column - 1 :].startswith(caret)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (TAKE, "(increase (bill) (* #t 2))", "continuous change"),
        (TAKE, "(decrease (bill) #t)", "continuous change"),
        ("(:action", "(:process", "processes and events"),
        ("(:action", "(:event", "processes and events"),
        (START, f"(preference early {START})", "preferences"),
        (START, "(not " * (MAX_NESTING + 1) + START + ")" * (MAX_NESTING + 1), "limit"),
        (TAKE, "(forall (?m) " * (MAX_NESTING + 1) + TAKE + ")" * (MAX_NESTING + 1), "limit"),
    ],
    ids=lambda text: text[:30],
)
def test_unsupported_features_and_limits_are_named(old, new, says):
    with pytest.raises(UnsupportedError, match=says):
        read_changed(old, new)


@pytest.mark.parametrize("part", [DURATION, START, INVARIANT, TAKE, SOAK])
@pytest.mark.parametrize("slip", ["missing", "extra"])
def test_an_unbalanced_parenthesis_is_placed_in_its_line(part, slip):
    with pytest.raises(InputError, match=slip) as caught:
        read_changed(part, part[:-1] if slip == "missing" else part + ")")
    assert caught.value.diagnostics[0].line == DOMAIN[: DOMAIN.index(part)].count("\n") + 1
