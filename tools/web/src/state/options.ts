// Which of each command's arguments the page shows, and the values to call it with.
import type { Argument, Arguments } from "../engine/protocol";
import { encoding } from "./files";
import { vocabulary } from "./language";
import { work } from "./work";

/** The page fills these itself, or they make no sense in it. */
const UNASKED = ["path", "threads", "encoding", "checkpoint", "baseline"];

/** The form changes the scenario instead, and the files' kinds say which is which. */
const UNASKED_OF: Record<string, string[]> = {
  run: ["set", "rule", "trials", "seed", "precision", "engine", "tolerance"],
  explain: ["set", "seed"],
  solve: ["set", "seed"],
  fit: ["log", "seed"],
  diff: ["old", "new"],
  "import ohr": ["game", "list"],
  "import kancolle": ["deck", "master", "data"],
  "import kancolle-log": ["master", "data", "translation"],
};

/** Any other is under "More options". */
const FOREMOST: Record<string, string[]> = {
  run: ["case", "sort", "distribution"],
  explain: ["case", "trace"],
  solve: ["for", "want"],
  fit: ["outcome", "unknown", "by"],
  "import ohr": ["hero", "enemy", "level", "fights", "all_weapons", "all_attacks"],
  "import kancolle": ["enemy", "swap", "set"],
  "import kancolle-log": ["all"],
};

export function askedArguments(command: string): Argument[] {
  const unasked = [...UNASKED, ...(UNASKED_OF[command] ?? [])];
  return (vocabulary.commands[command]?.arguments ?? []).filter(
    ({ key }) => !unasked.includes(key),
  );
}

export function isForemost(command: string, { key }: Argument): boolean {
  return FOREMOST[command]?.includes(key) ?? false;
}

/** As tools/web/wasm/problems.cpp spells a setting. */
export function labelOf(key: string): string {
  return key.charAt(0).toUpperCase() + key.slice(1).replace(/[-_]/g, " ");
}

export function typedOptions(command: string, key: string): string[] {
  return work.value.options[command]?.[key] ?? [];
}

/** Only what the page shows is passed on, so a link can set nothing unseen. */
export function argumentsOf(command: string): Arguments {
  const given = askedArguments(command).map(({ key }): [string, string[]] => [
    key,
    typedOptions(command, key).map((typed) => typed.trim()),
  ]);
  given.push(["encoding", [encoding.value.trim()]]);
  const filled = given.map(([key, values]) => [key, values.filter(Boolean)] as const);
  return Object.fromEntries(filled.filter(([, values]) => values.length > 0));
}
