// This module keeps the search form and the address in step, and offers the values that the filters can have.

import * as address from "./address.js";
import { ask } from "./api.js";
import { count, fill, find, make } from "./dom.js";
import { storedPicture } from "./picture.js";
import { latestStatus, revisionOf } from "./status.js";

/** @import { Facet, Status } from "./api.js" */

/** After a pause of this length, more typing makes a new entry of the history. */
const pauseMilliseconds = 2000;

const form = find("#form", HTMLFormElement);
export const box = find("#q", HTMLInputElement);
const filters = find("#filters", HTMLDetailsElement);
const where = find("[name=where]", HTMLInputElement);
const fields = [...form.elements]
  .filter((field) => field instanceof HTMLInputElement || field instanceof HTMLSelectElement)
  .filter((field) => field.name);

/** The last keystroke, and the address that it gave. */
let typed = { name: "", href: "", at: 0 };
/** @type {Facet[]} */
let conditions = [];
let facetsRevision = "";

/** Gives every field the value that the address has for it, or else none. */
export function showForm() {
  const search = address.currentSearch();
  for (const field of fields) {
    const value = search[field.name] ?? "";
    if (field instanceof HTMLInputElement && field.type === "checkbox") {
      field.checked = Boolean(value);
    } else if (field.value !== value) {
      if (field instanceof HTMLSelectElement) offer(field, [value]);
      field.value = value;
    }
  }

  const clear = find("#clear", HTMLAnchorElement);
  clear.hidden = !address.filterNames.some((name) => search[name]);
  if (!clear.hidden) filters.open = true;
  clear.href = address.hrefOf(address.without(search, ...address.filterNames, "more"));

  const example = find("#example", HTMLAnchorElement);
  const picture = storedPicture(search.picture);
  example.hidden = !search.like && !search.picture;
  example.href = address.hrefOf(address.without(search, "like", "picture", "more"));
  example.ariaLabel = search.like ? `Stop searching for more like ${search.like}` : "Remove the picture";
  const name = make("span", {}, `Like ${search.like ?? "a picture"}`);
  fill(example, picture ? make("img", { src: picture, alt: "" }) : name, "×");
}

/** Reports whether the address has come from a keystroke, after which more are likely. */
export function isTyping() {
  return typed.href === address.hrefOf(address.current()) && Date.now() - typed.at < pauseMilliseconds;
}

/** Ends the typing, so that the search runs at once and keeps its entry of the history. */
export function finishTyping() {
  typed = { name: "", href: "", at: 0 };
}

/** @param {Event} event */
function onInput(event) {
  const field = fields.find((candidate) => candidate === event.target);
  if (!field) return;
  const before = address.currentSearch();
  const isUnticked = field instanceof HTMLInputElement && field.type === "checkbox" && !field.checked;
  const value = isUnticked ? "" : field.value;
  const replaced = field === box ? ["more", "like"] : ["more"];
  const href = address.hrefOf({ ...address.without(before, ...replaced), [field.name]: value });

  const isComposing = event instanceof InputEvent && event.isComposing;
  const typesOn = isTyping() && typed.name === field.name && (isComposing || differsByOne(before[field.name], value));
  typed = { name: field.name, href, at: event instanceof InputEvent ? Date.now() : 0 };
  if (typesOn) address.replace(href);
  else address.visit(href);
  if (field === where) offerConditions();
}

/** Reports whether one text has a character more than the other, as after one keystroke. */
function differsByOne(before = "", after = "") {
  return Math.abs([...before].length - [...after].length) === 1;
}

/**
 * Adds the values that a menu lacks.
 * @param {HTMLSelectElement} menu
 * @param {string[]} values
 */
function offer(menu, values) {
  for (const value of values) {
    if (![...menu.options].some((option) => option.value === value)) menu.append(new Option(value, value));
  }
}

/** @param {Status} status */
export function offerChoices({ databases }) {
  const types = find("[name=type]", HTMLSelectElement);
  const existing = databases.flatMap((database) => Object.keys(database.content_types));
  for (const option of [...types.options]) {
    if (option.value && !option.selected && !existing.includes(option.value)) option.remove();
  }
  offer(types, existing);

  const rerankers = databases[0].plugins.filter((plugin) => plugin.kind === "reranker").map((plugin) => plugin.name);
  offer(find("[name=reranker]", HTMLSelectElement), rerankers);
  offer(find("[name=reranker2]", HTMLSelectElement), rerankers);
  find("#choose", HTMLElement).hidden = !databases.some((database) => database.mode === "multimodal");
}

/** Finding the values takes a pass over all documents, so they are asked for only when a filter gets the focus. */
async function offerFacets() {
  const revision = revisionOf(latestStatus());
  if (revision === facetsRevision) return;
  const all = await ask("facets").catch(() => undefined); // Without them, a filter can still be typed.
  if (!all) return;
  facetsRevision = revision;
  const folders = all.flatMap((facets) => facets.folders);
  fill(find("#folders", HTMLElement), ...folders.map((facet) => optionOf(facet.value, facet)));
  conditions = all.flatMap((facets) => facets.conditions);
  offerConditions();
}

/** A browser replaces the whole field by the choice, so each choice starts with the conditions typed so far. */
function offerConditions() {
  const earlier = /^.*, */.exec(where.value)?.[0] ?? "";
  const options = conditions.map((facet) => optionOf(earlier + facet.value.replace(/=(.*,.*)/, '="$1"'), facet));
  fill(find("#conditions", HTMLElement), ...options);
}

/**
 * @param {string} value
 * @param {Facet} facet
 */
function optionOf(value, facet) {
  return make("option", { value, label: `${facet.value} (${count(facet.documents, "document")})` });
}

find("#search", HTMLElement).addEventListener("input", onInput);
form.addEventListener("submit", (event) => event.preventDefault());
filters.addEventListener("focusin", offerFacets);
// On a phone they would fill half of the screen.
filters.open = !matchMedia("(max-width: 44rem)").matches;
