// The user's files other than scenarios and rules, and the pinned result. They stay in the
// browser's own storage on this machine.
import { signal, type Signal } from "@preact/signals";
import { get, set } from "idb-keyval";

import type { Files } from "../engine/protocol";
import { randomId } from "./names";
import { complain, inform } from "./notices";

export const FILE_KINDS = {
  log: "Log, for Fit",
  game: "OHRRPGCE game",
  deck: "KanColle deck",
  master: "KanColle master data",
  table: "KanColle table",
  battles: "KanColle battle log",
  translation: "Equipment translation",
  unused: "Not used",
};
export type FileKind = keyof typeof FILE_KINDS;

/** A file, or the files of one kind in a folder. */
export interface Held {
  name: string;
  kind: FileKind;
  files: Map<string, Blob>;
}

export interface Pinned {
  label: string;
  result: Blob;
}

export const held = signal<Held[]>([]);
export const pinned = signal<Pinned | undefined>(undefined);
export const encoding = signal("");

/** The latest first. */
export function heldOf(kind: FileKind): Held[] {
  return held.value.filter((each) => each.kind === kind).reverse();
}

export function filesOf(...all: (Held | undefined)[]): Files {
  return new Map(all.flatMap((each) => [...(each?.files ?? [])]));
}

/** Each takes the place of one of the same name and kind, or of a single file of that name. */
export function hold(added: Held[]): void {
  const isReplaced = (old: Held): boolean =>
    added.some(({ name, kind }) => name === old.name && (kind === old.kind || old.files.has(name)));
  for (const { name } of held.value.filter(isReplaced)) inform(`${name} replaces the earlier one.`);
  held.value = [...held.value.filter((old) => !isReplaced(old)), ...added];
}

/** IndexedDB has no event for a change, so other tabs are told through local storage. */
function announce(key: string): void {
  try {
    localStorage.setItem(key, randomId());
  } catch {
    // It is full, which the next change to the work reports.
  }
}

async function keep<Value>(key: string, state: Signal<Value>): Promise<void> {
  const blank = state.peek();
  const read = async (): Promise<Value> => (await get<Value>(key)) ?? blank;
  let stored: Value = await read().catch(() => blank);
  state.value = stored;
  // Without this, a tab would write its own list over what another has added or removed.
  addEventListener("storage", (event) => {
    if (event.key === key) void read().then((value) => (state.value = stored = value));
  });
  state.subscribe((value) => {
    if (value === stored) return;
    stored = value;
    const write = async (): Promise<void> => set(key, value);
    write().then(
      () => announce(key),
      () =>
        complain({
          message: "The browser would not store your files, so they will not survive a reload.",
        }),
    );
  });
}

export async function restoreFiles(): Promise<void> {
  await Promise.all([
    keep("truehit.files", held),
    keep("truehit.pinned", pinned),
    keep("truehit.encoding", encoding),
  ]);
}
