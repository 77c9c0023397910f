// The page's speed, against its targets. tools/workbench bench runs it.
import { statSync } from "node:fs";

import { ADDRESS, expect, PAGE, test } from "./workbench";

const TURNS = 3;

/** Aim 20 against Dodge 16, each randomised by 75%, as a careful user would write it. */
function plainLoop(trials: number) {
  const start = performance.now();
  let hits = 0;
  for (let trial = 0; trial < trials; trial++) {
    if (20 + 120 * Math.random() > 4 + 24 * Math.random()) hits++;
  }
  return { rate: hits / trials, nanoseconds: (1e6 * (performance.now() - start)) / trials };
}

test("the first answer", async ({ browser }) => {
  const times: number[] = [];
  for (let turn = 0; turn < TURNS; turn++) {
    const page = await browser.newPage();
    await page.goto(ADDRESS);
    const shown = await page.waitForFunction(
      () => document.querySelector("iframe.shown") && performance.now(),
    );
    times.push(Number(await shown.jsonValue()) / 1000);
    await page.close();
  }
  console.log(`File: ${(statSync(PAGE).size / 1e6).toFixed(2)} MB (target: under 6)`);
  console.log(`First answer: ${times.map((time) => time.toFixed(2)).join(", ")} s (target: 2)`);
  expect(Math.max(...times)).toBeLessThan(2);
});

test("one worker against a plain loop", async ({ bench, page }) => {
  await bench.open({ cores: 1 });
  let [ours, plain] = [Infinity, Infinity];
  for (let turn = 0; turn < TURNS; turn++) {
    const trials = 2e9 + turn;
    await bench.field("Trials").fill(String(trials));
    ours = Math.min(ours, (1e9 * (await bench.result()).seconds) / trials);
    const loop = await page.evaluate(plainLoop, 1e8);
    expect(loop.rate).toBeCloseTo(89 / 90, 3);
    plain = Math.min(plain, loop.nanoseconds);
  }
  console.log(`One worker: ${ours.toFixed(2)} ns a trial. Plain loop: ${plain.toFixed(2)} ns.`);
  console.log(`Ratio: ${(plain / ours).toFixed(1)} (target: 3)`);
  expect(plain / ours).toBeGreaterThan(3);
});
