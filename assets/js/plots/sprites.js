// Sprites of nodes and rings, cached by size and shape.

/** For each shape, the norm whose unit ball it is. */
const DISTANCES = {
  circle: Math.hypot,
  square: (x, y) => Math.max(Math.abs(x), Math.abs(y)),
  diamond: (x, y) => (Math.abs(x) + Math.abs(y)) / 1.3,
  triangle: (x, y) => 1.6 * Math.max(y, (Math.sqrt(3) * Math.abs(x) - y) / 2),
};
const CENTERS = [-0.25, 0.25].flatMap((top) => [-0.25, 0.25].map((left) => [left, top]));
const spriteCache = {};

const toCoverage = (depth) => Math.max(0, Math.min(1, depth + 0.5));

function buildSprite(radius, shape, outlineWidth, isHollow, [left, top]) {
  const [extent, pixels] = [Math.ceil(radius * 1.3 + outlineWidth + 1), []];
  for (let y = -extent; y <= extent; y++) {
    for (let x = -extent; x <= extent; x++) {
      const depth = radius - DISTANCES[shape](x - left, y - top);
      const [outer, inner] = [toCoverage(depth + outlineWidth / 2), toCoverage(depth - outlineWidth / 2)];
      const [opacity, fill] = isHollow ? [outer - inner, 1] : [outer, inner / outer];
      if (opacity > 0.08) pixels.push(x, y, Math.round(255 * opacity), Math.round(256 * fill));
    }
  }
  return Int16Array.from(pixels);
}

/**
 * One sprite for each quadrant of a pixel in which the center may lie. A sprite lists x, y, opacity (of 255)
 * and the fill color's weight (of 256) against the outline's. With `isHollow`, it is the outline in the fill color.
 */
export function getSprites(radius, shape, outlineWidth, isHollow = false) {
  const key = `${radius} ${shape} ${outlineWidth} ${isHollow}`;
  return (spriteCache[key] ??= CENTERS.map((center) => buildSprite(radius, shape, outlineWidth, isHollow, center)));
}
