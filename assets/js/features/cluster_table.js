// Links the rows of the cluster table to the selection, and stores the names typed there in the link.

import { on } from "../core/events.js";
import { readLinkObject, updateLink } from "../core/link.js";
import { HOVER_EVENT_PAIRS, hoverNodes, selectNodes, selection } from "../core/selection.js";
import { filterIndices } from "../core/serialization.js";
import { page } from "../core/state.js";

const findRow = (target) => target?.closest?.("[data-cluster]");

/** Membership is read from this node column, since the members are too many to list in each row. */
const findClusterColumn = () => page.graph?.current.find(({ name }) => name === "cluster");

function getMembers(row) {
  const { values, texts } = findClusterColumn();
  const code = texts.indexOf(row.dataset.cluster);
  return filterIndices(values.length, (node) => values[node] === code);
}

const isCrossingRow = ({ target, relatedTarget }) => findRow(target) && findRow(target) !== findRow(relatedTarget);

for (const [enter, leave] of HOVER_EVENT_PAIRS) {
  document.addEventListener(enter, (event) => isCrossingRow(event) && hoverNodes(getMembers(findRow(event.target))));
  document.addEventListener(leave, (event) => isCrossingRow(event) && hoverNodes());
}

function selectTargetRow({ target, shiftKey }) {
  if (findRow(target) && !target.matches("input")) selectNodes(getMembers(findRow(target)), shiftKey);
}

document.addEventListener("click", selectTargetRow);
document.addEventListener("keydown", (event) => event.key === "Enter" && selectTargetRow(event));

function markRows() {
  const column = findClusterColumn();
  const rows = document.querySelectorAll("[data-cluster]");
  if (!column || !rows.length) return;
  for (const kind of ["hovered", "selected"]) {
    const codes = new Set();
    for (const node of selection[kind]) codes.add(column.values[node]);
    const clusters = new Set([...codes].map((code) => column.texts[code]));
    for (const row of rows) row.toggleAttribute(`data-${kind}`, clusters.has(row.dataset.cluster));
  }
}

for (const name of ["hovered", "selected", "drawn"]) on(name, markRows);

// An empty name restores the automatic one.
document.addEventListener("change", ({ target: field }) => {
  if (!field.dataset.rename) return;
  const names = JSON.stringify({ ...readLinkObject("names"), [field.dataset.rename]: field.value.trim() || undefined });
  field.blur();
  updateLink({ names: names === "{}" ? null : names });
});
