"""Words of PDDL that the reader knows: operators, and those of features that it refuses."""

import re

_FEATURES = {
    "processes and events (PDDL+)": ":process :event",
    "preferences (soft goals)": "preference is-violated",
    "trajectory constraints": ":constraints always sometime within at-most-once sometime-after "
    "sometime-before always-within hold-during hold-after",
    "non-deterministic outcomes": "oneof",
    "probabilistic outcomes": "probabilistic :goal-reward",
    "partly observable states": "unknown :observe :sensor",
    "hierarchical tasks": ":task :method :htn :expansion",
    "multi-agent tasks": ":agent :private",
    "characters' intentions (story planning)": ":agents intends",
    "constructs of PDDL 1.2 that later versions dropped": ":axiom :extends :timeless "
    ":domain-variables :safety :situation",
}
_FEATURE_OF = {word: feature for feature, words in _FEATURES.items() for word in words.split()}

ARITHMETIC = frozenset(("+", "-", "*", "/"))
COMPARATORS = frozenset(("<", "<=", "=", ">=", ">"))
UPDATES = frozenset(("increase", "decrease", "assign", "scale-up", "scale-down"))
OPERATORS = ARITHMETIC | COMPARATORS
TIME_SPECIFIERS = ("at start", "at end", "over all")
DURATION_FORM = "the form is :duration (= ?duration 5), or with <= or >=, or several in (and ...)"
INFIX_HINT = "an operator comes first, in parentheses of its own: write ({} A B)"

# Operators of other languages, and what PDDL has in their place.
_FOREIGN = {
    "write (not (= A B))": "!= <> /= ~= \u2260",
    "write (= A B)": "==",
    "write (<= A B)": "=< \u2264",
    "write (>= A B)": "=> \u2265",
    "write (increase (FUNCTION ...) AMOUNT)": "+= ++",
    "arithmetic is + - * / alone": "^ ** % mod abs min max sqrt pow exp log sin cos floor ceil",
}
_INSTEAD_OF = {word: instead for instead, words in _FOREIGN.items() for word in words.split()}

# These cannot name a predicate or a function.
RESERVED = ("and", "or", "not", "imply", "exists", "forall", "when", "increase")

REQUIREMENTS = frozenset(
    """:strips :typing :equality :adl :negative-preconditions :disjunctive-preconditions
    :existential-preconditions :universal-preconditions :quantified-preconditions
    :conditional-effects :derived-predicates :action-costs :fluents :numeric-fluents
    :object-fluents :durative-actions :duration-inequalities :continuous-effects :time
    :timed-initial-literals :preferences :constraints :non-deterministic :probabilistic-effects
    :rewards :goal-utilities :domain-axioms :safety-constraints :expression-evaluation
    :open-world :true-negation :ucpop :action-expansions :foreach-expansions :dag-expansions
    :subgoal-through-axioms :hierarchy :multi-agent""".split()  # noqa: SIM905
)


def foreign_operator(word: str) -> str | None:
    """The message for an operator that PDDL lacks; None for any other word."""
    instead = _INSTEAD_OF.get(word)
    return instead and f"PDDL has no '{word}': {instead}"


def misplaced(word: str) -> str | None:
    """The message for a numeric keyword that stands where an atom should; None for any other."""
    if word in UPDATES:
        return (
            f"'{word}' is for effects, and cannot be used in a condition, under 'not' or in :init"
        )
    if word in COMPARATORS:
        return f"'{word}' is for conditions, and cannot be an effect or be used in :init"
    if word in ARITHMETIC:
        return f"'{word}' gives a number: use it in a comparison, or as the amount of an update"
    return None


def number_mistake(word: str) -> str | None:
    """What is wrong with a word that was meant as a number; None if it was not."""
    if re.fullmatch(r"\+[0-9.]+", word):
        return f"write the number {word} without its '+'"
    if re.fullmatch(r"-?[0-9.]+e[-+]?[0-9]{3,}", word):
        return f"the exponent of {word} has more than two digits"
    if re.fullmatch(r"-?[0-9]*(\.[0-9]*){2,}", word):
        return f"the number {word} has more than one point"
    if fraction := re.fullmatch(r"([0-9.]+)/([0-9.]+)", word):
        return f"write {word} as a decimal, or outside :init as (/ {fraction[1]} {fraction[2]})"
    return None


def refusal(word: str) -> str | None:
    """The message for a word that introduces an unsupported feature; None for any other."""
    feature = _FEATURE_OF.get(word)
    return feature and f"'{word}': {feature} are not supported"
