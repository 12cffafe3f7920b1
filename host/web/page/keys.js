// This module has the keys: "/" for the search box, the arrows and Enter for the hits, and Esc to leave a document.

import * as address from "./address.js";
import { box, finishTyping } from "./form.js";
import { openers, resultsAreIn, searchView } from "./search.js";

/** Keys that are pressed during a search wait for its hits, and are then carried out in order. */
let queue = Promise.resolve();
let queued = 0;

/** @param {() => void} action */
function withResults(action) {
  const search = address.hrefOf(address.current());
  queued++;
  queue = queue.then(resultsAreIn).then(() => {
    queued--;
    if (search === address.hrefOf(address.current())) action();
  });
}

/** @param {number} step */
function move(step) {
  const stops = [box, ...openers()];
  const at = stops.findIndex((stop) => stop === document.activeElement);
  if (at >= 0) stops[at + step]?.focus();
}

function openFocused() {
  openers().find((link) => link === document.activeElement)?.click();
}

function backToSearch() {
  address.visit(address.hrefOf(address.currentSearch()));
}

/**
 * Returns what a key does, or nothing if that is left to the browser.
 * @param {string} key
 * @param {HTMLElement} target
 * @returns {(() => void) | undefined}
 */
function actionOf(key, target) {
  const isInText = target instanceof HTMLInputElement && target.type !== "checkbox";
  if (key === "/" && !isInText) {
    return () => {
      if (searchView.element.hidden) backToSearch();
      box.focus();
      box.select();
    };
  }
  if (searchView.element.hidden) return key === "Escape" ? backToSearch : undefined;

  if (target !== box && !openers().includes(target)) return undefined;
  if (key === "ArrowDown") return () => withResults(() => move(1));
  if (key === "ArrowUp") return () => withResults(() => move(-1));
  if (key === "Enter" && queued > 0) return () => withResults(openFocused);
  if (key === "Enter" && target === box) return finishTyping;
  return undefined;
}

export function followKeys() {
  document.onkeydown = (event) => {
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (hasModifier || event.isComposing || !(event.target instanceof HTMLElement)) return;
    const action = actionOf(event.key, event.target);
    if (!action) return;
    event.preventDefault();
    action();
  };
}
