// A matrix of the graph. A cell represents edges, and a column nodes.

import { formatCount, formatNumber } from "../core/format.js";
import { selection } from "../core/selection.js";
import { filterIndices } from "../core/serialization.js";
import { page } from "../core/state.js";
import { getColor } from "../core/theme.js";
import { GridPlot } from "./counts.js";
import { fillLegend } from "./legend.js";

const MAX_OUTLINED_EDGE_COUNT = 40;

export class MatrixPlot extends GridPlot {
  prepareData() {
    fillLegend(this);
  }

  listLegendEntries() {
    const { colors, low, high } = this.meta.key;
    const title = this.meta.binned ? "sum of entries" : "entry";
    return [{ text: `${title}: ${formatNumber(low)}`, colors, end: formatNumber(high) }];
  }

  /** The cells that an edge fills, as column and row. */
  getEdgeCells(edge) {
    const [{ x, edgeRows }, { source, target }] = [this.meta, page.graph];
    const [tail, head] = [x[source[edge]], x[target[edge]]];
    if (edgeRows) return [tail, head].map((column) => [column, edgeRows[edge]]);
    return [
      [head, tail],
      [tail, head],
    ];
  }

  findHit(point) {
    const [column, row] = this.findCellAt(point);
    const { x, edgeRows, values, shape, binned } = this.meta;
    const [{ graph }, [height, width]] = [page, shape];
    if (column < 0 || row < 0 || column >= width || row >= height) return null;
    const edges = graph.filterEdges((source, target, edge) => {
      const [tail, head] = [x[source], x[target]];
      if (edgeRows) return edgeRows[edge] === row && (!binned || tail === column || head === column);
      return (tail === row && head === column) || (tail === column && head === row);
    });
    const endpoints = new Set([...edges].flatMap((edge) => [graph.source[edge], graph.target[edge]]));
    const nodes =
      binned || edgeRows
        ? [...endpoints]
        : [...new Set([row, column])].flatMap((bin) => [...filterIndices(x.length, (node) => x[node] === bin)]);
    const title = binned ? formatCount(edges.length, "edge") : nodes.map((node) => graph.labels[node]).join(" – ");
    const value = formatNumber(values[row * width + column]);
    return { nodes, edges, lines: [title, `${binned ? "sum" : "entry"}: ${value}`] };
  }

  paintOverlay(context) {
    const { x: xAxis, y: yAxis } = this.axes;
    for (const [nodes, color] of [
      [selection.selected, "accent"],
      [selection.hoveredEdges.length ? [] : selection.hovered, "ink"],
    ]) {
      Object.assign(context, { fillStyle: getColor(color), globalAlpha: 0.16 });
      for (const bin of new Set(Array.from(nodes, (node) => this.meta.x[node]))) {
        context.fillRect(this.toX(bin - 0.5), yAxis.start, xAxis.scale, yAxis.length);
        if (!this.meta.edgeRows) context.fillRect(xAxis.start, this.toY(bin - 0.5), xAxis.length, yAxis.scale);
      }
    }
    context.globalAlpha = 1;
    const cells = [...selection.hoveredEdges.slice(0, MAX_OUTLINED_EDGE_COUNT)].flatMap(this.getEdgeCells, this);
    this.outlineCells(context, cells, "ink");
  }
}
