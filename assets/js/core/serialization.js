// The wire format of arrays and node sets. The server's side is components/serialization.py.

const ARRAY_TYPES = {
  f4: Float32Array,
  f8: Float64Array,
  i1: Int8Array,
  i2: Int16Array,
  i4: Int32Array,
  u1: Uint8Array,
  u2: Uint16Array,
};
const MAX_LISTED_NODE_COUNT = 40;

function decodeBase64(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

export function encodeBase64({ buffer, byteOffset, byteLength }) {
  const [bytes, chunks] = [new Uint8Array(buffer, byteOffset, byteLength), []];
  for (let start = 0; start < bytes.length; start += 8192) {
    chunks.push(String.fromCharCode.apply(null, bytes.subarray(start, start + 8192)));
  }
  return btoa(chunks.join(""));
}

function listSetBits(bytes, count) {
  const indices = new Int32Array(count);
  for (let offset = 0, size = 0; offset < bytes.length; offset++) {
    for (let bits = bytes[offset]; bits;) {
      const first = Math.clz32(bits) - 24;
      indices[size++] = 8 * offset + first;
      bits ^= 128 >> first;
    }
  }
  return indices;
}

function dequantizeArray(levels, low, step) {
  const [values, missing] = [new Float32Array(levels.length), 256 ** levels.BYTES_PER_ELEMENT - 1];
  for (let i = 0; i < levels.length; i++) values[i] = levels[i] === missing ? NaN : low + step * levels[i];
  return values;
}

function decodeArray({ dtype, bdata, members, low, step }) {
  const array = new ARRAY_TYPES[dtype](decodeBase64(bdata).buffer);
  if (members) return listSetBits(array, members);
  if (step) return dequantizeArray(array, low, step);
  return dtype === "i1" || dtype === "i2" ? new Int32Array(array) : array;
}

/** A copy in which every `{dtype, bdata}` is a typed array. Plotly decodes two-dimensional ones itself. */
export function decodeArrays(value) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return typeof value[0] === "object" ? value.map(decodeArrays) : value;
  if (value.bdata !== undefined && !value.shape) return decodeArray(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, decodeArrays(item)]));
}

/** The indices below `count` that satisfy `predicate`. */
export function filterIndices(count, predicate) {
  const indices = new Int32Array(count);
  let size = 0;
  for (let i = 0; i < count; i++) if (predicate(i)) indices[size++] = i;
  return indices.subarray(0, size);
}

export function buildMask(indices, count) {
  const mask = new Uint8Array(count);
  for (const index of indices) mask[index] = 1;
  return mask;
}

export function encodeBitSet(nodes, count) {
  const bytes = new Uint8Array(Math.ceil(count / 8));
  for (const node of nodes) bytes[node >> 3] |= 128 >> (node & 7);
  return encodeBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export function packNodes(nodes, count) {
  if (!nodes.length) return null;
  const isShort = nodes.length <= Math.max(MAX_LISTED_NODE_COUNT, count / 40);
  return isShort ? nodes.join(".") : `~${encodeBitSet(nodes, count)}`;
}

export function unpackNodes(text, count) {
  if (!text) return [];
  if (!/^~([\w-]{4})*([\w-]{2,3})?$/.test(text)) {
    const tokens = text.split(".").filter((token) => /^\d+$/.test(token));
    return [...new Set(tokens.map(Number))].filter((node) => node < count);
  }
  const bytes = decodeBase64(text.slice(1).replaceAll("-", "+").replaceAll("_", "/"));
  return filterIndices(count, (node) => bytes[node >> 3] & (128 >> (node & 7)));
}
