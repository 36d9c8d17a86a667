// The buttons, slider and keys that step through a page.
// Names reach the document only as text nodes.
"use strict";
const byId = (id) => document.getElementById(id);
let position = 0;

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// Gives the function that moves to one of `count` positions, and then calls `show`.
function play(count, show) {
  function go(wanted) {
    position = Math.max(0, Math.min(wanted, count - 1));
    byId("slider").value = position;
    byId("first").disabled = byId("back").disabled = position === 0;
    byId("last").disabled = byId("forward").disabled = position >= count - 1;
    show();
  }
  byId("slider").max = Math.max(count - 1, 0);
  byId("slider").oninput = (event) => go(Number(event.target.value));
  const moves = [
    ["first", "Home", () => 0],
    ["back", "ArrowLeft", () => position - 1],
    ["forward", "ArrowRight", () => position + 1],
    ["last", "End", () => count],
  ];
  for (const [id, key, target] of moves) {
    byId(id).onclick = () => go(target());
    document.addEventListener("keydown", (event) => {
      if (event.key !== key || event.altKey || event.metaKey || event.target.type === "search") return;
      event.preventDefault();
      go(target());
    });
  }
  return go;
}
