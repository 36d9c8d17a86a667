import math
from fractions import Fraction

import pytest
from command_support import DOMAINS, SUSSMAN, plan_json

import goalward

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
    with pytest.raises(goalward.UnsupportedError, match="round"):
        task.solve(h_table=table("(at a),3.0000000000000000000001"))


@pytest.mark.parametrize("engine", ["bfs", "dfs", "ucs", "greedy", "astar", "wastar", "ehc"])
def test_a_table_proves_nothing(table, engine):
    path = table("(holding a),inf")
    code, report = plan_json(SUSSMAN, "--search", engine, "--h-table", path)
    assert (code, report["status"]) == (12, "incomplete")
    code, report = plan_json(GRAPH, "--search", engine, "--h-table", table("(at a),inf"))
    assert (code, report["cost"], report["optimal"]) == (0, 5, False)
