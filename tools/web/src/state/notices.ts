// What the page has to say beside any result: of a file, a link or the browser's storage.
import { signal } from "@preact/signals";

import type { Problem } from "../engine/protocol";

export interface Notice extends Problem {
  isError: boolean;
}

export const notices = signal<Notice[]>([]);

function add(notice: Notice): void {
  const text = JSON.stringify(notice);
  notices.value = [...notices.peek().filter((other) => JSON.stringify(other) !== text), notice];
}

export function inform(message: string): void {
  add({ message, isError: false });
}

export function complain(...problems: Problem[]): void {
  for (const problem of problems) add({ ...problem, isError: true });
}
