"""The order in which other programs must evaluate a task's axioms."""

from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Ints, Lists
from cython.cimports.goalward.task.task import Task


def axiom_layers(task: Task, budget: Budget) -> Ints:
    """By fact, the lowest layer that is below none that it reads, and above all that it negates."""
    layer: Ints = Ints()
    layer.resize(task.n_facts, 0)
    readers: Lists = task.axiom_body.inverted(task.n_facts)
    risen: Ints = Ints()
    for fact in range(task.n_basic, task.n_facts):
        if task.negation.data[fact]:
            layer.data[fact] = 1
            risen.push(fact)
    while risen.size:
        fact = risen.pop()
        negation = task.complement.data[fact]
        is_negated = negation >= 0 and task.negation.data[negation]
        if is_negated and layer.data[negation] <= layer.data[fact]:
            layer.data[negation] = layer.data[fact] + 1
            risen.push(negation)
        axioms = readers.of(fact)
        budget.spend(10 + axioms.size)
        for axiom in axioms.data[: axioms.size]:
            head = task.axiom_head.data[axiom]
            if layer.data[head] < layer.data[fact]:
                layer.data[head] = layer.data[fact]
                risen.push(head)
    return layer
