// The importer, and its files, for each thing that the user has brought.
import type { Arguments, Files } from "../engine/protocol";
import { filesOf, heldOf, type Held } from "./files";
import { baseName } from "./names";
import { typedOptions } from "./options";

export interface Import {
  name: string;
  command: string;
  /** The arguments that name its files. */
  paths: Arguments;
  files: Files;
  /** What has yet to be brought. */
  missing: string[];
}

/** What battle logs are imported as. */
export const STRIKES = "strikes.csv";

const TABLES = "tables";
const NO_MASTER = "the game's master data, api_start2";
const NO_TABLES = "the community's tables: enemy.json, enemyEquipment.json and ship.json";

function kancolleImport(command: string, name: string, own: Held[], paths: Arguments): Import {
  const [master] = heldOf("master");
  const files = filesOf(...own, master);
  // The importer looks for them in one folder, and the latest of a name is to win.
  const tables = [...filesOf(...heldOf("table").reverse())];
  for (const [path, content] of tables) files.set(`${TABLES}/${baseName(path)}`, content);
  const needsTables = command.endsWith("log") || typedOptions(command, "enemy").some(Boolean);
  return {
    name,
    command,
    files,
    paths: { ...paths, master: master ? [master.name] : [], data: needsTables ? [TABLES] : [] },
    missing: [
      ...(master ? [] : [NO_MASTER]),
      ...(needsTables && !tables.length ? [NO_TABLES] : []),
    ],
  };
}

/** All battle logs are imported together. */
export function possibleImports(): Import[] {
  const games = heldOf("game").map((game) => ({
    name: game.name,
    command: "import ohr",
    paths: { game: [game.name] },
    files: filesOf(game),
    missing: [],
  }));
  const decks = heldOf("deck").map((deck) =>
    kancolleImport("import kancolle", deck.name, [deck], { deck: [deck.name] }),
  );
  const battles = heldOf("battles").reverse();
  if (battles.length === 0) return [...games, ...decks];
  const translation = heldOf("translation").slice(0, 1);
  const path = battles.map(({ name }) => name);
  const paths = { path, translation: translation.map(({ name }) => name) };
  const own = [...battles, ...translation];
  return [...games, ...decks, kancolleImport("import kancolle-log", path.join(", "), own, paths)];
}

export function chosenImport(): Import | undefined {
  const [name = ""] = typedOptions("import", "source");
  const all = possibleImports();
  return all.find((each) => each.name === name || each.paths.path?.includes(name)) ?? all[0];
}

export function chosenLog(): Held | undefined {
  const [name] = typedOptions("fit", "log");
  const logs = heldOf("log");
  return logs.find((log) => log.name === name) ?? logs[0];
}
