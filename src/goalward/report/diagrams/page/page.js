// Lays the whole search out once, then shows it as it stood after any step.
const { title, isLazy, nodes, arcs, steps } = JSON.parse(byId("search").textContent);
const CHAR = 7.3, LINE = 15, PAD = 7;
const svg = byId("graph"), view = svg.parentElement;

function layOut() {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ nodesep: 18, edgesep: 10, ranksep: 44, marginx: 16, marginy: 16 });
  const widest = nodes.map((node) => [node.name, ...node.lines, node.values]
    .reduce((most, line) => Math.max(most, line.length), 0));
  for (const each of steps.flatMap((step) => [step, ...step.successors]))
    widest[each.node] = Math.max(widest[each.node], each.values.length);
  nodes.forEach((node, n) => graph.setNode(n, {
    width: widest[n] * CHAR + 2 * PAD, height: (node.lines.length + 2) * LINE + PAD,
  }));
  // Every arc is laid out from its older end, so that depth reads downwards.
  const ends = (arc) => [Math.min(arc.source, arc.target), Math.max(arc.source, arc.target)];
  arcs.forEach((arc, n) => graph.setEdge(...ends(arc), {
    width: Math.max(0, ...arc.lines.map((line) => line.length)) * CHAR * 0.92,
    height: Math.max(arc.lines.length, 1) * LINE, labelpos: "c",
  }, `a${n}`));
  if (nodes.length) dagre.layout(graph);
  arcs.forEach((arc, n) => {
    const { points, x, y } = graph.edge(...ends(arc), `a${n}`);
    if (arc.target < arc.source) points.reverse();
    arc.element = add(svg, "g");
    add(arc.element, "path", { d: `M${points.map((p) => `${p.x} ${p.y}`).join("L")}` });
    arc.lines.forEach((line, row) =>
      add(arc.element, "text", { x, y: y + (row - (arc.lines.length - 1) / 2) * LINE }, line));
  });
  nodes.forEach((node, n) => {
    const { x, y, width, height } = graph.node(n);
    node.element = add(svg, "g", { transform: `translate(${x - width / 2} ${y - height / 2})` });
    add(node.element, "rect", { width, height });
    const texts = [node.name, ...node.lines, ""].map((line, row) =>
      add(node.element, "text", { x: PAD, y: (row + 1) * LINE }, line));
    texts[0].classList.add("name");
    node.valuesElement = texts.at(-1);
  });
  return { width: 1, height: 1, ...graph.graph() };
}

function resize() {
  const room = Math.min(view.offsetWidth / size.width, view.offsetHeight / size.height, 1);
  const scale = byId("fit").checked ? 0.99 * room : 1;
  svg.setAttribute("viewBox", `0 0 ${size.width} ${size.height}`);
  svg.setAttribute("width", size.width * scale);
  svg.setAttribute("height", size.height * scale);
  return room;
}

function paintGraph() {
  const kinds = new Map(), values = new Map(), parents = new Map(), seen = new Set();
  for (const step of steps.slice(0, position + 1)) {
    kinds.set(step.node, { "dead end": "dead", "put back": "open" }[step.outcome] ?? "closed");
    values.set(step.node, step.values);
    for (const child of step.successors) {
      seen.add(child.arc);
      if (child.adopted) parents.set(child.node, child.arc);
      // A lazy search keeps a cheaper path to a closed node, but does not open it again.
      if ((child.adopted && !isLazy) || !kinds.has(child.node)) {
        kinds.set(child.node, child.fate === "dead end" ? "dead" : "open");
        values.set(child.node, child.values);
      }
    }
  }
  const step = steps[position], isLast = position === steps.length - 1;
  const paint = (thing, ...classes) => thing.element.setAttribute("class",
    [...classes, isLast && thing.is_on_plan && "plan"].filter(Boolean).join(" "));
  nodes.forEach((node, n) => {
    paint(node, "node", kinds.get(n) ?? (!isLast && "unseen"), n === step.node && "current");
    node.valuesElement.textContent = values.get(n) ?? "";
  });
  const current = new Set(step.successors.map((child) => child.arc));
  arcs.forEach((arc, n) => paint(arc, "arc", !seen.has(n) && !isLast && "unseen",
    parents.get(arc.target) === n && "parent", current.has(n) && "current"));
  nodes[step.node].element.scrollIntoView({ block: "center", inline: "center" });
}

function fill(id, rows) {
  byId(id).replaceChildren();
  for (const cells of rows) {
    const row = add(byId(id), "tr");
    for (const cell of cells) add(row, "td", {}, cell);
  }
}

function paintPanel() {
  const step = steps[position], name = (n) => nodes[n].name;
  const part = (shown, total) => (shown.length < total ? `${shown.length} of ${total}` : total);
  const restart = step.bound === null ? "Greedy search starts afresh. " : "Search starts afresh. ";
  const start = (step.restart ? restart : "") + (step.bound === null ? "" : `Bound ${step.bound}. `);
  byId("position").textContent = `Step ${position + 1} of ${steps.length}`;
  byId("taken").textContent = `${start}Take ${name(step.node)}, ${step.values}: ${step.outcome}`;
  byId("state").replaceChildren();
  for (const fact of step.state) add(byId("state"), "span", {}, fact).after(" ");
  fill("successors", step.successors.map((c) =>
    [`${c.action} → ${name(c.node)}`, `cost ${c.cost}`, `${c.values}  ${c.fate}`]));
  const frontier = isLazy ? "Nodes whose edges wait" : "Frontier, next first";
  byId("frontier-title").textContent = `${frontier} (${part(step.frontier, step.frontierSize)})`;
  fill("frontier", step.frontier.map(([n, values]) => [name(n), values]));
  byId("closed-title").textContent = `Closed (${part(step.closed, step.closedSize)})`;
  byId("closed").textContent = step.closed.map(name).join(", ");
}

function show() {
  if (!steps.length) return void (byId("taken").textContent = "No state was searched");
  paintGraph();
  paintPanel();
}

document.title = byId("title").textContent = title;
const size = layOut();
byId("fit").checked = resize() > 0.6;
resize();
byId("fit").onchange = window.onresize = () => (resize(), show());
play(steps.length, show)(Number(location.hash.slice(1)) - 1 || 0); // a link may name a step, as in #3
