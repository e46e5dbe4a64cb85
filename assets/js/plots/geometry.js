// The twins of the functions in components/figures/geometry.py, which documents them.

import { clamp } from "../core/format.js";
import { page } from "../core/state.js";

export const getGeometry = () => page.settings.geometry;

export function fitNetwork(size, frame, stretch, zoom, maxDiameter, medianDiameter) {
  const { panel } = getGeometry();
  const [xRatio, yRatio] = [size[0] / panel.width, size[1] / panel.height];
  const nodeScale = clamp(Math.min(xRatio * stretch, yRatio, Math.sqrt(xRatio * yRatio)), 0.45, 1.5);
  const padding = 16 + 1.7 * nodeScale * maxDiameter;
  const limits = frame.map(([low, high], axis) =>
    high > low && size[axis] > padding ? (size[axis] - padding) / (high - low) : Infinity,
  );
  const minLimit = Math.min(...limits);
  const scales = limits.map((limit) => (minLimit === Infinity ? 1 : Math.min(limit, minLimit * stretch)));
  return [...scales, nodeScale * Math.min(zoom ** 0.4, Math.max(1.25, 8 / medianDiameter))];
}

export const computeRingDiameter = (diameter, minDiameter, growth, gap) =>
  Math.max(diameter, minDiameter) * growth + gap;

export const computeOutlineWidth = (diameter) => (diameter < 4.5 ? 0 : diameter < 9 ? 0.6 : 1);

/** How many lines must cross a pixel to make it half opaque. */
export const countHalfOpacityLines = (isDashed, density) => 0.7 + (isDashed ? 5 : 2.2) * density;

export const computeEdgeOpacity = (lineWidth, isDashed, density) =>
  1 / (1 + countHalfOpacityLines(isDashed, density) / Math.max(1, lineWidth));

export function fitInnerLabel(diameter, textWidth, fontSize, isMap) {
  const size = Math.min(1.15 * fontSize, 0.6 * diameter, (0.8 * diameter * fontSize) / textWidth);
  return size >= (isMap ? 0.9 : 2 / 3) * fontSize ? size : 0;
}

export function fitGroupLabels(width, height) {
  const side = Math.min(width, height);
  return [clamp(side / 430, 0.85, 1.08), Math.max(6, Math.floor(side ** 2 / 11000))];
}

export function countAutoLabels(visibleCount, width, zoom, isSized, isGrouped) {
  if (visibleCount <= 100) return visibleCount;
  const hubCount = !isSized ? 0 : width < 340 ? 2 : isGrouped ? 4 : 8;
  return clamp(Math.round(8 * (zoom - 1)), hubCount, 40);
}

export function chooseTextColor(background) {
  const [red, green, blue] = background.map((value) => (value / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.21 ? "#10141c" : "#ffffff";
}
