// A plot as an SVG figure of a given size, with its title and legend, independent of the window's size.

import { createElement, measureText } from "../core/dom.js";
import { formatInteger } from "../core/format.js";
import { plotSpecs } from "../core/render.js";
import { getColor } from "../core/theme.js";
import { getGeometry } from "../plots/geometry.js";
import { renderPlotArea } from "./drawing.js";
import { buildLegendEntries } from "./legend.js";
import { buildTag, buildText } from "./svg.js";

const POINTS_PER_MM = 72 / 25.4;
const MIN_SIDE_MM = 45; // fits a plot above its legend

/** The format that matches the plot on screen. Sizes are in mm, and `type` in points. */
export function getScreenFormat({ plot }) {
  const toMm = (pixels) => Math.max(MIN_SIDE_MM, Math.round((pixels * 25.4) / 96));
  return { width: toMm(plot.width), height: toMm(plot.element.clientHeight), type: 9 };
}

/** A format's width and height in SVG user units, which are the pixels of `ec.figure`. */
export const toPixelSize = ({ width, height, type }) =>
  [width, height].map((mm) => (mm * POINTS_PER_MM * getGeometry().fontSize) / type);

/** Wrap `items`, each with a `width`, into rows of at most `maxWidth`, and give each its `left`. */
function wrapItems(items, maxWidth, gap) {
  const rows = [];
  let left = Infinity;
  for (const item of items) {
    if (left + item.width > maxWidth) [rows[rows.length], left] = [[], 0];
    rows.at(-1).push({ ...item, left });
    left += item.width + gap;
  }
  return rows;
}

function wrapTitle(title, maxWidth) {
  const font = { size: getGeometry().title.fontSize, family: getGeometry().fontFamily, weight: "bold" };
  const measure = (words) => measureText(words, font);
  const words = (title.match(/\S+/g) ?? []).map((word) => ({ word, width: measure(word) }));
  return wrapItems(words, maxWidth, measure(" ")).map((row) => row.map(({ word }) => word).join(" "));
}

/** Past `legend.maxHeightFraction` of `height`, the last row counts the omitted entries. */
function wrapLegend(plot, sampled, width, height) {
  const { fontSize: size, fontFamily: family, legend } = getGeometry();
  const entries = buildLegendEntries(plot, sampled, (text) => measureText(text, { size, family }));
  const rows = wrapItems(entries, width, legend.gap);
  const maxRowCount = Math.max(2, Math.floor((legend.maxHeightFraction * height) / legend.lineHeight));
  if (rows.length <= maxRowCount) return rows;
  const overflowText = `and ${formatInteger(rows.slice(maxRowCount - 1).flat().length)} more entries`;
  const overflow = { left: 0, width, draw: (x, y) => buildText(overflowText, { x, y: y + 4 }) };
  return [...rows.slice(0, maxRowCount - 1), [overflow]];
}

function renderLegend(rows, top, maxWidth) {
  const { margin, legend } = getGeometry();
  return rows.flatMap((row, index) =>
    row.map(({ draw, left, width }) => {
      const scale = Math.min(1, maxWidth / width);
      const transform = `translate(${margin + left} ${top + (index + 0.5) * legend.lineHeight}) scale(${scale})`;
      return buildTag("g", { transform }, draw(0, 0));
    }),
  );
}

/** Run `callback` on an off-screen copy of the plot, which can be given any size. */
async function withOffscreenCopy(element, callback) {
  const spec = structuredClone(plotSpecs.get(element));
  spec.figure.layout.font.family = getGeometry().fontFamily;
  const container = document.body.appendChild(createElement("div", { className: "offscreen" }));
  const copy = Object.assign(new element.plot.constructor(container), { exporting: true });
  try {
    copy.load(spec);
    return await callback(copy);
  } finally {
    copy.destroy();
    container.remove();
  }
}

/** `box` is in the figure's user units. */
async function renderPlotInBox(plot, box) {
  const fontScale = plot.layout.font.size / getGeometry().fontSize; // above 1 when presenting
  const [width, height] = [box.width, box.height].map((length) => Math.round(length * fontScale));
  Object.assign(plot.area.style, { width: `${width}px`, height: `${height}px` });
  plot.refresh();
  const { markup, sampled } = await renderPlotArea(plot);
  return { markup: buildTag("svg", { ...box, viewBox: `0 0 ${width} ${height}` }, markup), sampled };
}

/** Resolves to `{markup, width, height, plotArea}`. `format` is `{width, height, type}` and an optional `title`. */
export function buildFigure(element, format) {
  const { fontFamily, fontSize, margin, title, legend } = getGeometry();
  const [width, height] = toPixelSize(format);
  const maxWidth = width - 2 * margin;
  const lines = wrapTitle(format.title ?? "", maxWidth);
  const top = margin + lines.length * title.lineHeight;

  async function composeSvg(plot, sampled = false) {
    const rows = wrapLegend(plot, sampled, maxWidth, height);
    const bottom = height - margin - rows.length * legend.lineHeight;
    if (Math.min(maxWidth, bottom - top) < 7 * fontSize) throw new Error("Choose a larger size or smaller type.");
    const plotArea = { x: margin, y: top, width: maxWidth, height: bottom - top - 2 };
    const drawing = await renderPlotInBox(plot, plotArea);
    if (drawing.sampled && !sampled) return composeSvg(plot, true);
    const heading = lines.map((line, index) =>
      buildText(line, { x: margin, y: margin + title.fontSize + index * title.lineHeight }),
    );
    const frame = { width: `${format.width}mm`, height: `${format.height}mm`, viewBox: `0 0 ${width} ${height}` };
    const aria = { role: "img", "aria-label": plotSpecs.get(element)?.summary };
    const markup = buildTag(
      "svg",
      { xmlns: "http://www.w3.org/2000/svg", ...frame, ...aria, "font-family": fontFamily },
      buildTag("rect", { width, height, fill: getColor("surface") }),
      buildTag("g", { "font-size": title.fontSize, "font-weight": "bold", fill: getColor("ink") }, heading),
      drawing.markup,
      buildTag("g", { "font-size": fontSize, fill: getColor("ink") }, renderLegend(rows, bottom, maxWidth)),
    );
    return { markup, width: format.width, height: format.height, plotArea };
  }

  return withOffscreenCopy(element, composeSvg);
}

export const toSvgBlob = ({ markup }) => new Blob([markup], { type: "image/svg+xml" });
