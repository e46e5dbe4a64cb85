// SVG as strings, which are much faster to build than DOM elements.

// XML cannot hold most control characters, even escaped.
const sanitizeXml = (text) => text.toWellFormed().replace(/(?![\t\n\r])[\p{Cc}\ufffe\uffff]/gu, "\ufffd");
const escapeXml = (text) =>
  sanitizeXml(String(text)).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

export const round2 = (value) => Math.round(value * 100) / 100;

const formatAttribute = (value) => (typeof value === "number" ? round2(value) : escapeXml(value));

export const toRgb = (channels) => `rgb(${channels.join()})`;

/** `content` is markup and is not escaped; use `buildText` for text. */
export function buildTag(name, attributes, ...content) {
  const defined = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const pairs = defined.map(([key, value]) => ` ${key}="${formatAttribute(value)}"`);
  return `<${name}${pairs.join("")}>${content.flat().join("")}</${name}>`;
}

export const buildText = (content, attributes) => buildTag("text", attributes, escapeXml(content));

export function parseSvg(markup) {
  return new DOMParser().parseFromString(sanitizeXml(markup), "image/svg+xml").documentElement;
}

/** The path of a circle, a square, a diamond or a triangle. */
export function buildShapePath(shape, x, y, radius) {
  const r = round2(shape === "diamond" ? 1.3 * radius : radius);
  if (shape === "triangle")
    return `M${round2(x)} ${round2(y - 1.25 * r)}l${round2(1.08 * r)} ${round2(1.875 * r)}h${round2(-2.16 * r)}z`;
  const start = `M${round2(x - r)} ${round2(y)}`;
  if (shape === "square") return `${start}v${-r}h${2 * r}v${2 * r}h${-2 * r}z`;
  if (shape === "diamond") return `${start}l${r} ${-r} ${r} ${r} ${-r} ${r}z`;
  return `${start}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
}
