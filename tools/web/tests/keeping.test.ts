// Work that is never lost: reloads, links and downloads.
import { writeFileSync } from "node:fs";
import { deflateSync, inflateSync } from "node:zlib";

import { ADDRESS, expect, test, truehit, Workbench } from "./workbench";

const linkOf = (content: object) =>
  `${ADDRESS}#work=${deflateSync(JSON.stringify(content)).toString("base64url")}`;

test("work survives a reload, another example and a second tab", async ({
  bench,
  page,
  context,
}) => {
  await bench.open();
  await bench.field("dodge").fill("33");
  await page.reload();
  await expect(bench.field("dodge")).toHaveValue("33");

  const second = new Workbench(await context.newPage());
  await second.open();
  await second.field("aim").fill("44");
  await expect(bench.field("aim")).toHaveValue("44");

  // The other tab changes the work while this one's gallery lists it.
  await bench.example("Greatsword");
  await bench.button("Examples").click();
  await second.field("aim").fill("4321");
  await page.waitForFunction(() => Object.values(localStorage).join().includes(": 4321"));
  await second.page.close();
  const resume = () =>
    page.getByRole("region", { name: "Your work" }).getByText("Wiki example").click();
  await resume();
  await expect(bench.field("dodge")).toHaveValue("33");
  await expect(bench.field("aim")).toHaveValue("4321");

  // Its form comes back even if the work in between was never checked.
  await bench.whileBusy(async () => {
    await bench.field("aim").fill("55");
    await bench.example("Greatsword");
    await bench.button("Examples").click();
    await resume();
  });
  await expect(bench.field("aim")).toHaveValue("55");
});

test("a full storage is said, and loses no work while the page is open", async ({
  bench,
  page,
}) => {
  await bench.open();
  await page.evaluate(() => {
    for (let size = 1 << 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // A smaller one may fit.
      }
    }
  });
  await bench.field("dodge").fill("1234");
  await expect(bench.notices).toContainText("will not survive a reload");
  await bench.example("Greatsword");
  await bench.button("Examples").click();
  await page.getByRole("region", { name: "Your work" }).getByText("Wiki example").click();
  await expect(bench.field("dodge")).toHaveValue("1234");
});

test("two tabs keep each other's files", async ({ bench, page, context }) => {
  await bench.open();
  const second = new Workbench(await context.newPage());
  await second.open();
  await second.tab("Files");
  await bench.drop({ "first.csv": "aim,hit\n1,1\n" });
  await expect(second.page.getByRole("tabpanel").first()).toContainText("first.csv");
  await second.drop({ "second.csv": "aim,hit\n2,1\n" });
  await expect(page.getByRole("tabpanel").first()).toContainText(/first.csv.*second.csv/s);
  await second.page.close();
});

test("the claims of an example can be removed once an edit outdates them", async ({ bench }) => {
  await bench.open();
  await bench.field("aim").fill("10");
  await bench.button("Remove the claims").click();
  await expect(bench.verdict).toHaveText("Passed");
});

test("a link has the work, and nothing of a log", async ({ bench, page, browser }) => {
  await bench.open();
  await bench.field("dodge").fill("33");
  await bench.drop({ "Alice.csv": "player,hit\nAlice,1\nAlice,0\n" });
  await page.getByText("More options").click();
  await bench.field("Where").fill("player=Alice");
  await bench.done();
  await bench.stored("files");
  await page.reload();
  await expect(bench.report).toContainText("Alice");
  const link = await bench.link();
  const held = inflateSync(Buffer.from(link.replace(/.*#work=/, ""), "base64url")).toString();
  expect(held).toContain("ohr-wiki");
  expect(held).not.toContain("Alice");

  const other = new Workbench(await browser.newPage());
  await other.open({ address: link });
  await expect(other.field("dodge")).toHaveValue("33");
  await other.field("dodge").fill("34");
  await other.page.reload();
  await expect(other.field("dodge")).toHaveValue("34");
  await other.page.close();
});

test("a bad link is refused, and the open work stays", async ({ bench }) => {
  await bench.open();
  const content = { name: "a", scenario: "{}", options: {} };
  const huge = { ...content, scenario: " ".repeat(5 << 20) };
  for (const link of [
    linkOf(content).slice(0, -9),
    linkOf({ ...content, options: { run: 3 } }),
    linkOf(huge),
  ]) {
    await bench.paste(link);
    await expect(bench.notices).toContainText("This link is cut short or damaged");
    await bench.button("Dismiss").click();
  }
  await expect(bench.title).toHaveText("Wiki example");
});

test("a link's text stays text, and sets nothing unseen", async ({ bench, page }) => {
  const markup = "</script><img src=x onerror=alert(1)>";
  const rule = [
    `# ${markup}`,
    `input kind: "${markup}" | "b" = "b"`,
    "input n: int = 6",
    "output x = dice(1, n)",
  ];
  const scenario = JSON.stringify({ name: markup, description: markup, rule, trials: 10 });
  await bench.open({
    address: linkOf({ name: markup, scenario, options: { run: { set: ["n=1"] } } }),
  });
  await expect(bench.title).toHaveText(markup);
  await expect(bench.report).toContainText(markup);
  expect((await bench.result()).cases[0].outputs.x.exact).toBeCloseTo(3.5, 12);
  await bench.button("Examples").click();
  await expect(page.locator("img").or(page.locator("main script"))).toHaveCount(0);
  await expect(bench.report.locator("img")).toHaveCount(0);
});

test("the command line runs the downloaded scenario, and writes the same reports", async ({
  bench,
}, info) => {
  await bench.open();
  await bench.scenario({
    name: "夜戦",
    rule: ["input n: int", "output x = dice(2, n) > 6"],
    trials: 200000,
  });
  await bench.field("n").fill("5");
  await bench.done();
  const path = info.outputPath("saved.json");
  writeFileSync(path, await bench.scenarioText());
  // Only the time and the last digits of a figure may differ.
  const steady = (text: string) =>
    text.replace(/ in [\d.]+ .?s\b[^<\n]*|time="[^"]*"/g, "").replace(/(\.\d{8})\d+/g, "$1");
  for (const format of ["table", "csv", "markdown", "junit", "html"]) {
    const ours = await bench.download(new RegExp(`^${format} `));
    expect.soft(steady(ours), format).toBe(steady(truehit("run", path, "--format", format)));
  }
});
