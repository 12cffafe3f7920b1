import { pictureOf } from "./api.js";
import { make, notice, pairs } from "./dom.js";
import { marked, opener } from "./reader.js";

/** @import { Doc, Hit } from "./api.js" */

const excerptLength = 260;

/**
 * Cuts a passage down to the stretch with the most matches.
 * @param {string[]} pieces
 */
function excerpt(pieces) {
  let length = 0;
  const starts = pieces.map((piece) => (length += piece.length) - piece.length);
  const text = pieces.join("");
  // The card's title has a leading heading already.
  const start = /^(#+ .*\n\s*)+(?=\S)/.exec(text)?.[0].length ?? 0;
  const matches = starts.filter((_, i) => i % 2);
  const within = (/** @type {number} */ from) => matches.filter((at) => at >= from && at < from + excerptLength).length;
  const best = matches.map((at) => Math.max(start, Math.min(at - 60, length - excerptLength))).reduce((a, b) => (within(b) > within(a) + 1 || !within(a) ? b : a), start);
  const wordAfter = (/** @type {number} */ at) => at + Math.max(0, text.slice(at, at + 20).search(/\s/));
  const [from, to] = [best > start ? wordAfter(best) : start, wordAfter(best + excerptLength)];
  const kept = pieces.map((piece, i) => piece.slice(Math.max(0, from - starts[i]), Math.max(0, to - starts[i])));
  return [from > start && "…", ...marked(kept).filter((_, i) => kept[i]), to < length && " …"];
}

/** @param {Hit} hit @param {Hit[] | undefined} others those of the other strategy */
function standing(hit, others) {
  const other = others?.find((h) => h.document.doc_id === hit.document.doc_id && h.chunk === hit.chunk);
  const words = !other ? "only here" : other.rank === hit.rank ? "same rank" : `${other.rank > hit.rank ? "▲" : "▼"} ${other.rank} there`;
  return [others && make("span", { className: "moved" }, words), make("span", { className: "score", title: "Score" }, hit.score.toFixed(2))];
}

/** @param {Hit} hit @param {boolean} open */
function parts(hit, open) {
  return make("details", { open }, make("summary", {}, "Parts of the score"),
    pairs("parts", Object.entries(hit.explain ?? {}).map(([name, value]) => [name, value.toFixed(3).replace("-0.000", "0.000")])));
}

/** @param {Hit} hit */
const rank = (hit) => make("span", { className: "rank" }, `${hit.rank}.`);

/** @param {Doc} doc @param {Hit} [hit] @param {Hit[]} [others] */
function tile(doc, hit, others) {
  return make("li", { className: "hit" },
    opener(doc.doc_id, hit, make("img", { src: pictureOf(doc), alt: "", loading: "lazy" }), doc.doc_id),
    hit && make("div", { className: "top" }, rank(hit), ...standing(hit, others)),
    hit && others && parts(hit, false));
}

/** @param {Hit} hit @param {Hit[]} [others] */
function card(hit, others) {
  const path = [hit.document.title, ...hit.headings.filter((heading) => heading !== hit.document.title)];
  return make("li", { className: "hit" },
    make("div", { className: "top" }, rank(hit), make("h3", { dir: "auto" }, path.join(" › ")), ...standing(hit, others)),
    opener(hit.document.doc_id, hit, hit.citation),
    hit.stale !== undefined && notice(`Stale: ${hit.stale}`),
    make("p", { className: "passage", dir: "auto" }, ...excerpt(hit.pieces)),
    parts(hit, others !== undefined));
}

/** @param {string} className @param {HTMLElement[]} items */
const group = (className, items) => items.length > 0 && make("ol", { className }, ...items);

/**
 * Shows pictures as a grid and passages as cards, with whichever has the best hit first.
 * @param {Hit[]} hits @param {Hit[]} [others]
 */
export function showHits(hits, others) {
  const groups = [
    group("hits", hits.filter((hit) => !hit.document.contentId).map((hit) => card(hit, others))),
    group("grid", hits.filter((hit) => hit.document.contentId).map((hit) => tile(hit.document, hit, others))),
  ];
  return hits[0]?.document.contentId ? groups.reverse() : groups;
}

/** @param {Doc[]} docs */
export function showDocuments(docs) {
  return [
    group("rows", docs.filter((doc) => !doc.contentId).map((doc) => make("li", {}, make("span", { dir: "auto" }, doc.title), opener(doc.doc_id, undefined, doc.doc_id)))),
    group("grid", docs.filter((doc) => doc.contentId).map((doc) => tile(doc))),
  ];
}
