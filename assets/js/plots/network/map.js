// The map of groups: the quotient graph, with one node for each group.

import { formatCount } from "../../core/format.js";
import { Graph } from "../../core/graph.js";
import { updateLink } from "../../core/link.js";
import { selection } from "../../core/selection.js";
import { filterIndices } from "../../core/serialization.js";
import { getColor } from "../../core/theme.js";
import { NetworkPlot } from "./index.js";
import { strokeEdges } from "./strokes.js";

export class MapPlot extends NetworkPlot {
  get graph() {
    return (this.meta.quotient ??= new Graph(this.meta.graph));
  }

  /** The groups that contain any of `nodes`. */
  findGroups(nodes) {
    return [...new Set(Array.from(nodes, (node) => this.meta.groupOf[node]))].filter((group) => group >= 0);
  }

  getMembers(groups) {
    const [{ groupOf }, groupSet] = [this.meta, new Set(groups)];
    return filterIndices(groupOf.length, (node) => groupSet.has(groupOf[node]));
  }

  findHit(point) {
    const group = this.findNodeAt(point);
    if (group < 0) return null;
    const nodes = this.getMembers([group]);
    return { nodes, lines: [this.graph.labels[group], formatCount(nodes.length, "node"), "Click to open it."] };
  }

  handleClick(point) {
    const group = this.findNodeAt(point);
    if (group >= 0) updateLink({ opened: this.graph.ids[group] });
  }

  findNodesInPath(path) {
    return this.getMembers(super.findNodesInPath(path));
  }

  computeFocusMask() {
    return null;
  }

  revealSelection() {}

  drawLabels() {
    super.drawLabels([]);
  }

  paintOverlay(context) {
    const hovered = this.findGroups(selection.hovered);
    if (hovered.length === 1) strokeEdges(context, this, this.graph.getIncidentEdges(hovered[0]), getColor("ink"));
    this.outlineNodes(context, this.findGroups(selection.selected), getColor("accent"));
    this.outlineNodes(context, hovered, getColor("ink"));
  }

  showCut() {}
}
