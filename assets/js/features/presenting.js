// Presenting mode: large fonts (presenting.css), with the controls hidden until requested.

import { registerAction } from "../core/actions.js";
import { on } from "../core/events.js";
import { readLink, updateLink } from "../core/link.js";

const root = document.documentElement;
const isPresenting = () => readLink().present === "1";

function showControls(isOpen) {
  root.classList.toggle("with-controls", isOpen);
  document.querySelector("[data-action=controls]").ariaPressed = isOpen;
}

on("navigated", () => {
  root.classList.toggle("present", isPresenting());
  showControls(isPresenting() && root.classList.contains("with-controls"));
});
on("stepped", () => showControls(false));

registerAction("controls", () => showControls(!root.classList.contains("with-controls")));
registerAction("present", () => {
  updateLink({ present: isPresenting() ? null : 1 });
  // The clicked button is now hidden, so the visible one with the same action gets the focus.
  [...document.querySelectorAll("[data-action=present]")].find((button) => button.offsetParent)?.focus();
});
