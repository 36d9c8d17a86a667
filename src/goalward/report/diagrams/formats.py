"""A drawing as Graphviz, as Mermaid, or as a page that needs no network."""

from collections.abc import Callable

from goalward.explain.trace.trace import ADOPTED
from goalward.frontend.printing import show_value
from goalward.report.diagrams import SIGNATURE
from goalward.report.diagrams.drawing import Drawing, DrawnNode, show_values
from goalward.report.diagrams.syntax import (
    FAINT,
    PLAN,
    PLAN_FILL,
    TAKEN_FILL,
    dot_label,
    filled_page,
    mermaid_label,
)

MARK = f"A search, {SIGNATURE}"


def dot_text(drawing: Drawing) -> str:
    lines = [
        f"// {MARK}",
        "digraph search {",
        f'  label="{dot_label(drawing.title)}"; labelloc=t; fontname=Helvetica;',
        '  node [shape=box, style="rounded,filled", fillcolor=white, fontname=Courier];',
        "  edge [fontname=Helvetica, fontsize=10];",
    ]
    for number, node in enumerate(drawing.nodes):
        label = "".join(f"{dot_label(line)}\\l" for line in _lines(node))
        style = f', fillcolor="{TAKEN_FILL}"' if node.is_taken else ""
        if node.is_on_plan:
            style = f', fillcolor="{PLAN_FILL}", color="{PLAN}", penwidth=2'
        lines.append(f'  n{number} [label="{label}"{style}];')
    for source, target, arc_lines, is_adopted, is_on_plan in drawing.arcs:
        style = "" if is_adopted else f', style=dashed, color="{FAINT}", fontcolor="{FAINT}"'
        if is_on_plan:
            style = f', color="{PLAN}", fontcolor="{PLAN}", penwidth=2.5'
        if target < source:  # laid out from the older node, so that depth reads downwards
            source, target, style = target, source, f"{style}, dir=back"
        text = "\\n".join(f" {dot_label(line)} " for line in arc_lines)
        lines.append(f'  n{source} -> n{target} [label="{text}"{style}];')
    return "\n".join([*lines, "}", ""])


def mermaid_text(drawing: Drawing) -> str:
    lines = [f"%% {MARK}", f"%% {mermaid_label(drawing.title)}", "flowchart TD"]
    for number, node in enumerate(drawing.nodes):
        label = "<br>".join(map(mermaid_label, _lines(node)))
        kind = ":::plan" if node.is_on_plan else ":::taken" if node.is_taken else ""
        lines.append(f'  n{number}("{label}"){kind}')
    for source, target, arc_lines, is_adopted, is_on_plan in drawing.arcs:
        arrow = "==>" if is_on_plan else "-->" if is_adopted else "-.->"
        label = "<br>".join(map(mermaid_label, arc_lines))
        text = f'|"{label}"|' if label else ""
        lines.append(f"  n{source} {arrow}{text} n{target}")
    if marked := [str(number) for number, arc in enumerate(drawing.arcs) if arc.is_on_plan]:
        lines.append(f"  linkStyle {','.join(marked)} stroke:{PLAN}")
    lines += [
        "  classDef default fill:#fff,stroke:#333,color:#000,font-family:monospace,text-align:left",
        f"  classDef taken fill:{TAKEN_FILL}",
        f"  classDef plan fill:{PLAN_FILL},stroke:{PLAN},stroke-width:2px",
    ]
    return "\n".join([*lines, ""])


def page_text(drawing: Drawing) -> str:
    steps = [
        {
            "node": step.node,
            "state": step.state,
            "values": show_values(step),
            "outcome": step.outcome,
            "restart": step.restart,
            "bound": None if step.bound is None else show_value(step.bound),
            "successors": [
                {
                    "arc": arc,
                    "action": child.action,
                    "cost": show_value(child.g - step.g),
                    "node": child.node,
                    "values": show_values(child),
                    "fate": child.fate,
                    "adopted": child.fate in ADOPTED,
                }
                for arc, child in zip(arcs, step.successors, strict=True)
            ],
            "frontier": [
                [entry.node, show_values(entry)]
                for entry in step.frontier
                if entry.node < len(drawing.nodes)
            ],
            "frontierSize": step.frontier_size,
            "closed": step.closed,
            "closedSize": step.closed_size,
        }
        for step, arcs in zip(drawing.steps, drawing.arcs_of_steps, strict=True)
    ]
    search = {
        "title": drawing.title,
        "isLazy": drawing.is_lazy,
        "nodes": [node._asdict() for node in drawing.nodes],
        "arcs": [arc._asdict() for arc in drawing.arcs],
        "steps": steps,
    }
    return filled_page("page.html", MARK, search)


FORMATS: dict[str, Callable[[Drawing], str]] = {
    ".dot": dot_text,
    ".mmd": mermaid_text,
    ".html": page_text,
}


def _lines(node: DrawnNode) -> list[str]:
    return [line for line in (node.name, *node.lines, node.values) if line]
