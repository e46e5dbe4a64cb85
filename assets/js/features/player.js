// Animates an integer link parameter from 0 to `last`.

import { registerAction } from "../core/actions.js";
import { readLink, updateLink } from "../core/link.js";

const STEP_INTERVAL_MS = 700;
let timer = null;

registerAction("play", ({ name, last }) => {
  clearTimeout(timer);
  const showStep = (step) => {
    updateLink({ [name]: step }, { replace: true });
    // Any other change to the parameter, such as by choosing another measure, stops the animation.
    if (step < Number(last))
      timer = setTimeout(() => readLink()[name] === String(step) && showStep(step + 1), STEP_INTERVAL_MS);
  };
  showStep(0);
});
