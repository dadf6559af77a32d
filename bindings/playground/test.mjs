// usage: node test.mjs CHROMIUM PAGE [FOLDER]      FOLDER gets pictures. It needs playwright-core.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, file, pictures] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
after(() => browser.close());

async function open(device = { viewport: { width: 1100, height: 720 } }) {
  const page = await browser.newPage(device);
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(pathToFileURL(file).href);
  await page.waitForSelector("td.route");
  return page;
}
const tiles = async (page) => (await page.locator("td").allTextContents()).join(" ");
const places = (page, kind) => page.$$eval("td", (all, kind) => all.flatMap((tile, at) => (tile.matches(kind) ? [at] : [])), kind);

test("a pasted map, its needs and a knight's reach", async () => {
  const page = await open();
  await page.fill("#text", "dungeon = [[-2,-3,3],[-5,-10,1],[0,30,-5]]");
  assert.equal(await page.textContent("#answer"), "He needs 7 HP.");
  assert.deepEqual(await places(page, ".route"), [0, 1, 2, 5, 8]);
  await page.getByLabel("HP needed").check();
  assert.equal(await tiles(page), "7 5 2 6 11 5 1 1 6");
  await page.focus("#start");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await tiles(page), "4 1 4 × × 5   ×");
  assert.equal(await page.textContent("#fate"), "He does not get through.");
  await page.fill("#cap", "6");
  assert.match(await page.textContent("#answer"), /cap is too low.*7 HP/);
});

test("painting by mouse and by keyboard", async () => {
  const page = await open();
  await page.fill("#text", "0 0 0\n0 0 0");
  await page.locator("td").nth(1).dragTo(page.locator("td").nth(4));
  assert.equal(await page.textContent("#answer"), "He needs 10 HP.");
  await page.getByLabel("Cells").focus();
  for (const key of ["Tab", "ArrowUp", "w", "ArrowDown", "w"]) await page.keyboard.press(key);
  assert.deepEqual(await places(page, ".wall"), [1, 4]);
  assert.match(await page.textContent("#answer"), /walls block/);
});

test("pasted text stays text", async () => {
  const page = await open();
  await page.fill("#text", "<img/src=x/onerror=close()> 1");
  assert.match(await page.textContent("#problem"), /^"<img/);
  assert.equal(await page.locator("img").count(), 0);
  await page.fill("#text", "1 2\n3");
  assert.match(await page.textContent("#problem"), /Row 2/);
});

test("a phone", async () => {
  const page = await open({ viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 375));
  await page.getByLabel("Wall", { exact: true }).tap();
  await page.locator("td").first().tap();
  assert.match(await page.textContent("#answer"), /No route/);
  await page.getByText("New map").tap();
  if (pictures) await page.screenshot({ path: `${pictures}/phone.png`, fullPage: true });
});

if (pictures) {
  test("pictures", async () => {
    const page = await open();
    await page.screenshot({ path: `${pictures}/playground.png` });
    await page.focus("#start");
    for (const _ of [1, 2, 3]) await page.keyboard.press("ArrowRight");
    assert.ok((await places(page, ".dies")).length > 0);
    await page.screenshot({ path: `${pictures}/reach.png` });
  });
}
