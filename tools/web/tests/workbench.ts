// The built page as a user handles it, and the command line to hold it against.
import { test as base, expect, type Page } from "@playwright/test";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export { expect };

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const PAGE = join(ROOT, "build/truehit.html");
export const ADDRESS = pathToFileURL(PAGE).href;

export const sample = (name: string) => join(ROOT, "scenarios/samples", name);

/** What the command line prints. */
export function truehit(...words: string[]) {
  const program = process.env.TRUEHIT ?? join(ROOT, "build/truehit");
  const done = spawnSync(program, words, { encoding: "utf8", maxBuffer: 1 << 28 });
  expect(done.stdout, done.stderr).toMatch(/\S/);
  return done.stdout;
}

/** Each front end spells a setting its own way: --exact-memory, or “Exact memory”. */
export const unspelled = (text: string) =>
  text.replace(/“([^”]*)”/g, (_, label) => `--${label.toLowerCase().replaceAll(" ", "-")}`);

export class Workbench {
  constructor(readonly page: Page) {}

  async open({ cores = 2, gigabytes = 8, address = ADDRESS } = {}) {
    await this.page.addInitScript(
      ([hardwareConcurrency, deviceMemory]) => {
        for (const [name, value] of Object.entries({ hardwareConcurrency, deviceMemory })) {
          Object.defineProperty(navigator, name, { value });
        }
      },
      [cores, gigabytes],
    );
    await this.page.goto(address);
    await expect(this.button("Examples")).toBeVisible();
  }

  /** Never the report of the inputs before. */
  get report() {
    return this.page.frameLocator("iframe.shown:not(.stale)").locator("main");
  }
  get verdict() {
    return this.report.locator("#verdict strong");
  }
  get status() {
    return this.page.locator(".status [role=status]");
  }
  get errors() {
    return this.page.getByRole("region", { name: "Results" }).getByRole("alert");
  }
  get notices() {
    return this.page.getByRole("log");
  }
  get title() {
    return this.page.locator("h1");
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }
  field(name: string) {
    return this.page
      .getByLabel(name, { exact: true })
      .and(this.page.locator(":not([role=tabpanel], [role=tablist])"));
  }
  tab(name: string) {
    return this.page.getByRole("tab", { name }).click();
  }
  done() {
    return expect(this.status).toHaveText("Done");
  }

  /** The page tells other tabs once the browser has stored these, and only then is a reload safe. */
  async stored(what: "files" | "pinned") {
    await this.page.waitForFunction((key) => localStorage.getItem(key), `truehit.${what}`);
  }

  /** No worker gets a request until `steps` are over, as if each were busy. */
  async whileBusy(steps: () => Promise<void>) {
    const release = await this.page.evaluateHandle(() => {
      const send = Worker.prototype.postMessage;
      const held: [Worker, unknown][] = [];
      Worker.prototype.postMessage = function (message) {
        held.push([this, message]);
      };
      return () => {
        Worker.prototype.postMessage = send;
        for (const [worker, message] of held) worker.postMessage(message);
      };
    });
    await steps();
    await release.evaluate((call) => call());
  }

  /** A dialog tells the page of its end a moment later, and cannot be opened again before. */
  private async closeDialog() {
    await this.page.keyboard.press("Escape");
    await expect(this.page.locator("dialog")).toHaveCount(0);
  }

  async example(title: string) {
    await this.button("Examples").click();
    await this.page.locator(".card").getByText(title, { exact: true }).click();
  }

  async editor(name: "Rule" | "Scenario") {
    await this.tab(name);
    return this.field(name);
  }

  /** Drops files on the page, each with its contents. */
  async drop(files: Record<string, string | Buffer | object>) {
    const contents = Object.entries(files).map(([name, content]) => {
      const isPlain = typeof content === "string" || Buffer.isBuffer(content);
      return [name, Buffer.from(isPlain ? content : JSON.stringify(content)).toString("base64")];
    });
    await this.page.evaluate((all) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of all) {
        dataTransfer.items.add(
          new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name),
        );
      }
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, contents);
  }

  /** Opens a scenario, which needs a name. */
  async scenario(scenario: { name: string; [key: string]: unknown }) {
    await this.drop({ "test.json": scenario });
    await expect(this.title).toHaveText(scenario.name);
  }

  async choose(button: string, paths: string | string[]) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button(button).click();
    await (await chooser).setFiles(paths);
  }

  paste(text: string) {
    return this.page.evaluate((pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
  }

  /** Gives the text of what a button of the Download dialog saves. */
  async download(label: RegExp) {
    await this.button("Download").click();
    const saving = this.page.waitForEvent("download");
    await this.page.getByRole("dialog").getByRole("button", { name: label }).click();
    const path = await (await saving).path();
    await this.closeDialog();
    return readFileSync(path, "utf8");
  }

  async result() {
    await this.done();
    return JSON.parse(await this.download(/^json /));
  }

  scenarioText() {
    return this.download(/^(?!json ).*\.json$/);
  }

  async link() {
    await this.button("Share").click();
    await expect(this.field("Link")).toHaveValue(/#work=/);
    const link = await this.field("Link").inputValue();
    await this.closeDialog();
    return link;
  }
}

/** Any test fails if the page asks for anything but itself, or has an error of its own. */
export const test = base.extend<{ bench: Workbench }>({
  bench: async ({ page, context }, use) => {
    const faults: string[] = [];
    context.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(ADDRESS) && !/^(blob|data):/.test(url)) faults.push(url);
    });
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    await use(new Workbench(page));
    expect(faults).toEqual([]);
  },
});
