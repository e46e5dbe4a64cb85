// One set of listeners serves every control: `data-set` changes the link, `data-action` runs an action.

import { updateLink } from "./link.js";

const actions = new Map();

/** `handler` gets the button's dataset, the button and the click count. */
export function registerAction(name, handler) {
  actions.set(name, handler);
}

export function openDialog(name) {
  closeDialogs();
  document.getElementById(`${name}-dialog`).showModal();
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

/** Run `reset` whenever the dialog `name` closes. */
export function onDialogClosed(name, reset) {
  const handleClose = ({ target }) => target.id === `${name}-dialog` && !target.open && reset();
  document.addEventListener("close", handleClose, { capture: true });
}

registerAction("open", ({ dialog }) => openDialog(dialog));
registerAction("close", closeDialogs);

document.addEventListener("click", ({ target, detail: clickCount }) => {
  const control = target.closest?.("[data-set], [data-action]");
  if (control?.dataset.set) updateLink(JSON.parse(control.dataset.set));
  else if (control) actions.get(control.dataset.action)(control.dataset, control, clickCount);
});

// A click on the backdrop closes a dialog, except the second of a double click: the dialog may have shrunk.
document.addEventListener("mousedown", ({ target, detail: clickCount, clientX: x, clientY: y }) => {
  if (clickCount > 1 || !target.matches?.("dialog")) return;
  const { left, right, top, bottom } = target.getBoundingClientRect();
  if (x < left || x > right || y < top || y > bottom) target.close();
});

function updateLinkFromField({ name, type, value, checked, dataset }) {
  if (type === "range") updateLink({ [name]: dataset.stops.split(" ")[value] }, { replace: true });
  else updateLink({ [name]: type === "checkbox" ? String(checked) : value.trim() || null });
}

document.addEventListener("change", ({ target: field }) => {
  if (field.dataset.changes) updateLink(JSON.parse(field.value));
  else if (field.name) updateLinkFromField(field);
});

let sliderTimer = null;

// While a slider moves, the link is updated at a throttled rate.
document.addEventListener("input", ({ target: field }) => {
  if (field.type !== "range") return;
  sliderTimer ??= setTimeout(() => {
    sliderTimer = null;
    updateLinkFromField(field);
  }, 200);
});
