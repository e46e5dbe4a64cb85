// The cut profile. A click selects the cut of the nearest point.

import { formatCount, formatNumber } from "../core/format.js";
import { updateLink } from "../core/link.js";
import { Plot } from "./plot.js";

export class ProfilePlot extends Plot {
  findNearestCut({ left, top }) {
    const [{ x, y }] = this.data;
    // Vertical distance counts a quarter, so that a click above or below the curve selects the cut of that size.
    const distances = x.map((size, index) => Math.hypot(this.toX(size) - left, (this.toY(y[index]) - top) / 4));
    const index = distances.indexOf(Math.min(...distances));
    return { size: x[index], conductance: y[index] };
  }

  findHit(point) {
    const { size, conductance } = this.findNearestCut(point);
    return { lines: [formatCount(size, "node"), `conductance: ${formatNumber(conductance)}`] };
  }

  handleClick(point) {
    updateLink({ rule: "profile", place: this.findNearestCut(point).size });
  }
}
