// Long work: its progress, its stop, and its failures.
import { expect, test } from "./workbench";

test("exact values come first, the simulation closes in, and Stop ends it", async ({
  bench,
  page,
}) => {
  await bench.open({ cores: 3 });
  await expect(bench.verdict).toBeVisible();
  await page.evaluate(() => {
    const reports: string[] = (window["reports"] = []);
    new MutationObserver(() => {
      const html = document.querySelector<HTMLIFrameElement>("iframe.next:last-child")?.srcdoc;
      if (html && html !== reports.at(-1)) reports.push(html);
    }).observe(document.body, { childList: true, subtree: true });
  });
  // These trials would take days.
  await bench.field("Trials").fill("1e15");
  await page.waitForFunction(() => window["reports"].length >= 3);
  await expect(bench.status).toContainText(/Rolling on 3 cores: .* of 1000 trillion trials/);
  await expect(page.getByRole("progressbar")).toBeVisible();
  const reportAt = (at: number) => page.evaluate<string>(`reports.at(${at})`);
  const widthAt = async (at: number) => {
    const [, low, high] = /([\d.]+) to ([\d.]+)%/.exec(await reportAt(at)) ?? [];
    return Number(high) - Number(low);
  };
  expect(await reportAt(0)).toContain("98.889%");
  expect(await widthAt(0)).toBeNaN();
  // On a slow machine, one round may add too few trials to change a digit.
  await expect.poll(() => widthAt(-1)).toBeLessThan(await widthAt(1));

  await bench.button("Stop").click();
  await expect(bench.status).toContainText(/Stopped. The report has .* trials/);
  await expect(bench.verdict).toBeAttached();
  await expect(bench.verdict).toBeHidden();
  await expect(bench.button("Pin this result")).toBeDisabled();
  await bench.field("Trials").fill("1000");
  await expect(bench.verdict).toBeVisible();
});

test("the page works while one chunk takes hours, and Escape ends its workers", async ({
  bench,
  page,
}) => {
  await bench.open();
  await bench.done();
  const resting = page.workers().length;
  const rule = [
    "var x = 0",
    "while x < 1000000 limit 1000000 { x += 1 + floor(erf(uniform(0, 1)) * exp(-uniform(0, 1))) }",
    "output x = x",
  ];
  await bench.scenario({ name: "Slow", rule, trials: 1e9 });
  await expect(bench.status).toContainText("Rolling");
  await expect(await bench.editor("Rule")).toContainText("while x");
  await expect.poll(() => page.workers().length).toBeGreaterThan(resting);
  const rolling = page.workers().length;
  await page.keyboard.press("Escape");
  await expect(bench.status).toContainText("Stopped");
  await expect.poll(() => page.workers().length).toBe(rolling - 2);
});

test("workers that die after the answer cost a message, and the next change is answered", async ({
  bench,
  page,
}) => {
  await bench.open();
  await bench.done();
  // The built-in rules are the last that the page asks for.
  await bench.button("Examples").click();
  await expect(page.getByRole("region", { name: "Built-in rules" })).toBeVisible();
  await bench.button("Close").click();
  // They end without a word, as when a browser takes their memory back.
  await Promise.allSettled(page.workers().map((worker) => worker.evaluate("close()")));
  await expect(bench.errors).toContainText("The browser ended the engine's worker");
  await expect(bench.verdict).toHaveText("Passed");
  await expect(bench.button("Pin this result")).toBeDisabled();
  await expect
    .poll(() => page.evaluate(() => navigator.locks.query()))
    .toEqual({ held: [], pending: [] });

  await (
    await bench.editor("Scenario")
  ).fill('{"rule": ["input n: int = 5", "output x = dice(1, n)"]}');
  expect((await bench.result()).cases[0].outputs.x.exact).toBeCloseTo(3, 12);
  await bench.tab("Inputs");
  await expect(bench.field("n")).toBeVisible();
});

test("running out of memory costs a message, and not the text", async ({ bench }) => {
  await bench.open({ gigabytes: 0.125 });
  const rule = Array.from(
    { length: 300 },
    (_, at) => `output x${at} = normal(0, 1) * normal(${at}, 9)`,
  );
  await bench.scenario({ name: "Large", rule, trials: 200000 });
  await expect(bench.errors).toContainText("ran out of memory. The limit on this device is 32 MB");
  expect(JSON.parse(await bench.scenarioText()).rule).toEqual(rule);
  await (await bench.editor("Rule")).fill("output x = dice(1, 6)");
  expect((await bench.result()).cases[0].outputs.x.exact).toBeCloseTo(3.5, 12);
});

test("a rule at the limits of nesting runs, and one past them is refused", async ({ bench }) => {
  await bench.open();
  const nested = (depth: number) => `${"abs(".repeat(depth)}dice(1, 6)${")".repeat(depth)}`;
  const rule = [`output x = ${nested(190)}`, `output y = dice(1, 6)${" + 1".repeat(990)}`];
  await bench.scenario({ name: "Deep", rule, trials: 1000 });
  expect((await bench.result()).cases[0].outputs.y.exact).toBeCloseTo(993.5, 9);
  await bench.scenario({ name: "Deeper", rule: [`output x = ${nested(5000)}`] });
  await expect(bench.errors).toContainText("limit of 200");
});
