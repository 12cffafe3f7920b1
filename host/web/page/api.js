/**
 * @typedef {{doc_id: string, title: string, source: string, contentId?: string}} Doc
 * @typedef {{rank: number, score: number, citation: string, document: Doc, chunk: number, headings: string[],
 *   pieces: string[], stale?: string, explain?: Record<string, number>}} Hit Every second piece matches the query.
 * @typedef {{results: Hit[], warnings: string[], search_time_ms: number, search_mode: string, reranking_strategy: string}} Found
 * @typedef {Doc & {chunks: number, citation: string, pieces: string[], metadata: Record<string, unknown>, links?: string[], backlinks?: string[]}} Reading
 * @typedef {{state: string, task?: string, done: number, total: number}} Job
 * @typedef {{database: string, mode: string, model: string, reranking_strategy: string, total_documents: number, total_chunks: number,
 *   embedded_chunks: number, paths: string[], content_types: Record<string, number>, skipped_files: Record<string, number>,
 *   failed_files: Record<string, number>, jobs: Job[], warnings: string[]}} Stats
 * @typedef {{name: string, kind: string, version: string, runtime: string, description: string, selected: boolean, installed: boolean, trusted: boolean}} Plugin
 * @typedef {{search: Found, document: Reading, documents: {documents: Doc[], next_cursor?: string},
 *   database: {stats: Stats, plugins: Plugin[]}, failures: {source: string, reason: string}[]}} Routes
 */

/**
 * @template {keyof Routes} R
 * @param {R} route
 * @param {Record<string, string>} parameters
 * @param {RequestInit} options
 * @returns {Promise<Routes[R]>}
 */
export async function ask(route, parameters = {}, options = {}) {
  // Unlike the document's own URL, this one never has a password in it, which fetch would refuse.
  const url = new URL(`api/${route}?${new URLSearchParams(parameters)}`, location.origin + location.pathname);
  const response = await fetch(url, options).catch(() => {
    throw new Error("anole ui does not answer. Is it still running?");
  });
  const reply = await response.json().catch(() => {
    throw new Error(`The server answered ${response.status} ${response.statusText}.`);
  });
  if (!response.ok) throw new Error(`${reply.message}. ${reply.resolution.action}`);
  return reply;
}

/** @param {Doc} doc */
export function pictureOf(doc) {
  return `api/picture?${new URLSearchParams({ id: doc.doc_id, hash: doc.contentId ?? "" })}`;
}
