// This module has the server's routes, and the shapes of their replies. Package web writes them.

/**
 * @typedef {{doc_id: string, title: string, source: string, date: string, content_type: string,
 *   contentId?: string}} Doc A picture has a contentId.
 * @typedef {{tag?: string, text?: string, class?: string, children?: Tree[], number?: number, focus?: boolean,
 *   last_page?: number, url?: string, document?: Doc, heading?: string}} Tree An element or, without a tag, a text.
 * @typedef {{text: string, part: string, value: number}} Reason
 * @typedef {{rank: number, score: number, citation: string, document: Doc, database?: string,
 *   headings: string[] | null, stale?: string, also?: string[], chunks: string, checksum?: string, nodes: Tree[],
 *   page?: number, verdict: string, reasons: Reason[], other_rank?: number, has_original: boolean}} Card
 * @typedef {{cards: Card[], weaker: Card[] | null, has_more: boolean, other_depth?: number, search_mode: string,
 *   reranking_strategy: string, search_time_ms: number, warnings: string[], expansions?: string[],
 *   corrections?: {word: string, replacement: string}[], unread?: {source: string, reason: string}[]}} Found
 * @typedef {Doc & {stale?: string, database?: string}} Listed
 * @typedef {{documents: Listed[], next_cursor?: string, warnings?: string[]}} Listing
 * @typedef {{heading: string, level: number, citation: string}} Section
 * @typedef {{nodes: Tree[] | null, first: number, last: number, passage?: string, headings?: string[],
 *   has_changed: boolean, has_original: boolean}} Stretch
 * @typedef {Doc & Stretch & {chunks: number, stale?: string, outline?: Section[], metadata: Record<string, unknown>,
 *   links?: string[], backlinks?: string[]}} Reading
 * @typedef {{state: string, task?: string, done: number, total: number}} Job
 * @typedef {{name: string, kind: string, runtime: string, description: string, selected: boolean,
 *   trusted: boolean}} Plugin
 * @typedef {{database: string, revision: string, mode: string, model: string, total_documents: number,
 *   total_chunks: number, embedded_chunks: number, paths: string[], content_types: Record<string, number>,
 *   skipped_files: Record<string, number>, failed_files: Record<string, number>, jobs: Job[], warnings: string[],
 *   plugins: Plugin[]}} Database
 * @typedef {{state: string, task?: string, done: number, total: number, failure?: string,
 *   warnings?: string[]}} Indexing
 * @typedef {{databases: Database[], indexing: Indexing}} Status
 * @typedef {{files?: {source: string, reason: string, remedy: string}[], total: number}} UnreadFiles
 * @typedef {{value: string, documents: number}} Facet
 * @typedef {{search: Found, compare: Found[], document: Reading, stretch: Stretch, documents: Listing, status: Status,
 *   facets: {folders: Facet[], conditions: Facet[]}[],
 *   unread: {failed: UnreadFiles, skipped: UnreadFiles, withheld: boolean}}} Routes
 */

/** The server could not be reached, so the same request may work later. */
export class Unreachable extends Error {}

/**
 * @template {keyof Routes} R
 * @param {R} route
 * @param {Record<string, string>} parameters
 * @param {RequestInit} options
 * @returns {Promise<Routes[R]>}
 */
export async function ask(route, parameters = {}, options = {}) {
  const response = await fetch(urlOf(route, parameters), options).catch(() => {
    throw new Unreachable("anole ui does not answer. Is it still running?");
  });
  const reply = await response.json().catch(() => {
    throw new Unreachable(`The server answered ${response.status} ${response.statusText}.`);
  });
  if (response.ok) return reply;
  const message = `${reply.message}. ${reply.resolution.action}`;
  throw response.status === 503 ? new Unreachable(message) : new Error(message);
}

/**
 * Unlike the page's own URL, the result never has a password in it, which fetch would refuse.
 * @param {string} route
 * @param {Record<string, string>} parameters
 */
function urlOf(route, parameters) {
  return new URL(`api/${route}?${new URLSearchParams(parameters)}`, location.origin + location.pathname).href;
}

/**
 * @param {Doc} doc
 * @param {string} db
 */
export function pictureOf(doc, db = "") {
  return urlOf("picture", { doc: doc.doc_id, db, hash: doc.contentId ?? "" });
}

/**
 * Returns the URL that opens a PDF's file at a page. One that came from a site is opened there.
 * @param {Doc} doc
 * @param {number} page
 * @param {string} db
 */
export function originalOf(doc, page, db = "") {
  const file = /^https?:\/\//.test(doc.source) ? doc.source : urlOf("original", { doc: doc.doc_id, db });
  return `${file}#page=${page}`;
}
