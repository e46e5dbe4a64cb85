// Requests the exports that the server builds (components/export/).

import { readLink } from "../core/link.js";
import { postJson } from "../core/post.js";
import { selection } from "../core/selection.js";
import { encodeBase64, packNodes } from "../core/serialization.js";
import { buildScreenRequest, generateId } from "../core/server.js";
import { page } from "../core/state.js";

/** As the server sent it: see `encode_array` in components/serialization.py. */
function encodeArray(values) {
  const kind = values.constructor.name[0].toLowerCase(); // Float, Int or Uint
  return { dtype: `${kind}${values.BYTES_PER_ELEMENT}`, bdata: encodeBase64(values) };
}

/** Zooming and selecting change the link without a request, so the reply's link may lack them. */
function requestExport(kind, content, signal, onProgress) {
  const select = packNodes(selection.selected, page.graph.size) ?? undefined;
  const link = { ...page.reply.link, zoom: readLink().zoom, select };
  return postJson(`export/${kind}`, { ...buildScreenRequest(), link, ...content }, signal, onProgress);
}

/** The script, the parameters and the citations of the view. The script draws its figure in this `format`. */
export const fetchProvenance = async (format, signal) => (await requestExport("account", { format }, signal)).json();

export async function fetchPdf({ markup }, signal) {
  const { bytes, error } = page.settings.svgLimit;
  if (new Blob([JSON.stringify(markup)]).size > bytes) throw new Error(error);
  return (await postJson("export/pdf", { link: {}, clientId: generateId(), svg: markup }, signal)).blob();
}

/** The computed columns are sent back, so that the file matches the table and nothing is recomputed. */
export async function fetchFile(kind, signal, onProgress) {
  const computed = kind.includes(".") ? [] : [...page.graph.computed.values()];
  const columns = computed.map(({ name, values, texts }) => ({ name, values: encodeArray(values), texts }));
  return (await requestExport(kind, { columns }, signal, onProgress)).blob();
}
