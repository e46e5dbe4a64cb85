// The network's toolbar. The server renders the panels that it opens (components/controls/appearance.py).

import { registerAction } from "../../core/actions.js";
import { appendElement, createElement } from "../../core/dom.js";
import { on } from "../../core/events.js";
import { isEnabled, updateLink } from "../../core/link.js";
import { getExtentView, setView } from "./viewport.js";

const { dataset: bodyData } = document.body;

function openPanel(name) {
  bodyData.networkPanel = name;
  for (const button of document.querySelectorAll("[data-opens]")) button.ariaExpanded = button.dataset.opens === name;
}

function showMaximized() {
  const maximized = isEnabled("maximized");
  document.body.classList.toggle("maximized", maximized);
  for (const button of document.querySelectorAll(".plot-tools .maximize")) button.ariaPressed = maximized;
}

function setMaximized(isMaximized) {
  updateLink({ maximized: isMaximized ? 1 : null }, { replace: true, quiet: true });
  showMaximized();
}

registerAction("close-network-panel", () => openPanel(""));
on("reply", showMaximized);

// Each Escape closes one element. Capturing runs this before the selection's listener.
function handleEscape(event) {
  if (event.key !== "Escape" || document.querySelector("dialog[open]")) return;
  if (bodyData.networkPanel) openPanel("");
  else if (isEnabled("maximized") && !document.querySelector(".card")) setMaximized(false);
  else return;
  event.stopPropagation();
}
addEventListener("keydown", handleEscape, { capture: true });

export class Toolbar {
  constructor(plot) {
    const bar = appendElement(plot.element, "div", "plot-tools");
    const [textRow, iconRow] = ["words", "icons"].map((name) => appendElement(bar, "div", name));
    const addButton = (row, className, textContent, title, onclick) => {
      const ariaLabel = row === iconRow ? title : null;
      return row.appendChild(createElement("button", { className, textContent, title, onclick, ariaLabel }));
    };
    const addPanelButton = (name, title) => {
      const button = addButton(textRow, "tool", "", title, () => openPanel(bodyData.networkPanel === name ? "" : name));
      Object.assign(button, { ariaExpanded: bodyData.networkPanel === name }).dataset.opens = name;
      return button;
    };
    const createZoomHandler = (factor) => () => setView(plot.meta, { ...plot.view, zoom: plot.view.zoom * factor });
    this.map = addButton(textRow, "tool", "", "One node for each group", () => {
      updateLink({ map: plot.meta.kind === "map" ? null : "true", opened: null });
    });
    this.appearance = addPanelButton("appearance", "Colors, sizes, labels and edges");
    this.filter = addPanelButton("filter", "Show or analyze a part of the network");
    addButton(iconRow, "icon maximize", "", "Maximize the network", () => setMaximized(!isEnabled("maximized")));
    const panning = addButton(iconRow, "icon", "✥", "Drag to pan instead of to select", () => {
      panning.ariaPressed = plot.panning = !plot.panning;
      plot.draw();
    });
    panning.ariaPressed = false;
    addButton(iconRow, "icon", "+", "Zoom in", createZoomHandler(1.6));
    addButton(iconRow, "icon", "−", "Zoom out", createZoomHandler(1 / 1.6));
    addButton(iconRow, "icon", "⤢", "Show the whole network", () => {
      setView(plot.meta, plot.view.zoom === 1 && plot.meta.outside ? getExtentView(plot.meta) : null);
    });
    this.bar = bar;
  }

  show({ kind, mapped, tools: { changes, filters, map, pinned, permanent } }) {
    const formatCaption = (caption, count) => (count ? `${caption} · ${count}` : caption);
    this.appearance.textContent = formatCaption("Appearance", changes);
    this.filter.textContent = formatCaption("Filter", filters);
    this.map.hidden = !map;
    this.map.textContent = kind === "map" ? "All nodes" : mapped ? "Back to the map" : "Map of groups";
    this.bar.classList.toggle("pinned", pinned);
    this.bar.classList.toggle("permanent", permanent);
    this.bar.querySelector(".maximize").ariaPressed = isEnabled("maximized");
  }
}
