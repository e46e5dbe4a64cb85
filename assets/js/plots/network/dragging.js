// Dragging nodes. The link's `moved` holds their coordinates by id, as JSON.

import { readLinkObject, updateLink } from "../../core/link.js";
import { selection } from "../../core/selection.js";
import { getColor } from "../../core/theme.js";
import { strokeEdges } from "./strokes.js";

const MAX_DRAGGED_NODE_COUNT = 500;
const MIN_DRAG_DIAMETER_PX = 8; // a press on a smaller node starts a lasso, unless the node is selected

/** The gesture `{move, drop}`, each taking the pointer's path, or null if `start` is on no draggable node. */
export function startNodeDrag(plot, start, isTouch) {
  const node = plot.meta.linked ? plot.findNodeAt(start, isTouch ? MIN_DRAG_DIAMETER_PX : 1) : -1;
  const movesSelection = selection.mask[node] && selection.selected.length <= MAX_DRAGGED_NODE_COUNT;
  const movesNode = !isTouch && (!plot.meta.canvas || plot.sizes[node] * plot.nodeScale >= MIN_DRAG_DIAMETER_PX);
  if (node < 0 || !(movesSelection || movesNode)) return null;
  const nodes = movesSelection ? [...selection.selected] : [node];
  const { x, y } = plot.coordinates;
  const origins = nodes.map((member) => [x[member], y[member]]);
  const edges = plot.meta.canvas && nodes.length === 1 ? plot.graph.getIncidentEdges(node) : [];

  function moveNodes(path) {
    const { left, top } = path.at(-1);
    const [dx, dy] = [plot.toData.x(left) - plot.toData.x(start.left), plot.toData.y(top) - plot.toData.y(start.top)];
    nodes.forEach((member, i) => ([x[member], y[member]] = [origins[i][0] + dx, origins[i][1] + dy]));
  }

  return {
    move(path) {
      moveNodes(path);
      if (!plot.meta.canvas) return plot.draw();
      // A large graph is too slow to repaint in every frame, so only an outline follows the pointer.
      for (const member of nodes)
        for (const axis of "xy") plot.pixels[axis][member] = plot.toPixel[axis](plot.coordinates[axis][member]);
      const context = plot.clearOverlay();
      strokeEdges(context, plot, edges, getColor("ink"));
      plot.outlineNodes(context, nodes, getColor("ink"));
    },
    drop(path) {
      moveNodes(path);
      plot.content = plot.baseImage = null;
      plot.draw();
      const getPoint = (member) => [x[member], y[member]].map((value) => Number(value.toPrecision(7)));
      const moved = Object.fromEntries(nodes.map((member) => [plot.graph.ids[member], getPoint(member)]));
      updateLink({ moved: JSON.stringify({ ...readLinkObject("moved"), ...moved }) });
    },
  };
}
