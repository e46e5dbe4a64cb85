// Selects and places labels so that they do not overlap. More fit at a higher zoom.
// A label is `{node, text, x, y, size, weight, color, halo}`, centered at pixel coordinates.

import { measureText } from "../../core/dom.js";
import { clamp, truncateText } from "../../core/format.js";
import { getColor } from "../../core/theme.js";
import { chooseTextColor, countAutoLabels, fitGroupLabels, fitInnerLabel, getGeometry } from "../geometry.js";
import { unpackColor } from "../layers.js";

const MAX_SPARSE_NODE_COUNT = 100; // nodes in view, past which labels may cover nodes
const MAX_LABEL_COUNT = 300;
const CELL_SIZE_PX = 48;

function createBox(x, y, width, height) {
  return { x, y, left: x - width / 2, right: x + width / 2, top: y - height / 2, bottom: y + height / 2 };
}

const computeOverlap = (a, b) =>
  Math.max(0, Math.min(a.right, b.right) - Math.max(a.left, b.left)) *
  Math.max(0, Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));

/** A spatial hash of boxes, by the grid cells that they intersect. */
class BoxGrid {
  cells = new Map();

  *iterCells({ left, right, top, bottom }) {
    for (let column = Math.floor(left / CELL_SIZE_PX); column <= right / CELL_SIZE_PX; column++) {
      for (let row = Math.floor(top / CELL_SIZE_PX); row <= bottom / CELL_SIZE_PX; row++) {
        const key = column * 4096 + row;
        yield this.cells.get(key) ?? this.cells.set(key, []).get(key);
      }
    }
  }

  add(box) {
    for (const cell of this.iterCells(box)) cell.push(box);
  }

  intersects(box) {
    return [...this.iterCells(box)].some((cell) => cell.some((other) => computeOverlap(box, other)));
  }

  /** The total area that `box` shares with the stored boxes, in square pixels. */
  sumOverlap(box) {
    return [...new Set([...this.iterCells(box)].flat())].reduce((sum, other) => sum + computeOverlap(box, other), 0);
  }
}

class LabelPlacer {
  labels = [];
  labelBoxes = new BoxGrid();
  nodeBoxes = new BoxGrid();

  /** With `isDense`, labels may cover nodes but get more padding, so that each one's node is unambiguous. */
  constructor(plot, isDense) {
    this.plot = plot;
    this.isDense = isDense;
    this.font = plot.layout.font;
  }

  /** The boxes that lie within the plot and clear of other labels. */
  filterFree(boxes) {
    const { width, height } = this.plot;
    const isInside = ({ left, right, top, bottom }) => left >= 0 && right <= width && top >= 0 && bottom <= height;
    return boxes.filter((box) => isInside(box) && !this.labelBoxes.intersects(box));
  }

  /** The x nearest to `x` at which a label of `textWidth` lies inside the plot. */
  clampX(x, textWidth) {
    return clamp(x, textWidth / 2 + 3, this.plot.width - textWidth / 2 - 3);
  }

  addLabel(box, label) {
    if (!box) return;
    this.labelBoxes.add(box);
    this.labels.push({ weight: 400, halo: getColor("surface"), ...label, x: box.x, y: box.y });
  }

  labelGroup({ node, text, color }, fontScale) {
    const [{ x, y }, size] = [this.plot.pixels, this.font.size * fontScale];
    text = truncateText(text, getGeometry().maxLabelLength.group);
    const textWidth = measureText(text, { ...this.font, size, weight: 700 });
    const boxes = [0, -1, 1, -2, 2].map((row) =>
      createBox(this.clampX(x[node], textWidth), y[node] + 1.2 * row * size, textWidth + 4, size + 3),
    );
    this.addLabel(this.filterFree(boxes)[0], { text, size, weight: 700, color });
  }

  /** With `priority` 1 the label may cover other nodes, and with 2 other labels too. */
  labelNode(node, priority, weight = 400) {
    const { plot, font } = this;
    const name = plot.getNodeLabel(node);
    if (!name) return;
    const [x, y, diameter] = [plot.pixels.x[node], plot.pixels.y[node], plot.sizes[node] * plot.nodeScale];
    const text = priority > 1 ? name : truncateText(name, getGeometry().maxLabelLength.node);
    const textWidth = measureText(text, { ...font, weight });
    const innerSize = fitInnerLabel(diameter, textWidth, font.size, plot.meta.kind === "map");
    const [inside] = innerSize ? this.filterFree([createBox(x, y + 0.06 * innerSize, 0.7 * diameter, innerSize)]) : [];
    if (inside) {
      // The halo has the node's own color, so the name stays legible where another node overlaps this one.
      const fill = unpackColor(plot.colors[node]);
      const colors = { color: chooseTextColor(fill), halo: `rgb(${fill})` };
      return this.addLabel(inside, { node, text, size: innerSize, ...colors, inside: true });
    }
    const clearance = weight > 400 ? 10 : 0; // for the ring of a selected node
    const [dx, dy] = [(diameter + clearance + textWidth) / 2 + 3, (diameter + clearance + font.size) / 2 + 1];
    const centerX = this.clampX(x, textWidth);
    const centers = [centerX, y - dy, centerX, y + dy, x + dx, y, x - dx, y];
    const padding = !this.isDense ? 0 : priority ? 4 : 22;
    const boxes = [0, 2, 4, 6].map((i) =>
      createBox(centers[i], centers[i + 1], textWidth + 4 + padding, font.size + padding),
    );
    const free = this.filterFree(boxes);
    const findMinOverlap = () => free.sort((a, b) => this.nodeBoxes.sumOverlap(a) - this.nodeBoxes.sumOverlap(b))[0];
    const box = free.find((candidate) => !this.nodeBoxes.intersects(candidate)) ?? (priority && findMinOverlap());
    const fallback = priority > 1 && boxes[y - dy < font.size ? 1 : 0];
    this.addLabel(box || fallback, { node, text, size: font.size, weight, color: getColor("ink") });
  }
}

function getLabelLimit({ meta, width, view, exporting, focus }, visibleCount) {
  if (meta.labels === "off") return 0;
  if (meta.labelCount !== null) return meta.labelCount;
  if (meta.labels === "on") return exporting ? Infinity : MAX_LABEL_COUNT;
  return countAutoLabels(visibleCount, width, view.zoom, meta.sized || focus, meta.names.length && !focus);
}

/** `selectedNodes` are labeled first. On a canvas with a focus mask, only nodes in the mask are labeled. */
export function placeLabels(plot, selectedNodes) {
  const { meta, pixels, sizes, nodeScale, graph, focus } = plot;
  const visible = plot.order.filter((node) => plot.isInView(node));
  const nodes = focus && meta.canvas ? visible.filter((node) => focus[node]) : visible;
  const placer = new LabelPlacer(plot, meta.canvas && nodes.length > MAX_SPARSE_NODE_COUNT);
  if (!placer.isDense) {
    nodes.sort((a, b) => sizes[a] - sizes[b] || graph.degrees[a] - graph.degrees[b] || b - a);
    for (const node of nodes) {
      const side = 0.8 * sizes[node] * nodeScale;
      placer.nodeBoxes.add(createBox(pixels.x[node], pixels.y[node], side, side));
    }
  }
  for (const node of selectedNodes)
    if (sizes[node] && plot.isInView(node)) placer.labelNode(node, selectedNodes.length > 1 ? 1 : 2, 700);
  const isLabeled = ({ node, minor }) =>
    meta.labels !== "off" && plot.isInView(node) && (!minor || plot.view.zoom >= 2);
  const [fontScale, maxGroupCount] = fitGroupLabels(plot.width, plot.height);
  for (const name of meta.names.filter(isLabeled).slice(0, maxGroupCount)) placer.labelGroup(name, fontScale);
  const limit = getLabelLimit(plot, nodes.length);
  const maxLabelCount = placer.labels.length + limit;
  // Limit the candidates, or labels that do not fit would be replaced by those of ever smaller nodes.
  const candidateCount = Math.min(nodes.length, meta.labelCount ?? (limit > 40 ? 4 * limit : 2 * limit));
  const isRequested = meta.labels === "on" || meta.labelCount !== null;
  for (let rank = 0; rank < candidateCount && placer.labels.length < maxLabelCount; rank++) {
    const node = nodes[nodes.length - 1 - rank];
    const mayCoverNodes =
      isRequested || rank < (meta.canvas ? 1 : 3) || (meta.canvas && (limit > 40 || !placer.isDense));
    if (!selectedNodes.includes(node))
      placer.labelNode(node, isRequested && plot.exporting ? 2 : Number(mayCoverNodes));
  }
  return placer.labels;
}

export function paintLabels(context, { labels, focus, layout, meta }) {
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  for (const { node, text, x, y, size, weight, color, halo, inside } of labels) {
    const isFaded = focus && !focus[node];
    Object.assign(context, {
      font: `${weight} ${size}px ${layout.font.family}`,
      fillStyle: isFaded && inside ? getColor("ink") : color,
      strokeStyle: halo,
      lineWidth: size * (inside ? 0.15 : meta.canvas ? 0.4 : 0.28),
      globalAlpha: isFaded ? 0.5 : 1,
    });
    if (!(isFaded && inside)) context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }
  context.globalAlpha = 1;
}
