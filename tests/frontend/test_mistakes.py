import pytest
from courier import DOMAIN, PROBLEM, read, read_changed

from goalward.frontend.diagnostics import InputError, UnsupportedError
from goalward.frontend.limits import MAX_NESTING, MAX_PARENTHESES, MAX_SUPERTYPES
from goalward.frontend.syntax.document import MAX_ERRORS

# What is replaced, by what, the text at the caret, and a part of the message.
MISTAKES = [
    ("?d - depot", "?d - depo", "depo", "did you mean 'depot'"),
    ("?d - depot", "d - depot", "d -", "write '?d'"),
    ("?d - depot", "?d- depot", "depot", "space before the dash"),
    ("(:predicates", "(:predicate", ":predicate", "did you mean ':predicates'"),
    (":effect", ":effects", ":effects", "did you mean ':effect'"),
    (":effect", "effect", "effect", "did you mean ':effect'"),
    ("(?from ?to - depot)", "(?from ?from - depot)", "?from -", "listed twice"),
    ("market harbour) 3", "market harbour) 3,5", ",", "no commas"),
    ("mill - depot", "mill1,2 - depot", ",", "no commas"),
    ("(?from ?to - depot)", "(?from ?to - depot) :vars (?to)", "?to)", "listed twice"),
    ("?d - depot", "?d - warehouse", "warehouse", "declare it in :types"),
    ("(not (van-at ?to))", "(not (van-at mil))", "mil", "did you mean 'mill'"),
    ("(and (van-at ?from)", "(implies (van-at ?from)", "implies", "did you mean 'imply'"),
    ("(and (van-at ?from)", "(adn (van-at ?from)", "adn", "did you mean 'and'"),
    ("(and (van-at ?from)", "(and (van-at from)", "from", "did you mean '?from'"),
    ("(and (van-at ?from)", "(and (van-at ?form)", "?form", "did you mean '?from'"),
    ("(and (van-at ?from)", "(and (van-at (?from))", "van-at", "without parentheses"),
    ("(and (van-at ?from)", "(and (toll ?from ?to)", "toll", "is a function"),
    ("(and (van-at ?from)", "(and (when (done) (done))", "when", "is for effects"),
    ("(and (van-at ?from)", "(and van-at", "van-at", "expected '(' or ')'"),
    ("(not (van-at ?to))", "(not (van-at ?to) (done))", "(done)", "(and ...)"),
    (":precondition (van-at ?d)", ":precondition (van-at ?d) (done)", "(done)", "(and ...)"),
    (":precondition (van-at ?d)", ":precondition () :precondition ()", ":prec", "a second"),
    (":effect (and", ":effect (or", "or", "cannot be an effect"),
    ("(not (van-at ?from))", "(not (and (van-at ?from)))", "and", "single atom"),
    ("(not (van-at ?from))", "(= ?from ?to)", "=", "equal"),
    ("(toll ?from ?to)", "(tolls ?from ?to)", "tolls", "did you mean 'toll'"),
    ("(toll ?from ?to)", "toll", "toll", "takes 2 arguments"),
    ("(total-cost) 0.25", "(totalcost) 0.25", "totalcost", "did you mean 'total-cost'"),
    ("(done))\n  (:f", "(done) (done ?x))\n  (:f", "done ?x", "declared twice"),
    ("(done))\n  (:f", "(done) (when))\n  (:f", "when", "keyword"),
    ("(:derived (done)", "(:derived (done ?x)", "done", "0 parameters"),
    ("parcel depot)", "object - thing thing - object)", "object -", "its own supertype"),
    ("(:types", "// kinds\n(:types", "//", "comments start with ';'"),
    ("(:types", "# kinds\n(:types", "#", "comments start with ';'"),
    ("hatbox - parcel", "h\ufffdtbox - parcel", "h", "UTF-8"),
    ("hatbox - parcel", "hatbox \u2013 parcel", "\u2013", "typographic dash"),
    ("hatbox - parcel", '"hatbox" - parcel', '"', "expected a name"),
    ("(:init", "(:init (done)", "done", "derived"),
    ("(:init", "(:init (van-at ?x)", "?x", "variables belong"),
    ("(:init", "(:init (forall (van-at mill))", "forall", "plain list"),
    ("(:init", "(:init (van-at)", "van-at", "takes 1 argument, not 0"),
    ("(:init", "(:init (not (van-at harbour))", "(not", "both true and false"),
    ("market harbour) 3", "harbour market) 3", "3", "another value"),
    ("market harbour) 3", "market harbour) -3", "-3", "negative"),
    ("(:goal", "(:goal (done)) (:goal", ":goal (and", "a second"),
    ("(:goal (and (done)\n              (van-at harbour)))", "", "(define", "no (:goal"),
    ("minimize (total-cost)", "minimize (total-cots)", "total-cots", "did you mean"),
]

UNSUPPORTED = [
    ("- number", "- depot", "object fluents"),
    ("(:init", "(:init (oneof (van-at mill))", "oneof"),
    ("(:goal", "(:constraints (always (done))) (:goal", "constraints"),
    ("(:init", "(:init (and (oneof (van-at mill)))", "oneof"),
    (":effect", ":agents (?to) :effect", ":agents"),
    ("minimize (total-cost)", "minimize (is-violated late)", "preferences"),
    ("0.25", "(- " * (MAX_NESTING + 1) + "1" + ")" * (MAX_NESTING + 1), "limit"),
    ("0.25", "9" * 19, "limit"),
    ("0.25", "0." + "1" * 5000, "limit"),
    ("(van-at ?d)", "(not " * (MAX_NESTING + 1) + "(done)" + ")" * (MAX_NESTING + 1), "limit"),
    ("(van-at ?d)", "(and " * MAX_PARENTHESES, "limit"),
    ("(:types", "(:types " + " ".join(f"t{n + 1} - t{n} " for n in range(MAX_SUPERTYPES)), "limit"),
]


def refusal(read_it, *args):
    with pytest.raises(InputError) as caught:
        read_it(*args)
    return caught.type, caught.value.diagnostics[0]


@pytest.mark.parametrize(("old", "new", "caret", "says"), MISTAKES)
def test_mistakes_are_located_and_explained(old, new, caret, says):
    kind, found = refusal(read_changed, old, new)
    assert kind is InputError
    assert says in found.message
    assert found.source_line[found.column - 1 :].startswith(caret)


@pytest.mark.parametrize(("old", "new", "says"), UNSUPPORTED, ids=lambda text: text[:30])
def test_unsupported_features_and_limits_are_named(old, new, says):
    kind, found = refusal(read_changed, old, new)
    assert kind is UnsupportedError
    assert says in found.message
    assert found.line


def test_long_chains_of_and_do_not_count_as_nesting():
    depth = MAX_PARENTHESES - 10
    task, _ = read_changed("(van-at ?d)", "(and (done) " * depth + ")" * depth)
    assert len(task.domain.actions[1].precondition.parts) == depth


def test_swapped_files():
    assert "domain file first" in refusal(read, PROBLEM, DOMAIN)[1].message
    assert "expected a problem" in refusal(read, DOMAIN, DOMAIN)[1].message


def test_two_definitions_in_one_file():
    assert "one domain or problem" in refusal(read, DOMAIN + PROBLEM)[1].message


def test_utf_16_is_named():
    text = DOMAIN.encode("utf-16").decode("utf-8", errors="replace")
    assert "UTF-8" in refusal(read, text)[1].message


def test_mistakes_in_several_places_are_reported_together():
    with pytest.raises(InputError) as caught:
        read(DOMAIN.replace("(van-at ?to)", "(van-at ?t)").replace("(loaded ?p)", "(laoded ?p)"))
    assert [found.line for found in caught.value.diagnostics] == [9, 15, 24]


def test_each_unknown_name_of_a_problem_is_reported_once():
    problem = (
        PROBLEM.replace("- parcel", "- parcle")
        .replace("(waiting hatbox market)", "(wating hatbx markt) (wating hatbx mill)")
        .replace("(toll market", "(tol market")
        .replace("(done)", "(don) (loaded hatbx) (loaded)")
    )
    with pytest.raises(InputError) as caught:
        read(problem=problem)
    found = [(each.line, each.message.split("'")[1]) for each in caught.value.diagnostics]
    names = ["parcle", "wating", "hatbx", "markt", "tol", "don", "loaded"]
    assert found == list(zip([3, 6, 6, 6, 8, 9, 9], names, strict=True))


def test_a_flood_of_unknown_names_is_cut_short():
    atoms = "".join(f"(van-at x{n})" for n in range(3 * MAX_ERRORS))
    with pytest.raises(InputError) as caught:
        read_changed("(:init", f"(:init {atoms}")
    assert len(caught.value.diagnostics) == MAX_ERRORS


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("0.25))))", "0.25)))", "'(define' of line 1"),
        ("0.25))))", "0.25))", "'(:action' of line 19"),
    ],
)
def test_a_balanced_form_is_not_called_unclosed(old, new, says):
    domain = DOMAIN.replace(" (van-at ?to)\n", " (oneof (van-at ?to))\n").replace(old, new)
    assert f"{says} is not closed" in refusal(read, domain)[1].message


@pytest.mark.parametrize("parenthesis", "()")
@pytest.mark.parametrize("copies", [0, 2])
@pytest.mark.parametrize("file", ["domain", "problem"])
def test_every_unbalanced_parenthesis_is_found_within_a_line(file, copies, parenthesis):
    texts = {"domain": DOMAIN, "problem": PROBLEM}
    text = texts[file]
    named = []
    for at in (at for at, char in enumerate(text) if char == parenthesis):
        texts[file] = text[:at] + parenthesis * copies + text[at + 1 :]
        kind, found = refusal(read, *texts.values())
        assert (kind, found.file) == (InputError, file)
        assert abs(found.line - 1 - text.count("\n", 0, at)) <= 1, texts[file]
        named.append(found.message.startswith(("missing '", "extra '")))
    # A term such as (toll a b) may do without its parentheses, so the next word gets the blame.
    assert sum(named) >= 0.8 * len(named)
