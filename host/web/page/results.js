// This module lays out what a search or a listing has returned.

import * as address from "./address.js";
import { cardOf, rowOf } from "./card.js";
import { count, make, notice } from "./dom.js";
import { indexingFailure, isIndexing } from "./status.js";

/** @import { Address } from "./address.js" */
/** @import { Card, Found, Listing } from "./api.js" */
/** @import { Child } from "./dom.js" */

/** @typedef {{summary: string, content: Child[]}} Column */

const moreHits = 24;
const moreDocuments = 120;

/** @type {Record<string, string>} The words that the menus have for the modes. */
const modeNames = { hybrid: "Hybrid", fulltext: "Keywords", vector: "Meaning" };

/**
 * @param {Found} found
 * @param {Address} search
 * @returns {Column[]}
 */
export function resultsOf(found, search) {
  const weaker = found.weaker ?? [];
  const isEmpty = found.cards.length === 0;
  const otherHits = isEmpty ? "the nearest passages" : "further hits";
  const label = weaker.length > 0 ? "Show more" : `Show ${otherHits}`;
  const content = [
    ...remarksOn(found),
    isEmpty && nothingRelevant(search),
    listOf(found.cards, (card) => cardOf(card)),
    weaker.length > 0 && make("h2", { className: "divider" }, isEmpty ? "The nearest passages" : "Further hits"),
    listOf(weaker, (card) => cardOf(card)),
    found.has_more && moreButton(label, search, moreHits),
  ];
  return [{ summary: summaryOf(found), content }];
}

/**
 * @param {Found[]} sides
 * @param {Address} search
 * @returns {Column[]}
 */
export function comparisonOf(sides, search) {
  return sides.map((side) => ({
    summary: summaryOf(side),
    content: [
      ...remarksOn(side),
      side.cards.length === 0 && empty("Nothing was found."),
      listOf(side.cards, (card) => cardOf(card, standingOf(card, side))),
      side.has_more && moreButton("Show more", search, moreHits),
    ],
  }));
}

/**
 * Says where the other strategy has a hit.
 * @param {Card} card
 * @param {Found} side
 */
function standingOf({ rank, other_rank: otherRank }, side) {
  if (!otherRank) return side.other_depth ? `not in its first ${side.other_depth}` : "only here";
  if (otherRank === rank) return "same rank";
  return `${otherRank > rank ? "▲" : "▼"} ${otherRank} there`;
}

/**
 * @param {Listing} listing
 * @param {Address} search
 * @returns {Column[]}
 */
export function listingOf({ documents, next_cursor: cursor, warnings = [] }, search) {
  const pictures = documents.filter((doc) => doc.contentId);
  const others = documents.filter((doc) => !doc.contentId);
  const content = [
    indexingFailure(),
    ...warnings.map(notice),
    documents.length === 0 && noDocuments(search),
    others.length > 0 && make("ol", { className: "rows" }, ...others.map(rowOf)),
    pictures.length > 0 && make("ol", { className: "hits" }, ...pictures.map(rowOf)),
    cursor !== undefined && moreButton("Show more", search, moreDocuments),
  ];
  let summary = cursor ? `The first ${documents.length} documents` : count(documents.length, "document");
  if (isIndexing()) summary += " so far";
  return [
    { summary, content },
    { summary: "", content: [empty("Type a question to compare two strategies.")] },
  ];
}

/** @param {Address} search */
function noDocuments(search) {
  if (isIndexing()) return empty("Documents appear here as they are indexed.");
  if (address.filterNames.some((name) => search[name])) return empty("No document fits these filters.");
  return empty("Nothing is indexed yet. Run ", make("code", {}, "anole ui PATH"), " with the path of a folder.");
}

/** @param {Address} search */
function nothingRelevant(search) {
  const isFiltered = address.filterNames.some((name) => search[name]);
  const advice = isFiltered ? "Try other words, or clear the filters." : "Try other words.";
  return empty(make("strong", {}, "Nothing relevant was found."), " ", advice);
}

/** @param {Found} found */
function summaryOf(found) {
  const reranker = found.reranking_strategy === "disabled" ? "" : ` + ${found.reranking_strategy}`;
  const strategy = (modeNames[found.search_mode] ?? found.search_mode) + reranker;
  return [count(found.cards.length, "result"), `${Math.ceil(found.search_time_ms)} ms`, strategy].join(" · ");
}

/**
 * Returns what a person should know before reading the hits.
 * @param {Found} found
 */
function remarksOn({ warnings, corrections = [], expansions = [], unread = [] }) {
  const remark = (/** @type {string} */ text) => make("p", { className: "remark" }, text);
  return [
    indexingFailure(),
    isIndexing() && remark("Indexing is under way, so there may be more to find soon."),
    ...corrections.map(({ word, replacement }) => remark(`Searched for “${replacement}”, not “${word}”.`)),
    ...expansions.map((wording) => remark(`Also searched for “${wording}”.`)),
    ...warnings.map(notice),
    ...unread.map(({ source, reason }) => notice(`${source} may have the answer, but is not indexed: ${reason}`)),
  ];
}

/**
 * @param {Card[]} cards
 * @param {(card: Card) => HTMLElement} itemOf
 */
function listOf(cards, itemOf) {
  return cards.length > 0 && make("ol", { className: "hits" }, ...cards.map(itemOf));
}

/** @param {...Child} words */
function empty(...words) {
  return make("p", { className: "empty" }, ...words);
}

/**
 * @param {string} label
 * @param {Address} search
 * @param {number} step
 */
function moreButton(label, search, step) {
  const more = String((Number(search.more) || 0) + step);
  const onclick = () => address.replace(address.hrefOf({ ...search, more }));
  return make("button", { type: "button", className: "more", onclick }, label);
}
