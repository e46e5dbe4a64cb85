// Light or dark: the stored choice, or else the system preference.

import { registerAction } from "./actions.js";
import { emit } from "./events.js";
import { readStorage, writeStorage } from "./storage.js";

const root = document.documentElement;

export const isDark = () => root.dataset.theme === "dark";

const colorCache = {}; // getComputedStyle forces a layout

export function getColor(name) {
  return (colorCache[root.dataset.theme + name] ??= getComputedStyle(root).getPropertyValue(`--${name}`).trim());
}

root.dataset.theme = readStorage("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

registerAction("theme", () => {
  root.dataset.theme = isDark() ? "light" : "dark";
  writeStorage("theme", root.dataset.theme);
  emit("navigated");
});
