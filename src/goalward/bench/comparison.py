"""Turn results into figures: coverage, ratios against a baseline, and contradictions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from statistics import geometric_mean
from typing import Any, NamedTuple

from goalward.bench.configuration import Configuration
from goalward.bench.results import Measurement, TaskKey


class Measure(NamedTuple):
    title: str  # of its ratio
    unit: str  # of its value
    of: Callable[[Measurement], float | None]
    inverted: bool = False  # the ratio is baseline / configuration
    more_is_better: bool = False


def _evaluation_rate(result: Measurement) -> float | None:
    evaluated, seconds = result.statistics.get("evaluated"), result.seconds.get("search")
    return evaluated / seconds if evaluated and seconds else None


def _speed_up(what: str, of: Callable[[Measurement], float | None]) -> Measure:
    return Measure(f"speed-up, {what}", f"{what} in seconds", of, inverted=True)


MEASURES = {
    "wall": _speed_up("wall time", lambda run: run.wall_seconds),
    "cpu": _speed_up("CPU time", lambda run: run.cpu_seconds),
    "translate": _speed_up("parse and ground", lambda run: run.seconds.get("translate")),
    "search": _speed_up("search time", lambda run: run.seconds.get("search")),
    "rate": Measure("evaluation rate", "states a second", _evaluation_rate, more_is_better=True),
    "expanded": Measure("expansions", "expansions", lambda run: run.statistics.get("expanded")),
    "memory": Measure("peak memory", "peak memory in MiB", lambda run: run.peak_memory_mb),
    "cost": Measure("plan cost", "plan cost", lambda run: run.cost),
    "makespan": Measure("makespan", "makespan", lambda run: run.makespan),
}

Runs = dict[TaskKey, Measurement]


def configuration_of(runs: Runs) -> Configuration:
    return next(iter(runs.values())).configuration


def by_label(results: Iterable[Measurement]) -> dict[str, Runs]:
    """Group by configuration. Those that share a name are told apart as name#1, name#2, …"""
    groups: dict[Configuration, Runs] = defaultdict(dict)
    for result in results:
        groups[result.configuration][result.task_key] = result
    labelled = {}
    for configuration, runs in groups.items():
        name = configuration.name
        namesakes = [other for other in groups if other.name == name]
        labelled[f"{name}#{namesakes.index(configuration) + 1}" if namesakes[1:] else name] = runs
    return labelled


def find_faults(groups: dict[str, Runs]) -> list[dict[str, str]]:
    """Invalid plans, and claims that a valid plan or the suite's known cost refutes."""
    by_task: dict[TaskKey, dict[str, Measurement]] = defaultdict(dict)
    for label, runs in groups.items():
        for task, result in runs.items():
            by_task[task][label] = result
    return [
        {"configuration": label, "task": result.task, "message": message}
        for rivals in by_task.values()
        for label, result in rivals.items()
        for message in (*result.faults, *_refutations(result, rivals))
    ]


def _refutations(result: Measurement, rivals: dict[str, Measurement]) -> Iterable[str]:
    witnesses = [
        (rival.cost, f"{label} has a valid plan of cost {rival.cost}")
        for label, rival in rivals.items()
        if rival.status == "solved" and rival.cost is not None
    ]
    known = result.known_cost
    if known is not None:
        witnesses.append((known, f"the suite gives the optimal cost as {known}"))
    if not witnesses:
        return
    least, evidence = min(witnesses)
    if result.status == "unsolvable":
        yield f"claims that there is no plan, but {evidence}"
    elif result.status == "solved" and result.cost is not None:
        if result.optimal and least < result.cost:
            yield f"claims that cost {result.cost} is optimal, but {evidence}"
        if known is not None and result.cost < known:
            yield f"has a valid plan of cost {result.cost}, but {witnesses[-1][1]}"


class Comparison:
    """Ratios are taken task by task against the best baseline that decided the task."""

    def __init__(
        self,
        groups: dict[str, Runs],
        baselines: Sequence[str] = (),
        min_seconds: float = 0,
        only: Sequence[str] = (),
    ) -> None:
        """Without a baseline, it is the first peer, or else the first configuration."""
        self.groups = {label: groups[label] for label in (*only, *baselines)} if only else groups
        # Hidden configurations still bear witness against those that are shown.
        self.faults = [each for each in find_faults(groups) if each["configuration"] in self.groups]
        peers = [label for label, runs in self.groups.items() if configuration_of(runs).peer]
        self.baselines = list(baselines) or (peers or list(self.groups))[:1]
        self.min_seconds = min_seconds

    @property
    def rivals(self) -> list[str]:
        return [label for label in self.groups if label not in self.baselines]

    @property
    def baseline_name(self) -> str:
        names = ", ".join(self.baselines)
        return f"the best of {names}" if self.baselines[1:] else names

    def pairs(self, label: str, measure: Measure) -> list[tuple[float | None, float | None]]:
        """The baseline's value and this one's, for each task that both ran; None if undecided."""
        pairs = []
        for task, run in self.groups[label].items():
            others = [
                self.groups[name][task] for name in self.baselines if task in self.groups[name]
            ]
            theirs = self.best(task, measure)
            ours = measure.of(run) if run.decided else None
            unmeasured = (run.decided and not ours) or (
                any(other.decided for other in others) and not theirs
            )
            is_negative = min(ours or 0, theirs or 0) < 0  # a logarithmic axis has no place for it
            if others and (ours or theirs) and not (unmeasured or is_negative):
                pairs.append((theirs, ours))
        return pairs

    def best(self, task: TaskKey, measure: Measure) -> float | None:
        runs = (self.groups[label].get(task) for label in self.baselines)
        values = (measure.of(run) for run in runs if run and run.decided)
        choose = max if measure.more_is_better else min
        return choose((value for value in values if value is not None), default=None)

    def ratio(self, result: Measurement, measure: Measure) -> float | None:
        needed = self.best(result.task_key, MEASURES["wall"])
        if not result.decided or needed is None or needed < self.min_seconds:
            return None
        ours, theirs = measure.of(result), self.best(result.task_key, measure)
        if ours == theirs == 0:
            return 1.0
        if not ours or not theirs or (ours < 0) != (theirs < 0):
            return None
        if ours < 0:  # gains in a maximised metric: here too, a ratio below 1 is the better
            return theirs / ours
        return theirs / ours if measure.inverted else ours / theirs

    def ratios(self, results: Sequence[Measurement]) -> dict[str, dict[str, float]]:
        summary = {}
        for key, measure in MEASURES.items():
            if found := [ratio for result in results if (ratio := self.ratio(result, measure))]:
                summary[key] = {
                    "mean": geometric_mean(found),
                    "least": min(found),
                    "most": max(found),
                    "tasks": len(found),
                }
        return summary

    def totals(self, label: str, results: Sequence[Measurement]) -> dict[str, Any]:
        return {
            "runs": len(results),
            "decided": sum(result.decided for result in results),
            "statuses": dict(Counter(result.status for result in results)),
            "ratios": {} if label in self.baselines else self.ratios(results),
        }

    def summary(self) -> dict[str, Any]:
        """Everything that the tables show, as `--json` prints it."""
        configurations = {}
        domains: dict[str, dict[str, Any]] = defaultdict(dict)
        tasks = []
        for label, runs in self.groups.items():
            results = list(runs.values())
            configurations[label] = asdict(configuration_of(runs)) | self.totals(label, results)
            by_domain = defaultdict(list)
            for result in results:
                by_domain[result.domain].append(result)
                tasks.append(self._task_row(label, result))
            for domain, members in by_domain.items():
                domains[domain][label] = self.totals(label, members)
        baseline_runs = [run for label in self.baselines for run in self.groups[label].values()]
        return {
            "baselines": self.baselines,
            "baseline_name": self.baseline_name,
            "baselines_decided": len({run.task_key for run in baseline_runs if run.decided}),
            "min_seconds": self.min_seconds,
            "configurations": configurations,
            "domains": dict(sorted(domains.items())),
            "tasks": sorted(tasks, key=lambda row: row["domain"]),
            "faults": self.faults,
        }

    def _task_row(self, label: str, result: Measurement) -> dict[str, Any]:
        ratios = {key: self.ratio(result, measure) for key, measure in MEASURES.items()}
        return {
            "task": result.task,
            "digest": result.digest,
            "domain": result.domain,
            "configuration": label,
            "status": result.status,
            "decided": result.decided,
            "exit_code": result.exit_code,
            "message": result.message,
            "values": {key: measure.of(result) for key, measure in MEASURES.items()},
            "ratios": {} if label in self.baselines else ratios,
        }
