// The user's own files, sound and bad.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { expect, PAGE, sample, test, truehit, unspelled } from "./workbench";

const bytesOf = (name: string) => readFileSync(sample(name));
const COIN = { name: "Coin", rule: ["output hit = chance(0.5)"], trials: 1000 };
const KANCOLLE = {
  "api_start2.json": bytesOf("start2.txt"),
  "enemy.json": bytesOf("tables/enemy.txt"),
  "enemyEquipment.json": bytesOf("tables/enemyEquipment.txt"),
  "ship.json": bytesOf("tables/ship.txt"),
};
const TABLES = ["--master", sample("start2.txt"), "--data", sample("tables")];

test("a rule comes with its parts, before or after its scenario, or pasted", async ({ bench }) => {
  const mean = async () => (await bench.result()).cases[0].outputs.x.exact;
  const part = { "die.rule": "fn die(n) = randint(1, n)\r\n" };
  const rule = { "mine.rule": 'use "parts/die.rule"\ninput n: int = 3\noutput x = die(n)\n' };
  await bench.open();
  await bench.drop({ ...rule, ...part });
  await expect(bench.title).toHaveText("mine");
  expect(await mean()).toBeCloseTo(2, 12);

  await bench.scenario({ name: "Waits", rule: "rules/mine.rule", inputs: { n: 9 } });
  await expect(bench.errors).toContainText("mine.rule");
  await bench.drop(rule);
  await expect(bench.errors).toContainText("die.rule");
  await bench.drop(part);
  expect(await mean()).toBeCloseTo(5, 12);

  await bench.paste("output x = dice(2, 6)");
  await expect(bench.title).toHaveText("pasted");
  expect(await mean()).toBeCloseTo(7, 12);
});

test("a real drag brings a file onto the report, and a folder", async ({ bench, page }, info) => {
  const folder = info.outputPath("pack");
  mkdirSync(join(folder, "parts"), { recursive: true });
  writeFileSync(join(folder, "parts/inner.rule"), "output x = 1");
  writeFileSync(join(folder, ".hidden.rule"), "output x = 2");
  writeFileSync(info.outputPath("single.rule"), "output x = 3");
  const session = await page.context().newCDPSession(page);
  const drag = async (x: number, path: string, ...types: ("dragEnter" | "drop")[]) => {
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of types) {
      await session.send("Input.dispatchDragEvent", { type, x, y: 400, data });
    }
  };
  const [form, report] = [100, 900];
  await bench.open();
  await expect(bench.verdict).toBeVisible();
  // As for a drop that comes before the cover is drawn.
  await page.addStyleTag({ content: ".drop-cover { display: none; }" });
  // The browser finds what lies under the pointer in its last drawing of the page.
  await expect
    .poll(async () => {
      await page.mouse.move(report, 400);
      return bench.report.evaluate((main) => main.ownerDocument.body.matches(":hover"));
    })
    .toBe(true);
  await page.evaluate(() => {
    const note = () => (window["wasCovered"] ||= document.querySelector(".drop-cover") !== null);
    new MutationObserver(note).observe(document.body, { childList: true });
  });
  await drag(report, folder, "dragEnter", "drop");
  await expect(bench.notices).toContainText(/pack.*Choose a folder/s);
  expect(await page.evaluate(() => window["wasCovered"])).toBe(true);
  await drag(report, info.outputPath("single.rule"), "dragEnter", "drop");
  await expect(bench.title).toHaveText("single");

  await drag(form, folder, "dragEnter", "drop");
  await expect(bench.title).toHaveText("inner");
  await expect(bench.notices).toBeEmpty();
});

test("two rules of one name are refused, and neither stands in for the other", async ({
  bench,
}, info) => {
  for (const sides of [6, 20]) {
    const folder = info.outputPath(`v/${sides}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "hit.rule"), `output x = dice(1, ${sides})`);
  }
  await bench.open();
  await bench.choose(
    "Open",
    [6, 20].map((sides) => info.outputPath(`v/${sides}/hit.rule`)),
  );
  await expect(bench.notices).toContainText("the same name and another text");
  await expect(bench.title).toHaveText("Wiki example");
});

test("the page carries the licences of the engine's libraries", () => {
  const page = readFileSync(PAGE, "utf8");
  for (const holder of ["Niels Lohmann", "Victor Zverovich", "Rich Felker"]) {
    expect(page.includes(holder), holder).toBe(true);
  }
});

test("other encodings are read, and a guess is said", async ({ bench }) => {
  const text = (name: string) => JSON.stringify({ ...COIN, name });
  await bench.open();
  await bench.drop({ "a.json": Buffer.from(`\ufeff${text("夜戦 🎲")}`, "utf16le") });
  await expect(bench.title).toHaveText("夜戦 🎲");
  const wide = Uint32Array.from(text("dé 🎲"), (character) => character.codePointAt(0) ?? 0);
  await bench.drop({ "a.json": Buffer.from(wide.buffer) });
  await expect(bench.title).toHaveText("dé 🎲");
  await expect(bench.notices).toBeEmpty();

  // 夜戦のカットイン①, whose last character only Windows' Shift-JIS has.
  const name = Buffer.from("96e990ed82cc834a8362836783438393" + "8740", "hex").toString("latin1");
  await bench.drop({ "a.json": Buffer.from(text("@").replace("@", name), "latin1") });
  await expect(bench.title).toHaveText("夜戦のカットイン①");
  await expect(bench.notices).toContainText("read as Shift_JIS, which is a guess");

  await bench.tab("Files");
  await bench.field("Encoding").fill("shift-jis");
  await bench.drop({ "b.json": Buffer.from(`{\n"name": "${name}\x82"}`, "latin1") });
  await expect(bench.notices).toContainText(/b.json, line 2, column 19.*0x82 is not valid/s);
});

test("a game is listed and imported as on the command line, and from a folder", async ({
  bench,
}, info) => {
  await bench.open();
  await bench.choose("Open", sample("towel.rpg"));
  await expect(bench.report).toContainText("Slime");
  await bench.field("Hero").fill("Bob");
  await bench.done();
  await bench.button("Open as a scenario").click();
  await expect(bench.report).toContainText("Bob #0 vs Slime #1");
  const expected = truehit("import", "ohr", sample("towel.rpg"), "--hero", "Bob");
  expect(unspelled(await bench.scenarioText())).toBe(expected);

  // Each lump has its name, a zero, and its size as two 16-bit words with the high one first.
  const folder = info.outputPath("towel.rpgdir");
  mkdirSync(folder);
  for (let rest = bytesOf("towel.rpg"); rest.length > 0;) {
    const end = rest.indexOf(0);
    const stop = end + 5 + (rest.readUInt16LE(end + 1) << 16) + rest.readUInt16LE(end + 3);
    writeFileSync(join(folder, rest.toString("latin1", 0, end)), rest.subarray(end + 5, stop));
    rest = rest.subarray(stop);
  }
  await bench.tab("Files");
  await bench.choose("Choose a folder", folder);
  await expect(bench.field("Source")).toHaveValue("towel.rpgdir");
  await expect(bench.page.getByText("Imported 6 cases")).toBeVisible();
});

test("a deck asks for its tables, and is imported with them", async ({ bench, page }) => {
  await bench.open();
  await bench.paste(bytesOf("deck.txt").toString());
  await expect(page.getByText("also needs the game's master data")).toBeVisible();
  await bench.drop(KANCOLLE);
  await expect(page.getByText("Skipped 1-3 Carrier")).toBeVisible();
  await bench.field("Enemy").fill("1503,1502");
  await bench.done();
  await bench.button("Open as a scenario").click();
  const { inputs } = JSON.parse(await bench.scenarioText());
  const theirs = truehit(
    "import",
    "kancolle",
    sample("deck.txt"),
    ...TABLES,
    "--enemy",
    "1503,1502",
  );
  expect(inputs).toEqual(JSON.parse(theirs).inputs);
  expect(JSON.stringify(inputs)).toContain("ships");
});

test("battle logs, packed or not, become strikes to fit", async ({ bench }) => {
  await bench.open();
  const logs = {
    "night-export.csv": bytesOf("night-export.csv"),
    "1.json.gz": gzipSync(bytesOf("poi-battle.txt")),
  };
  await bench.drop({ ...KANCOLLE, ...logs });
  await expect(bench.button("Fit these strikes")).toBeEnabled();
  const withoutFiles = (csv: string) => csv.replace(/^[^,]*/gm, "");
  const theirs = truehit(
    "import",
    "kancolle-log",
    sample("night-export.csv"),
    sample("poi-battle.txt"),
    ...TABLES,
  );
  expect(withoutFiles(await bench.download(/strikes/))).toBe(withoutFiles(theirs));
  await bench.button("Fit these strikes").click();
  await expect(bench.report).toContainText("Not refuted by 127 attempts");
});

test("a bad file of each kind gets the engine's message", async ({ bench }) => {
  const packed = gzipSync("hit\n" + "1\n0\n".repeat(50000));
  const damaged = Buffer.from(packed).fill(7, packed.length - 8, packed.length - 4);
  const bad: [Record<string, string | Buffer>, RegExp][] = [
    [{ "a.rule": "output x = 1 +* 2" }, /line 1, column 15.*expected/s],
    [{ "a.json": '{"rule": "wager",\n "inputs": {' }, /a.json, line 2/],
    [{ "b.json": JSON.stringify(COIN), "a.csv": "hit\n1\nperhaps\n" }, /a.csv, line 3.*perhaps/s],
    [{ "cut.csv.gz": packed.subarray(0, 100) }, /cut off before its end/],
    [{ "damaged.csv.gz": damaged }, /corrupt: incorrect data check/],
    [{ "book.xlsx": "PK\x03\x04" }, /Save the sheet as CSV/],
    [{ "old.json": '{"format": 1, "cases": 3}' }, /pinned/],
    [{ "cut.rpg": bytesOf("towel.rpg").subarray(0, 300) }, /cut.rpg/],
    [{ ...KANCOLLE, "deck.json": '{"f1": {"s1": {"id": "x"}}}' }, /deck.json, line 1/],
    [
      { "deck.json": bytesOf("deck.txt"), "api_start2.json": '{"api_mst_ship": 3}' },
      /api_start2.json, line 1/,
    ],
    [{ ...KANCOLLE, "1.json": bytesOf("poi-battle.txt").subarray(0, 900) }, /1.json/],
    [
      { "1.json": bytesOf("poi-battle.txt"), "enemy.json": "[]" },
      /enemy.json.*community's tables/s,
    ],
  ];
  await bench.open();
  for (const [files, message] of bad) {
    await bench.drop(files);
    await expect(bench.errors).toContainText(message);
  }
  await bench.drop({ "photo.png": Buffer.from([137, 80, 78, 71]) });
  await expect(bench.notices).toContainText("photo.png is not used");
  await bench.drop({ "huge.rule": "#".repeat(5 << 20) });
  await expect(bench.notices).toContainText("limit for a scenario or a rule is 4 MB");
});

test("a packed log is read whole", async ({ bench }) => {
  await bench.open();
  const members = [gzipSync("hit\n" + "1\n0\n".repeat(30000)), gzipSync("1\n0\n")];
  await bench.drop({ "coin.json": COIN, "log.csv.gz": Buffer.concat(members) });
  await expect(bench.report).toContainText("60,002");
});

test("a battle with a field named like the master data's is still a battle log", async ({
  bench,
}) => {
  await bench.open();
  await bench.drop({
    "1.json": bytesOf("poi-battle.txt").toString().replace("{", '{"api_mst_id": 1,'),
  });
  await expect(bench.field("Kind of 1.json")).toHaveValue("battles");
});
