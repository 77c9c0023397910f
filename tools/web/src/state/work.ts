// The scenario that is open, with the questions asked of it, and those that were edited before.
// Each change is stored at once.
import { computed, signal } from "@preact/signals";

import type { Arguments } from "../engine/protocol";
import { isRecord, parse } from "../scenario/json";
import { randomId } from "./names";
import { complain } from "./notices";

export const VIEWS = ["run", "explain", "solve", "fit", "compare", "import"] as const;
export type View = (typeof VIEWS)[number];

/** What a link holds too. */
export interface Content {
  /** The stem of the scenario's file, which names it unless it has a `name`. */
  name: string;
  scenario: string;
  view: View;
  /** By command. */
  options: Record<string, Arguments>;
}

export interface Work extends Content {
  id: string;
  /** When it was last changed. An example that was only looked at has no time, and is not kept. */
  edited?: number;
}

const WORK_KEY = "truehit.work.";
const OPEN_KEY = "truehit.open";

export const work = signal<Work>({ id: "", name: "", scenario: "", view: "run", options: {} });
export const workId = computed(() => work.value.id);
export const scenarioText = computed(() => work.value.scenario);
export const scenarioPath = computed(() => `${work.value.name}.json`);
export const scenarioTree = computed(() => parse(scenarioText.value));

/** It may come from a link, or from another release, so nothing is taken on trust. */
export function contentOf(value: unknown): Content | undefined {
  if (!isRecord(value) || typeof value.name !== "string") return undefined;
  if (typeof value.scenario !== "string" || !isRecord(value.options)) return undefined;
  const isWords = (words: unknown): boolean =>
    Array.isArray(words) && words.every((word) => typeof word === "string");
  const areArguments = (given: unknown): boolean =>
    isRecord(given) && Object.values(given).every(isWords);
  if (!Object.values(value.options).every(areArguments)) return undefined;
  return {
    name: value.name.replace(/[/\\\p{Cc}\p{Cs}]/gu, "_") || "scenario",
    scenario: value.scenario.replace(/\r\n?/g, "\n"),
    view: VIEWS.find((view) => view === value.view) ?? "run",
    options: value.options as Content["options"],
  };
}

function stored(id: string): Work | undefined {
  try {
    const value = JSON.parse(localStorage.getItem(WORK_KEY + id) ?? "") as Work;
    const content = contentOf(value);
    return content && { ...content, id, edited: value.edited };
  } catch {
    return undefined;
  }
}

/** Edited work that the browser would not store. It lasts until the page is left. */
const unstored = new Map<string, Work>();

function guardUnstored(): void {
  onbeforeunload = unstored.size > 0 ? (event): void => event.preventDefault() : null;
}

function show(next: Work): void {
  work.value = next;
  try {
    localStorage.setItem(WORK_KEY + next.id, JSON.stringify(next));
    unstored.delete(next.id);
    // Each tab comes back to its own, and a new one to the last.
    for (const storage of [localStorage, sessionStorage]) storage.setItem(OPEN_KEY, next.id);
  } catch {
    if (next.edited) unstored.set(next.id, next);
    complain({
      message: "The browser would not store this work, so it will not survive a reload.",
      hint: "Download the scenario, or delete earlier work under Examples.",
    });
  }
  guardUnstored();
}

function storedWork(): Work[] {
  try {
    return Object.keys(localStorage).flatMap((key) =>
      key.startsWith(WORK_KEY) ? (stored(key.slice(WORK_KEY.length)) ?? []) : [],
    );
  } catch {
    return [];
  }
}

/** The latest first. */
export function earlierWork(): Work[] {
  return [...storedWork().filter(({ id }) => !unstored.has(id)), ...unstored.values()]
    .filter((each) => each.edited)
    .sort((a, b) => (b.edited ?? 0) - (a.edited ?? 0));
}

export function forgetWork(id: string): void {
  unstored.delete(id);
  guardUnstored();
  try {
    localStorage.removeItem(WORK_KEY + id);
  } catch {
    // Then nothing was stored either.
  }
}

function switchTo(next: Work): void {
  if (!work.peek().edited) forgetWork(work.peek().id);
  show(next);
}

/** It is read again, since another tab may have changed it after it was listed. */
export function resumeWork(listed: Work): void {
  switchTo(unstored.get(listed.id) ?? stored(listed.id) ?? listed);
}

/** What was open stays among the earlier work, if it was edited. */
export function openWork(content: Pick<Content, "name" | "scenario"> & Partial<Work>): void {
  switchTo({ view: "run", options: {}, ...content, id: randomId() });
}

/** Whether there was any to restore. */
export function restoreWork(): boolean {
  // Without this, two tabs with the same work would overwrite each other's changes.
  addEventListener("storage", ({ key }) => {
    const { id, view } = work.peek();
    const changed = key === WORK_KEY + id && stored(id);
    if (changed) work.value = { ...changed, view };
  });
  try {
    const last = stored(sessionStorage.getItem(OPEN_KEY) ?? localStorage.getItem(OPEN_KEY) ?? "");
    if (last) show(last);
    return last !== undefined;
  } catch {
    return false;
  }
}

export function editScenario(change: (text: string) => string): void {
  const scenario = change(work.peek().scenario);
  if (scenario !== work.peek().scenario) show({ ...work.peek(), scenario, edited: Date.now() });
}

export function setView(view: View): void {
  show({ ...work.peek(), view });
}

export function setOption(command: string, key: string, values: string[]): void {
  const { options } = work.peek();
  const changed = { ...options, [command]: { ...options[command], [key]: values } };
  show({ ...work.peek(), options: changed, edited: Date.now() });
}
