// A plot area as SVG: Plotly's layer, the canvas layers and the selection.

import { clamp } from "../core/format.js";
import { getColor } from "../core/theme.js";
import { sampleColorscale } from "../plots/layers.js";
import { paintLabels } from "../plots/network/labels.js";
import { getHeatMap } from "../plots/plotly_internals.js";
import { buildTag, parseSvg, toRgb } from "./svg.js";
import { SvgContext } from "./svg_context.js";

const PLOTLY_MARK_SELECTOR = ".scatterlayer, .barlayer";

/** The opacity of the nodes outside the selection, or undefined if none are faded. */
function getFadeOpacity({ area }) {
  const layer = area.classList.contains("faded") && area.querySelector(`.picture, ${PLOTLY_MARK_SELECTOR}`);
  return layer ? getComputedStyle(layer).opacity : undefined;
}

function recordSvg(paint) {
  const context = new SvgContext();
  paint(context);
  return context;
}

/** Plotly's SVG. For a large graph it has only the axes, since Plotly is too slow for the edges. */
async function renderChart(plot, opacity) {
  const data = plot.meta.canvas ? [] : plot.buildTraces();
  const options = { format: "svg", width: plot.width, height: plot.height, imageDataOnly: true };
  const chart = parseSvg(await Plotly.toImage({ data, layout: plot.buildLayout() }, options));
  for (const bitmap of chart.querySelectorAll("image")) bitmap.remove();
  if (opacity) for (const layer of chart.querySelectorAll(PLOTLY_MARK_SELECTOR)) layer.setAttribute("opacity", opacity);
  return new XMLSerializer().serializeToString(chart);
}

/** A heat map's cells as paths, replacing Plotly's bitmap. */
function renderCells(plot) {
  const heatMap = getHeatMap(plot.chart);
  if (!heatMap) return "";
  const { colorscale, zmin, zmax, xgap, z } = heatMap;
  const palette = sampleColorscale(colorscale);
  const paths = new Map();
  const [width, height] = [plot.axes.x.scale - xgap, plot.axes.y.scale - xgap];
  const zeroFraction = (0 - zmin) / (zmax - zmin);
  z.forEach((values, row) =>
    values.forEach((value, column) => {
      const fraction = clamp((value - zmin) / (zmax - zmin), 0, 1);
      if (fraction === zeroFraction) return;
      const color = toRgb(palette[Math.round(fraction * (palette.length - 1))]);
      if (!paths.has(color)) paths.set(color, Object.assign(new SvgContext(), { path: "", fillStyle: color }));
      paths.get(color).rect(plot.toX(column - 0.5) + xgap / 2, plot.toY(row - 0.5) + xgap / 2, width, height);
    }),
  );
  paths.forEach((context) => context.fill());
  const cells = Array.from(paths.values(), (context) => context.markup);
  return buildTag("g", { class: "cells" }, cells);
}

function renderThreshold(plot) {
  const { handle, axes } = plot;
  if (!handle?.enabled) return "";
  const [x, top] = [plot.toX(handle.x), axes.y.start];
  const coordinates = { x1: x, x2: x, y1: top, y2: top + axes.y.length };
  return buildTag("line", { class: "threshold-line", ...coordinates, stroke: getColor("ink"), "stroke-width": 2 });
}

/** `sampled` is true if only a sample of the edges was drawn. */
export async function renderPlotArea(plot) {
  const opacity = getFadeOpacity(plot);
  const chart = await renderChart(plot, opacity);
  const picture = recordSvg((context) => plot.meta.canvas && plot.paint(context));
  const focused = recordSvg((context) => plot.focus && plot.paint(context, plot.focus));
  const outlines = recordSvg((context) => plot.paintOverlay?.(context));
  const labels = recordSvg((context) => plot.labels && paintLabels(context, plot));
  const markup = [
    renderCells(plot),
    buildTag("g", { opacity }, picture.markup),
    chart,
    buildTag("g", { class: "selection" }, focused.markup, outlines.markup),
    buildTag("g", { class: "labels" }, labels.markup),
    renderThreshold(plot),
  ];
  return { markup: markup.join("\n"), sampled: picture.sampled };
}
