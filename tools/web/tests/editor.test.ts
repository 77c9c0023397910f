// The editors of the rule and the scenario.
import { expect, test } from "./workbench";

test("a rule is coloured, completed and checked as it is typed", async ({ bench, page }) => {
  await bench.open();
  await bench.example("New rule");
  // Completion knows the inputs of the last rule without an error, which the form shows.
  await bench.tab("Inputs");
  await expect(bench.field("target")).toBeVisible();
  const editor = await bench.editor("Rule");
  await expect(editor.locator(".t-keyword").first()).toHaveText("input");
  await expect(editor.locator(".t-draw")).toHaveText("dice");

  await editor.press("Control+End");
  await page.keyboard.type("\noutput best = highe");
  await expect(page.getByRole("option").first()).toHaveText("highest(xs, k)");
  await page.getByRole("option").first().click();
  await page.keyboard.type("(pool(2, targ");
  await expect(page.locator(".cm-completionInfo")).toHaveText("The total to reach.");
  await expect(editor.locator(".cm-lintRange-error")).toHaveText("targ");
  await expect(bench.errors).toContainText("Did you mean target?");

  // The better of two seven-sided dice averages 7 - 91/49.
  await page.keyboard.type("et))[1]");
  await expect(editor.locator(".cm-lintRange-error")).toHaveCount(0);
  expect((await bench.result()).cases[0].outputs.best.exact).toBeCloseTo(7 - 91 / 49, 12);
});

test("a built-in rule is copied at its first change, and the form follows", async ({
  bench,
  page,
}) => {
  await bench.open();
  const editor = await bench.editor("Rule");
  await expect(editor).toContainText("input aim_math");
  await editor.press("Control+End");
  await page.keyboard.insertText("\ninput coins: int = 3\noutput heads = dice(coins, 2) - coins");
  expect((await bench.result()).cases[0].outputs.heads.exact).toBe(1.5);
  await bench.tab("Inputs");
  await bench.field("coins").fill("8");
  expect((await bench.result()).cases[0].outputs.heads.exact).toBe(4);

  await (await bench.editor("Rule")).press("Control+z");
  await bench.tab("Inputs");
  await bench.button("Remove coins").click();
  expect(Object.keys((await bench.result()).cases[0].outputs)).toEqual(["hit"]);
});

test("a scenario is completed, and its errors are marked past wide characters", async ({
  bench,
  page,
}) => {
  await bench.open();
  // The gallery shows when the built-in rules have been listed.
  await bench.example("ohr-wiki");
  await expect(bench.field("dodge")).toBeVisible();
  const editor = await bench.editor("Scenario");
  await expect(bench.errors).toBeVisible();
  const offered = page.getByRole("listbox", { name: "Completions" }).getByRole("option");
  const cases = {
    '{"rule": "ohr-wiki", "swe': "sweep",
    '{"rule": "ohr-wiki", "inputs": {"dod': "dodge",
    '{"rule": "ohr-wiki", "cases": [{"inputs": {"aim_math": "nev': "never_misses",
    '{"rule": "ohr-wiki", "claims": [{"of": "h': "hit",
    '{"rule": "wag': "wager",
  };
  for (const [start, word] of Object.entries(cases)) {
    await editor.fill(start);
    await editor.press("Control+Space");
    await expect(offered.first()).toHaveText(word);
  }
  await editor.fill('{"name": "🎲🎲", "rule": "ohr-wiki", "inputs": {"dogde": 1}}');
  await expect(editor.locator(".cm-lintRange-error")).toHaveText('"dogde"');
  await expect(page.locator(".first-mark")).toContainText("Did you mean dodge?");
});
