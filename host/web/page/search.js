// This module is the view with the search box. Below it are the hits or, while it is empty, the documents.

import * as address from "./address.js";
import { ask } from "./api.js";
import { fill, find, notice, setTitle } from "./dom.js";
import { box, isTyping, showForm } from "./form.js";
import { pictureBytes } from "./picture.js";
import { comparisonOf, listingOf, resultsOf } from "./results.js";
import { isIndexing, latestStatus } from "./status.js";

/** @import { Address } from "./address.js" */
/** @import { Column } from "./results.js" */

/** A search waits so long after a keystroke, in case another follows. */
const typingMilliseconds = 90;

const element = find("#search", HTMLElement);
const container = find("#columns", HTMLElement);
const sections = [find("#first", HTMLElement), find("#second", HTMLElement)];

/** The search whose results are on the page, and their replies as JSON. */
let shown = { question: "", replies: "" };
/** @type {string | null} The link that had the focus last, which gets it back after a document has been read. */
let focusedHref = null;
/** @type {(() => void)[]} */
let waiting = [];

/** @type {import("./app.js").View} */
export const searchView = { element, show, refresh, fail };

/** Resolves once the results on the page are those of the address. */
export function resultsAreIn() {
  if (!container.classList.contains("outdated")) return Promise.resolve();
  return new Promise((resolve) => waiting.push(() => resolve(undefined)));
}

/** Returns the links that open the hits or the documents, in order. */
export function openers() {
  const links = container.querySelectorAll("section:not([hidden]) a.open");
  return [...links].filter((link) => link instanceof HTMLElement);
}

/** @param {Address} search */
function questionOf(search) {
  return address.hrefOf(address.without(search, "more"));
}

/** @param {AbortSignal} signal */
async function show(signal) {
  const search = address.currentSearch();
  const scroll = address.savedScroll();
  const isNew = questionOf(search) !== shown.question;
  const isReturning = !element.contains(document.activeElement);
  showForm();
  setTitle(search.q?.trim() || (search.like && `Like ${search.like}`) || (search.picture && "By picture") || "");
  sections[1].hidden = !search.compare;
  if (isReturning) restoreFocus(isNew);
  if (!isNew && isReturning) scrollTo(0, scroll ?? Number(element.dataset.scroll ?? 0));

  container.ariaBusy = "true";
  if (isNew) markOutdated();
  if (isTyping()) await new Promise((resolve) => setTimeout(resolve, typingMilliseconds));
  await refresh(signal);
  if (isNew) scrollTo(0, scroll ?? 0);
}

/** @param {boolean} isNew */
function restoreFocus(isNew) {
  const link = openers().find((opener) => opener.getAttribute("href") === focusedHref);
  // On a phone, the focus would bring up the keyboard over the results.
  const hasKeyboard = matchMedia("(hover: hover)").matches;
  if (link && !isNew) link.focus({ preventScroll: true });
  else if (hasKeyboard) box.focus({ preventScroll: true });
}

/** The old results stay, so that the page does not flicker, but they fade and cannot be opened. */
function markOutdated() {
  container.classList.add("outdated");
  for (const section of sections) {
    fill(find("[role=status]", HTMLElement, section), "Searching…");
    find(".found", HTMLElement, section).inert = true;
  }
}

/** @param {AbortSignal} signal */
async function refresh(signal) {
  const search = address.currentSearch();
  const { replies, columns } = await load(search, signal);
  signal.throwIfAborted();
  const content = [search, replies, isIndexing(), latestStatus()?.indexing.failure];
  const json = JSON.stringify(content, (key, value) => (key === "search_time_ms" ? undefined : value));
  const isSame = json === shown.replies && !container.classList.contains("outdated");
  shown = { question: questionOf(search), replies: json };
  if (isSame) container.ariaBusy = "false";
  else display(columns);
}

/**
 * @param {Address} search
 * @param {AbortSignal} signal
 * @returns {Promise<{replies: unknown, columns: Column[]}>}
 */
async function load(search, signal) {
  if (!search.q?.trim() && !search.like && !search.picture) {
    const listing = await ask("documents", search, { signal });
    return { replies: listing, columns: listingOf(listing, search) };
  }
  const options = { method: "POST", body: search.picture ? pictureBytes(search.picture) : undefined, signal };
  if (search.compare) {
    const sides = await ask("compare", { mode2: "fulltext", ...search }, options);
    return { replies: sides, columns: comparisonOf(sides, search) };
  }
  const found = await ask("search", search, options);
  return { replies: found, columns: resultsOf(found, search) };
}

/** @param {Column[]} columns */
function display(columns) {
  const before = openers();
  const active = document.activeElement;
  const hadFocus = sections.some((section) => find(".found", HTMLElement, section).contains(active));
  sections.forEach((section, i) => {
    const found = find(".found", HTMLElement, section);
    fill(find("[role=status]", HTMLElement, section), columns[i]?.summary);
    fill(found, ...(columns[i]?.content ?? []));
    found.inert = false;
  });
  if (hadFocus) {
    // The same hit keeps the focus. After "Show more", it goes to the first that is new.
    const after = openers();
    const same = after.find((link) => link.getAttribute("href") === active?.getAttribute("href"));
    (same ?? after[before.length])?.focus({ preventScroll: true });
  }
  container.classList.remove("outdated");
  container.ariaBusy = "false";
  for (const resolve of waiting) resolve();
  waiting = [];
}

/** @param {unknown} error */
function fail(error) {
  shown = { question: "", replies: "" };
  display([{ summary: "", content: [notice(error)] }]);
}

// The focus and the scroll are noted before anything else handles a click, which may hide this view.
element.addEventListener("click", (event) => {
  const hit = event.target instanceof Element ? event.target.closest("li") : null;
  focusedHref = hit?.querySelector("a.open")?.getAttribute("href") ?? null;
  element.dataset.scroll = String(scrollY);
}, { capture: true });
