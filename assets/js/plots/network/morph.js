// Animates the nodes of a small graph from one layout to the next.

const DURATION_MS = 550;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

class Morph {
  running = true;

  constructor(origin) {
    this.origin = origin;
    this.startTime = performance.now();
  }

  /** Replace the final `pixels` with their interpolated values at the current time. */
  blend(pixels) {
    const time = (performance.now() - this.startTime) / DURATION_MS;
    this.running = time < 1;
    if (!this.running) return;
    const remaining = (1 + Math.cos(Math.PI * time)) / 2;
    for (const axis of ["x", "y"]) {
      pixels[axis] = pixels[axis].map((end, node) => end + remaining * (this.origin[axis][node] - end));
    }
  }
}

/** A new Morph if the same nodes have other coordinates; otherwise the running one, if any. */
export function startMorph(previous, plot) {
  if (previous.layoutPart === plot.layoutPart) return plot.morph;
  const hasSameNodes = previous.pixels && previous.ids === plot.ids;
  return hasSameNodes && !plot.meta.canvas && !reducedMotion.matches ? new Morph(previous.pixels) : null;
}
