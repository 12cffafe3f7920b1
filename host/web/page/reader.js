// This module is the view of one document. A long one is shown a stretch at a time, and the address has which.

import * as address from "./address.js";
import { ask, pictureOf } from "./api.js";
import { linkTo, similarLink, staleNotice, titleOf } from "./card.js";
import { date, fill, find, make, notice, pairs, setTitle } from "./dom.js";
import { elementsOf } from "./tree.js";

/** @import { Reading, Section, Stretch } from "./api.js" */

/** How many chunks "Show later text" adds. */
const moreChunks = 60;

const element = find("#reader", HTMLElement);
/** The reply that is on the page, as JSON. */
let shownReply = "";

/** @type {import("./app.js").View} */
export const readerView = { element, show, refresh, fail };

/** @param {AbortSignal} signal */
async function show(signal) {
  const scroll = address.savedScroll();
  const isSameDocument = element.dataset.doc === address.current().doc;
  if (!isSameDocument) fill(element, make("p", { className: "empty" }, "Opening…"));
  shownReply = "";
  await refresh(signal);

  element.focus({ preventScroll: true });
  const place = element.querySelector(".focus") ?? element.querySelector(".cited");
  if (scroll !== undefined || !place || element.querySelector("article > img")) scrollTo(0, scroll ?? 0);
  else place.scrollIntoView();
}

/** @param {AbortSignal} signal */
async function refresh(signal) {
  const doc = await ask("document", address.current(), { signal });
  signal.throwIfAborted();
  const reply = JSON.stringify(doc);
  if (reply === shownReply) return;
  shownReply = reply;
  const scroll = scrollY;
  const outlineScroll = element.querySelector(".outline")?.scrollTop ?? 0;
  setTitle(doc.title);
  element.dataset.doc = address.current().doc;
  const article = articleOf(doc);
  fill(element, headerOf(doc), make("div", { className: "reading" }, outlineOf(doc.outline ?? []), article));
  scrollTo(0, scroll);
  element.querySelector(".outline")?.scrollTo(0, outlineScroll);
}

/** @param {unknown} error */
function fail(error) {
  setTitle(address.current().doc);
  element.dataset.doc = "";
  fill(element, make("header", {}, backLink()), notice(error));
}

export function backLink() {
  const href = address.hrefOf(address.currentSearch());
  return make("a", { className: "button back", href }, "← Search ", make("kbd", { ariaHidden: "true" }, "Esc"));
}

/** @param {Reading} doc */
function headerOf(doc) {
  const name = doc.passage ?? doc.doc_id;
  const where = make("p", { className: "where" }, make("span", { className: "citation" }, name), date(doc.date));
  const title = make("div", {}, make("h2", { dir: "auto" }, titleOf(doc, doc.headings)), where);
  return make("header", {}, backLink(), title, similarLink(doc.doc_id));
}

/** @param {Section[]} outline */
function outlineOf(outline) {
  if (outline.length < 2) return undefined;
  const here = address.without(address.current(), "heading", "first", "last");
  const top = Math.min(...outline.map((section) => section.level));
  const items = outline.map(({ heading, level, citation }) => {
    const link = make("a", { href: address.hrefOf({ ...here, at: citation }), dir: "auto" }, heading);
    if (citation === here.at) link.ariaCurrent = "location";
    const item = make("li", {}, link);
    item.style.setProperty("--depth", String(level - top));
    return item;
  });
  // On a narrow screen it lies above the text, which it would push out of sight.
  const open = matchMedia("(min-width: 60rem)").matches;
  const list = make("details", { open }, make("summary", {}, "Outline"), make("ol", {}, ...items));
  return make("nav", { className: "outline", ariaLabel: "Outline" }, list);
}

/** @param {Reading} doc */
function articleOf(doc) {
  const db = address.current().db ?? "";
  const text = make("div", { className: "document" }, stretchOf(doc, doc));
  /** @type {[string, string][]} */
  const metadata = Object.entries(doc.metadata).map(([key, value]) => [key, describe(value)]);
  return make("article", {},
    doc.has_changed && notice("This document has changed since the link was made, so its passage is not marked."),
    doc.stale !== undefined && staleNotice(doc.stale),
    doc.contentId !== undefined && make("img", { src: pictureOf(doc, db), alt: doc.title }),
    ...withButtons(text, doc),
    metadata.length > 0 && make("aside", {}, make("h3", {}, "Metadata"), pairs("metadata", metadata)),
    linksOf("Links to", doc.links ?? [], db),
    linksOf("Linked from", doc.backlinks ?? [], db),
  );
}

/**
 * @param {Reading} doc
 * @param {Stretch} stretch
 */
function stretchOf(doc, stretch) {
  const context = { doc, db: address.current().db ?? "", hasOriginal: stretch.has_original };
  return make("div", {}, ...elementsOf(stretch.nodes, context));
}

/**
 * Returns the text between the buttons that add to it. What is being read stays where it is on the screen.
 * @param {HTMLElement} text
 * @param {Reading} doc
 */
function withButtons(text, doc) {
  let { first, last } = doc;
  const earlier = make("button", { type: "button", className: "more", hidden: first === 0 }, "Show earlier text");
  const later = make("button", { type: "button", className: "more" }, "Show later text");
  later.hidden = last >= doc.chunks - 1;
  /** @type {HTMLElement | undefined} */
  let failure;

  /**
   * @param {HTMLButtonElement} button
   * @param {number} from
   * @param {number} to
   */
  async function add(button, from, to) {
    const place = address.without(address.current(), "at", "heading");
    const fragment = location.hash;
    button.disabled = true;
    const wanted = { ...place, id: doc.doc_id, first: String(from), last: String(to) };
    const added = await ask("stretch", wanted).catch((error) => {
      failure?.remove();
      failure = notice(error);
      button.after(failure);
    });
    button.disabled = false;
    if (!added || !text.isConnected || location.hash !== fragment) return;
    failure?.remove();

    const anchor = text.firstElementChild ?? text;
    const top = anchor.getBoundingClientRect().top;
    const stretch = stretchOf(doc, added);
    if (button === earlier) text.prepend(stretch);
    else text.append(stretch);
    first = Math.min(first, added.first);
    last = Math.max(last, added.last);
    earlier.hidden = first === 0;
    later.hidden = last >= doc.chunks - 1;
    dropRepeatedPages(text);
    scrollBy(0, anchor.getBoundingClientRect().top - top);
    // The button has moved far away, and keys must go on from the text that was added.
    stretch.tabIndex = -1;
    stretch.focus({ preventScroll: true });
    address.rewrite(address.hrefOf({ ...place, first: String(first), last: String(last) }));
  }

  earlier.onclick = () => add(earlier, Math.max(first - moreChunks, 0), first - 1);
  later.onclick = () => add(later, last + 1, last + moreChunks);
  return [earlier, text, later];
}

/**
 * Two stretches may meet in the middle of a page, and both then have its label.
 * @param {HTMLElement} text
 */
function dropRepeatedPages(text) {
  let previous = null;
  for (const label of text.querySelectorAll(".page")) {
    if (label.textContent === previous) label.remove();
    previous = label.textContent;
  }
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function describe(value) {
  if (Array.isArray(value)) return value.map(describe).join(", ");
  return typeof value === "string" ? value : JSON.stringify(value);
}

/**
 * @param {string} title
 * @param {string[]} ids
 * @param {string} db
 */
function linksOf(title, ids, db) {
  const items = ids.map((id) => make("li", {}, linkTo(id, db)));
  return ids.length > 0 && make("aside", {}, make("h3", {}, title), make("ul", {}, ...items));
}
