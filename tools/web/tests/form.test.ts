// The opening page, the gallery and the form.
import { readdirSync } from "node:fs";
import { join } from "node:path";

import { expect, ROOT, test } from "./workbench";

test("it opens on the wiki's example, answered, and follows the form", async ({ bench, page }) => {
  await page.addInitScript(() =>
    addEventListener("message", (event) => window["isDeaf"] && event.stopImmediatePropagation()),
  );
  await bench.open();
  await expect(bench.report).toContainText("claim holds: hit is 89/90");
  await expect(bench.verdict).toHaveText("Passed");
  const aim = bench.field("Input aim");
  await expect(aim).toContainText("The attacker's Aim.");
  await expect(aim).toContainText("0 to 32767");

  // Equal sides win equally often.
  await bench.field("aim_math").selectOption("bad");
  await bench.field("aim").fill("16");
  await expect(bench.report).toContainText("50.000%");
  await expect(bench.report).toContainText("claim refuted: hit is 89/90");
  await bench.button("Remove claim 1").click();
  await expect(bench.verdict).toHaveText("Passed");

  // The old report stays dim for as long as the page hears nothing from the new one.
  await page.evaluate(() => (window["isDeaf"] = true));
  await bench.field("aim").fill("17");
  await bench.done();
  await expect(page.locator("iframe.shown")).toHaveCSS("opacity", "0.35");

  await bench.field("aim").fill("40000");
  await expect(aim.getByRole("alert")).toContainText("32767");
  await expect(page.locator("iframe")).toHaveCount(0);
});

test("the gallery has every shipped scenario, and can be searched", async ({ bench, page }) => {
  await bench.open();
  await bench.button("Examples").click();
  const folders = {
    Cookbook: "cookbook",
    KanColle: "kancolle",
    OHRRPGCE: "ohrrpgce",
    Basics: "basics",
  };
  for (const [name, folder] of Object.entries(folders)) {
    const cards = page.getByRole("region", { name }).getByRole("button");
    await expect(cards).toHaveCount(readdirSync(join(ROOT, "scenarios", folder)).length);
  }
  await bench.field("Search").fill("poker hand");
  await page.locator(".card").click();
  await expect(bench.report).toContainText("claim holds: full_house is 6/4165");
  await expect(bench.field("Rule")).toContainText("deal(5");
});

test("a number becomes a sweep, with the engine's chart, and a value again", async ({ bench }) => {
  await bench.open();
  await bench.example("New rule");
  await bench.tab("Inputs");
  await bench.field("target slider").fill("12");
  await expect(bench.report).toContainText("2.778%");
  const chances = async () =>
    (await bench.result()).cases.map((each) => Math.round(36 * each.outputs.success.exact));

  await bench.button("Sweep target").click();
  expect(await chances()).toEqual([36, 35, 33, 30, 26, 21, 15, 10, 6, 3, 1]);
  await expect(bench.report.locator("figure svg").first()).toBeVisible();
  await bench.field("target step").fill("5");
  expect(await chances()).toEqual([36, 21, 1]);
  await bench.button("Sweep target as a list").click();
  await bench.field("target values").press("End");
  await bench.field("target values").pressSequentially(", 8");
  expect(await chances()).toEqual([36, 1, 15]);
  await bench.button("Sweep target").click();
  expect(await chances()).toEqual([1]);
});

test("lists of records, choices and one case's own values are set in the form", async ({
  bench,
}) => {
  await bench.open();
  await bench.scenario({
    name: "Gear",
    trials: 0,
    rule: [
      "input gear: list of {power: int 1..9, stars: list of int = []} = []",
      'input hero.stance: "guard" | "rush" = "guard"',
      'output power = sum(g.power + sum(g.stars) for g in gear) * (if hero.stance == "rush" then 10 else 1)',
    ],
    cases: [{ name: "a" }, { name: "b", inputs: { hero: { stance: "rush" } } }],
  });
  const powers = async () => (await bench.result()).cases.map((each) => each.outputs.power.exact);
  await bench.button("Add to gear").click();
  await bench.button("Add to gear").click();
  await bench.field("gear[2].power").fill("4");
  await bench.button("Add to gear[2].stars").click();
  await bench.field("gear[2].stars[1]").fill("2");
  expect(await powers()).toEqual([7, 70]);
  await expect(bench.field("Input hero.stance")).toContainText("1 case sets this otherwise");

  await bench.page.getByLabel("Set for").selectOption("b");
  await bench.button("Remove gear[2]").click();
  await bench.button("Sweep hero.stance").click();
  expect(await powers()).toEqual([7, 1, 10]);
});

test("a long form is folded into groups, and can be searched", async ({ bench }) => {
  await bench.open();
  await bench.example("Cut-in or double attack");
  await expect(bench.field("attacker.luck values")).toHaveValue("12, 30, 60");
  await expect(bench.field("base_accuracy")).toHaveCount(0);
  await bench.field("Find an input").fill("starts from");
  await expect(bench.field("base_accuracy")).toHaveAttribute("placeholder", "69");
});

test("inputs that move together are shown as such", async ({ bench }) => {
  await bench.open();
  await bench.scenario({
    name: "Levels",
    rule: ["input level: int", "input aim: int", "output x = dice(1, aim)"],
    sweep: { level: { values: [1, 2], with: { aim: [4, 6] } } },
    trials: 0,
  });
  await expect(bench.field("Input level")).toContainText("swept together with aim");
  await expect(bench.field("aim")).toHaveAttribute("placeholder", "with level");
  await expect(bench.page.locator(".stray")).toHaveCount(0);
});

test("a missing input is asked for in the form's words", async ({ bench }) => {
  await bench.open();
  await bench.example("ohr-engine");
  await expect(bench.errors).toContainText("“Inputs: aim=VALUE”");
});
