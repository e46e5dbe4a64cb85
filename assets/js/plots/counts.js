// Histograms and the confusion matrix. A bar or a cell represents a set of nodes.

import { measureText } from "../core/dom.js";
import { formatNumber } from "../core/format.js";
import { selection } from "../core/selection.js";
import { filterIndices } from "../core/serialization.js";
import { getColor } from "../core/theme.js";
import { Plot, buildHit, buildRectangle } from "./plot.js";

const MIN_FONT_SIZE_PX = 7.5;

function countByKey(nodes, getKey) {
  const counts = new Map();
  for (const node of nodes) counts.set(getKey(node), (counts.get(getKey(node)) ?? 0) + 1);
  return counts;
}

export class BinsPlot extends Plot {
  findBinAt(x) {
    return Math.floor((x - this.meta.start) / this.meta.width);
  }

  getBinRange(bin) {
    const { start, width } = this.meta;
    const inset = start % 1 && Number.isInteger(width) ? 0.5 : 0;
    return [start + bin * width + inset, start + (bin + 1) * width - inset];
  }

  findNodesInBins(first, last) {
    const bins = this.meta.x;
    return filterIndices(bins.length, (node) => bins[node] >= Math.max(first, 0) && bins[node] <= last);
  }

  findHit({ x }) {
    const [bin, { title }] = [this.findBinAt(x), this.meta];
    const nodes = this.findNodesInBins(bin, bin);
    const bounds = new Set(this.getBinRange(bin).map(formatNumber));
    return buildHit(nodes, `${title}: ${[...bounds].join(" to ")}`);
  }

  getPathPolygon(path) {
    const { start, length } = this.axes.y;
    return buildRectangle(path[0].left, start, path.at(-1).left, start + length);
  }

  findNodesInPath(path) {
    const bounds = [path[0], path.at(-1)].map(({ x }) => this.findBinAt(x));
    return this.findNodesInBins(Math.min(...bounds), Math.max(...bounds));
  }

  getBarRect(bin, count) {
    const { start, width } = this.meta;
    const [left, right] = [0.04, 0.96].map((fraction) => this.toX(start + (bin + fraction) * width));
    const base = this.axes.y.start + this.axes.y.length;
    return [left, base, right - left, Math.min(-3, this.toY(count) - base)];
  }

  paintOverlay(context) {
    const getBin = (node) => this.meta.x[node];
    const isFaded = this.area.classList.toggle("faded", selection.selected.length > 2);
    const fillStyle = getColor(isFaded ? "accent" : "ink");
    Object.assign(context, { fillStyle, strokeStyle: getColor("ink"), lineWidth: 2 });
    for (const [bin, count] of countByKey(selection.selected, getBin))
      if (bin >= 0) context.fillRect(...this.getBarRect(bin, count));
    for (const bin of countByKey(selection.hovered, getBin).keys())
      if (bin >= 0) context.strokeRect(...this.getBarRect(bin, this.data[0].y[bin]));
  }
}

/** Integers in bins of growing width, as points on log–log axes. */
export class LogBinsPlot extends BinsPlot {
  findBinAt(x) {
    return this.meta.limits.findLastIndex((limit) => limit <= Math.round(x));
  }

  getBinRange(bin) {
    return [this.meta.limits[bin], this.meta.limits[bin + 1] - 1];
  }

  getBarRect(bin) {
    const { x, y } = this.data[0];
    return [this.toX(x[bin]) - 4, this.toY(y[bin]) - 4, 8, 8];
  }
}

/** A heat map, with cell texts if they fit at MIN_FONT_SIZE_PX or more. */
export class GridPlot extends Plot {
  buildTraces() {
    const [trace] = this.data;
    if (!trace.text) return this.data;
    const { l, r, t, b } = this.layout.margin;
    const [width, height] = [(this.width - l - r) / trace.text[0].length, (this.height - t - b) / trace.text.length];
    const { font } = this.layout;
    const maxWidthEm =
      Math.max(1, ...Array.from(new Set(trace.text.flat()), (text) => measureText(text, font))) / font.size;
    const square = this.layout.yaxis.scaleanchor ? Math.min(width, height) : null;
    const size = Math.min(1.2 * font.size, 0.85 * (square ?? height), (0.95 * (square ?? width)) / maxWidthEm);
    if (size < MIN_FONT_SIZE_PX) return this.data;
    return [{ ...trace, texttemplate: "%{text}", textfont: { ...trace.textfont, size } }];
  }

  findCellAt({ x, y }) {
    return [Math.round(x), Math.round(y)];
  }

  outlineCells(context, cells, color) {
    Object.assign(context, { strokeStyle: getColor(color), lineWidth: 2 });
    for (const [column, row] of cells) {
      const [left, top] = [this.toX(column - 0.5), this.toY(row - 0.5)];
      context.strokeRect(left, top, this.toX(column + 0.5) - left, this.toY(row + 0.5) - top);
    }
  }
}

export class CellsPlot extends GridPlot {
  findHit(point) {
    const [[column, row], { x, y, rowNames, columnNames }] = [this.findCellAt(point), this.meta];
    const nodes = column < 0 ? [] : filterIndices(x.length, (node) => x[node] === column && y[node] === row);
    return buildHit(nodes, rowNames[row], columnNames[column]);
  }

  paintOverlay(context) {
    const { x, y, columnNames } = this.meta;
    const width = columnNames.length;
    const listCells = (nodes) => {
      const keys = new Set([...nodes].filter((node) => x[node] >= 0).map((node) => y[node] * width + x[node]));
      return [...keys].filter((key) => key >= 0).map((key) => [key % width, Math.floor(key / width)]);
    };
    this.outlineCells(context, listCells(selection.selected), "warm");
    this.outlineCells(context, listCells(selection.hovered), "ink");
  }
}
