// The views other than Run, and the run's options.
import { expect, test } from "./workbench";

const DIE = {
  name: "Die",
  rule: ["input bonus: int 0..20", "let roll = randint(1, 20)", "output hit = roll + bonus > 20"],
  inputs: { bonus: 5 },
  trials: 100000,
};

test("explain shows each term, and solve finds the input", async ({ bench }) => {
  await bench.open();
  await bench.scenario(DIE);
  await bench.tab("Explain");
  await expect(bench.report.getByRole("row", { name: /^roll/ })).toContainText("10.5");
  await bench.field("Trace").fill("many");
  await expect(bench.errors).toContainText(/Trace.*expected a whole number/s);

  await bench.tab("Solve");
  await bench.field("For").fill("bonus");
  await bench.field("Want").fill("hit >= 90%");
  await expect(bench.report).toContainText(/bonus\D+18\b/);
});

test("fit estimates a constant from a dropped log", async ({ bench }) => {
  await bench.open();
  await bench.scenario({
    name: "Coin",
    rule: ["input p: real 0..1 = 0.5", "output hit = chance(p)"],
  });
  await bench.drop({ "tosses.csv": `hit\n${"1\n0\n0\n0\n".repeat(250)}` });
  await expect(bench.report).toContainText(/refute/i);
  await bench.field("Unknown").fill("p");
  expect((await bench.result()).unknowns.p.estimate).toBeCloseTo(0.25, 3);
});

test("a pinned result is compared with the next", async ({ bench, page }) => {
  await bench.open();
  await bench.scenario(DIE);
  await bench.button("Pin this result").click();
  await bench.tab("Compare");
  await expect(bench.report).toContainText("Unchanged");
  await bench.field("bonus").fill("10");
  await expect(bench.report.getByRole("row", { name: /25\.0+%.*50\.0+%/ })).toBeVisible();
  await bench.stored("pinned");
  await page.reload();
  await expect(bench.report.getByRole("row", { name: /25\.0+%.*50\.0+%/ })).toBeVisible();

  // A change that comes while the pin is being written neither loses nor alters it.
  await bench.whileBusy(async () => {
    await bench.button("Pin this instead").click();
    await bench.field("bonus").fill("15");
  });
  await expect(bench.report.getByRole("row", { name: /50\.0+%.*75\.0+%/ })).toBeVisible();
});

test("a run ranks its cases, gives distributions, and picks one case", async ({ bench, page }) => {
  await bench.open();
  await bench.scenario({
    name: "Dice",
    rule: ["input sides: int", "output x = dice(2, sides)"],
    trials: 200000,
    cases: [4, 10, 6].map((sides) => ({ name: `d${sides}`, inputs: { sides } })),
  });
  await page.getByText("Options", { exact: true }).click();
  await bench.field("Sort").fill("x");
  const all = await bench.result();
  expect(all.ranking).toEqual(["Dice/d10", "Dice/d6", "Dice/d4"]);
  await bench.field("Case").fill("d6");
  expect((await bench.result()).cases.map((each) => each.outputs)).toEqual(
    [all.cases[2].outputs].map(({ x }) => ({
      x: expect.objectContaining({ n: x.n, empirical: x.empirical }),
    })),
  );
  await page.getByRole("checkbox", { name: "Distribution" }).check();
  await expect(bench.report).toContainText("at least");
});
