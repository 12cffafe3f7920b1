// This module is the view of the database itself: what it holds, what could not be read, and with which plugins.

import { ask } from "./api.js";
import { count, fill, find, make, notice, pairs, sentence, setTitle } from "./dom.js";
import { backLink } from "./reader.js";
import { indexingFailure, lacksModel, workOf } from "./status.js";

/** @import { Database, Plugin, Routes, Status, UnreadFiles } from "./api.js" */

const element = find("#database", HTMLElement);
const overview = make("div", {});
const unread = make("div", {});
const plugins = make("div", {});
let shownUnread = "";

/** @type {import("./app.js").View} */
export const databaseView = { element, show, refresh, fail };

/** @param {AbortSignal} signal */
async function show(signal) {
  setTitle("Database");
  shownUnread = "";
  fill(unread, make("p", { className: "remark" }, "Looking for files that failed or were skipped…"));
  fill(element, header(), overview, unread, plugins);
  scrollTo(0, 0);
  element.focus({ preventScroll: true });
  await refresh(signal);
}

/** @param {AbortSignal} signal */
async function refresh(signal) {
  const status = await ask("status", {}, { signal });
  fill(overview, ...indexingOf(status), ...status.databases.flatMap((database) => figuresOf(database, status)));
  fill(plugins, ...pluginsOf(status.databases[0].plugins));
  // Finding the skipped files means listing the folders, which would slow down an ingest.
  if (shownUnread && workOf(status)) return;

  const files = await ask("unread", {}, { signal });
  const reply = JSON.stringify(files);
  if (reply === shownUnread) return;
  shownUnread = reply;
  fill(unread, ...unreadOf(files, status));
}

/** @param {unknown} error */
function fail(error) {
  fill(element, header(), notice(error));
}

function header() {
  return make("header", {}, backLink(), make("h2", {}, "Database"));
}

/** @param {Status} status */
function indexingOf(status) {
  const work = workOf(status);
  const warnings = status.indexing.warnings ?? [];
  let text = "This page does not watch any folder. To keep one up to date, start it as anole ui PATH.";
  if (work?.total) text = `Indexing: ${work.task}, ${work.done} of ${work.total}.`;
  else if (work) text = "Indexing is under way.";
  else if (status.indexing.state) text = "The folders are watched, and changes are indexed as you save them.";
  return [make("p", { className: "remark" }, text), indexingFailure(), ...warnings.map(notice)];
}

/**
 * @param {Database} database
 * @param {Status} status
 */
function figuresOf(database, status) {
  let model = database.model;
  if (lacksModel(database)) model += workOf(status) ? " (not loaded yet)" : " (never loaded)";
  const chunks = count(database.total_chunks, "passage");
  const shownPaths = 200;
  return [
    make("h3", {}, database.database),
    ...database.warnings.map(notice),
    pairs("figures", [
      ["Documents", database.total_documents.toLocaleString("en")],
      ["Searched by meaning", `${database.embedded_chunks.toLocaleString("en")} of ${chunks}`],
      ["Model", model],
      ["Mode", database.mode],
    ]),
    pairs("metadata", [["Indexed paths", database.paths.slice(0, shownPaths).join("\n")]]),
  ];
}

/**
 * @param {Routes["unread"]} files
 * @param {Status} status
 */
function unreadOf({ failed, skipped, withheld }, status) {
  const counts = status.databases.flatMap((database) => Object.entries(database.skipped_files));
  const isCountedOnly = withheld && counts.length > 0;
  return [
    ...groupsOf("Failed files", failed),
    ...groupsOf("Skipped files", skipped),
    isCountedOnly && make("h3", {}, "Skipped files"),
    isCountedOnly && make("p", { className: "remark" }, "Their names are shown only on the server's own machine."),
    isCountedOnly && pairs("metadata", counts.map(([reason, n]) => [count(n, "file"), sentence(reason)])),
  ];
}

/**
 * Lists files under the cause and the remedy that they share.
 * @param {string} title
 * @param {UnreadFiles} unreadFiles
 */
function groupsOf(title, { files = [], total }) {
  if (total === 0) return [];
  const groups = Map.groupBy(files, ({ reason, remedy }) => `${reason}\n${remedy}`);
  const items = [...groups.values()].map((group) =>
    make("li", {},
      make("ul", { className: "files" }, ...group.map(({ source }) => make("li", {}, source))),
      make("p", {}, sentence(group[0].reason)),
      make("p", { className: "remedy" }, group[0].remedy),
    ),
  );
  return [
    make("h3", {}, title),
    make("ul", { className: "rows" }, ...items),
    total > files.length && notice(`And ${total - files.length} more, which anole list --unread names.`),
  ];
}

/** @param {Plugin[]} all */
function pluginsOf(all) {
  /** @type {(plugin: Plugin) => [string, string]} */
  const entryOf = (plugin) => [
    `${plugin.name} (${plugin.kind})`,
    (plugin.trusted ? "" : "Not trusted. ") + plugin.description,
  ];
  return [
    make("h3", {}, "Plugins in use"),
    pairs("metadata", all.filter((plugin) => plugin.selected).map(entryOf)),
    make("h3", {}, "Other plugins"),
    pairs("metadata", all.filter((plugin) => !plugin.selected).map(entryOf)),
  ];
}
