"""Finds a task's structural symmetries as the automorphisms of a graph (Pochter et al. 2011)."""

import sys
from importlib import machinery, util
from threading import Lock
from typing import Any

from goalward.core.symmetries import Symmetries
from goalward.core.task import Task
from goalward.core.transitions import Transitions

MOST_EDGES = 100_000  # BLISS cannot be given a budget, so it is not given large graphs
MOST_GENERATORS = 120
_loading = Lock()


def _graph_class() -> Any:
    """igraph's compiled core alone: the package around it imports matplotlib, where installed."""
    name = "igraph._igraph"
    with _loading:
        if name not in sys.modules:
            package: Any = util.find_spec("igraph")
            spec: Any = machinery.PathFinder.find_spec(name, package.submodule_search_locations)
            module = util.module_from_spec(spec)
            spec.loader.exec_module(module)
            sys.modules[name] = module
    return sys.modules[name].GraphBase


class _Graph:
    """The first vertices are the facts. Colours stand in for the direction of edges."""

    def __init__(self, task: Task) -> None:
        self.palette: dict[object, int] = {}
        self.colours: list[int] = []
        self.edges: list[tuple[int, int]] = []
        goals = set(task.goal)
        for fact in range(task.n_facts):
            kind = (fact < task.n_basic, task.negation[fact], task.stratum[fact], fact in goals)
            self.vertex(kind, [other] if 0 <= (other := task.complement[fact]) < fact else [])

    def vertex(self, colour: object, neighbours: list[int]) -> int:
        number = len(self.colours)
        self.colours.append(self.palette.setdefault(colour, len(self.palette)))
        self.edges += [(neighbour, number) for neighbour in neighbours]
        return number

    def effect(self, owner: int, adds: list[int], deletes: list[int]) -> None:
        if adds:
            self.vertex("add", [owner, *adds])
        if deletes:
            self.vertex("delete", [owner, *deletes])


def find_symmetries(transitions: Transitions) -> Symmetries | None:
    """Symmetries that keep the goal, though not the initial state. None if there are none."""
    task, variables = transitions.task, transitions.layout.variables
    if task.size > MOST_EDGES:
        return None
    graph = _Graph(task)
    for variable in range(variables.size):
        graph.vertex(("variable", variables.has_none[variable]), variables.facts[variable])
    seen = set()  # equal actions would give a host of generators that move no fact
    for action in range(task.n_actions):
        pre, adds, deletes = task.pre[action], task.add[action], task.delete[action]
        effects = range(task.first_effect[action], task.first_effect[action + 1])
        identity = (task.cost[action], tuple(pre), tuple(adds), tuple(deletes), effects)
        if identity in seen:
            continue
        seen.add(identity)
        owner = graph.vertex(("action", task.cost[action]), pre)
        graph.effect(owner, adds, deletes)
        for effect in effects:
            condition = graph.vertex("condition", [owner, *task.effect_condition[effect]])
            graph.effect(condition, task.effect_add[effect], task.effect_delete[effect])
    for axiom, head in enumerate(task.axiom_head):
        graph.effect(graph.vertex("axiom", task.axiom_body[axiom]), [head], [])
    transitions.budget.poll()
    found = _graph_class()(len(graph.colours), graph.edges).automorphism_group(color=graph.colours)
    unmoved = list(range(task.n_basic))
    permutations = [moved for each in found if (moved := each[: task.n_basic]) != unmoved]
    return Symmetries(transitions, permutations[:MOST_GENERATORS]) if permutations else None
