import re
import shlex

import pytest
from command_support import DOMAINS, plan

TUTORIAL = (DOMAINS.parent / "docs" / "tutorial.md").read_text(encoding="utf-8")
SESSIONS = re.findall(r"^\$ plan (.*)\n((?:[^$`].*\n)*)", TUTORIAL, re.MULTILINE)


@pytest.mark.parametrize(("command", "shown"), SESSIONS, ids=range(TUTORIAL.count("$ plan")))
def test_the_tutorial_shows_what_its_commands_print(command, shown, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    plan("examples", "domains")
    ran = plan(*shlex.split(command))
    printed = "".join(f"{line.rstrip()}\n" for line in ran.stdout.splitlines())
    assert ran.exit_code == 0
    assert re.fullmatch("(?:.*\n)*".join(map(re.escape, shown.split("...\n"))), printed), printed
