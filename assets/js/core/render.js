// Renders `[tag, attributes, ...children]` lists (components/elements.py) with the React that Dash loads.

const RIGHT_TO_LEFT = /([\p{sc=Arabic}\p{sc=Hebrew}](?: *[\p{sc=Arabic}\p{sc=Hebrew}\p{M}\d\u200c])*)/u;
const roots = new Map();
const serverValues = new WeakMap();

/** The spec of each `plot` element on the page. */
export const plotSpecs = new Map();

/** The server's shorthand: `tag` may end in ".class" names, and a plain object after it holds the attributes. */
export function el(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  return [name || "div", classes.length ? { ...attributes, className: classes.join(" ") } : attributes, ...children];
}

export const buildAlert = (message) => el("p.error", { role: "alert" }, message);

export function buildButton(caption, action, attributes = {}) {
  return ["button", { type: "button", className: "button", "data-action": action, ...attributes }, caption];
}

export function buildProgressBar({ stage, fraction }, cancelAction) {
  const bar = el("progress", { value: fraction ?? undefined, "aria-label": stage });
  const cancel = cancelAction && buildButton("Cancel", cancelAction);
  return el(".progress", { role: "status" }, el("span", stage), bar, cancel);
}

/** A field takes the server's value, unless it is being edited and that value is unchanged. */
function buildFieldProps({ value, checked, ...attributes }) {
  const property = checked === undefined ? "value" : "checked";
  const serverValue = checked ?? value;
  attributes.ref = (field) => {
    if (!field || serverValue === undefined) return;
    const isEditing =
      field === document.activeElement &&
      (field.type === "range" ? field.matches(":active") : serverValues.get(field) === serverValue);
    if (!isEditing) field[property] = serverValue;
    serverValues.set(field, serverValue);
  };
  return attributes;
}

function buildPlotProps(spec) {
  let container;
  const ref = (element) => {
    if (element) plotSpecs.set((container = element), spec);
    else plotSpecs.delete(container);
  };
  return { className: "plot", "data-plot": spec.name, ref };
}

/** Wrap right-to-left runs in <bdi>, or they would be reordered with adjacent numbers. */
function isolateRightToLeft(text) {
  const segments = text.split(RIGHT_TO_LEFT);
  if (segments.length === 1) return text;
  const children = segments.map((segment, i) => (i % 2 ? React.createElement("bdi", {}, segment) : segment));
  return React.createElement("span", {}, ...children);
}

function toReactElement(tree, overrides, parent) {
  if (!Array.isArray(tree)) return typeof tree === "string" && parent !== "option" ? isolateRightToLeft(tree) : tree;
  const [tag, attributes, ...children] = tree;
  if (tag === "plot") return React.createElement("div", buildPlotProps(attributes));
  const props = tag === "input" || tag === "select" ? buildFieldProps(attributes) : attributes;
  const override = overrides[attributes["data-live"]];
  const content = override ? [override] : children.map((child) => toReactElement(child, overrides, tag));
  return React.createElement(tag, props, ...content);
}

export function renderRegion(region, tree, overrides = {}) {
  if (!roots.has(region)) roots.set(region, ReactDOM.createRoot(document.getElementById(region)));
  ReactDOM.flushSync(() => roots.get(region).render(toReactElement(tree, overrides)));
}
