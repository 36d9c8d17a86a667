"""Any input gives a result or a located error."""

import random
import re

import laundry
import pytest
from courier import DOMAIN, PLAN, PROBLEM, read
from hypothesis import settings
from random_tasks import numeric_text

from goalward.frontend.diagnostics import InputError
from goalward.frontend.source import Source
from goalward.frontend.syntax import _tables
from goalward.validation.validator import validate_plan

ODD = [
    *'()-?:;,#"[]\0\n\xe9\ufffd\ud800',
    "()",
    "(and)",
    "-1",
    "1e99",
    "1.2.3",
    "0:",
    "?x",
    "0",
    "!=",
    "total-time",
]
PIECE = re.compile(r"[()]|[^\s()]+|\s+")


def group_at(pieces, start):
    """The end of the word or balanced group that starts here."""
    depth = 0
    for end in range(start, len(pieces)):
        depth += (pieces[end] == "(") - (pieces[end] == ")")
        if depth <= 0:
            break
    return end + 1


def mutate(text, rng):
    pieces = PIECE.findall(text)
    for _ in range(rng.choice([1, 1, 1, 2, 5])):
        at, other = rng.randrange(len(pieces)), rng.randrange(len(pieces))
        alike = rng.choice([n for n, p in enumerate(pieces) if p[0] == pieces[at][0]])
        end = rng.choice([at, at + 1, group_at(pieces, at), group_at(pieces, at)])
        pieces[at:end] = rng.choice(
            [
                [" "],
                [rng.choice(ODD)],
                [rng.choice(_tables.KEYWORDS)],
                pieces[other : group_at(pieces, other)],
                pieces[alike : group_at(pieces, alike)],
            ]
        )
    return "".join(pieces[: rng.randrange(len(pieces))] if rng.random() < 0.05 else pieces)


def originals(kind, rng):
    if kind == "classical":
        return DOMAIN, PROBLEM, PLAN
    if kind == "temporal":
        return laundry.DOMAIN, laundry.PROBLEM, laundry.PLAN
    domain, problem = numeric_text(rng.randrange(10))
    actions = re.findall(r"\(:action (\w+) :parameters \((.*)\)", domain)
    steps = [f"({name}{' a' * listed.count('?')})" for name, listed in rng.sample(actions, 3)]
    return domain, problem, "\n".join(steps)


@pytest.mark.parametrize("kind", ["classical", "numeric", "temporal"])
@pytest.mark.parametrize("file", ["domain", "problem", "plan"])
def test_mutations(file, kind):
    rng = random.Random(file)
    accepted = refused = 0
    for _ in range(30 * settings().max_examples):
        texts = dict(zip(["domain", "problem", "plan"], originals(kind, rng), strict=True))
        texts[file] = mutate(texts[file], rng)
        try:
            task, _ = read(texts["domain"], texts["problem"])
            assert validate_plan(task, Source("plan", texts["plan"])).message
            accepted += 1
        except InputError as error:
            refused += 1
            for found in error.diagnostics:
                assert texts[found.file].split("\n")[found.line - 1] == found.source_line
                assert 1 <= found.column <= len(found.source_line) + 1
    assert min(accepted, refused) > 50
