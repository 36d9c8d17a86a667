import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from command_support import DOMAINS, plan

DOCS = DOMAINS.parent / "docs"
TUTORIAL = (DOCS / "tutorial.md").read_text(encoding="utf-8")
SESSION = re.compile(r"^\$ (\w+) (.*)\n((?:[^$`].*\n)*)", re.MULTILINE)
SESSIONS = [rest for program, *rest in SESSION.findall(TUTORIAL) if program == "plan"]


def assert_shows(output, shown):
    printed = "".join(f"{line.rstrip()}\n" for line in output.splitlines())
    assert re.fullmatch("(?:.*\n)*".join(map(re.escape, shown.split("...\n"))), printed), printed


@pytest.mark.parametrize(("command", "shown"), SESSIONS, ids=range(TUTORIAL.count("$ plan")))
def test_the_tutorial_shows_what_its_commands_print(command, shown, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    plan("examples", "domains")
    ran = plan(*shlex.split(command))
    assert ran.exit_code == 0
    assert_shows(ran.stdout, shown)


def test_the_days_questions_get_the_answers_that_are_shown(shared, tmp_path, monkeypatch):
    page = DOCS / "questions.md"
    text = page.read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    for name in ("domain.pddl", "small.pddl"):
        shutil.copy(shared / "faults" / "warehouse" / name, name)
    sessions = SESSION.findall(text)
    assert len(sessions) == text.count("\n$ ")
    for program, words, shown in sessions:
        if program == "cat":
            Path(words).write_text(shown)
        else:
            ran = plan(*shlex.split(words))
            assert ran.exit_code == (11 if "no plan exists" in shown else 0), ran.output
            assert_shows(ran.output, shown)
    assert Path("old.html").exists() and Path("small.sas").exists()
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, attempted) == (0, text.count("\n>>> "))
