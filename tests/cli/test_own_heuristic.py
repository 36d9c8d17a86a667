"""--heuristic MODULE:FUNCTION."""

import sys
from pathlib import Path

import pytest
from bench_support import stored
from command_support import DOMAINS, SUSSMAN, plan, plan_json
from platforms import not_sanitized, posix_only

import goalward

MODULE = """import goalward

def unmet(state):
    print("thinking")
    return sum(goal not in state for goal in state.task.goal)

@goalward.batched
def many(states):
    columns = [states.columns.index(goal) for goal in states.task.goal]
    return [sum(1 - row[column] for column in columns) for row in memoryview(states).tolist()]

def broken(state):
    return 1 / 0

def negative(state):
    return -1

number = 3
"""


@pytest.fixture(autouse=True)
def beside_a_module(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(goalward.__file__).parent.parent))
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.chdir(tmp_path)
    Path("guesses.py").write_text(MODULE)
    yield
    sys.modules.pop("guesses", None)


@pytest.mark.parametrize("name", ["guesses:unmet", "guesses.py:many", "./guesses.py:unmet"])
def test_a_function_guides_the_search_and_its_prints_spoil_no_output(name):
    code, report = plan_json(SUSSMAN, "--heuristic", name, "--admissible", "--optimal")
    assert (code, report["cost"], report["initial_h"], report["optimal"]) == (0, 6, 2, True)
    assert plan(SUSSMAN, "--heuristic", name, "--optimal").exit_code == 2
    assert plan_json(DOMAINS / "warehouse/two-trips.pddl", "--heuristic", name)[0] == 0


def test_a_function_can_be_audited():
    report = plan_json("audit", SUSSMAN, "--heuristic", "guesses:many")[1]
    assert (report["heuristic"], report["admissible"]) == ("guesses:many", True)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("guesses:umnet", "did you mean 'unmet'"),
        ("guess:unmet", "there is no module 'guess'"),
        ("guesses:number", "not a function"),
        (":unmet", "expected MODULE:FUNCTION"),
        ("unmet", "MODULE:FUNCTION"),
        ("torn:h", "torn.py:2: SyntaxError"),
        ("needy:h", "needy.py:1: ModuleNotFoundError"),
    ],
)
def test_a_wrong_name_is_a_usage_error(name, message):
    Path("torn.py").write_text("\ndef h(:\n")
    Path("needy.py").write_text("import no_such_package\n")
    ran = plan(SUSSMAN, "--heuristic", name)
    assert ran.exit_code == 2 and message in ran.stderr


def test_what_a_function_raises_is_an_error_at_its_line():
    code, report = plan_json(SUSSMAN, "--heuristic", "guesses:broken")
    [error] = report["diagnostics"]
    assert (code, Path(error["file"]).name, error["line"]) == (31, "guesses.py", 13)
    assert "ZeroDivisionError" in error["message"]
    ran = plan(SUSSMAN, "--heuristic", "guesses:negative")
    assert ran.exit_code == 31 and "guesses:negative gave -1" in ran.stderr


def test_the_api_imports_nothing_by_name():
    with pytest.raises(goalward.OptionError):
        goalward.solve(SUSSMAN, heuristic="guesses:unmet")


@posix_only
@not_sanitized
def test_a_benchmark_finds_the_module_from_its_scratch_folder():
    configurations = ["a=--heuristic guesses:many", "b=--heuristic=guesses.py:unmet"]
    assert plan("bench", SUSSMAN, *(f"--config={each}" for each in configurations)).exit_code == 0
    runs = stored(Path("results.jsonl"))
    assert [(run["status"], run["statistics"]["initial_h"]) for run in runs] == [("solved", 2)] * 2


def test_a_forbidden_step_takes_no_column_away():
    Path("widths.py").write_text("def h(state):\n    return len(state.task.facts)\n")
    report = plan_json(SUSSMAN, "--heuristic", "widths:h", "--forbid", "(stack b a)")[1]
    assert report["initial_h"] == len(goalward.load(SUSSMAN).facts)
