// A plot's legend as data, and as HTML, which wraps on any screen and keeps names as text.
// An entry is a `text`: alone, with a `marker` or a `line`, with a color bar's `colors` and `end`, or with sized `dots`.

import { appendElement } from "../core/dom.js";
import { formatInteger } from "../core/format.js";
import { hoverNodes, selectNodes } from "../core/selection.js";

const MAX_SHORT_ENTRY_COUNT = 8; // a longer legend is placed beside a wide plot

export const buildLayerEntry = ({ key, legend, members, trace: { marker, line } }) =>
  key ?? { text: `${legend} (${formatInteger(members.length)})`, marker, line, members };

/** The maximum `nodeScale` for the legend's `dots` at which they fit in one line. */
export const getMaxDotScale = (dots) => 17 / dots.at(-1).size;

function addEntry(legend, { text, marker, line, members, colors, end, dots }) {
  const entry = appendElement(legend, marker && members ? "button" : "span", "key");
  if (marker || line) {
    const swatch = appendElement(entry, "span", `swatch ${marker ? (marker.symbol ?? "circle") : "line"}`);
    swatch.style.color = (marker ?? line).color;
    if (line) swatch.style.borderTop = `${Math.max(line.width, line.dash ? 2 : 1)}px ${line.dash ? "dotted" : "solid"}`;
  }
  entry.append(text);
  if (colors) {
    appendElement(entry, "span", "gradient").style.background = `linear-gradient(to right, ${colors.join()})`;
    entry.append(end);
  }
  for (const dot of dots ?? []) {
    const diameter = `calc(${dot.size}px * min(var(--zoom, 1), ${getMaxDotScale(dots)}))`;
    appendElement(entry, "span", "sized").style.setProperty("--diameter", diameter);
    entry.append(dot.text);
  }
  if (!marker || !members) return;
  entry.onpointerenter = () => hoverNodes(members);
  entry.onpointerleave = () => hoverNodes();
  entry.onclick = ({ shiftKey }) => selectNodes(members, shiftKey);
}

export function fillLegend(plot) {
  plot.legend.replaceChildren();
  const entries = plot.listLegendEntries();
  for (const entry of entries) addEntry(plot.legend, entry);
  plot.element.classList.toggle("long-legend", entries.length > MAX_SHORT_ENTRY_COUNT);
}
