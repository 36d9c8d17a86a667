import json

import pytest

from goalward.frontend.diagnostics import InputError, UnsupportedError
from goalward.frontend.reader import read_task
from goalward.frontend.source import find_domain, read_source


def read_problem(path):
    return read_task(read_source(find_domain(path)), read_source(path))


def test_cases(shared):
    folders = sorted((shared / "cases").iterdir())
    assert folders
    for folder in folders:
        expected = json.loads((folder / "expect.json").read_text(encoding="utf-8"))
        kind = {"error": InputError, "unsupported": UnsupportedError}.get(expected["outcome"])
        if kind is None:
            read_problem(folder / "problem.pddl")
            continue
        with pytest.raises(InputError) as caught:
            read_problem(folder / "problem.pddl")
        found = caught.value.diagnostics[0]
        assert caught.type is kind, folder.name
        assert all(word.lower() in found.message.lower() for word in expected["mentions"]), found
        if kind is InputError:
            assert found.file.endswith(f"{expected['file']}.pddl"), found
            assert found.line in expected["lines"], found


def test_competition_tasks_read_without_a_warning(shared):
    problems = [path for path in (shared / "ipc").glob("*/*.pddl") if "domain" not in path.name]
    assert problems
    for path in problems:
        task, warnings = read_problem(path)
        assert task.domain.actions, path
        assert warnings == []
