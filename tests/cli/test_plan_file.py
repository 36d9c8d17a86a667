import os
import threading
from fractions import Fraction

import pytest
from command_support import (
    ARM,
    DOMAINS,
    LAMPS,
    SUSSMAN,
    lamps_problem,
    plan,
    plan_json,
    start,
    write_task,
)
from platforms import posix_module, posix_only

from goalward.plans.plan import Plan
from goalward.task.names import Call

OLD_PLAN = "; older\n(pick-up a)\n"


@pytest.mark.parametrize(
    "before", [None, "", OLD_PLAN, "\ufeff0.0: (PICK-UP A) [1]\r\n", "; cost = 0 (unit cost)\n"]
)
def test_it_replaces_nothing_or_a_plan(tmp_path, before):
    out = tmp_path / "out"
    if before is not None:
        out.write_text(before)
    assert plan(ARM, SUSSMAN, out).stdout == out.read_text()
    assert plan("validate", ARM, SUSSMAN, out).exit_code == 0
    assert list(tmp_path.iterdir()) == [out]


@pytest.mark.parametrize(
    "content",
    [
        SUSSMAN.read_bytes(),
        b"buy milk\n",
        b"; my notes\n",
        b"\x89PNG\0",
        b"(a)\nwhy\n",
        b"(define x)",
    ],
)
def test_any_other_file_is_refused_and_kept(tmp_path, content):
    out = tmp_path / "out"
    out.write_bytes(content)
    ran = plan(ARM, SUSSMAN, out)
    assert ran.exit_code == 2
    assert "other than a plan" in ran.stderr
    assert out.read_bytes() == content


@pytest.mark.parametrize("name", [".", "no/folder", "new/"])
def test_an_impossible_place_is_refused_before_the_search(tmp_path, name):
    assert plan(ARM, SUSSMAN, f"{tmp_path}/{name}").exit_code == 2


def test_no_plan_removes_an_older_one_but_bad_input_does_not(tmp_path):
    out = tmp_path / "out"
    out.write_text(OLD_PLAN)
    assert plan(SUSSMAN, ARM, out).exit_code == 31
    assert out.read_text() == OLD_PLAN
    assert plan(*write_task(tmp_path, LAMPS, lamps_problem(4)), out).exit_code == 11
    assert not out.exists()


@posix_only
def test_a_link_stays_a_link_and_the_mode_is_kept(tmp_path):
    out, link = tmp_path / "out", tmp_path / "link"
    out.write_text(OLD_PLAN)
    out.chmod(0o640)
    link.symlink_to(out)
    assert plan(ARM, SUSSMAN, link).stdout == out.read_text()
    assert link.is_symlink()
    assert out.stat().st_mode & 0o777 == 0o640


@posix_only
def test_a_fifo_is_written_directly(tmp_path):
    fifo, read = tmp_path / "fifo", []
    os.mkfifo(fifo)
    reader = threading.Thread(target=lambda: read.append(fifo.read_text()), daemon=True)
    reader.start()
    printed = plan(ARM, SUSSMAN, fifo).stdout
    reader.join(10)
    assert read == [printed]
    assert fifo.is_fifo()


def test_stdout_as_the_plan_file_gets_the_plan_once(tmp_path):
    with (tmp_path / "out").open("w") as out:
        assert start(ARM, SUSSMAN, tmp_path / "out", stdout=out).wait() == 0
    assert (tmp_path / "out").read_text().count("; cost =") == 1


def test_a_failed_write_leaves_no_part_and_no_older_plan(tmp_path):
    resource = posix_module("resource")
    out = tmp_path / "out"
    out.write_text(OLD_PLAN)
    process = start(
        ARM, SUSSMAN, out, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))
    )
    stdout, stderr = process.communicate()
    assert process.returncode == 74
    assert "cannot write this file" in stderr
    assert "; cost =" in stdout
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("ending", [KeyboardInterrupt, MemoryError])
def test_anytime_saves_each_plan_at_once_and_ends_with_the_best(tmp_path, monkeypatch, ending):
    out = tmp_path / "out"

    def scripted_search(task, options, budget, counts, on_plan):
        for length in (8, 6):
            on_plan(Plan((Call("step", ()),) * length, (0,) * length, Fraction(length), False))
            assert out.read_text().endswith(f"; cost = {length} (unit cost)\n")
        raise ending

    monkeypatch.setattr("goalward.api.runs.ground_search.find_plan", scripted_search)
    code, report = plan_json(ARM, SUSSMAN, out, "--anytime")
    assert (code, report["status"], report["cost"]) == (0, "solved", 6)
    assert out.read_text().count("(step)") == 6


def test_a_plan_of_no_steps_and_a_negative_cost_can_be_replaced(tmp_path):
    target = tmp_path / "out.plan"
    target.write_text("; cost = -3 (general cost)\n")
    bakery = DOMAINS / "bakery"
    assert (
        plan(bakery / "domain.pddl", bakery / "market-day.pddl", target, "--anytime").exit_code == 0
    )
    assert "; plan cost: -191\n; plan metric: 191\n" in target.read_text()
