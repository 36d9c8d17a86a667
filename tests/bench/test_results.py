import pytest
from bench_support import result

from goalward.bench.results import append_result, read_results
from goalward.frontend.diagnostics import InputError


def test_a_line_torn_anywhere_loses_nothing_else(tmp_path):
    path = tmp_path / "results.jsonl"
    first, torn, last = (result("a", task) for task in "xyz")
    append_result(path, first)
    intact = path.stat().st_size
    append_result(path, torn)
    content = path.read_bytes()
    for end in range(intact, len(content) - 1, 7):
        path.write_bytes(content[:end])
        append_result(path, last)
        assert list(read_results([path]).values()) == [first, last]


def test_the_latest_result_counts(tmp_path):
    path = tmp_path / "results.jsonl"
    for seconds in (1, 2):
        append_result(path, result("a", "x", seconds))
    assert [each.wall_seconds for each in read_results([path]).values()] == [2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("(define (domain d))", "not a results file"),
        ('{"a": 1}', "not a results file"),
        ('{"format": 2}', "format 2"),
        ('{"format": 1}', "lacks a field"),
    ],
)
def test_other_files_are_refused(tmp_path, line, message):
    (tmp_path / "file").write_text(f"\n{line}\n")
    with pytest.raises(InputError, match=f"file:2: .*{message}"):
        read_results([tmp_path / "file"])
