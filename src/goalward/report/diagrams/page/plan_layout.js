// Draws a plan's steps: in layers with the order's arcs or, with time, as a Gantt chart.
// Each step gets an `element`. Both take time in proportion to the plan.
const CHAR = 7.3, LINE = 15, PAD = 7;
const svg = byId("graph");
const largest = (numbers, least) => numbers.reduce((a, b) => Math.max(a, b), least);
const lengthOf = (text) => [...text].reduce((sum, char) => sum + (char > "\u2e7f" ? 2 : 1), 0);
const labelOf = (step) => `${step.number}. ${step.action}`;
const agentOf = (step) => step.action.split(/[ )]/, 2)[1];

function wrapped(text, width) {
  const lines = [];
  for (const word of text.split(" ")) {
    if (lines.length && lengthOf(`${lines.at(-1)} ${word}`) <= width) lines.push(`${lines.pop()} ${word}`);
    else lines.push(lines.length ? `  ${word}` : word);
  }
  return lines;
}

// A step stays in the lane of a predecessor: best one with its first argument, which is commonly
// the agent, and else the one that hands it most. Gives the number of lanes.
function chooseLanes(layers) {
  const tips = [], free = [];
  for (const layer of layers) {
    const claims = layer.flatMap((step) => step.before.map((first) =>
      ({ step, first, isKin: agentOf(step) === agentOf(first), facts: step.handed.get(first) ?? 0 })));
    claims.sort((a, b) => b.isKin - a.isKin || b.facts - a.facts || b.first.number - a.first.number);
    for (const { step, first } of claims)
      if (!step.above && tips[first.lane] === first) {
        Object.assign(step, { above: first, lane: first.lane });
        tips[step.lane] = step;
      }
    for (const step of layer) tips[step.lane ??= free.pop() ?? tips.length] = step;
    const over = [...layer.filter((step) => !step.waiting),
      ...claims.map(({ first }) => first).filter((first) => !--first.waiting)];
    const ended = over.filter((step) => tips[step.lane] === step);
    for (const step of ended.sort((a, b) => b.lane - a.lane)) free.push(step.lane);
  }
  return tips.length;
}

// A drawing that is wider than the window can be shrunk to it.
function offerFit(width, height) {
  const room = () => Math.min((svg.parentElement.clientWidth - 4) / width, 1);
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  byId("fit").onchange = window.onresize = () => {
    const scale = byId("fit").checked ? room() : 1;
    svg.setAttribute("width", width * scale);
    svg.setAttribute("height", height * scale);
    byId("fitting").hidden = room() === 1;
  };
  byId("fit").checked = room() > 0.7;
  window.onresize();
}

function drawLayers(steps, layers) {
  const LEFT = 44, GAP = 22, NARROWEST = 24;
  const lanes = chooseLanes(layers);
  const room = Math.floor(((svg.parentElement.clientWidth - LEFT - 20) / lanes - GAP - 2 * PAD) / CHAR);
  for (const step of steps) step.lines = wrapped(labelOf(step), Math.max(room, NARROWEST));
  const width = largest(steps.flatMap((step) => step.lines.map(lengthOf)), 0) * CHAR + 2 * PAD;
  const arcs = add(svg, "g");
  let top = 16;
  layers.forEach((layer, level) => {
    const height = largest(layer.map((step) => step.lines.length), 1) * LINE + 8;
    add(svg, "text", { x: LEFT - 12, y: top + height / 2, class: "faint", "text-anchor": "end" }, level + 1);
    for (const step of layer) {
      const left = LEFT + step.lane * (width + GAP);
      Object.assign(step, { x: left + width / 2, top, bottom: top + height, level });
      step.element = add(svg, "g", { transform: `translate(${left} ${top})` });
      add(step.element, "rect", { class: "box", width, height });
      step.lines.forEach((line, row) => add(step.element, "text", { x: PAD, y: 12 + row * LINE }, line));
      for (const first of step.before)
        add(arcs, "path", { class: step.handed.has(first) ? "arc" : "arc guard", d: route(first, step) });
    }
    top += height + GAP;
  });
  offerFit(LEFT + lanes * (width + GAP), top);

  // Between lanes an arc keeps to the gaps, so that it crosses no step.
  function route(from, to) {
    const side = Math.sign(to.x - from.x);
    if (to.above === from) return `M${from.x} ${from.bottom}V${to.top}`;
    const start = from.x + (side || 1) * width / 4, end = to.x - (side || -1) * width / 4;
    if (to.level === from.level + 1) return `M${start} ${from.bottom}v4L${end} ${to.top - 9}v9`;
    const gutter = from.x + (side || 1) * (width / 2 + 4 + from.level % 3 * 3);
    return `M${start} ${from.bottom}v6H${gutter}V${to.top - 11}H${end}v11`;
  }
}

// Gives the function from a time to its place.
function drawChart(steps, span) {
  const room = svg.parentElement.clientWidth - 20, axis = byId("axis"), LEAST_CHART = 300;
  for (const step of steps) step.lines = wrapped(labelOf(step), Math.max(room * 0.45 / CHAR, 24));
  const left = largest(steps.flatMap((step) => step.lines.map(lengthOf)), 0) * CHAR + 3 * PAD;
  const width = Math.max(room, left + LEAST_CHART), scale = (width - left - 30) / span;
  const place = (time) => left + time * scale;
  const grid = add(svg, "g");
  let top = 4;
  for (const step of steps) {
    const height = step.lines.length * LINE + 6, middle = height / 2;
    const x = place(step.start), end = place(step.start + step.duration);
    step.element = add(svg, "g", { transform: `translate(0 ${top})` });
    add(step.element, "rect", { class: "row", width, height });
    step.lines.forEach((line, row) => add(step.element, "text", { x: PAD, y: 11 + row * LINE }, line));
    const reach = step.slack * scale;
    if (reach >= 1) add(step.element, "path", { class: "slack", d: `M${end} ${middle}h${reach}m0 -4v8` });
    if (!step.duration) add(step.element, "path", { class: "box", d: `M${x} ${middle - 7}l7 7l-7 7l-7 -7z` });
    else add(step.element, "rect", { class: "box", x, y: middle - 7, width: Math.max(end - x, 2), height: 14 });
    top += height;
  }
  const least = 70 / scale, power = 10 ** Math.floor(Math.log10(least));
  const unit = [1, 2, 5, 10].map((digit) => digit * power).find((each) => each >= least);
  for (let tick = 0; tick * unit <= span; tick++) {
    const x = place(tick * unit), text = Number((tick * unit).toPrecision(6));
    add(grid, "path", { class: "grid", d: `M${x} 0V${top}` });
    add(axis, "text", { x, y: 14, class: "faint", "text-anchor": "middle" }, text);
  }
  add(svg, "path", { id: "now", d: `M0 0V${top}` });
  for (const [each, height] of [[svg, top + 8], [axis, 24]]) {
    each.setAttribute("width", width);
    each.setAttribute("height", height);
  }
  return place;
}
