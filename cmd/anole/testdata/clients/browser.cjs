// Uses the page of anole ui as a person would. Arguments: Chromium's path, and the page's URL.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { chromium } = require("playwright-core");

const [executablePath, url] = process.argv.slice(2);

async function use(page) {
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("request", (request) => request.url().includes(url) || troubles.push(request.url()));
  const sees = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  const focused = () => page.evaluate(() => document.activeElement.id || document.activeElement.textContent);

  await page.goto(url);
  await sees(".rows", "docs/onboarding.md");

  // By keyboard alone.
  await page.keyboard.type("wombat");
  await sees(".hit mark", "wombat");
  await page.keyboard.press("Enter");
  await page.waitForLoadState("networkidle");
  await page.keyboard.press("ArrowDown");
  const citation = await focused();
  assert.match(citation, /^docs\/long.txt:\d+-12001$/);
  await page.keyboard.press("Enter");
  await sees("#sheet .cited mark", "wombat");
  const { y } = await page.locator("#sheet .cited").boundingBox();
  assert(y > 0 && y < 700, `the hit is out of sight, at ${y}`);
  await sees("#sheet button", "Show earlier text");
  await page.keyboard.press("Escape");
  assert.equal(await focused(), citation);
  await page.keyboard.press("/");
  assert.equal(await focused(), "q");

  // Text stays text, and marks fall right after characters of several bytes.
  await page.keyboard.type("quokka");
  await sees(".hit mark", /^quokka$/);
  await sees(".passage", "<script>");
  await page.getByRole("button", { name: "docs/<b>.txt" }).first().click();
  await sees("#sheet .text", "<img src=x");
  assert.equal(await page.title(), "anole");
  await page.keyboard.press("Escape");

  await page.fill("#q", "keys");
  await page.getByLabel("Where").fill("team");
  await sees(".notice", "is not a filter");
  await page.getByLabel("Where").fill("team=ops");
  await sees("#first [role=status]", /^1 result/);
  await page.getByLabel("Where").fill("");
  await page.getByLabel("Compare").check();
  await page.getByLabel("Second reranker").selectOption("metadata");
  await sees("#second [role=status]", "fulltext + metadata");
  await sees("#first .parts dt", "cosine");
  await page.reload();
  await sees("#second [role=status]", "fulltext + metadata");
  await page.getByLabel("Compare").uncheck();

  await page.fill("#q", "");
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], "a.png"));
    return data;
  }, [...fs.readFileSync("docs/tall.png")]);
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await sees("#first .grid li:first-child:has(.score)", "docs/tall.png");
  await page.waitForFunction(() => document.querySelector(".grid img").naturalWidth > 0);

  await page.getByRole("button", { name: "1 failed" }).click();
  await sees("#sheet td", "docs/broken.pdf");
  await sees("#sheet td", "structure");
  await sees("#sheet label", "have vectors");

  const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  assert.deepEqual(troubles, []);
}

(async () => {
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  try {
    await use(await browser.newPage({ httpCredentials: { username: "any", password: process.env.ANOLE_TOKEN } }));
  } finally {
    await browser.close();
  }
})();
