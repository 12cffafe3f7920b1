// The address alone decides what the page shows. Its fragment has the parameters, as in #q=keys&doc=notes.md.
// Everything that a person does changes the address, and app.js then shows it.

/** @typedef {Record<string, string>} Address */

/** The parameters that choose which documents are searched. */
export const filterNames = ["source", "where", "type", "after", "before"];

/** The parameters of the reader and of the database's view. All others belong to the search behind them. */
const viewNames = ["view", "doc", "db", "chunks", "sum", "at", "heading", "first", "last"];

/** @type {() => void} */
let onChange = () => {};

/** @returns {Address} */
export function current() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Address} address Its empty parameters are left out. */
export function hrefOf(address) {
  const given = Object.entries(address).filter(([, value]) => value);
  return `#${String(new URLSearchParams(given)).replaceAll("%2F", "/")}`;
}

/**
 * @param {Address} address
 * @param {string[]} names
 */
export function without(address, ...names) {
  return Object.fromEntries(Object.entries(address).filter(([name]) => !names.includes(name)));
}

/** Returns the current search, without any document that is open above it. */
export function currentSearch() {
  return without(current(), ...viewNames);
}

/**
 * Returns the link that opens a document and keeps the current search to go back to.
 * @param {Address} place
 */
export function hrefOfDocument(place) {
  return hrefOf({ ...currentSearch(), ...place });
}

/**
 * Returns the link that searches for what is like a document or a citation, under the same filters.
 * @param {string} example
 */
export function hrefOfSimilar(example) {
  return hrefOf({ ...without(currentSearch(), "q", "picture", "more"), like: example });
}

/**
 * Shows an address, as a new entry of the history.
 * @param {string} href
 */
export function visit(href) {
  if (href === hrefOf(current())) {
    // This forgets the scroll, so that a link to where one is leads to its place again.
    rewrite(href);
  } else {
    rememberScroll();
    history.pushState(null, "", href);
  }
  onChange();
}

/**
 * Shows an address in place of the current entry of the history.
 * @param {string} href
 */
export function replace(href) {
  rewrite(href);
  onChange();
}

/**
 * Changes the address to fit what the page shows already.
 * @param {string} href
 */
export function rewrite(href) {
  history.replaceState(null, "", href);
}

function rememberScroll() {
  history.replaceState({ scroll: scrollY }, "");
}

/** @returns {number | undefined} How far the page was scrolled when this entry of the history was left. */
export function savedScroll() {
  return history.state?.scroll;
}

/** @param {() => void} listener It is called whenever the address has changed. */
export function follow(listener) {
  onChange = listener;
  // The browser would scroll before the content of an entry has arrived.
  history.scrollRestoration = "manual";
  addEventListener("popstate", listener);
  addEventListener("beforeunload", rememberScroll);
  // Back and Forward give no notice before they leave an entry.
  addEventListener("scrollend", rememberScroll);
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a[href^='#']") : null;
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!link || opensElsewhere || event.defaultPrevented) return;
    event.preventDefault();
    visit(link.getAttribute("href") ?? "#");
  });
}
