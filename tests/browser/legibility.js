// Evaluates to a function that lists the page's text which is cut off, or printed over other text.
() => {
  const TOLERANCE_PX = 2;
  const TRUNCATABLE_SELECTOR = ".lesson-nav .muted, .picker, select, .unseen, .side td:first-child, .ranking td";
  const findClippingAncestor = (box, element) => {
    for (let ancestor = element; ancestor; ancestor = ancestor.parentElement) {
      if (ancestor !== document.documentElement && getComputedStyle(ancestor).overflow === "visible") continue;
      const frame = ancestor.getBoundingClientRect();
      const overflows = [
        frame.left - box.left,
        box.right - frame.right,
        frame.top - box.top,
        box.bottom - frame.bottom,
      ];
      if (Math.max(...overflows) > TOLERANCE_PX) return ancestor;
    }
  };
  const textBoxes = [];
  const walker = document.createTreeWalker(document.querySelector(".page"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { currentNode: node } = walker;
    const [element, text] = [node.parentElement, node.data.trim()];
    if (!text || element.closest(TRUNCATABLE_SELECTOR) || !element.checkVisibility({ opacityProperty: true })) continue;
    const range = document.createRange();
    range.selectNode(node);
    for (const { left, right, top, bottom, height, width } of range.getClientRects()) {
      const leading = 0.2 * Math.min(height, width * 4); // a line's box is higher than its letters
      if (width) textBoxes.push({ text, element, left, right, top: top + leading, bottom: bottom - leading });
    }
  }
  const context = document.createElement("canvas").getContext("2d");
  for (const { plot } of document.querySelectorAll("[data-plot]")) {
    const frame = plot.area.getBoundingClientRect();
    for (const label of plot.labels ?? []) {
      context.font = `${label.size}px ${plot.layout.font.family}`;
      const [x, y] = [frame.left + label.x, frame.top + label.y];
      const [halfWidth, halfHeight] = [context.measureText(label.text).width / 2, 0.35 * label.size];
      const box = { left: x - halfWidth, right: x + halfWidth, top: y - halfHeight, bottom: y + halfHeight };
      textBoxes.push({ text: label.text, element: plot.area, isOnCanvas: true, ...box });
    }
  }
  const isOverlapping = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > TOLERANCE_PX &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > TOLERANCE_PX;
  const isRotated = ({ element }) => /rotate\((?!-?(0|90)\b)/.test(element.closest("text")?.getAttribute("transform"));
  const unclipped = textBoxes.filter((box) => !findClippingAncestor(box, box.element));
  const upright = unclipped.filter((box) => !isRotated(box));
  return [
    ...textBoxes.filter((box) => !unclipped.includes(box)).map(({ text }) => `cut off: ${text}`),
    ...upright.flatMap((a, index) =>
      upright
        .slice(0, index)
        .filter((b) => (a.isOnCanvas || a.element !== b.element) && isOverlapping(a, b))
        .map((b) => `“${a.text}” over “${b.text}”`),
    ),
  ];
};
