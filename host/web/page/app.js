// The page starts here. It has three views, and shows the one that the address asks for.

import * as address from "./address.js";
import { Unreachable } from "./api.js";
import { databaseView } from "./database.js";
import { offerChoices } from "./form.js";
import { followKeys } from "./keys.js";
import { acceptPictures } from "./picture.js";
import { readerView } from "./reader.js";
import { searchView } from "./search.js";
import { followStatus } from "./status.js";

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(signal: AbortSignal) => Promise<void>} show Shows the current address.
 * @property {(signal: AbortSignal) => Promise<void>} refresh Brings it up to date, and leaves the reader's place alone.
 * @property {(error: unknown) => void} fail
 */

const views = [searchView, readerView, databaseView];

/** @type {AbortController | undefined} The work that is under way. */
let running;
/** Whether what is shown must be asked for again, because the database has changed or the server was away. */
let isOutOfDate = false;
let hasFailed = false;

function currentView() {
  const { doc, view } = address.current();
  if (view === "database") return databaseView;
  return doc ? readerView : searchView;
}

/** @param {"show" | "refresh"} action */
async function run(action) {
  running?.abort();
  const mine = new AbortController();
  running = mine;
  isOutOfDate = false;
  const view = currentView();
  try {
    await view[action](mine.signal);
    hasFailed = false;
  } catch (error) {
    if (mine.signal.aborted) return;
    isOutOfDate ||= error instanceof Unreachable;
    // What is on the screen can still be read while the server is away, and the header says that it is.
    if (action === "show" || !(error instanceof Unreachable)) {
      hasFailed = true;
      view.fail(error);
    }
  } finally {
    if (running === mine) running = undefined;
  }
}

function show() {
  for (const view of views) view.element.hidden = view !== currentView();
  run("show");
}

address.follow(show);
followKeys();
acceptPictures();
followStatus((status, hasChanged) => {
  if (hasChanged) offerChoices(status);
  isOutOfDate ||= hasChanged;
  if (isOutOfDate && !running) run(hasFailed ? "show" : "refresh");
});
show();
