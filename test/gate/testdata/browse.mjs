// Uses a report as a person would. usage: browse.mjs PLAYWRIGHT AXE CHROMIUM REPORT CLASS
// CLASS is in some findings and not in others.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [playwright, axe, executablePath, report, className] = process.argv.slice(2);
const { chromium } = await import(pathToFileURL(`${playwright}/index.mjs`).href);
const browser = await chromium.launch({ executablePath });
const url = pathToFileURL(report).href;

try {
  const backgrounds = new Set();
  for (const colorScheme of ["light", "dark"]) {
    const page = await browser.newPage({ colorScheme, offline: true, viewport: { width: 1280, height: 800 } });
    /** @type {string[]} */
    const surprises = [];
    page.on("request", (request) => request.url() === url || surprises.push(request.url()));
    for (const event of ["console", "pageerror", "dialog"]) {
      page.on(event, (what) => surprises.push(`${event}: ${what.text?.() ?? what}`));
    }
    await page.goto(url);
    const shown = () => page.locator(".finding:not([hidden])").count();
    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    const total = await shown();
    backgrounds.add(await background());

    await page.keyboard.press("/");
    await page.keyboard.insertText(className);
    assert.ok((await shown()) > 0 && (await shown()) < total, "a search narrows the findings");
    await page.keyboard.press("Escape");
    assert.equal(await shown(), total, "Escape shows all");

    await page.keyboard.press("Tab"); // the rule
    await page.keyboard.press("Tab"); // the worst severity
    const group = await page.evaluate("document.activeElement.value");
    await page.keyboard.press("Space");
    assert.equal(await shown(), total - (await page.locator(`.finding.${group}`).count()), "a severity can be hidden");
    await page.keyboard.press("Escape");

    await page.selectOption("#rule", "duplicate-class");
    assert.equal(await shown(), await page.locator("[data-rule=duplicate-class]").count(), "a rule can be chosen");
    await page.getByRole("button", { name: "Show all" }).press("Enter");
    assert.equal(await shown(), total, "the button shows all");

    const source = page.locator("a.source").last();
    await source.press("Enter");
    assert.equal(await shown(), Number(await source.locator(".count").textContent()), "a source shows its findings");
    await page.keyboard.press("Escape");

    const last = page.locator(".finding").last();
    await last.locator("summary").first().press("Enter");
    assert.ok(await last.locator("dl").isVisible(), "a finding opens");
    assert.ok((await page.locator("a.arc").count()) > 0, "the diagram has conflicts");

    await page.setViewportSize({ width: 380, height: 700 });
    assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "it fits a phone");
    assert.deepEqual(surprises, []);

    await page.evaluate(readFileSync(`${axe}/axe.min.js`, "utf8"));
    const { violations } = await page.evaluate("axe.run({ runOnly: ['wcag2a', 'wcag2aa'], preload: false })");
    assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);

    const before = await background();
    await page.locator("#theme").press("Enter");
    assert.notEqual(await background(), before, "the theme switches");
  }
  assert.equal(backgrounds.size, 2, "light and dark differ");

  const plain = await browser.newPage({ javaScriptEnabled: false });
  await plain.goto(url);
  assert.ok(await plain.locator(".finding dl").first().isVisible(), "it reads without its script");
} finally {
  await browser.close();
}
