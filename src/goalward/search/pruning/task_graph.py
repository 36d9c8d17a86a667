"""A task as a coloured graph, whose automorphisms are its symmetries (Pochter et al. 2011).

The first vertices are the facts. Then come the variables, the actions with their conditional
effects, and the axioms. Edges have labels but no direction, and never join vertices of one colour.
"""

import cython
from cython.cimports.goalward.search.pruning.task_graph import ADDS, DELETES, NEEDS, OWNS
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Row
from cython.cimports.goalward.support.native import i32
from cython.cimports.goalward.task.task import Task
from cython.cimports.goalward.task.variables import Variables


@cython.final
@cython.cclass
class EdgeList:
    """The graph while it is being drawn."""

    palette: dict[object, int]  # numbers the colours
    colours: Ints  # by vertex
    ends: Ints  # edge e joins the vertices at places 2e and 2e + 1
    labels: Ints  # by edge

    def __init__(self) -> None:
        self.palette = {}
        self.colours, self.ends, self.labels = Ints(), Ints(), Ints()

    @cython.cfunc
    def new_vertex(self, colour: object) -> i32:
        self.colours.push(self.palette.setdefault(colour, len(self.palette)))
        return self.colours.size - 1

    @cython.cfunc
    def join(self, vertex: i32, other: i32, label: i32) -> cython.int:
        self.ends.push(vertex)
        self.ends.push(other)
        return self.labels.push(label)

    @cython.cfunc
    def join_all(self, vertex: i32, others: Row, label: i32) -> cython.int:
        for other in others.data[: others.size]:
            self.join(vertex, other, label)
        return 0

    @cython.cfunc
    def add_facts(self, task: Task) -> cython.int:
        goals = set(task.goal)
        for fact in range(task.n_facts):
            is_negation, stratum = task.negation.data[fact], task.stratum.data[fact]
            self.new_vertex((task.is_basic(fact), is_negation, stratum, fact in goals))
            if is_negation and task.complement.data[fact] >= 0:
                self.join(fact, task.complement.data[fact], OWNS)
        return 0

    @cython.cfunc
    def add_action(self, task: Task, action: i32) -> cython.int:
        owner = self.new_vertex(task.exact_cost(action))
        self.join_all(owner, task.pre.of(action), NEEDS)
        self.join_all(owner, task.add.of(action), ADDS)
        self.join_all(owner, task.delete.of(action), DELETES)
        for effect in range(task.effects_start(action), task.effects_end(action)):
            vertex = self.new_vertex("effect")
            self.join(vertex, owner, OWNS)
            self.join_all(vertex, task.effect_condition.of(effect), NEEDS)
            self.join_all(vertex, task.effect_add.of(effect), ADDS)
            self.join_all(vertex, task.effect_delete.of(effect), DELETES)
        return 0


class TaskGraph:
    """It shows the goal and the exact costs, but not the initial state."""

    def __init__(self, task: Task, variables: Variables, budget: Budget) -> None:
        edges: EdgeList = EdgeList()
        edges.add_facts(task)
        for variable in range(variables.size):
            vertex = edges.new_vertex(("variable", variables.has_none.data[variable]))
            edges.join_all(vertex, variables.facts.of(variable), OWNS)
        self.action_at = {}
        for action in range(task.n_actions):
            budget.spend(100)
            self.action_at[edges.colours.size] = action
            edges.add_action(task, action)
        for axiom in range(task.axiom_head.size):
            vertex = edges.new_vertex("axiom")
            edges.join_all(vertex, task.axiom_body.of(axiom), NEEDS)
            edges.join(vertex, task.axiom_head.data[axiom], ADDS)
        budget.spend(20 * edges.labels.size)

        self.size = edges.colours.size
        self.cells = edges.colours.grouped(len(edges.palette))
        # Each vertex first lists its places in `ends`. Each then gives way to the other end.
        self.neighbours = edges.ends.grouped(self.size)
        self.labels = Ints()
        items = self.neighbours.items
        for place in range(items.size):
            end = items.data[place]
            self.labels.push(edges.labels.data[end // 2])
            items.data[place] = edges.ends.data[end ^ 1]
