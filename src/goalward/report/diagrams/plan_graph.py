"""A plan's partial order as Graphviz, as Mermaid, or as a page that steps through the plan."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from goalward.explain.plan.explanation import Change, ExplainedStep, Explanation, Timing
from goalward.frontend.model import Problem
from goalward.frontend.printing import printable, show_call
from goalward.frontend.schedule import show_time
from goalward.frontend.walking import all_actions, timed_effects
from goalward.report.diagrams import SIGNATURE
from goalward.report.diagrams.syntax import (
    FAINT,
    PLAN,
    PLAN_FILL,
    dot_label,
    filled_page,
    mermaid_label,
)
from goalward.report.plan_explanation import show_amount, show_timing

MARK = f"A plan, {SIGNATURE}"
CRITICAL = "#bc4c00"
MOST_FACTS = 3  # beside one arc


class _Node(NamedTuple):
    number: int
    lines: list[str]
    meets_goal: bool
    is_needed: bool
    is_critical: bool


def dot_text(problem: Problem, explanation: Explanation) -> str:
    lines = [
        f"// {MARK}",
        "digraph plan {",
        f'  label="{dot_label(_title(problem, explanation))}"; labelloc=t; fontname=Helvetica;',
        '  node [shape=box, style="rounded,filled", fillcolor=white, fontname=Courier];',
        "  edge [fontname=Helvetica, fontsize=10];",
    ]
    for node in _nodes(explanation):
        style = f', fillcolor="{PLAN_FILL}"' * node.meets_goal
        style += f', style="rounded,dashed", fontcolor="{FAINT}"' * (not node.is_needed)
        style += f', color="{CRITICAL}", penwidth=2.5' * node.is_critical
        label = "".join(f"{dot_label(line)}\\l" for line in node.lines)
        lines.append(f'  n{node.number} [label="{label}"{style}];')
    for first, second, facts in _arcs(explanation):
        label = "".join(f" {dot_label(fact)}\\l" for fact in facts)
        style = f'label="{label}"' if facts else "style=dashed"
        lines.append(f"  n{first} -> n{second} [{style}];")
    return "\n".join([*lines, "}", ""])


def mermaid_text(problem: Problem, explanation: Explanation) -> str:
    lines = [f"%% {MARK}", f"%% {mermaid_label(_title(problem, explanation))}", "flowchart TD"]
    for node in _nodes(explanation):
        kind = ":::goal" if node.meets_goal else "" if node.is_needed else ":::unneeded"
        lines.append(f'  n{node.number}("{"<br>".join(map(mermaid_label, node.lines))}"){kind}')
        lines += [f"  style n{node.number} stroke:{CRITICAL},stroke-width:3px"] * node.is_critical
    for first, second, facts in _arcs(explanation):
        arrow = f'-->|"{"<br>".join(map(mermaid_label, facts))}"|' if facts else "-.->"
        lines.append(f"  n{first} {arrow} n{second}")
    lines += [
        "  classDef default fill:#fff,stroke:#333,color:#000,font-family:monospace,text-align:left",
        f"  classDef goal fill:{PLAN_FILL},stroke:{PLAN}",
        f"  classDef unneeded stroke-dasharray:4 3,color:{FAINT}",
    ]
    return "\n".join([*lines, ""])


def page_text(problem: Problem, explanation: Explanation) -> str:
    """A moment is a step or, in a temporal plan, an event."""
    steps = explanation.steps
    if explanation.events is None:
        moments = [_moment(step, number) for number, step in enumerate(steps, start=1)]
    else:
        moments = [
            _moment(event, event.step)
            | {"kind": event.kind, "time": float(event.time), "clock": show_time(event.time)}
            for event in explanation.events
        ]
    plan = {
        "title": _title(problem, explanation),
        "steps": [
            {key: getattr(s, key) for key in ("action", "supports", "helps", "given", "needed")}
            for s in steps
        ],
        "order": explanation.order,
        "layers": explanation.layers,
        "moments": moments,
        "initial": dict(_initial_state(problem)),
        "schedule": list(map(_bar, explanation.schedule)) if explanation.schedule else None,
        "criticalPath": explanation.critical_path or [],
    }
    return filled_page("plan.html", MARK, plan)


FORMATS: dict[str, Callable[[Problem, Explanation], str]] = {
    ".dot": dot_text,
    ".mmd": mermaid_text,
    ".html": page_text,
}


def _title(problem: Problem, explanation: Explanation) -> str:
    assert explanation.verdict
    return printable(f"{problem.name}: {explanation.verdict.message}")


def _nodes(explanation: Explanation) -> Iterator[_Node]:
    critical = set(explanation.critical_path or ())
    for number, step in enumerate(explanation.steps, start=1):
        lines = [f"{number}: {printable(step.action)}"]
        if explanation.schedule:
            lines.append(show_timing(explanation.schedule[number - 1]))
        goals = _few([fact for fact, reader in step.supports if reader is None])
        lines += [f"goal: {fact}" for fact in goals] + ["not needed"] * (not step.needed)
        yield _Node(number, lines, bool(goals), step.needed, number in critical)


def _arcs(explanation: Explanation) -> Iterator[tuple[int, int, list[str]]]:
    """Each with the facts that it hands on. It has none if it only keeps a fact from harm."""
    handed = defaultdict(list)
    for number, step in enumerate(explanation.steps, start=1):
        for fact, reader in step.supports:
            handed[number, reader].append(fact)
    return ((*pair, _few(handed[pair])) for pair in explanation.order)


def _few(facts: list[str]) -> list[str]:
    if len(facts) > MOST_FACTS:
        facts = [*facts[: MOST_FACTS - 1], f"and {len(facts) - MOST_FACTS + 1:,} more"]
    return list(map(printable, facts))


def _moment(change: ExplainedStep | Change, step: int | None) -> dict[str, object]:
    values = [
        (term, None if before is None else show_amount(before), show_amount(after))
        for term, before, after in change.values
    ]
    return {"step": step, "adds": change.adds, "deletes": change.deletes, "values": values}


def _bar(timing: Timing) -> dict[str, float | None]:
    duration = None if timing.duration is None else float(timing.duration)
    return {"start": float(timing.start), "duration": duration, "slack": float(timing.slack)}


def _initial_state(problem: Problem) -> Iterator[tuple[str, str]]:
    """What can change: each fact with "", and each term with its value."""
    effects = [effect for action in all_actions(problem.domain) for effect in action.effects]
    effects += timed_effects(problem)
    for name in sorted({atom.predicate for e in effects for atom in (*e.adds, *e.deletes)}):
        yield from ((show_call(name, row), "") for row in problem.init.get(name, ()))
    for name in sorted({update.target.name for effect in effects for update in effect.updates}):
        for row, value in problem.values.get(name, {}).items():
            yield f"{show_call(name, row)} = ", show_amount(value)
