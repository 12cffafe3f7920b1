// This module makes the page's elements. A string only ever becomes a text node, so no document can add to the page.

/** @typedef {Node | string | false | undefined} Child */

/**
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

/**
 * @param {Element} element
 * @param {...Child} children
 */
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

/**
 * @param {string} className
 * @param {[string, string][]} entries
 */
export function pairs(className, entries) {
  const items = entries.map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value)));
  return make("dl", { className }, ...items);
}

/**
 * The server's messages start in lower case, as they do on a terminal. One that starts with a path stays as it is.
 * @param {string} message
 */
export function sentence(message) {
  const capitalised = message.replace(/^[a-z](?=[a-z]* )(?!nole )/, (letter) => letter.toUpperCase());
  return /[.?!]$/.test(capitalised) ? capitalised : `${capitalised}.`;
}

/** @param {unknown} cause A warning or an error. */
export function notice(cause) {
  const message = cause instanceof Error ? cause.message : String(cause);
  return make("p", { className: "notice", role: "alert" }, sentence(message));
}

/**
 * @param {number} n
 * @param {string} noun
 */
export function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {string} day As 2025-03-31. */
export function date(day) {
  const text = new Date(day).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });
  return make("time", { dateTime: day }, text);
}

/** @param {string} subject What the tab shows, or "". */
export function setTitle(subject) {
  document.title = subject ? `${subject} · anole` : "anole";
}
