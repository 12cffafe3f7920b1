import { ask, pictureOf } from "./api.js";
import { make, more, notice, table } from "./dom.js";
import { show } from "./sheet.js";

/** @param {string[]} pieces */
export function marked(pieces) {
  return pieces.map((piece, i) => (i % 2 ? make("mark", {}, piece) : piece));
}

/**
 * Opens a document, at a hit if there is one. Of a long one it shows so many chunks on either side.
 * @param {string} id @param {import("./api.js").Hit} [hit] @param {number} context
 */
export async function read(id, hit, context = 40) {
  try {
    const chunk = hit?.chunk ?? 0;
    const doc = await ask("document", { id, chunk: String(chunk), context: String(context) });
    const [before, own, after] = doc.pieces;
    // The file may have been edited since the search.
    const cited = hit?.pieces.join("") === own && make("span", { className: "cited" }, ...marked(hit.pieces));
    const widen = (/** @type {string} */ label) => more(label, () => read(id, hit, context * 4));
    const metadata = Object.entries(doc.metadata).map(([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)]);
    show(doc.title, cited ? hit.citation : doc.doc_id,
      hit && !cited && notice("This document has changed since the search."),
      doc.contentId !== undefined && make("img", { src: pictureOf(doc), alt: doc.title }),
      chunk > context && widen("Show earlier text"),
      make("div", { className: "text" }, before, cited || own, after),
      chunk + context + 1 < doc.chunks && widen("Show later text"),
      metadata.length > 0 && table(["Metadata", "Value"], metadata),
      ...links("Links to", doc.links), ...links("Linked from", doc.backlinks));
    if (cited && !doc.contentId) cited.scrollIntoView();
  } catch (error) {
    show(id, "", notice(error));
  }
}

/** @param {string} id @param {import("./api.js").Hit | undefined} hit @param {...import("./dom.js").Child} label */
export function opener(id, hit, ...label) {
  return make("button", { type: "button", className: "open", onclick: () => read(id, hit) }, ...label);
}

/** @param {string} title @param {string[]} ids */
function links(title, ids = []) {
  return ids.length ? [make("h3", {}, title), make("ul", {}, ...ids.map((id) => make("li", {}, opener(id, undefined, id))))] : [];
}
