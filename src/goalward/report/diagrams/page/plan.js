// Steps through a plan's moments: its steps or, with time, their starts and ends.
// Position 0 is the initial state.
const plan = JSON.parse(byId("plan").textContent), { steps, moments, schedule } = plan;
const MOST_FACTS = 400, MOST_LINKS = 30;
const numbered = (number) => steps[number - 1];
const state = new Map(Object.entries(plan.initial)); // a fact to "", and "(term) = " to its value
let applied = 0, marked = [];

steps.forEach((step, n) =>
  Object.assign(step, { number: n + 1, needs: [], handed: new Map(), before: [], waiting: 0 }, schedule?.[n]));
for (const step of steps)
  for (const [fact, reader] of step.supports.filter(([, reader]) => reader)) {
    const { needs, handed } = numbered(reader);
    needs.push({ fact, step });
    handed.set(step, (handed.get(step) ?? 0) + 1);
  }
for (const [first, second] of plan.order) {
  numbered(second).before.push(numbered(first));
  numbered(first).waiting++;
}
moments.forEach((moment, n) => { if (moment.step) numbered(moment.step).position ??= n + 1; });

function apply(moment, isForward) {
  for (const fact of isForward ? moment.deletes : moment.adds) state.delete(fact);
  for (const fact of isForward ? moment.adds : moment.deletes) state.set(fact, "");
  for (const [term, before, after] of moment.values) {
    const value = isForward ? after : before;
    if (value === null) state.delete(`${term} = `);
    else state.set(`${term} = `, value);
  }
  if (moment.step && moment.kind !== "start") numbered(moment.step).element.classList.toggle("done", isForward);
}

function section(id, title) {
  byId(id).replaceChildren();
  if (title) add(byId(id), "h2", {}, title);
  return byId(id);
}

// Null is the goal.
function addLinks(line, lead, numbers) {
  numbers.slice(0, MOST_LINKS).forEach((number, n) => {
    line.append(n ? ", " : lead);
    if (number === null) return line.append("the goal");
    add(line, "a", { title: numbered(number).action }, number).onclick = () => go(numbered(number).position);
  });
  if (numbers.length > MOST_LINKS) line.append(` and ${numbers.length - MOST_LINKS} more`);
}

function paintAbout(moment, step) {
  const about = section("about"), say = (text, kind = "") => add(about, "p", { class: kind }, text);
  byId("heading").textContent = step ? labelOf(step) : moment ? "The world changes" : "The initial state";
  if (moment?.clock) say(`${{ start: "starts ", end: "ends " }[moment.kind] ?? ""}at ${moment.clock}`);
  if (step && schedule) say(`slack ${step.slack}${critical.has(step.number) ? ", on the critical path" : ""}`);
  if (step?.before.length) addLinks(say(""), schedule ? "depends on " : "after ", step.before.map((first) => first.number));
  if (step && !step.needed) say("Not needed: the goal does not depend on it.", "warning");
  if (moment) return;
  const unneeded = steps.filter((each) => !each.needed).map((each) => each.number);
  if (!schedule) say(`${plan.layers.length} layers, one to a row. The steps in a row may run together.`);
  addLinks(say(""), "Critical path: ", plan.criticalPath);
  addLinks(say("", "warning"), "Not needed: ", unneeded);
}

function paintNeeds(step) {
  const needs = section("needs", (step?.needs.length || step?.given.length) && "Needs");
  const givers = new Map(step?.given.map((fact) => [fact, []]));
  for (const need of step?.needs ?? [])
    (givers.get(need.fact) ?? givers.set(need.fact, []).get(need.fact)).push(need.step.number);
  for (const [fact, numbers] of givers)
    addLinks(add(needs, "p", {}, numbers.length ? fact : `${fact} as given`), " from ", numbers);
}

function paintChanges(moment, step) {
  const changes = section("changes", moment && "Changes");
  if (!moment) return;
  const rows = [
    ...moment.adds.map((fact) => ["added", `+ ${fact}`, fact]),
    ...moment.deletes.map((fact) => ["deleted", `- ${fact}`, `(not ${fact})`]),
    ...moment.values.map(([term, before, after]) => ["changed", `= ${term} ${before ?? "undefined"} → ${after}`, term]),
  ];
  for (const [kind, text, key] of rows) {
    const line = add(changes, "p");
    add(line, "span", { class: kind }, text);
    for (const [lead, links] of [[" for ", step?.supports], [" helps ", step?.helps]])
      addLinks(line, lead, (links ?? []).filter(([fact]) => fact === key).map(([, reader]) => reader));
  }
  if (!rows.length) add(changes, "p", {}, "nothing");
}

function paintState() {
  const moment = moments[position - 1], words = byId("filter").value.toLowerCase().split(" ");
  const kinds = new Map(moment && [
    ...moment.adds.map((fact) => [fact, "added"]),
    ...moment.deletes.map((fact) => [fact, "deleted"]),
    ...moment.values.map(([term]) => [`${term} = `, "changed"]),
  ]);
  const keys = [...state.keys(), ...moment?.deletes ?? []]
    .filter((key) => words.every((word) => key.includes(word))).sort();
  const list = section("state", moment ? "State after it" : "State");
  for (const key of keys.slice(0, MOST_FACTS))
    add(list, "p", { class: kinds.get(key) ?? "" }, key + (state.get(key) ?? ""));
  if (keys.length > MOST_FACTS) add(list, "p", {}, `and ${keys.length - MOST_FACTS} more: use the filter`);
}

function paintGraph(moment, step) {
  for (const [each, kind] of marked) each.element.classList.remove(kind);
  marked = !step ? [] : [
    [step, "current"],
    ...step.needs.map((need) => [need.step, "giver"]),
    ...step.supports.filter(([, reader]) => reader).map(([, reader]) => [numbered(reader), "taker"]),
  ];
  for (const [each, kind] of marked) each.element.classList.add(kind);
  if (step) step.element.scrollIntoView({ block: "nearest", inline: "nearest" });
  else if (!moment) svg.parentElement.scrollTo(0, 0);
  if (place) byId("now").setAttribute("transform", `translate(${place(moment?.time ?? 0)} 0)`);
}

function show() {
  while (applied < position) apply(moments[applied++], true);
  while (applied > position) apply(moments[--applied], false);
  const moment = moments[position - 1], step = moment?.step && numbered(moment.step);
  byId("position").textContent = `${schedule ? "Event" : "Step"} ${position} of ${moments.length}`;
  paintAbout(moment, step);
  paintNeeds(step);
  paintChanges(moment, step);
  paintState();
  paintGraph(moment, step);
}

document.title = byId("title").textContent = plan.title;
const critical = new Set(plan.criticalPath);
let place = null;
if (schedule) {
  place = drawChart(steps, largest(steps.map((step) => step.start + step.duration), 0) || 1);
  add(byId("legend"), "span", { style: "background: #ffb77c" }, "critical path").before(" ");
  byId("remark").textContent = "A dotted line is slack.";
} else {
  drawLayers(steps, plan.layers.map((layer) => layer.map(numbered)));
  byId("remark").textContent = "A solid arc hands on a fact. A dashed one keeps a step from undoing one.";
}
const go = play(moments.length + 1, show);
for (const step of steps) {
  const kinds = { step: true, unneeded: !step.needed, critical: critical.has(step.number),
    goal: step.supports.some(([, reader]) => reader === null) };
  step.element.setAttribute("class", Object.keys(kinds).filter((kind) => kinds[kind]).join(" "));
  step.element.onclick = () => go(step.position);
}
byId("filter").oninput = paintState;
go(numbered(Number(location.hash.slice(1)))?.position ?? 0); // a link may name a step, as in #3
