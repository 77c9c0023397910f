// Phones, dark screens and the keyboard.
import { expect, test } from "./workbench";

test("a phone shows one side at a time, and nothing spills over", async ({ bench, page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await bench.open();
  const spill = () =>
    page.evaluate(
      () =>
        [...document.querySelectorAll("html, .panel, .tabs")].filter(
          (each) => each.scrollWidth > each.clientWidth,
        ).length,
    );
  await expect(bench.report).toBeVisible();
  await bench.example("Cut-in or double attack");
  for (const name of ["Explain", "Solve", "Fit", "Compare", "Import"]) {
    await bench.tab(name);
    expect(await spill(), name).toBe(0);
  }
  await bench.button("Edit").click();
  await expect(bench.field("attacker.level")).toBeVisible();
  for (const name of ["Inputs", "Rule", "Scenario", "Files"]) {
    await bench.tab(name);
    expect(await spill(), name).toBe(0);
  }
});

test("the page and its report share their paper, light or dark", async ({ bench, page }) => {
  await bench.open();
  await expect(bench.verdict).toBeVisible();
  const paper = (element: Element) => getComputedStyle(element.ownerDocument.body).backgroundColor;
  const papers = new Set();
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const ours = await bench.title.evaluate(paper);
    await expect.poll(() => bench.report.evaluate(paper)).toBe(ours);
    papers.add(ours);
  }
  expect(papers.size).toBe(2);
});

test("the keyboard alone opens an example, changes it, and leaves the editor", async ({
  bench,
  page,
}) => {
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await bench.open();
  await press("Tab", "Enter");
  await expect(bench.field("Search")).toBeFocused();
  await page.keyboard.type("new rule");
  await press("Tab", "Enter");
  await expect(bench.button("Examples")).toBeFocused();
  await expect(bench.field("Rule")).toContainText("target");
  await press("Tab", "Tab", "Tab", "Tab", "Tab");
  await expect(bench.field("Rule")).toBeFocused();
  await press("Tab");
  await expect(page.getByRole("tab", { name: "Run" })).toBeFocused();
  await press("Shift+Tab", "Shift+Tab", "ArrowLeft");
  await expect(bench.field("target")).toBeVisible();
  await press("Tab", "1", "2");
  await expect(bench.report).toContainText("2.778%");
});
