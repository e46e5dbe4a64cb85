// DOM helpers for what React does not render.

const measuringContext = document.createElement("canvas").getContext("2d");

export function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const appendElement = (parent, tag, className) => parent.appendChild(createElement(tag, { className }));

/** The width in pixels, in the font that this browser substitutes for `family`. */
export function measureText(text, { size, family, weight = "normal" }) {
  measuringContext.font = `${weight} ${size}px ${family}`;
  return measuringContext.measureText(text).width;
}

/** Returns a status message. Uses `execCommand`, since `navigator.clipboard` is absent over plain HTTP. */
export function copyText(element) {
  if (element.select) element.select();
  else getSelection().selectAllChildren(element);
  return document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
}
