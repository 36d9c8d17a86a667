"""The part of an explored graph that plans within a bound pass through, with exact distances.

Its states are numbered anew, as *places*. Dijkstra's algorithm finds them backwards from the goals,
and never looks at the rest of the graph. It queues arcs and not states, so the arcs that leave a
place come out in order.
"""

import cython
from cython.cimports.goalward.search.top.graph import NO_ARC, ExploredGraph
from cython.cimports.goalward.search.top.routes import NOWHERE, Route
from cython.cimports.goalward.support.buffers import Ints, Lists, Records
from cython.cimports.goalward.support.native import capped_sum, i32, i64
from cython.cimports.goalward.support.queues import Heap


class Routes:
    def __init__(self, graph: ExploredGraph, bound: i64) -> None:
        self.graph, self.bound, self.n_places = graph, bound, 0
        self.routes, self.heap, self.place_of = Records(cython.sizeof(Route)), Heap(), Ints()
        self.place_of.resize(graph.space.size(), NOWHERE)
        graph.budget.spend(graph.space.size() // 4)
        for goal in graph.goals.data[: graph.goals.size]:
            self.add(goal, Route(0, 0, NOWHERE, NOWHERE, NOWHERE, 0))
        while self.heap.size:
            first = self.heap.top()
            self.heap.pop()
            arc = graph.arc(first.item >> 32)
            target = cython.cast(i32, first.item)
            code = graph.letters.code(arc.letter)
            self.add(arc.source, Route(first.key, first.tie, NOWHERE, target, arc.letter, code))
        self.start, self.place_of = self.place_of.data[0], None
        sources: Ints = Ints()
        targets: Lists = Lists()
        for number in range(self.routes.size):
            sources.push(self.route(number).source)
            if self.route(number).target != NOWHERE:
                targets.push(self.route(number).target)
            targets.end_row()
        self.leaving = sources.grouped(self.n_places)
        self.arriving = targets.inverted(self.n_places)

    def add(self, node: i32, route: Route) -> cython.int:
        """A node's first route is its cheapest. It makes a place, and queues the arcs to that."""
        graph = self.graph
        is_new = self.place_of.data[node] == NOWHERE
        if is_new:
            self.place_of.data[node] = self.n_places
            self.n_places += 1
        route.source = self.place_of.data[node]
        cython.cast(cython.pointer[Route], self.routes.claim(1))[0] = route
        number: i64 = graph.node(node).last_arc if is_new else NO_ARC
        while number != NO_ARC:
            arc = graph.arc(number)
            cost = capped_sum(graph.letters.cost.data[arc.letter], route.cost)
            if capped_sum(graph.node(arc.source).g, cost) <= self.bound:
                self.heap.push(cost, route.steps + 1, number << 32 | route.source)
            number = arc.previous
            graph.budget.spend(20)
        return graph.budget.spend(80)
