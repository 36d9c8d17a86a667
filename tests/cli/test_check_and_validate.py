import json

import pytest
from click.testing import CliRunner
from courier import DOMAIN, PLAN, PROBLEM

from goalward.cli.main import main


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "d": DOMAIN,
        "p": PROBLEM,
        "steps": PLAN,
        "typo": PROBLEM.replace("(waiting", "(wating"),
    }
    files["timed"] = DOMAIN.replace(":action drive", ":process drive")
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return lambda line, stdin="": CliRunner().invoke(main, line.split(), input=stdin)


@pytest.mark.parametrize(
    ("line", "stdin", "code", "status"),
    [
        ("check d", "", 0, "ok"),
        ("check d -", PROBLEM, 0, "ok"),
        ("check d typo", "", 31, "error"),
        ("check absent", "", 31, "error"),
        ("check timed p", "", 34, "unsupported"),
        ("validate d p steps", "", 0, "valid"),
        ("validate d p", PLAN, 0, "valid"),
        ("validate d p", "", 1, "invalid"),
        ("validate d p", "(drive", 31, "error"),
    ],
)
def test_exit_codes_and_statuses(plan, line, stdin, code, status):
    assert plan(line, stdin).exit_code == code
    result = plan(f"{line} --json", stdin)
    assert (result.exit_code, result.stderr) == (code, "")
    assert json.loads(result.stdout)["status"] == status


def test_check_summarises(plan):
    assert plan("check d p").stdout.splitlines() == [
        "ok: domain courier (2 types, 3 predicates, 1 derived predicate, 2 functions, 2 actions)",
        "ok: problem one-parcel (4 objects, 2 initial facts, 3 initial values)",
    ]


def test_a_mistake_goes_to_stderr(plan):
    result = plan("check d typo")
    assert result.stdout == ""
    assert result.stderr.startswith("typo:6:11: error: unknown predicate 'wating'")


def test_json_of_a_bad_plan(plan):
    report = json.loads(plan("validate d p --json", "(collect harbour)\n(collect mill)").stdout)
    assert (report["valid"], report["cost"], report["steps"]) == (False, 0.25, 2)
    assert (report["failed_step"], report["unsatisfied"]) == (2, ["(van-at mill)"])
    assert report["diagnostics"][0]["line"] == 2


def test_stdin_serves_one_file(plan):
    assert plan("validate d -", PROBLEM).exit_code == 2
