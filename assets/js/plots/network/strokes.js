// Single edges and arrowheads, as NaN-separated polylines in pixels.

import { clamp } from "../../core/format.js";

const MAX_STROKE_COUNT = 4000;
const BARB_ANGLE_RADIANS = 0.4;

export function strokePolylines(context, { x, y }) {
  context.beginPath();
  x.forEach((left, i) => context[i && !Number.isNaN(x[i - 1]) ? "lineTo" : "moveTo"](left, y[i]));
  context.stroke();
}

/** Empty if more than MAX_STROKE_COUNT arcs are in view. */
export function buildArrowheads(plot, edges) {
  const [{ graph, pixels, sizes, nodeScale }, heads] = [plot, { x: [], y: [] }];
  const arcs = graph.twoWay ? edges.filter((edge) => graph.isArc(edge) && plot.isInView(graph.target[edge])) : [];
  for (const edge of arcs.length <= MAX_STROKE_COUNT ? arcs : []) {
    const [tail, head] = [graph.source[edge], graph.target[edge]];
    const angle = Math.atan2(pixels.y[tail] - pixels.y[head], pixels.x[tail] - pixels.x[head]);
    const radius = (sizes[head] * nodeScale) / 2 + 1;
    const length = clamp(0.8 * radius, 4, 10);
    for (const [axis, project] of Object.entries({ x: Math.cos, y: Math.sin })) {
      const tip = pixels[axis][head] + radius * project(angle);
      const [left, right] = [1, -1].map((sign) => tip + length * project(angle + sign * BARB_ANGLE_RADIANS));
      heads[axis].push(left, tip, right, NaN);
    }
  }
  return heads;
}

/** Each edge ends at the nodes' outlines, so that it does not cross a label inside them. */
export function strokeEdges(context, plot, edges, color) {
  const [{ source, target }, { x, y }] = [plot.graph, plot.pixels];
  edges = edges.filter((edge) => plot.isEdgeVisible(edge)).slice(0, MAX_STROKE_COUNT);
  Object.assign(context, { strokeStyle: color, lineWidth: edges.length > 60 ? 0.6 : edges.length > 3 ? 1.5 : 2.5 });
  for (const edge of edges) {
    const [a, b] = [source[edge], target[edge]];
    const length = Math.hypot(x[b] - x[a], y[b] - y[a]);
    const [start, end] = [a, b].map((node) => Math.min(0.5, (plot.sizes[node] * plot.nodeScale) / 2 / length));
    const interpolate = (values) => [start, 1 - end].map((fraction) => values[a] + fraction * (values[b] - values[a]));
    strokePolylines(context, { x: interpolate(x), y: interpolate(y) });
  }
  strokePolylines(context, buildArrowheads(plot, edges));
}
