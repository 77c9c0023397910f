import { defineConfig } from "@playwright/test";
import { execFileSync } from "node:child_process";

const chromium = process.env.CHROMIUM ?? "chromium";

/** Chromium would load its address bar's pop-ups for each test, at nearly a second of a core. */
const DISABLED_FEATURES = [
  "WebUIOmniboxPopup,WebUIOmniboxAimPopup",
  // It heeds only the last such list, so those of Playwright's that matter here are repeated.
  "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding",
  "AimEnabled,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints",
  "PreconnectToSearch,ThirdPartyStoragePartitioning",
].join();

export default defineConfig({
  testDir: "tests",
  outputDir: "../../build-web/test-results",
  reporter: "list",
  fullyParallel: true,
  forbidOnly: true,
  workers: "100%",
  // Generous, since no test is about speed.
  timeout: 900_000,
  expect: { timeout: 60_000 },
  projects: [
    { name: "tests", testMatch: "*.test.ts" },
    { name: "bench", testMatch: "benchmark.ts", workers: 1 },
    { name: "screenshot", testMatch: "screenshot.ts" },
  ],
  use: {
    offline: true,
    actionTimeout: 60_000,
    viewport: { width: 1280, height: 800 },
    launchOptions: {
      executablePath: execFileSync("sh", ["-c", 'command -v "$0"', chromium]).toString().trim(),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        `--disable-features=${DISABLED_FEATURES}`,
        "--host-resolver-rules=MAP * ~NOTFOUND",
      ],
    },
  },
});
