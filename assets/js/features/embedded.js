// The view that other sites may frame. Uploading and deleting are disabled to prevent clickjacking.

import { registerAction } from "../core/actions.js";
import { buildAddress, isEmbedded, readLink } from "../core/link.js";

if (isEmbedded) {
  document.documentElement.classList.add("embedded");
  for (const name of ["paste", "retry-upload", "confirm-delete", "delete"]) registerAction(name, () => {});
  registerAction("open-in-full", () => open(buildAddress({ ...readLink(), embed: null }), "_blank", "noopener"));
}
