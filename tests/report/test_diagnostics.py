import pytest

from goalward.frontend.diagnostics import Diagnostic
from goalward.report.diagnostics import diagnostic_json, print_diagnostics


def printed(capsys, line):
    print_diagnostics([Diagnostic("error", "[bold]no", "f.pddl", 3, line.index("X") + 1, line)])
    return capsys.readouterr().err.splitlines()


def test_layout(capsys):
    assert printed(capsys, "(a X)") == [
        "f.pddl:3:4: error: [bold]no",
        "    3 | (a X)",
        "      |    ^",
    ]


@pytest.mark.parametrize("line", ["\t\tX", "\x1b[2J X", "a" * 9999 + "X" + "b" * 9999])
def test_the_caret_stays_under_its_character(capsys, line):
    _, source, caret = printed(capsys, line)
    assert source.index("X") == caret.index("^")
    assert source.isprintable()
    assert len(source) < 120


def test_wide_letters_take_two_columns(capsys):
    _, source, caret = printed(capsys, "島 X")
    assert source.index("X") + 1 == caret.index("^")


def test_json():
    assert diagnostic_json(Diagnostic("warning", "hm", "f", 1, 2, "text")) == {
        "severity": "warning",
        "file": "f",
        "line": 1,
        "column": 2,
        "message": "hm",
    }
