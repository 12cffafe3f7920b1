// This module asks the server how things stand, again and again, and says so in the header.

import { ask } from "./api.js";
import { count, fill, find, notice } from "./dom.js";

/** @import { Database, Status } from "./api.js" */

const pollMilliseconds = 1000;
/** Another process's indexing shows only as changes, so it counts as going on for so long after each. */
const changeMilliseconds = 3000;

const header = find("#status", HTMLElement);
const label = find("span", HTMLElement, header);
const bar = find("progress", HTMLProgressElement, header);

/** @type {Status | undefined} */
let latest;

/** Returns the last status that the server gave, if it has given one. */
export function latestStatus() {
  return latest;
}

/**
 * Returns a value that differs after a change to any of the databases.
 * @param {Status | undefined} status
 */
export function revisionOf(status) {
  return String(status?.databases.map((database) => database.revision));
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((a, b) => a + b, 0);
}

/**
 * Returns what is being indexed or downloaded, if anything.
 * @param {Status} status
 * @returns {{task?: string, done: number, total: number} | undefined}
 */
export function workOf(status) {
  if (status.indexing.state === "indexing") return status.indexing;
  return status.databases[0].jobs.find((job) => job.state === "running");
}

export function isIndexing() {
  return latest !== undefined && workOf(latest) !== undefined;
}

/** Returns the notice that the server's own folders cannot be indexed, if that is so. */
export function indexingFailure() {
  const failure = latest?.indexing.failure;
  return failure !== undefined && notice(`Indexing has failed, so this may be out of date: ${failure}`);
}

/**
 * Reports whether a database has text, but its model has never made a vector of any.
 * @param {Database} database
 */
export function lacksModel(database) {
  return database.model !== "none" && database.total_chunks > 0 && database.embedded_chunks === 0;
}

/**
 * @param {Status} status
 * @param {boolean} isChanging
 */
function showStatus(status, isChanging) {
  const { databases, indexing } = status;
  const work = workOf(status);
  const documents = sum(databases.map((database) => database.total_documents));
  const failed = sum(databases.flatMap((database) => Object.values(database.failed_files)));
  const isWithoutModel = !work && !isChanging && databases.some(lacksModel);
  const parts = [
    (work || (isChanging && !indexing.state)) && "Indexing",
    work?.total && `${work.task} ${Math.floor((100 * work.done) / work.total)}%`,
    count(documents, "document"),
    failed && `${failed} failed`,
    isWithoutModel && "model not loaded",
    indexing.failure && "not up to date",
  ];
  const text = parts.filter(Boolean).join(" · ");
  // A screen reader would read the same words out again.
  if (label.textContent !== text) fill(label, text);

  bar.hidden = !work?.total;
  bar.max = work?.total || 1;
  bar.value = work?.done ?? 0;
  const hasWarnings = Boolean(indexing.failure) || databases.some((database) => database.warnings.length > 0);
  header.classList.toggle("troubled", failed > 0 || isWithoutModel || hasWarnings);
}

/**
 * Keeps the header up to date for as long as the page is open.
 * @param {(status: Status, hasChanged: boolean) => void} listener It is called with every reply.
 */
export async function followStatus(listener) {
  let seen = "";
  let changedAt = 0;
  for (;;) {
    try {
      const status = await ask("status");
      if (latest && revisionOf(latest) !== revisionOf(status)) changedAt = Date.now();
      latest = status;
      showStatus(status, Date.now() - changedAt < changeMilliseconds);
      const now = JSON.stringify(status);
      listener(status, now !== seen);
      seen = now;
    } catch {
      fill(label, "The server does not answer");
      header.classList.add("troubled");
      bar.hidden = true;
      seen = "";
    }
    do await new Promise((resolve) => setTimeout(resolve, pollMilliseconds));
    while (document.hidden);
  }
}
