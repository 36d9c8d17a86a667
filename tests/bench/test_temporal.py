import json
from pathlib import Path

from bench_support import plan, shell_peer, stored, writes
from command_support import write_task

import goalward

DOMAIN = """(define (domain d) (:predicates (done ?x))
  (:durative-action boil :parameters (?x) :duration (= ?duration 6) :effect (at end (done ?x))))"""
PROBLEM = "(define (problem p) (:domain d) (:objects a b) (:init) (:goal (and (done a) (done b))))"


def test_schedules_are_validated_and_their_makespans_compared(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(goalward.__file__).parent.parent))
    monkeypatch.chdir(tmp_path)
    slow = shell_peer(writes("0: (boil a) [6]\n6: (boil b) [6]"), "slow")
    hasty = shell_peer(writes("0: (boil a) [1]\n0: (boil b) [1]"), "hasty")
    problem = write_task(tmp_path, DOMAIN, PROBLEM)[1]
    ran = plan("bench", problem, "--config", "ours=", "--peer", slow, "--peer", hasty, "--json")
    runs = [(run["status"], run["makespan"]) for run in stored(Path("results.jsonl"))]
    assert runs == [("solved", 6), ("solved", 12), ("invalid", None)]
    assert json.loads(ran.stdout)["configurations"]["ours"]["ratios"]["makespan"]["mean"] == 0.5
