/** @typedef {Node | string | false | undefined} Child */

/**
 * Makes an element. A string only ever becomes a text node, so a document cannot add to the page.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<HTMLElementTagNameMap[T]>} properties
 * @param {...Child} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} parent
 */
export function find(selector, type, parent = document) {
  const element = parent.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`the page has no ${selector}`);
}

/** @param {string} className @param {[string, string][]} entries */
export function pairs(className, entries) {
  return make("dl", { className }, ...entries.map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value))));
}

/** @param {string[]} heads @param {string[][]} rows */
export function table(heads, rows) {
  return make("table", {},
    make("tr", {}, ...heads.map((head) => make("th", { scope: "col" }, head))),
    ...rows.map((row) => make("tr", {}, ...row.map((cell) => make("td", {}, cell)))));
}

/** @param {unknown} cause a warning, or an error */
export function notice(cause) {
  return make("p", { className: "notice", role: "alert" }, cause instanceof Error ? cause.message : String(cause));
}

/** @param {string} label @param {() => void} onclick */
export function more(label, onclick) {
  return make("button", { type: "button", className: "more", onclick }, label);
}

/** @param {number} n @param {string} noun */
export function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}
