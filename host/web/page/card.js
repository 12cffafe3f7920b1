// This module lays out one hit, or one document of a list.

import { hrefOfDocument, hrefOfSimilar } from "./address.js";
import { pictureOf } from "./api.js";
import { date, make, notice } from "./dom.js";
import { elementsOf, pdfLink } from "./tree.js";

/** @import { Card, Doc, Listed } from "./api.js" */

/** A title of more characters keeps only the last of its headings. */
const longTitle = 100;

/**
 * @param {Card} card
 * @param {string} [standing] Where the other strategy of a comparison has the hit.
 */
export function cardOf(card, standing) {
  const { document: doc, database: db = "" } = card;
  const href = hrefOfDocument({ doc: doc.doc_id, db, chunks: card.chunks, sum: card.checksum ?? "" });
  const isCompared = standing !== undefined;
  const rank = isCompared && make("span", { className: "rank" }, `${card.rank}.`);
  const moved = isCompared && make("span", { className: "moved" }, standing);
  const footer = make("div", { className: "foot" }, explanationOf(card, isCompared), similarLink(card.citation));

  if (doc.contentId) {
    return make("li", { className: "hit tile" },
      thumbnailOf(doc, db, href),
      make("div", { className: "top" }, rank, date(doc.date), moved),
      card.stale !== undefined && staleNotice(card.stale),
      footer,
    );
  }
  const context = { doc, db, hasOriginal: card.has_original, isCard: true };
  const title = make("a", { className: "open", href }, titleOf(doc, card.headings));
  const citation = make("a", { className: "citation", href, tabIndex: -1 }, card.citation);
  return make("li", { className: "hit" },
    make("div", { className: "top" }, rank, make("h3", { dir: "auto" }, title), moved),
    make("p", { className: "where" }, citation, date(doc.date), pdfLink(card.page ?? 1, context)),
    card.stale !== undefined && staleNotice(card.stale),
    make("div", { className: "passage document" }, ...elementsOf(card.nodes, context)),
    card.also && make("p", { className: "where" }, "Also in", ...card.also.map((copy) => linkTo(copy, db))),
    footer,
  );
}

/**
 * Returns the title of a document, and the headings that lead to a passage in it.
 * @param {Doc} doc
 * @param {string[] | null | undefined} headings
 */
export function titleOf(doc, headings) {
  const below = (headings ?? []).filter((heading) => heading !== doc.title);
  const whole = [doc.title, ...below].join(" › ");
  return whole.length > longTitle ? [doc.title, ...below.slice(-1)].join(" › ") : whole;
}

/** @param {Listed} doc */
export function rowOf(doc) {
  const href = hrefOfDocument({ doc: doc.doc_id, db: doc.database ?? "" });
  if (doc.contentId) {
    return make("li", { className: "hit tile" },
      thumbnailOf(doc, doc.database ?? "", href),
      make("div", { className: "foot" }, date(doc.date), similarLink(doc.doc_id)),
    );
  }
  const citation = make("a", { className: "citation", href, tabIndex: -1 }, doc.doc_id);
  return make("li", {},
    make("a", { className: "open", href, dir: "auto" }, doc.title),
    make("p", { className: "where" }, citation, date(doc.date)),
    doc.stale !== undefined && staleNotice(doc.stale),
  );
}

/**
 * @param {Doc} doc
 * @param {string} db
 * @param {string} href
 */
function thumbnailOf(doc, db, href) {
  const picture = make("img", { src: pictureOf(doc, db), alt: "", loading: "lazy" });
  return make("a", { className: "open", href }, picture, doc.doc_id);
}

/**
 * @param {string} citation
 * @param {string} db
 */
export function linkTo(citation, db) {
  return make("a", { className: "citation", href: hrefOfDocument({ doc: citation, db }) }, citation);
}

/** @param {string} example */
export function similarLink(example) {
  return make("a", { className: "similar", href: hrefOfSimilar(example) }, "More like this");
}

/** @param {string} cause */
export function staleNotice(cause) {
  return notice(`May be out of date: ${cause}`);
}

/**
 * @param {Card} card
 * @param {boolean} open
 */
function explanationOf(card, open) {
  const score = make("span", { className: "score" }, card.score.toFixed(2));
  const reasons = card.reasons.map(({ text, part, value }) =>
    make("li", {}, text, " ", make("span", { className: "part" }, `${part} ${value.toFixed(2)}`)),
  );
  return make("details", { open },
    make("summary", { title: "Why?" }, card.verdict, " ", score),
    make("ul", { className: "reasons" }, ...reasons),
  );
}
