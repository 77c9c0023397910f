// Remakes the README's picture. tools/workbench screenshot runs it.
import { join } from "node:path";

import { expect, ROOT, test } from "./workbench";

test("the README's picture", async ({ bench, page }) => {
  await page.setViewportSize({ width: 1280, height: 760 });
  await bench.open();
  await bench.scenario({
    name: "Aim against Dodge",
    description: "How often an OHRRPGCE attack lands.",
    rule: "ohr-wiki",
    sweep: { aim: { from: 2, to: 40, step: 2 }, dodge: { from: 0, to: 100, step: 5 } },
    trials: 100000,
  });
  await bench.done();
  await expect(bench.report).toContainText("420 cases");
  await expect(page.locator("iframe.next")).toHaveCount(0);
  await page.screenshot({ path: join(ROOT, "docs/workbench.png"), animations: "disabled" });
});
