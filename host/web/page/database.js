import { ask } from "./api.js";
import { count, fill, find, make, notice, pairs, table } from "./dom.js";
import { show } from "./sheet.js";

/** @import { Plugin, Stats } from "./api.js" */

const status = find("#status", HTMLElement);
const progress = make("div", {});

/** @param {Record<string, number>} counts */
const total = (counts) => Object.values(counts).reduce((a, b) => a + b, 0);

/** @param {string} label @param {number} value @param {number} max */
const bar = (label, value, max) => make("label", {}, label, make("progress", { value, max }));

/** @param {Stats} stats @param {boolean} changing */
function showProgress(stats, changing) {
  const failed = total(stats.failed_files);
  const jobs = stats.jobs.filter((job) => job.state === "running");
  fill(status, [changing && "Indexing", jobs[0]?.task, count(stats.total_documents, "document"), failed && `${failed} failed`].filter(Boolean).join(" · "));
  status.classList.toggle("troubled", failed + stats.warnings.length > 0);
  fill(progress,
    changing && make("p", {}, `Indexing is under way: ${count(stats.total_documents, "document")} so far.`),
    stats.model !== "none" && stats.total_chunks > 0 &&
      bar(`${stats.embedded_chunks.toLocaleString("en")} of ${count(stats.total_chunks, "chunk")} have vectors`, stats.embedded_chunks, stats.total_chunks),
    ...jobs.map((job) => bar(job.task ?? "Working", job.done, job.total || 1)));
}

/**
 * Keeps the header up to date. Another process does the indexing, so it shows only as counts that change.
 * @param {(stats: Stats, plugins: Plugin[]) => void} onChange
 */
export async function follow(onChange) {
  for (let seen = "", changedAt = 0; ; ) {
    try {
      const { stats, plugins } = await ask("database");
      const now = JSON.stringify([stats.total_documents, stats.total_chunks, stats.embedded_chunks, stats.mode, plugins]);
      if (now !== seen) {
        [changedAt, seen] = [seen ? Date.now() : 0, now];
        onChange(stats, plugins);
      }
      showProgress(stats, Date.now() - changedAt < 5000);
    } catch {
      fill(status, "The database does not answer"); // a click says why
      status.classList.add("troubled");
    }
    do await new Promise((resolve) => setTimeout(resolve, 1500));
    while (document.hidden);
  }
}

/** @param {string} title @param {string[]} heads @param {string[][]} rows */
const part = (title, heads, rows) => (rows.length ? [make("h3", {}, title), table(heads, rows)] : []);

/** @param {Plugin} p */
const row = (p) => [p.kind, p.name, p.runtime, (p.trusted ? "" : "Not trusted. ") + p.description];

status.onclick = async () => {
  try {
    const [{ stats, plugins }, failures] = await Promise.all([ask("database"), ask("failures")]);
    const heads = ["Kind", "Name", "Runtime", "What it does"];
    const reranker = plugins.find((p) => p.kind === "reranker" && p.selected)?.name ?? "off";
    const unlisted = total(stats.failed_files) - failures.length;
    show("Database", stats.database, ...stats.warnings.map(notice),
      pairs("figures", [["Documents", stats.total_documents.toLocaleString("en")], ["Mode", stats.mode], ["Model", stats.model], ["Reranking", reranker]]),
      progress,
      ...part("Failed files", ["Source", "Why"], failures.map((f) => [f.source, f.reason])),
      unlisted > 0 && notice(`And ${unlisted} more, which anole sync lists.`),
      ...part("Skipped", ["Files", "Why"], Object.entries(stats.skipped_files).map(([why, n]) => [String(n), why])),
      ...part("Ingested paths", ["Path"], stats.paths.slice(0, 200).map((path) => [path])),
      ...part("Plugins in use", heads, plugins.filter((p) => p.selected).map(row)),
      ...part("Other plugins", heads, plugins.filter((p) => !p.selected).map(row)));
  } catch (error) {
    show("Database", "", notice(error));
  }
};
