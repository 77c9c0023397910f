// Tells what a file is by its name and its start. The page shows what it took each for.
import type { Engine } from "../engine/engine";
import type { FileKind } from "./files";

export type Kind = FileKind | "rule" | "scenario" | "result";

const LOOKED_AT_BYTES = 1 << 18;

/** The first that fits counts. Each is tried on the path, a line break, and the file's start. */
const SIGNS: [RegExp, Kind][] = [
  [/^.*\.rule\n/i, "rule"],
  [/^.*\.rpg(\n|dir\/)/i, "game"],
  [/^.*\n\s*\{\s*"format"\s*:/, "result"],
  [/"rule"\s*:\s*["[]/, "scenario"],
  [/"api_mst_(?!id")\w+"/, "master"],
  [/^(.*\/)?equipment\.json\n(?![^]*"_id")/i, "translation"],
  [/^(.*\/)?(enemy|enemyEquipment|ship|equipment)\.(json|txt)\n/, "table"],
];

/** These come after the engine has looked for a battle log, which could pass for any of them. */
const WEAK_SIGNS: [RegExp, Kind][] = [
  [/^.*\.(csv|tsv|jsonl|ndjson|gz|xlsx?)\n/i, "log"],
  [/"(f[1-4]|hqlv)"\s*:|predeck=|#import:/, "deck"],
  [/\n[ \t]*(output|input) +[\w.]+ *[=:]/, "rule"],
];

/** A file that was chosen by itself is taken for something, so that the engine says what is wrong. */
const LAST_SIGNS: [RegExp, Kind][] = [
  [/^.*\n\{.*\}\s*\n\{/, "log"],
  [/^.*(\.json\n|\n\s*\{)/i, "scenario"],
  [/^.*\n[^\n(=,;\t]*[,;\t].*\n./, "log"],
];

export async function kindOf(path: string, content: Blob, engine: Engine): Promise<Kind> {
  // Without its zero bytes, UTF-16 shows the same signs.
  const start = (await content.slice(0, LOOKED_AT_BYTES).text()).replace(/[\0\ufffd\r]/g, "");
  const first = (signs: [RegExp, Kind][]): Kind | undefined =>
    signs.find(([sign]) => sign.test(`${path}\n${start}`))?.[1];
  const sure = first(SIGNS);
  if (sure) return sure;
  const isInFolder = path.includes("/");
  if (isInFolder && !/\.(json|jsonl|txt|csv|tsv|gz)$/i.test(path)) return "unused";
  // poi keeps thousands of these, and the importer names any that it cannot read.
  if (isInFolder && path.endsWith(".json.gz")) return "battles";
  const { is_battle_log } = await engine.ask("recognise", { path }, new Map([[path, content]]));
  if (is_battle_log) return "battles";
  return first(WEAK_SIGNS) ?? (isInFolder ? undefined : first(LAST_SIGNS)) ?? "unused";
}
