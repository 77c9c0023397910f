// Which parts of the page are in sight.
import { signal } from "@preact/signals";

export const PANES = ["inputs", "rule", "scenario", "files"] as const;

export const pane = signal<(typeof PANES)[number]>("inputs");

/** A narrow screen shows either the panes or the results. */
export const showResults = signal(true);
