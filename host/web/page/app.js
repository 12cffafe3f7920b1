import { ask } from "./api.js";
import { follow } from "./database.js";
import { count, fill, find, make, more, notice } from "./dom.js";
import { acceptPictures } from "./example.js";
import { showDocuments, showHits } from "./results.js";
import { isOpen } from "./sheet.js";

const form = find("#form", HTMLFormElement);
const box = find("#q", HTMLInputElement);
const columns = ["#first", "#second"].map((id) => find(id, HTMLElement));

/** @type {Blob | undefined} */
let picture;
let running = new AbortController();
let timer = 0;
let started = false;

/** @returns {Record<string, string>} */
const values = () => Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));

const asking = () => box.value.trim() !== "" || picture !== undefined;

/** @param {number} column @param {string} summary @param {...import("./dom.js").Child} content */
function display(column, summary, ...content) {
  fill(find("[role=status]", HTMLElement, columns[column]), summary);
  fill(find(".found", HTMLElement, columns[column]), ...content);
}

/** @param {...import("./dom.js").Child} words */
const empty = (...words) => make("p", { className: "empty" }, ...words);

/** @param {(signal: AbortSignal) => Promise<void>} work */
async function latest(work) {
  running.abort();
  const { signal } = (running = new AbortController());
  try {
    await work(signal);
  } catch (error) {
    if (signal.aborted) return;
    display(0, "", notice(error));
    display(1, "");
  }
}

/** Puts the focus on the first result that "Show more" has added, since that button is gone. @param {number} shown */
const focusAfter = (shown) => [...columns[0].querySelectorAll("button.open")].filter((e) => e instanceof HTMLElement)[shown]?.focus();

/** @param {import("./api.js").Doc[]} earlier @param {string} cursor */
function browse(earlier = [], cursor = "") {
  return latest(async (signal) => {
    const { source, type } = values();
    const page = await ask("documents", { source, type, cursor }, { signal });
    const docs = [...earlier, ...page.documents];
    display(0, page.next_cursor ? `The first ${docs.length} documents` : count(docs.length, "document"), ...showDocuments(docs),
      docs.length === 0 && (source || type ? empty("No document fits these filters.") : empty("Nothing is indexed yet. Run ", make("code", {}, "anole ingest PATH"), ".")),
      page.next_cursor !== undefined && more("Show more", () => browse(docs, page.next_cursor).then(() => focusAfter(docs.length))));
    display(1, "", empty("Type a question to compare two strategies."));
  });
}

function search(limit = 12) {
  return latest(async (signal) => {
    const v = values();
    const strategies = [v, { ...v, mode: v.mode2, reranker: v.reranker2 }].slice(0, v.compare ? 2 : 1);
    const replies = await Promise.all(strategies.map((s) => ask("search", { ...s, limit: String(limit) }, { method: "POST", body: picture, signal })));
    replies.forEach((found, i) => {
      const ran = found.search_mode + (found.reranking_strategy === "disabled" ? "" : ` + ${found.reranking_strategy}`);
      display(i, `${count(found.results.length, "result")} · ${Math.ceil(found.search_time_ms)} ms · ${ran}`,
        ...found.warnings.map(notice), ...showHits(found.results, replies[1 - i]?.results),
        found.results.length === 0 && empty("Nothing was found. Try other words, or fewer filters."),
        found.results.length === limit && limit < 300 && more("Show more", () => search(limit * 3).then(() => focusAfter(limit))));
    });
  });
}

function update() {
  clearTimeout(timer);
  const v = values();
  columns[1].hidden = !v.compare;
  // The fragment makes a search a link, and never reaches a server's log.
  history.replaceState(null, "", `#${new URLSearchParams(Object.entries(v).filter(([name, value]) => value && (v.compare || !name.endsWith("2"))))}`);
  return asking() ? search() : browse();
}

function restore() {
  for (const [name, value] of new URLSearchParams(location.hash.slice(1))) {
    const field = form.elements.namedItem(name);
    if (field instanceof HTMLInputElement && field.type === "checkbox") field.checked = true;
    else if (field instanceof HTMLInputElement || field instanceof HTMLSelectElement) field.value = value;
  }
  update();
}

/** @param {string} selector @param {string[]} names */
function offer(selector, names) {
  const select = find(selector, HTMLSelectElement);
  select.append(...names.filter((name) => ![...select.options].some((o) => o.value === name)).map((name) => new Option(name, name)));
}

form.oninput = () => {
  clearTimeout(timer);
  timer = setTimeout(update, 90);
};
form.onsubmit = (event) => event.preventDefault();
window.onhashchange = restore;

document.onkeydown = (event) => {
  const { target, key } = event;
  if (isOpen() || event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !(target instanceof HTMLElement)) return;
  const stops = [box, ...form.querySelectorAll("section:not([hidden]) .open")].filter((e) => e instanceof HTMLElement);
  const at = stops.indexOf(target);
  if (key === "/" && !(target instanceof HTMLInputElement && target.type !== "checkbox")) box.select();
  else if (key === "Enter" && target === box) update();
  else if ((key === "ArrowDown" || key === "ArrowUp") && at >= 0) stops[at + (key === "ArrowDown" ? 1 : -1)]?.focus();
  else return;
  event.preventDefault();
};

acceptPictures((chosen) => {
  picture = chosen;
  update();
});

follow((stats, plugins) => {
  offer("#type", Object.keys(stats.content_types));
  for (const name of ["reranker", "reranker2"]) offer(`[name=${name}]`, plugins.filter((p) => p.kind === "reranker").map((p) => p.name));
  find("#choose", HTMLElement).hidden = stats.mode !== "multimodal";
  // Only now do the lists have what a link may name. Later, results must not move under their reader.
  if (!started) restore();
  else if (form.querySelector("#first .empty")) update();
  started = true;
});
