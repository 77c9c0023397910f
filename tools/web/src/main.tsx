// Starts the engine, opens the work that a link or the last visit names, and shows the page.
import { scenarios } from "built:shipped";
import { render } from "preact";

import { compileEngine } from "./engine/engine";
import { watchArrivals } from "./state/dropping";
import { restoreFiles } from "./state/files";
import { takeLink } from "./state/intake";
import { jobs, watchJobs } from "./state/jobs";
import { loadVocabulary, watchScenario } from "./state/language";
import { isLink } from "./state/link";
import { openWork, restoreWork } from "./state/work";
import { App } from "./views/app";

/** The link leaves the address, so that a reload keeps the changes made since. */
async function followLink(): Promise<void> {
  const { hash, href } = location;
  if (!isLink(hash)) return;
  history.replaceState(null, "", href.replace(/#.*/, ""));
  await takeLink(hash);
}

async function start(): Promise<void> {
  await Promise.all([compileEngine().then(loadVocabulary), restoreFiles()]);
  if (!restoreWork()) {
    openWork({ name: "wiki-example", scenario: scenarios["ohrrpgce/wiki-example.json"] ?? "" });
  }
  await followLink();
  addEventListener("hashchange", () => void followLink());
  addEventListener("keydown", (event) => {
    const isTaken = event.defaultPrevented || document.querySelector("dialog[open]");
    if (event.key === "Escape" && !isTaken) for (const job of Object.values(jobs)) job.stop();
  });
  watchScenario();
  watchJobs();
  watchArrivals();
  document.body.replaceChildren();
  render(<App />, document.body);
}

start().catch((error: unknown) => {
  const needs = "It needs a browser of 2023 or later, with WebAssembly turned on.";
  const message = document.querySelector("#starting");
  if (message) message.textContent = `truehit could not start. ${needs} (${String(error)})`;
});
