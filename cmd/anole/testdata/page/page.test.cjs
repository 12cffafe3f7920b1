// Uses the page of anole ui as a person would. The working folder has the sample documents and two pictures in docs,
// and the settings in anole.toml.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { after, before, test } = require("node:test");

const { longName, write, writeAll } = require("./folder.cjs");
const { inTab, startBrowser, startServer } = require("./harness.cjs");

const serverArguments = ["docs", "--config", "anole.toml"];
const phone = { width: 390, height: 800 };
let server;
let browser;

const check = (name, use) => test(name, () => inTab(browser, server.url, use));
const isInSight = (y) => y > 0 && y < 600;

before(async () => {
  writeAll(".");
  [server, browser] = await Promise.all([startServer(serverArguments), startBrowser()]);
});

after(async () => {
  await browser?.close();
  await server?.stop();
});

check("the folder is indexed, and the list fills by itself", async ({ page, go, sees, lacks }) => {
  page.setDefaultTimeout(600_000);
  await go();
  await sees(".rows", "docs/lease.pdf");
  await sees("#status", "1 failed");
  await lacks("#status", "Indexing");
});

check("Markdown is rendered, its HTML is not, and its links work", async ({ page, go, sees, texts, top }) => {
  await go("#q=sourdough");
  await sees(".passage strong", "starter");
  await sees(".passage mark", "Sourdough");
  await sees(".hit time", "2021");
  await page.getByRole("link", { name: "Kitchen", exact: true }).click();
  await sees("article .cited mark", "Sourdough");
  await sees("article p", "starter & time");
  await sees("article pre", "<script>");
  assert.deepEqual(await texts("article td"), ["Rye", "12"]);
  assert.equal(await page.title(), "Kitchen · anole");
  assert.equal(await page.getByRole("link", { name: "a trap" }).count(), 0);
  assert.equal(await page.getByRole("link", { name: "the mill" }).getAttribute("href"), "https://example.org/mill");
  await page.waitForFunction(() => document.querySelector("article img[alt='the tall one']").naturalWidth > 0);
  await sees("article .picture", "a loaf");
  assert.equal(await page.getByRole("link", { name: "a badge" }).getAttribute("href"), "https://example.org/mill");
  await sees("article li[value='0'] sup", "1");

  await page.getByRole("link", { name: "how bad it is" }).click();
  await sees("article .focus", "Severity");
  assert(isInSight(await top(page.locator("article .focus"))));
  await page.goBack();
  await page.getByRole("link", { name: "Backups", exact: true }).click();
  await sees("#reader header", "docs/operations/backups.md");
  await sees("article aside", "docs/kitchen.md");
});

check("plain text stays text, and marks fall right after wide characters", async ({ page, go, sees }) => {
  await go("#q=quokka");
  await sees(".hit mark", /^quokka$/);
  await page.getByRole("link", { name: "docs/<b>.txt" }).first().click();
  await sees("article .cited", "<img src=x");
  assert.equal(await page.title(), "<b> · anole");
});

check("a sheet is a table, with the rows' own numbers", async ({ page, go, sees, texts }) => {
  await go("#q=mallet");
  await sees(".passage td mark", "Mallet");
  await page.locator(".hit .open").first().click();
  await sees("article td", "Mallet");
  const rows = (await texts("article tr")).map((row) => row.split("\t").join("|"));
  const expected = ["3|Item|Price|Note", "4|Glue|3.50|sticky: very", "5|Nails|1.20|", "7|Mallet|12.00|beech"];
  assert.deepEqual(rows.slice(-4), expected);
});

check("code has its line numbers and its symbol", async ({ page, go, sees }) => {
  await go("#q=Reconcile");
  await sees(".hit h3", "Book › Reconcile");
  await sees(".passage [data-line='7']", "func (b *Book) Reconcile");
  await page.locator(".hit summary").first().click();
  await sees(".reasons li:first-child", "It defines the name that you typed.");
  await page.locator(".hit .open").first().click();
  await sees("article .cited[data-line='8']", "b.open = false");
  await sees("article [data-line='1']:not(.cited)", "package ledger");
  await sees("#reader header", "Book › Reconcile");
});

check("a PDF is read by page, and opens at one", async ({ page, go, sees, texts }) => {
  await go("#q=alpaca");
  await page.locator(".hit .open", { hasText: "lease" }).click();
  await sees("article section:nth-child(2) .cited", "2 * 3 * 4");
  assert.deepEqual(await texts("article .page span"), ["Page 1", "Page 2", "Page 3"]);
  const href = await page.locator("article a", { hasText: "Open the PDF at page 2" }).getAttribute("href");
  assert.match(href, /#page=2$/);
  const original = await page.request.get(href);
  assert.equal(original.headers()["content-type"], "application/pdf");
  assert.deepEqual(await original.body(), fs.readFileSync("docs/lease.pdf"));
  assert.equal((await page.request.get(href.replace("lease.pdf", "kitchen.md"))).status(), 404);
});

check("reading a long document goes on, and its outline leads through it", async ({ page, go, sees, top }) => {
  await go("#q=wombat");
  await page.locator(".hit .open").first().click();
  await sees("article .cited mark", "wombat");
  assert(isInSight(await top(page.locator("article .cited mark"))));

  for (const [label, edge] of [["Show later text", -1], ["Show earlier text", 0]]) {
    const button = page.getByRole("button", { name: label });
    await button.scrollIntoViewIfNeeded();
    const headings = await page.locator("article h2").count();
    const beside = await page.locator("article h2").nth(edge).elementHandle();
    const y = await top(beside);
    await button.click();
    await page.locator("article h2").nth(headings).waitFor();
    assert(Math.abs((await top(beside)) - y) < 2, `${label} moved the text`);
  }
  const chapters = await page.locator("article h2").allInnerTexts();
  const first = Number(chapters[0].split(" ")[1]);
  assert.deepEqual(chapters, chapters.map((_, i) => `Chapter ${first + i}`));

  await page.locator(".outline a", { hasText: /^Chapter 3$/ }).click();
  await sees("article .focus", /^Chapter 3$/);
  assert(isInSight(await top(page.locator("article .focus"))));
  await page.locator(".outline a", { hasText: /^Chapter 99$/ }).click();
  await sees("article .cited mark", "wombat");
});

check("a failure to add text goes away, and Forward returns to the place", async ({ page, go, sees, lacks }) => {
  await go();
  await page.getByRole("link", { name: "docs/book.md" }).click();
  await sees("article h2", "Chapter 1");
  await page.route("**/api/stretch?*", (route) => route.abort(), { times: 1 });
  await page.getByRole("button", { name: "Show later text" }).click();
  await sees("article .notice", "does not answer");
  await page.getByRole("button", { name: "Show later text" }).click();
  await lacks("article .notice");

  await page.evaluate(() => scrollTo(0, 3000));
  await page.waitForFunction(() => history.state?.scroll === 3000);
  await page.goBack();
  await sees(".rows");
  await page.goForward();
  await page.waitForFunction(() => scrollY === 3000);
});

check("text that is pasted with a picture of itself stays text", async ({ page, go }) => {
  await go();
  const isLeftToTheBrowser = await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "quokka");
    clipboardData.items.add(new File([""], "image.png"));
    return document.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
  });
  assert(isLeftToTheBrowser);
});

check("every search and document has an entry in the history, and a title", async ({ page, go, sees }) => {
  await go();
  await page.locator("#q").pressSequentially("quokka");
  await sees(".hit mark", "quokka");
  await page.fill("#q", "sourdough");
  await page.locator(".hit .open", { hasText: "Kitchen" }).click();
  await sees("article", "Sourdough");
  await page.goBack();
  await sees(".hit mark", "Sourdough");
  assert.equal(await page.title(), "sourdough · anole");
  await page.goBack();
  await sees(".hit mark", "quokka");
  assert.equal(await page.inputValue("#q"), "quokka");
  await page.goForward();
  await page.goForward();
  await page.reload();
  await sees("article .cited", "Sourdough");
});

check("typing in the middle of a question makes one entry in the history", async ({ page, go, sees }) => {
  await go("#q=qa");
  await sees("#first [role=status]", "result");
  await page.locator("#q").evaluate((box) => {
    box.focus();
    box.setSelectionRange(1, 1);
  });
  await page.keyboard.type("uokk");
  await sees(".hit mark", "quokka");
  await page.goBack();
  await page.waitForFunction(() => document.querySelector("#q").value === "qa");
});

check("the address alone decides the filters", async ({ page, go, sees }) => {
  await go("#q=sourdough&type=pdf&where=team%3Ddev&compare=on");
  await sees("#second");
  await go("#q=sourdough");
  await sees(".hit mark", "Sourdough");
  assert.equal(await page.getByLabel("Where").inputValue(), "");
  assert.equal(await page.getByLabel("Type").inputValue(), "");
  assert(!(await page.getByLabel("Compare").isChecked()));
});

check("filters apply to the list, offer what exists, and can be cleared", async ({ page, go, sees, texts }) => {
  await go();
  await page.getByLabel("Where").fill("team");
  await sees(".notice", "is not a filter");
  await page.getByLabel("Where").fill("author=Lind, Ana, team=ops");
  await sees("#first [role=status]", /^1 document/);
  assert.deepEqual(await texts(".rows .open"), ["Kitchen"]);
  await page.getByLabel("Where").fill("");
  await page.locator(`#conditions [value='author="Lind, Ana"']`).waitFor({ state: "attached" });
  await page.locator("#folders [value='docs/operations']").waitFor({ state: "attached" });
  await page.getByLabel("Type").selectOption("csv");
  await sees("#first [role=status]", /^1 document/);
  await page.getByRole("link", { name: "Clear filters" }).click();
  await sees(".rows", "docs/onboarding.md");
  await page.getByLabel("Before").fill("2021");
  await sees("#first [role=status]", /^1 document/);
});

check("a slow search shows, and keys wait for its hits", async ({ page, go, sees }) => {
  await go("#q=quokka");
  await sees(".hit mark", "quokka");
  const { promise: released, resolve: release } = Promise.withResolvers();
  await page.route("**/api/search*", (route) => released.then(() => route.continue()));
  await page.fill("#q", "sourdough");
  await sees("#first [role=status]", "Searching");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  release();
  await sees("#reader h2", "Kitchen");
  await page.keyboard.press("Escape");
  await sees(".hit .open:focus", "Kitchen");
  await page.keyboard.press("/");
  await sees("#q:focus");
});

check("weak hits are folded, and the page says what it could not find", async ({ page, go, sees, lacks }) => {
  await go("#q=rotate the signing keys");
  await sees(".hit:first-child", "Rotating the signing keys");
  const strong = await page.locator(".hit").count();
  await page.getByRole("button", { name: "Show further hits" }).click();
  await page.locator(".hit").nth(strong).waitFor();

  await go("#q=armadillo&mode=fulltext");
  await sees(".empty", "Nothing relevant was found.");
  await sees(".notice", "docs/armadillo.xyz may have the answer");
  await lacks(".notice", "top_k");
  await go("#q=sourdouhg");
  await sees(".remark", /Searched for “sourdough”, not “sourdouhg”/);
});

check("any hit leads to more like it", async ({ page, go, sees, lacks }) => {
  await go("#q=rotate the signing keys");
  await page.getByRole("link", { name: "More like this" }).first().click();
  await sees("#example", "Like docs/operations/secrets.md:");
  await lacks("#first [role=status]", "Searching");
  await lacks(".notice");
  await page.getByRole("button", { name: /^Show/ }).click();
  await sees(".hit");
  await lacks(".hit .where", "secrets.md");
});

check("a comparison has true ranks, in order, side by side", async ({ page, go, sees, texts, top }) => {
  await go("#q=what happens when the queue is down&compare=on");
  await sees("#second [role=status]", /Keywords/);
  const ranks = await texts("#first .rank");
  assert.deepEqual(ranks, ranks.map((_, i) => `${i + 1}.`));
  const claimed = await texts("#second .moved");
  const hrefs = (side) => page.locator(`${side} .open`).evaluateAll((links) => links.map((link) => link.hash));
  const inSecond = await hrefs("#second");
  await go("#q=what happens when the queue is down&compare=on&more=88");
  await page.locator("#first .hit").nth(20).waitFor();
  const inFirst = (await hrefs("#first")).map((href) => href.replace("&more=88", ""));
  const expected = inSecond.map((href, i) => {
    const there = inFirst.indexOf(href);
    if (there < 0) return "not in its first 100";
    return there === i ? "same rank" : `${there > i ? "▲" : "▼"} ${there + 1} there`;
  });
  assert.deepEqual(claimed, expected);
  assert(inSecond.some((href) => inFirst.indexOf(href) >= ranks.length), "no hit lay further down");

  await page.setViewportSize(phone);
  assert.equal(await top(page.locator("#second")), await top(page.locator("#first")));
});

check("a search by picture survives a reload", async ({ page, go, sees }) => {
  await go();
  await sees("#choose");
  await page.setInputFiles("#file", "docs/tall.png");
  await sees("#first .tile:first-child:has(.score)", "docs/tall.png");
  await page.reload();
  await sees("#first .tile:first-child:has(.score)", "docs/tall.png");
  await page.getByRole("link", { name: "More like this" }).first().click();
  await sees("#example", "Like docs/tall.png");
  await go("#picture=elsewhere");
  await sees(".notice", "Drop or choose the picture again");
});

check("failed and skipped files have a cause and a remedy, on a phone too", async ({ page, go, sees }) => {
  await page.setViewportSize(phone);
  await go();
  await page.locator("#status").click();
  const failed = page.locator("#database .rows > li", { hasText: longName });
  const cause = await failed.locator("p").first().boundingBox();
  assert(cause.width > 250 && cause.x + cause.width < phone.width);
  assert.match(await failed.locator(".remedy").innerText(), /ingest it again/);
  await sees("#database .rows > li", /armadillo.xyz.*No loader.*install a loader/);
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

check("the list, the hits and the reader follow the folder", async ({ page, go, sees, lacks }) => {
  await go();
  await sees(".rows", "docs/onboarding.md");
  write(".", "docs/new.md", "# Fresh\n\nA numbat arrives.\n");
  await sees(".rows", "docs/new.md");
  await page.fill("#q", "numbat");
  await page.locator(".hit .open", { hasText: "Fresh" }).click();
  await sees("article .cited", "arrives");
  write(".", "docs/new.md", "# Fresh\n\nA numbat leaves.\n");
  await sees("article", "A numbat leaves.");
  await sees("article .notice", "has changed");
  await page.goBack();
  await sees(".passage", "leaves");
  fs.rmSync("docs/new.md");
  await lacks(".passage", "numbat");

  await go("#q=alpaca");
  await sees(".passage", "alpaca");
  write(".", "docs/lease.pdf", "%PDF-1.4 and cut short");
  await sees(".hit .notice", "May be out of date");
});

check("the page comes back after the server has", async ({ page, go, sees, lacks }) => {
  await go();
  await sees(".rows");
  await server.stop();
  await page.fill("#q", "quokka");
  await sees(".notice", "does not answer");
  await sees("#status", "does not answer");
  server = await startServer(serverArguments, new URL(server.url).host);
  await sees(".hit mark", "quokka");
  await lacks("#status", "does not answer");
});

test("a model that has never loaded is shown as such", async () => {
  write(".", "other/note.md", "A bilby.");
  process.env.HF_HUB_OFFLINE = "1";
  const other = await startServer(["other", "--db", "other.anole", "--model", "example/absent"]);
  try {
    await inTab(browser, other.url, async ({ go, sees }) => {
      await go("#view=database");
      await sees("#status", "model not loaded");
      await sees(".figures", "example/absent (never loaded)");
      await sees(".notice", "HF_HUB_OFFLINE forbids downloads");
    });
  } finally {
    await other.stop();
  }
});
