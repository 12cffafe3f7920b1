// Starts anole ui and a browser for the page's tests. The variables ANOLE and CHROMIUM have their paths.
const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { createInterface } = require("node:readline");
const { chromium } = require("playwright-core");

/** Resolves once the server listens. */
async function startServer(args, address = ":0") {
  const child = spawn(process.env.ANOLE, ["ui", ...args, "--http", address], { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill("SIGINT");
    assert.deepEqual(await exited, [0, null]);
  };
  const said = [];
  for await (const line of createInterface(child.stderr)) {
    const url = /^Listening on (.*)/.exec(line)?.[1];
    if (url) {
      child.stderr.resume();
      return { url, stop };
    }
    said.push(line);
  }
  throw new Error(`anole ui did not listen: ${said.join("\n")}`);
}

function startBrowser() {
  return chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}

/** Runs a test in a tab of its own. It fails if the page throws, or asks anything of another host. */
async function inTab(browser, url, use) {
  const page = await browser.newPage({ httpCredentials: { username: "any", password: process.env.ANOLE_TOKEN } });
  page.setDefaultTimeout(60_000);
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  await page.route((asked) => !asked.href.startsWith(url), (route) => {
    troubles.push(route.request().url());
    return route.abort();
  });
  const helpers = {
    page,
    go: (fragment = "") => page.goto(url + fragment),
    sees: (selector, hasText) => page.locator(selector, { hasText }).filter({ visible: true }).first().waitFor(),
    lacks: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor({ state: "hidden" }),
    texts: (selector) => page.locator(selector).allInnerTexts(),
    top: async (locator) => (await locator.boundingBox()).y,
  };
  try {
    await use(helpers);
    assert.deepEqual(troubles, []);
  } finally {
    await page.context().close();
  }
}

module.exports = { inTab, startBrowser, startServer };
