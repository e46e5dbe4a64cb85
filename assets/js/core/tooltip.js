// One tooltip for all plots. It takes text only, so names never become markup.

import { createElement } from "./dom.js";

const tooltip = createElement("div", { className: "tooltip", hidden: true, ariaHidden: "true" });
document.body.append(tooltip);

export function showTooltip({ clientX, clientY }, [title, ...lines]) {
  tooltip.replaceChildren(createElement("strong", { textContent: title }), lines.join("\n"));
  tooltip.hidden = false;
  const x =
    clientX + 14 + tooltip.offsetWidth < innerWidth ? clientX + 14 : Math.max(0, clientX - 14 - tooltip.offsetWidth);
  const y = Math.min(clientY + 14, innerHeight - tooltip.offsetHeight - 4);
  tooltip.style.transform = `translate(${x}px, ${y}px)`;
}

export function hideTooltip() {
  tooltip.hidden = true;
}
