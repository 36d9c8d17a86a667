"""`plan bench` from end to end, with shell scripts as the planners."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from bench_support import (
    BEST_PLAN,
    LONGER_PLAN,
    SUSSMAN,
    plan,
    result,
    shell_peer,
    stored,
    wait_until,
    writes,
)

import goalward
from goalward.bench.towers import Curve, Point, sizes

GOOD = shell_peer(writes(BEST_PLAN), "good")
LONG = shell_peer(writes(LONGER_PLAN), "[bold]$long_$")
RESULTS = Path("results.jsonl")
# Builds the tower from the bottom up, and gives up at five blocks.
BUILDER = shell_peer(
    'grep -q "(clear e)" "$1" && exit 23; echo "Expanded 7 state(s)."; '
    r"""sed -n 's/(on \(. .\))/(move-from-table \1)/p' "$1" | sort -r > "$2" """,
    "builder",
)


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(goalward.__file__).parent.parent))
    monkeypatch.chdir(tmp_path)


def test_only_new_configurations_are_run():
    def runs_after(*options):
        assert plan("bench", SUSSMAN, "--peer", GOOD, *options).exit_code == 0
        return len(stored(RESULTS))

    assert runs_after() == 1
    assert runs_after() == 1
    assert runs_after("--peer", LONG) == 2
    assert runs_after("--time-limit", 5) == 3
    assert runs_after("--again") == 4
    assert stored(RESULTS)[0]["machine"]["goalward"] == goalward.__version__


def test_report_repeats_the_tables_and_keeps_names_as_text():
    first = plan("bench", SUSSMAN, "--peer", GOOD, "--peer", LONG, "--by", "task").stdout
    assert "[bold]$long_$" in first and "1.33\N{MULTIPLICATION SIGN} (1)" in first
    assert plan("bench", "report", RESULTS, "--by", "task").stdout == first
    assert "blocks-move " in plan("bench", "report", RESULTS, "--by", "domain").stdout
    summary = json.loads(plan("bench", "report", RESULTS, "--only", "good", "--json").stdout)
    assert list(summary["configurations"]) == ["good"]
    assert plan("bench", "report", RESULTS, "--suite", SUSSMAN.with_stem("swap")).exit_code == 1


def test_an_invalid_plan_fails_the_command():
    outcome = plan("bench", SUSSMAN, "--peer", shell_peer(writes("(move a b c)")))
    assert outcome.exit_code == 1
    assert "WRONG: peer on blocks-move/sussman.pddl: invalid plan" in outcome.stdout


def test_an_unchecked_plan_is_validated_later_without_a_new_run():
    plan("bench", SUSSMAN, "--peer", GOOD)
    (record,) = stored(RESULTS)
    unchecked = record | {"status": "unchecked", "cost": None, "plans": [LONGER_PLAN]}
    RESULTS.write_text(json.dumps(unchecked))
    plan("bench", SUSSMAN, "--peer", GOOD)
    assert stored(RESULTS)[-1] == record | {"cost": 4, "length": 4}


def test_an_exit_code_is_no_verdict_until_it_is_declared():
    arguments = ["bench", SUSSMAN, "--peer", GOOD, "--peer", shell_peer("exit 11")]
    outcome = plan(*arguments)
    assert outcome.exit_code == 0 and "peer exited with 11" in outcome.stdout
    assert plan(*arguments, "--exit-codes", "peer=10:unsolvable, 11:timeout").exit_code == 0
    outcome = plan(*arguments, "--exit-codes", "peer=11:unsolvable", "--again")
    assert outcome.exit_code == 1 and "claims that there is no plan" in outcome.stdout
    statuses = [each["status"] for each in stored(RESULTS) if each["exit_code"] == 11]
    assert statuses == ["error", "timeout", "unsolvable"]


def test_a_plan_says_more_than_a_declared_exit_code():
    peer = shell_peer(writes(BEST_PLAN) + "exit 11")
    plan("bench", SUSSMAN, "--peer", peer, "--exit-codes", "peer=11:timeout")
    assert [record["status"] for record in stored(RESULTS)] == ["solved"]


def test_a_released_results_file_resumes_and_takes_a_declaration():
    released = Path(__file__).with_name("results-format-1.jsonl")
    RESULTS.write_bytes(released.read_bytes())
    arguments = ["bench", SUSSMAN, "--config", "ours=", "--peer", shell_peer("exit 11")]
    assert "WRONG: peer" in plan(*arguments).stdout
    assert stored(RESULTS) == stored(released)
    for _ in range(2):
        assert plan(*arguments, "--exit-codes", "peer=11:timeout").exit_code == 0
    redeclared = stored(released)[1] | {"status": "timeout", "metric": None, "makespan": None}
    assert stored(RESULTS) == [*stored(released), redeclared]


def test_another_file_is_not_appended_to():
    Path("notes").write_text("my notes")
    assert plan("bench", SUSSMAN, "--peer", GOOD, "--results", "notes").exit_code == 31
    assert Path("notes").read_text() == "my notes"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--config", "--search=bfs"], "one-word name"),
        (["--peer", "p=no-such-planner {problem}"], "not a program"),
        (["--peer", "p=cat {problem} {plans}"], "{plans} is not one of"),
        (["--peer", "p=cat {domain}"], "needs {problem}"),
        (["--peer", "p=cat '{problem}"], "quotation"),
        (["--peer", GOOD, "--peer", GOOD], "two configurations"),
        (["--peer", GOOD, "--baseline", "bad"], "no configuration is named bad"),
        (["--peer", GOOD, "--exit-codes", "bad=1:timeout"], "name of a --peer"),
        (["--peer", GOOD, "--exit-codes", "good=1:solved"], "'1:solved' is not CODE:STATUS"),
        (["--peer", GOOD, "--exit-codes", "good=256:timeout"], "up to 255"),
        (["--peer", GOOD, "--exit-codes", "good"], "not CODE:STATUS"),
        (["--peer", GOOD, "--exit-codes", "good=1:timeout,1:error"], "two meanings"),
        (["--cluster", "slurm", "--sbatch", "array=1-9"], "would not submit"),
        (["--cluster", "slurm", "--sbatch", "test"], "would not submit"),
        (["--cluster", "slurm", "--sbatch", "J=x"], "long name"),
        (["--cluster", "slurm", "--sbatch", "clusters=a,b"], "one cluster"),
        (["--peer", GOOD, "--cactus", "domain.pddl"], ".png"),
    ],
)
def test_mistakes_are_caught_before_anything_runs(options, message):
    outcome = plan("bench", SUSSMAN, *options)
    assert outcome.exit_code == 2 and message in outcome.stderr
    assert not RESULTS.exists()


@pytest.mark.parametrize(
    ("ending", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_an_interrupted_benchmark_stops_its_planner_and_resumes(tmp_path, ending, code):
    marker = tmp_path / "pid"
    slow_once = shell_peer(f"[ -f {marker} ] && exit; echo $$ > {marker}; sleep 60")
    arguments = ["bench", str(SUSSMAN), "--peer", GOOD, "--peer", slow_once, "--time-limit", "60"]
    process = subprocess.Popen(
        [sys.executable, "-m", "goalward", *arguments],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(lambda: marker.exists() and marker.read_text() and RESULTS.read_text())
    process.send_signal(ending)
    assert process.wait(30) == code
    alive = ["sh", "-c", f"kill -0 {marker.read_text()}"]
    wait_until(lambda: subprocess.run(alive, capture_output=True).returncode)
    wait_until(lambda: not list(tmp_path.glob("goalward-*")))
    plan(*arguments)
    assert [record["status"] for record in stored(RESULTS)] == ["solved", "incomplete"]


def test_towers_grow_until_the_wall_and_resume():
    arguments = ["bench", "towers", "--peer", BUILDER, "--encoding", "move"]
    arguments += ["--exit-codes", "builder=23:timeout"]
    (curve,) = json.loads(plan(*arguments, "--json").stdout)["curves"]
    assert [(at["blocks"], at["expanded"]) for at in curve["points"]] == [(2, 7), (3, 7), (4, 7)]
    assert (curve["wall"], curve["reason"]) == (5, "timeout")
    row = plan(*arguments).stdout.splitlines()[3].split()
    assert row[:3] == ["builder", "4", "73"] and row[4:] == ["7", "timeout", "at", "5"]
    assert len(stored(RESULTS)) == 4


@pytest.mark.parametrize("goal", ["reverse", "random"])
def test_towers_with_our_planner(goal):
    options = ["--config", "bfs=--search bfs", "--goal", goal, "--max-blocks", 2, "--json"]
    curves = json.loads(plan("bench", "towers", *options).stdout)["curves"]
    solved = [(each["encoding"], each["points"][0]["solved"], each["wall"]) for each in curves]
    tasks = 3 if goal == "random" else 1
    assert solved == [("move", tasks, None), ("arm", tasks, None)]


def test_tower_sizes():
    assert list(sizes(2)) == [2]
    assert list(sizes(21)) == [*range(2, 17), 18, 20, 21]


def test_plots_name_what_they_show():
    pytest.importorskip("matplotlib")
    pictures = ["--cactus", "c.svg", "--scatter", "s.svg"]
    plan("bench", SUSSMAN, "--peer", GOOD, "--peer", LONG, *pictures)
    plan("bench", "towers", "--peer", BUILDER, "--encoding", "move", "--plot", "t.svg")
    assert "[bold]$long_$ (1/1)" in Path("c.svg").read_text()
    assert "both decide" in Path("s.svg").read_text()
    assert "builder" in Path("t.svg").read_text()


@pytest.mark.parametrize(
    ("largest", "labels"),
    [
        (2, [2]),
        (9, [2, 3, 4, 5, 6, 7, 8, 9]),
        (14, [2, 3, 4, 5, 6, 8, 10, 12, 14]),
        (1000, [2, 5, 10, 20, 50, 100, 200, 500, 1000]),
    ],
)
def test_the_tower_plot_labels_its_axis_from_end_to_end(monkeypatch, largest, labels):
    plots = pytest.importorskip("goalward.bench.plots")
    figures = []
    monkeypatch.setattr(plots.Figure, "savefig", lambda figure, *_, **__: figures.append(figure))
    points = [Point(size, 1, 0.1, size) for size in sizes(largest)]
    plots.draw_towers([Curve(result("a", "x").configuration, "arm", points)], Path("t.png"))
    shown = [label.get_text() for label in figures[0].axes[1].get_xticklabels()]
    assert shown == [f"{label:,}" for label in labels]


def test_cluster_jobs_fill_the_same_file_and_leftovers_are_collected():
    pytest.importorskip("submitit")
    plan("bench", SUSSMAN, "--peer", GOOD, "--results", "earlier.jsonl")
    (leftover,) = stored("earlier.jsonl")
    Path("results.jsonl.cluster").mkdir()
    Path("earlier.jsonl").rename("results.jsonl.cluster/earlier.jsonl")
    outcome = plan("bench", SUSSMAN, "--peer", GOOD, "--peer", LONG, "--cluster", "local")
    assert outcome.exit_code == 0
    first, second = stored(RESULTS)
    assert first == leftover and second["cost"] == 4
    assert list(Path().iterdir()) == [RESULTS]
