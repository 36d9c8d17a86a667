import json

import pytest
from command_support import plan_json
from conftest import SHARED

import goalward
from goalward.frontend.diagnostics import InputError
from goalward.frontend.reader import read_task
from goalward.frontend.source import find_domain, read_source

CASES = sorted(str(path.parent.relative_to(SHARED)) for path in SHARED.glob("*cases/*/expect.json"))
EXITS = {"plan": 0, "unsolvable": 11, "error": 31, "unsupported": 34}


def read_problem(path):
    return read_task(read_source(find_domain(path)), read_source(path))


@pytest.mark.parametrize("name", CASES)
def test_case(shared, name):
    folder = shared / name
    expected = json.loads((folder / "expect.json").read_text(encoding="utf-8"))
    files = folder / "domain.pddl", folder / "problem.pddl"
    code, report = plan_json(*files, *([] if "makespan" in expected else ["--optimal"]))
    assert code == EXITS[expected["outcome"]]
    found = report["diagnostics"]
    if expected.get("warns"):
        found = [each for each in found if each["severity"] == "warning"]
        assert found
        assert all(each["line"] for each in found)
    elif name.startswith("field-cases"):
        assert all(each["severity"] != "warning" for each in found)
    if "makespan" in expected:
        assert report["makespan"] == pytest.approx(expected["makespan"], abs=0.1)
        assert goalward.load(*files).validate(report["plan"]).valid
    elif expected["outcome"] == "plan":
        assert report["cost"] == report["lower_bound"] == expected["optimal_cost"]
        assert report["optimal"]
        assert goalward.load(*files).validate(report["plan"])[:2] == (True, report["cost"])
    if expected["outcome"] == "error":
        found = found[:1]
        assert found[0]["file"].endswith(f"{expected['file']}.pddl")
        assert found[0]["line"] in expected["lines"]
    for words in expected.get("mentions", ()):
        assert any(words.lower() in each["message"].lower() for each in found)


def test_three_typos_in_one_run(shared):
    with pytest.raises(InputError) as caught:
        read_problem(shared / "faults" / "slips" / "three-typos.pddl")
    names = [found.message.split("'")[1] for found in caught.value.diagnostics]
    assert names == ["rob1", "pkgat", "pp1"]


def test_the_plan_of_lpg(shared):
    folder = shared / "faults" / "lpg-plan"
    assert goalward.load(folder / "problem.pddl").validate(folder / "plan")[:3] == (True, 1, 1)


def test_temporal_competition_tasks_read(shared):
    problems = sorted((shared / "tasks" / "temporal").glob("*/instance-*.pddl"))
    assert problems
    for path in problems:
        task, warnings = read_problem(path)
        assert task.domain.durative_actions, path
        assert all("declared twice" in each.message for each in warnings)


def test_competition_tasks_read_without_a_warning(shared):
    problems = [path for path in (shared / "ipc").glob("*/*.pddl") if "domain" not in path.name]
    assert problems
    for path in problems:
        task, warnings = read_problem(path)
        assert task.domain.actions, path
        assert warnings == []
