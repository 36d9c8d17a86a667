import math
import random
from fractions import Fraction

import pytest
from command_support import DOMAINS, SUSSMAN, plan_json
from hypothesis import settings

import goalward
from goalward.api.heuristics.table_reader import read_table
from goalward.api.inputs import task_sources
from goalward.frontend.reader import read_task
from goalward.frontend.source import Source

GRAPH = DOMAINS / "graph" / "inadmissible.pddl"


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "h.csv").write_bytes(text.encode())
        return tmp_path / "h.csv"

    return write


@pytest.mark.parametrize(
    ("text", "h"),
    [
        ("(on c a),4", 4),
        ('\ufeffFacts,Value\r\n\r\n"(ON C A)", 2.5\r\n', Fraction(5, 2)),
        ("My table\nfacts;value\n(on c a);3;\n", 3),
        ("(on c a);2,5", Fraction(5, 2)),
        ("value,facts\n6,(on c a)", 6),
        ("(on c a)\t1e-9", Fraction(1, 10**9)),
        ("(on c a),1\n(clear b) (clear c),7\n(clear b),2", 7),
        ("(on c a) (clear a),9", 0),
        ("(not (clear a)),5\n(not (clear b)),6", 5),
        ("(on a a),8\n(not (on a a)),1", 1),
        ("facts,value,why\n(on c a),4,c must move, 1st\n(clear b),3", 4),
        ('(on c a);2,5;"(a guess), 7"', Fraction(5, 2)),
        ("start\t6\t(on c a)", 6),
        ("```csv\nat the start;(on c a);6\n```", 6),
        ("(arm-empty),Inf", math.inf),
    ],
)
def test_the_initial_value(table, text, h):
    assert goalward.solve(SUSSMAN, h_table=table(text)).initial_h == h


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("(at z),1", "no object 'z'"),
        ("(ta a),1", "did you mean 'at'"),
        ("(at a g),1", "the form (at ?node)"),
        ("(at a),-1", "negative"),
        ("(at a),-inf", "negative"),
        ("(at a),nan", "expected a number"),
        ("(at a),1,5", "with a point"),
        ("(at a),1,5,a note", "either of 1 and 5"),
        ("1,(at a),(not (at g))", "several cells"),
        ("(at a),n/a,3", "not 'n/a'"),
        ("(at a),,a note", "expected a number"),
        ('(at a),"1,500"', "ambiguous"),
        ("(at a)", "expected 2 cells"),
        ("at a,1", "in parentheses"),
        ('(at [b]<i>"|),1', """'[b]<i>"|'"""),
    ],
)
def test_a_wrong_row_is_an_error_with_its_line(table, row, words):
    path = table(f"facts,value\n(at s),1\n{row}\n")
    code, report = plan_json(GRAPH, "--h-table", path)
    (found,) = report["diagnostics"]
    assert (code, found["file"], found["line"]) == (31, str(path), 3)
    assert words in found["message"]


def test_values_finer_than_the_costs_stay_exact(table):
    task = goalward.load(GRAPH)
    assert task.audit(h_table=table("(at a),3.000000000001")).overestimate_count == 1
    assert task.audit(h_table=table("(at a),3.000000000000")).admissible
    assert task.solve(search="astar", h_table=table("(at a),3.999999999999")).cost == 4
    assert task.solve(search="astar", h_table=table("(at a),4.000000000001")).cost == 5
    assert task.audit(h_table=table("(at a),3." + "0" * 30 + "1")).overestimate_count == 1


@pytest.mark.parametrize("engine", ["bfs", "dfs", "ucs", "greedy", "astar", "wastar", "ehc"])
def test_a_table_proves_nothing(table, engine):
    path = table("(holding a),inf")
    code, report = plan_json(SUSSMAN, "--search", engine, "--h-table", path)
    assert (code, report["status"]) == (12, "incomplete")
    code, report = plan_json(GRAPH, "--search", engine, "--h-table", table("(at a),inf"))
    assert (code, report["cost"], report["optimal"]) == (0, 5, False)


def test_any_text_gives_rows_or_a_located_error():
    problem, _ = read_task(*task_sources(GRAPH, None))
    odd = [*'(),;"#-.e9\t\r\n\0 ²٣∞İ\ufeff\u2212\ufffd', "(not ", "inf", "1e99", "9" * 5000, ""]
    rng = random.Random(0)
    accepted = refused = 0
    for _ in range(40 * settings().max_examples):
        text = list('facts,value\n(at s),1.5\n"(at a) (not (at g))",inf\n2,(at g)\n')
        for _ in range(rng.choice([1, 1, 2, 6])):
            at = rng.randrange(len(text) + 1)
            text[at : at + rng.choice([0, 1, 3])] = [rng.choice(odd)]
        source = Source("h.csv", "".join(text))
        try:
            assert all(row.literals and row.value >= 0 for row in read_table(source, problem))
            accepted += 1
        except goalward.InputError as error:
            (found,) = error.diagnostics
            assert found.file == "h.csv"
            assert found.line or "no rows" in found.message or "UTF-8" in found.message
            refused += 1
    assert min(accepted, refused) > 50
