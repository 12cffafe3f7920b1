// This module turns the tree that the server has made of a document into elements.

import { hrefOfDocument } from "./address.js";
import { originalOf, pictureOf } from "./api.js";
import { make } from "./dom.js";

/** @import { Doc, Tree } from "./api.js" */

/** @typedef {{doc: Doc, db: string, hasOriginal: boolean, isCard?: boolean, isInLink?: boolean}} Context */

/** The elements that need no more than their children. Any tag that this module does not know becomes a span. */
const plainTags = [
  "blockquote", "br", "code", "del", "div", "em", "hr", "mark", "ol", "pre", "span", "strong", "sup", "td", "th", "ul",
];
/** The elements whose direction is that of their own words. */
const proseTags = ["p", "h1", "h2", "h3", "h4", "h5", "h6"];

/**
 * @param {Tree[] | null | undefined} trees
 * @param {Context} context
 * @returns {(HTMLElement | string)[]}
 */
export function elementsOf(trees, context) {
  return (trees ?? []).map((tree) => {
    if (!tree.tag) return tree.text ?? "";
    const element = elementOf(tree, context);
    if (tree.class) element.classList.add(...tree.class.split(" "));
    if (tree.focus) element.classList.add("focus");
    return element;
  });
}

/**
 * @param {Tree} tree
 * @param {Context} context
 * @returns {HTMLElement}
 */
function elementOf(tree, context) {
  const children = elementsOf(tree.children, tree.tag === "a" ? { ...context, isInLink: true } : context);
  switch (tree.tag) {
    case "a":
      return linkOf(tree, context, children);
    case "img":
      return pictureIn(tree, context, children);
    case "section":
      return make("section", {}, !context.isCard && pageLabel(tree, context), ...children);
    case "table":
      return tableOf(tree, children);
    case "tr":
      return make("tr", {}, ...children);
    case "li":
      return make("li", { value: tree.number ?? 0 }, ...children);
  }
  const tag = [...plainTags, ...proseTags].find((known) => known === tree.tag) ?? "span";
  const element = document.createElement(tag);
  element.append(...children);
  if (proseTags.includes(tag)) element.dir = "auto";
  // The style sheet shows the number of a line, so that it is not copied with the text.
  if (tree.number) element.dataset.line = String(tree.number);
  return element;
}

/**
 * @param {Tree} tree
 * @param {(HTMLElement | string)[]} rows
 */
function tableOf(tree, rows) {
  if (tree.class === "sheet") {
    rows.forEach((row, i) => {
      const number = String(tree.children?.[i].number ?? "");
      if (row instanceof HTMLElement) row.prepend(make("th", { scope: "row", className: "number" }, number));
    });
  }
  return make("div", { className: "table" }, make("table", {}, ...rows));
}

/**
 * @param {Tree} tree
 * @param {Context} context
 * @param {(HTMLElement | string)[]} label
 */
function linkOf(tree, context, label) {
  if (tree.document) {
    const place = { doc: tree.document.doc_id, db: context.db, heading: tree.heading ?? "" };
    return make("a", { href: hrefOfDocument(place) }, ...label);
  }
  if (tree.url) return outsideLink(tree.url, ...label);
  // A card's links are not followed, so nothing is known of them.
  if (context.isCard) return make("span", {}, ...label);
  return make("span", { className: "dead", title: "This link leads to nothing that is indexed." }, ...label);
}

/**
 * Shows a picture if the database has it. Any other is only named, since to load it would tell its host of the reader.
 * @param {Tree} tree
 * @param {Context} context
 * @param {(HTMLElement | string)[]} label
 */
function pictureIn(tree, context, label) {
  const name = make("span", { className: "picture" }, ...label);
  if (tree.document?.contentId) {
    return make("img", { src: pictureOf(tree.document, context.db), alt: name.textContent, loading: "lazy" });
  }
  // A click on a badge must follow the link around it.
  return tree.url && !context.isInLink ? outsideLink(tree.url, name) : name;
}

/**
 * @param {Tree} section
 * @param {Context} context
 */
function pageLabel({ number: first = 0, last_page: last = first }, context) {
  const noun = ["pptx", "ppt", "odp"].includes(context.doc.content_type) ? "Slide" : "Page";
  const name = last > first ? `${noun}s ${first}–${last}` : `${noun} ${first}`;
  return make("p", { className: "page" }, make("span", {}, name), pdfLink(first, context));
}

/**
 * @param {number} page
 * @param {Context} context
 */
export function pdfLink(page, { doc, db, hasOriginal }) {
  return hasOriginal && outsideLink(originalOf(doc, page, db), `Open the PDF at page ${page}`);
}

/**
 * @param {string} href
 * @param {...(HTMLElement | string)} label
 */
function outsideLink(href, ...label) {
  return make("a", { href, target: "_blank", rel: "noopener noreferrer", className: "outside" }, ...label);
}
