// The entries of an exported legend, each `{width, draw}`.

import { formatInteger } from "../core/format.js";
import { selection } from "../core/selection.js";
import { getColor } from "../core/theme.js";
import { getGeometry } from "../plots/geometry.js";
import { getMaxDotScale } from "../plots/legend.js";
import { buildShapePath, buildTag, buildText } from "./svg.js";

const GAP_PX = 6;
let gradientCount = 0; // a report holds several figures, whose ids must differ

/** Join `parts`, each a string or a `{width, draw}`, in a row. `draw` takes the left edge and the center y. */
function buildEntry(measure, ...parts) {
  const swatches = parts.map((part) => {
    return part.draw ? part : { width: measure(part), draw: (x, y) => buildText(part, { x, y: y + 4 }) };
  });
  const sumWidths = (items) => items.reduce((sum, { width }) => sum + width + GAP_PX, 0);
  const draw = (x, y) =>
    swatches.map((swatch, index) => swatch.draw(x + sumWidths(swatches.slice(0, index)), y)).join("");
  return { width: sumWidths(swatches) - GAP_PX, draw };
}

function buildLineSwatch({ color, width, dash }) {
  const style = { stroke: color, "stroke-width": Math.max(width, 1.2), "stroke-dasharray": dash && "2 2" };
  return { width: 20, draw: (x, y) => buildTag("line", { x1: x, x2: x + 20, y1: y, y2: y, ...style }) };
}

function buildMarkerSwatch({ color, symbol = "circle" }) {
  const [shape, isOpen] = [symbol.split("-")[0], symbol.endsWith("-open")];
  const style = isOpen ? { fill: "none", stroke: color, "stroke-width": 2 } : { fill: color };
  const radius = isOpen ? 4.5 : 5.5;
  return { width: 11, draw: (x, y) => buildTag("path", { d: buildShapePath(shape, x + 5.5, y, radius), ...style }) };
}

function buildBarSwatch(colors) {
  const { barWidth, barHeight } = getGeometry().legend;
  const id = `shades-${++gradientCount}`;
  const stops = colors.map((color, index) =>
    buildTag("stop", { offset: index / (colors.length - 1), "stop-color": color }),
  );
  const style = { width: barWidth, height: barHeight, rx: 3, fill: `url(#${id})`, stroke: getColor("line") };
  const draw = (x, y) =>
    buildTag("linearGradient", { id }, stops) + buildTag("rect", { x, y: y - barHeight / 2, ...style });
  return { width: barWidth, draw };
}

/** `plot.nodeScale` is read in `draw`, since the plot may not have been laid out yet. */
function buildSizeSwatch(plot, size, maxScale) {
  const width = size * Math.min(1.3, maxScale);
  const getRadius = () => (size * Math.min(plot.nodeScale, maxScale)) / 2;
  const draw = (x, y) => buildTag("circle", { cx: x + width / 2, cy: y, r: getRadius(), fill: getColor("field") });
  return { width, draw };
}

function listEntryParts(plot, { text, marker, line, colors, end, dots }) {
  if (colors) return [text, buildBarSwatch(colors), end];
  if (dots) return [text, ...dots.flatMap((dot) => [buildSizeSwatch(plot, dot.size, getMaxDotScale(dots)), dot.text])];
  return marker || line ? [marker ? buildMarkerSwatch(marker) : buildLineSwatch(line), text] : [text];
}

export function buildLegendEntries(plot, sampled, measure) {
  const entries = plot.listLegendEntries().map((item) => listEntryParts(plot, item));
  if (plot.handle?.enabled) entries.push([buildLineSwatch({ color: getColor("ink"), width: 2 }), "threshold"]);
  if (selection.selected.length && plot.paintOverlay)
    entries.push([`${formatInteger(selection.selected.length)} selected`]);
  if (sampled) entries.push(["An even sample of the edges is drawn."]);
  return entries.map((parts) => buildEntry(measure, ...parts));
}
