// All use of Plotly's private fields. Check this file when Plotly is upgraded.

/** An axis as drawn, in pixels. `scale` is the pixels per unit of a linear axis. */
const wrapAxis = (axis) => ({
  start: axis._offset,
  length: axis._length,
  scale: axis._m,
  range: axis.range,
  toPixel: (value) => axis._offset + axis.c2p(value),
  toValue: (pixel) => axis.p2c(pixel - axis._offset),
  // Plotly's own conversion rounds to hundredths of a pixel.
  toExactPixel: (value) => axis._offset + axis._b + axis._m * value,
});

/** Null until the chart has been drawn. */
export function getAxes(chart) {
  const { xaxis, yaxis } = chart._fullLayout ?? {};
  return xaxis ? { x: wrapAxis(xaxis), y: wrapAxis(yaxis) } : null;
}

/** The chart's heat map, if it is one, with `z` as rows of numbers. */
export function getHeatMap(chart) {
  const { type, colorscale, zmin, zmax, xgap = 0 } = chart._fullData[0] ?? {};
  return type === "heatmap" ? { colorscale, zmin, zmax, xgap, z: chart.calcdata[0][0].z } : null;
}
