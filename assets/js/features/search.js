// The search box, and the name suggestions for fields that take a node.

import { registerAction } from "../core/actions.js";
import { on } from "../core/events.js";
import { formatCount } from "../core/format.js";
import { buildButton, el, renderRegion } from "../core/render.js";
import { hoverNodes, selectNodes } from "../core/selection.js";
import { page } from "../core/state.js";

const MAX_RESULT_COUNT = 8;
let matches = [];

function buildMatchList() {
  if (!matches.length) return el(".matches", el("span.muted", "No node has that name."));
  const buildMatch = (node) => el(".match", { "data-nodes": node, tabIndex: 0 }, page.graph.labels[node]);
  const caption = `Select all ${formatCount(matches.length, "node")}`;
  const selectAll = matches.length > 1 && buildButton(caption, "select-matches", { className: "link" });
  return el(".matches", ...matches.slice(0, MAX_RESULT_COUNT).map(buildMatch), selectAll);
}

function renderSearch(suggestions = []) {
  const label = "Find a node";
  const options = suggestions.map((node) => el("option", { value: page.graph.ids[node] }, page.graph.labels[node]));
  const finder = el(
    ".finder",
    el("input", { type: "search", id: "search", placeholder: label, "aria-label": label, autoComplete: "off" }),
    buildButton("Table", "table", { title: "Show or hide the node table" }),
    document.getElementById("search")?.value.trim() ? buildMatchList() : null,
    el("datalist", { id: "node-names" }, ...options),
  );
  renderRegion("finder", finder);
}

function clearSearch() {
  const field = document.getElementById("search");
  if (!field?.value) return;
  field.value = "";
  matches = [];
  hoverNodes();
  renderSearch();
}

document.addEventListener("input", ({ target: field }) => {
  if (!page.graph) return;
  if (field.id === "search") {
    matches = page.graph.searchNodes(field.value);
    hoverNodes(matches);
    renderSearch();
  } else if (field.list?.id === "node-names")
    renderSearch(page.graph.searchNodes(field.value).slice(0, MAX_RESULT_COUNT));
});

document.addEventListener("keydown", ({ target, key, shiftKey }) => {
  if (target.id === "search" && key === "Enter" && matches.length) selectNodes(matches.slice(0, 1), shiftKey);
});

registerAction("select-matches", () => selectNodes(matches));
on("selected", clearSearch);
on("navigated", clearSearch);
on("started", () => renderSearch());
