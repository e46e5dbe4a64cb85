// A scene's traces (components/figures/scene.py) as layers of nodes or edges, and as ordinary Plotly traces.

import { computeRingDiameter, getGeometry } from "./geometry.js";

const SHADE_COUNT = 129;

export const parseHex = (hex) => [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16));

/** A color as one number, with its bytes in the order of a canvas's pixels. */
export const packColor = ([red, green, blue]) => red | (green << 8) | (blue << 16);
export const unpackColor = (color) => [color & 255, (color >> 8) & 255, (color >> 16) & 255];

export const mixColors = (first, second, fraction) =>
  first.map((value, i) => Math.round(value + (second[i] - value) * fraction));

export function sampleColorscale(colorscale) {
  const stops = colorscale.map(([, color]) => parseHex(color));
  return Array.from({ length: SHADE_COUNT }, (_, shade) => {
    const position = (shade / (SHADE_COUNT - 1)) * (stops.length - 1);
    const stop = Math.min(Math.floor(position), stops.length - 2);
    return mixColors(stops[stop], stops[stop + 1], position - stop);
  });
}

function createRange(count) {
  const indices = new Int32Array(count);
  for (let i = 0; i < count; i++) indices[i] = i;
  return indices;
}

/** The nodes with a nonzero size, ascending: a counting sort by 64ths of a pixel. */
export function sortBySize(sizes) {
  const offsets = new Int32Array(8193);
  const getBucket = (node) => Math.min(8191, sizes[node] * 64) | 0;
  for (let node = 0; node < sizes.length; node++) if (sizes[node]) offsets[getBucket(node) + 1]++;
  for (let i = 1; i < offsets.length; i++) offsets[i] += offsets[i - 1];
  const order = new Int32Array(offsets.at(-1));
  for (let node = 0; node < sizes.length; node++) if (sizes[node]) order[offsets[getBucket(node)]++] = node;
  return order;
}

export class Layer {
  constructor(trace, graph) {
    Object.assign(this, trace.meta, { trace });
    if (this.kind === "edges") this.endpoints = this.tails ? { source: this.tails, target: this.heads } : graph;
    this.members ??= createRange(this.endpoints?.source.length ?? graph.size);
    const { colorscale, color } = trace.marker ?? trace.line;
    this.palette = (colorscale ? sampleColorscale(colorscale) : [parseHex(color)]).map(packColor);
  }

  /** Write each member's packed color into `colors`, indexed by node. */
  fillColors(colors) {
    const { members, palette } = this;
    const { color, cmin, cmax } = this.trace.marker;
    const steps = cmax > cmin ? (SHADE_COUNT - 1) / (cmax - cmin) : 0;
    for (let i = 0; i < members.length; i++) {
      colors[members[i]] = palette[steps ? Math.round((color[i] - cmin) * steps) : palette.length >> 1];
    }
  }

  getRingDiameter(size) {
    return computeRingDiameter(size, this.trace.marker.size, this.growth, this.gap);
  }

  /** The Plotly trace, with coordinates and with diameters scaled by `nodeScale`. */
  toTrace({ x, y }, { sizes, nodeScale, squares, fadedMask }) {
    const { members, trace } = this;
    const { dashScale, fadedOpacity, squareScale } = getGeometry();
    if (this.kind === "edges") {
      const { source, target } = this.endpoints;
      const buildPolyline = (values) => {
        const line = new Float64Array(3 * members.length).fill(NaN);
        members.forEach((edge, index) => line.set([values[source[edge]], values[target[edge]]], 3 * index));
        return line;
      };
      const { dash, width } = trace.line;
      const line = dash ? { ...trace.line, dash: `${dashScale * width}px,${dashScale * width}px` } : trace.line;
      return { ...trace, meta: null, line, x: buildPolyline(x), y: buildPolyline(y) };
    }
    const order = [...members.keys()].sort((a, b) => sizes[members[a]] - sizes[members[b]]);
    const mapMembers = (getValue) => order.map((index) => getValue(members[index], index));
    const opacity = mapMembers((node) => (fadedMask?.[node] && this.kind === "nodes" ? fadedOpacity : 1));
    const marker = { ...trace.marker, opacity };
    if (marker.colorscale) marker.color = mapMembers((_, index) => trace.marker.color[index]);
    if (this.kind === "rings") marker.size = mapMembers((node) => this.getRingDiameter(sizes[node]) * nodeScale);
    else if (trace.type !== "bar")
      marker.size = mapMembers((node) => sizes[node] * nodeScale * (squares?.[node] ? squareScale : 1));
    if (squares && this.kind === "nodes") marker.symbol = mapMembers((node) => (squares[node] ? "square" : "circle"));
    return { ...trace, meta: null, marker, x: mapMembers((node) => x[node]), y: mapMembers((node) => y[node]) };
  }
}
