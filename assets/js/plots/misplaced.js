// The twin of `find_misplaced_nodes` in components/figures/results.py, for a threshold that is being dragged.

import { filterIndices } from "../core/serialization.js";

/** Two true groups are matched one to one with the sides. Of more, each is assigned to its majority side. */
export function findMisplacedNodes(sides, truth) {
  const scored = filterIndices(sides.length, (node) => sides[node] >= 0 && truth[node] >= 0);
  let balance = new Int32Array(truth.reduce((a, b) => Math.max(a, b), 0) + 1);
  for (const node of scored) balance[truth[node]] += 2 * sides[node] - 1;
  if (balance.length === 2) balance = balance[0] > balance[1] ? [1, 0] : [0, 1];
  return scored.filter((node) => sides[node] !== Number(balance[truth[node]] > 0));
}
