// The format of an exported figure: the plot, its size, its font size (`type`) and its title.

import { emit } from "../core/events.js";
import { el } from "../core/render.js";
import { readStorage, writeStorage } from "../core/storage.js";
import { getScreenFormat } from "./figure.js";

// `width` and `height` are in mm, and `type` in points.
const PRESETS = {
  "One column": { width: 89, height: 89, type: 7 },
  "Two columns": { width: 183, height: 130, type: 8 },
  Slide: { width: 254, height: 143, type: 14 },
};
const FIELDS = {
  width: { caption: "Width, mm", min: 30, max: 1200 },
  height: { caption: "Height, mm", min: 30, max: 1200 },
  type: { caption: "Type, pt", min: 5, max: 48 },
};

let size = readStorage("figure") ?? PRESETS["Two columns"];
let [selectedName, hasTitle, customTitle] = [null, false, null];

const listPlotElements = () => [...document.querySelectorAll("#work [data-plot]")].filter(({ plot }) => plot?.axes);

export function getSelectedPlot() {
  const elements = listPlotElements();
  return elements.find(({ dataset }) => dataset.plot === selectedName) ?? elements[0];
}

export const getFormat = () => ({ ...size, title: hasTitle ? (customTitle ?? getSelectedPlot()?.plot.title) : null });

/** A custom title applies to one plot on one screen. */
export function resetTitle() {
  customTitle = null;
}

const getPresets = () => ({ ...PRESETS, "As on screen": getScreenFormat(getSelectedPlot()) });

const buildField = (caption, widget) => el("label.field", el("span.caption", caption), widget);

function buildMenu(setting, value, pairs) {
  const options = pairs.map(([value, caption]) => el("option", { value }, caption));
  return el("select", { "data-format": setting, value }, ...options);
}

function buildNumberField([setting, { caption, min, max }]) {
  const attributes = { type: "number", min, max, step: "any", required: true, value: String(size[setting]) };
  return buildField(caption, el("input", { ...attributes, "data-format": setting }));
}

export function buildFormatControls() {
  const plots = listPlotElements().map(({ dataset: { plot: name }, plot: { title } }) => {
    return [name, name.startsWith("network") ? `Network: ${title}` : title];
  });
  const isCurrent = ([, preset]) => Object.keys(FIELDS).every((setting) => preset[setting] === size[setting]);
  const preset = Object.entries(getPresets()).find(isCurrent)?.[0];
  const sizes = [...Object.keys(getPresets()), ...(preset ? [] : ["Custom"])].map((name) => [name, name]);
  const title = { type: "text", "data-format": "title", value: getFormat().title, "aria-label": "Title text" };
  return [
    buildField("Figure", buildMenu("plot", getSelectedPlot().dataset.plot, plots)),
    buildField("Size", buildMenu("preset", preset ?? "Custom", sizes)),
    el(".dimensions", ...Object.entries(FIELDS).map(buildNumberField)),
    el("label.switch", el("input", { type: "checkbox", "data-format": "titled", checked: hasTitle }), "Title"),
    hasTitle && el("input", title),
  ];
}

document.addEventListener("change", ({ target: field }) => {
  const setting = field.dataset?.format;
  if (!setting || !field.reportValidity()) return;
  if (setting === "plot") [selectedName, customTitle] = [field.value, null];
  else if (setting === "titled") hasTitle = field.checked;
  else if (setting === "title") customTitle = field.value;
  else size = setting === "preset" ? (getPresets()[field.value] ?? size) : { ...size, [setting]: Number(field.value) };
  writeStorage("figure", size);
  emit("formatted");
});
