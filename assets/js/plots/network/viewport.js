// A network's view: a center `x`, `y` and a `zoom`, at which 1 fits `meta.frame`.

import { emit } from "../../core/events.js";
import { clamp } from "../../core/format.js";
import { readLink, updateLink } from "../../core/link.js";

const unlinkedViews = new Map(); // by `viewKey`, for layouts other than the link's

const getMidpoint = ([low, high]) => (low + high) / 2;
const getSpan = ([low, high]) => high - low;

const getFrameView = ({ frame: [xRange, yRange] }) => ({ x: getMidpoint(xRange), y: getMidpoint(yRange), zoom: 1 });

/** The view that contains every node, including the outliers outside `frame`. */
export function getExtentView({ frame, extent }) {
  const zoom = Math.min(...frame.map((range, axis) => getSpan(range) / getSpan(extent[axis]) || 1));
  return { ...getFrameView({ frame: extent }), zoom };
}

export function getView(meta) {
  if (!meta.linked) return unlinkedViews.get(meta.viewKey) ?? getFrameView(meta);
  const [x, y, zoom] = (readLink().zoom ?? "").split("_").map(Number);
  return Number.isFinite(x + y + zoom) && zoom > 0 ? { x, y, zoom } : getFrameView(meta);
}

/** A null `view` resets to the frame. */
export function setView(meta, view) {
  view &&= { ...view, zoom: clamp(view.zoom, 0.02, 5000) };
  if (meta.linked) {
    const digits = clamp(Math.ceil(Math.log10((1e4 * view?.zoom) / (getSpan(meta.frame[0]) || 1))) || 0, 0, 20);
    const zoom =
      view && [view.x.toFixed(digits), view.y.toFixed(digits), view.zoom.toPrecision(4)].map(Number).join("_");
    updateLink({ zoom }, { replace: true, quiet: true });
  } else unlinkedViews.set(meta.viewKey, view);
  emit("zoomed", meta.viewKey);
}
