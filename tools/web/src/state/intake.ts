// Takes in what is dropped, chosen or pasted.
import { Engine, problemsOf, Refusal } from "../engine/engine";
import type { Files, Problem } from "../engine/protocol";
import { parse } from "../scenario/json";
import { ruleOf, scenarioOfRule, withRule } from "../scenario/rule";
import { kindOf, type Kind } from "./file_kinds";
import { encoding, FILE_KINDS, hold, pinned, type FileKind, type Held } from "./files";
import { ruleSource } from "./language";
import { pane, showResults } from "./layout";
import { contentOfLink, isLink } from "./link";
import { baseName, stemOf } from "./names";
import { complain, inform, notices } from "./notices";
import { editScenario, openWork, setOption, setView } from "./work";

export interface Arrival {
  path: string;
  content: Blob;
}

type Texts = Map<string, string>;

const MOST_MEGABYTES = 512;
const MOST_TEXT_MEGABYTES = 4;

const reader = new Engine();

function checkSize(file: string | undefined, bytes: number, megabytes: number, what: string): void {
  if (bytes <= megabytes * 2 ** 20) return;
  const message = `too large: the page's limit for ${what} is ${megabytes} MB.`;
  throw new Refusal([{ file, message, hint: "The command line takes more." }]);
}

export function unreadable(file: string): Refusal {
  const hint = "If it is a folder, use “Choose a folder” under Files.";
  return new Refusal([{ file, message: "the browser could not read it.", hint }]);
}

/** A copy, since the browser refuses to read a file once it has changed on the disk. */
async function copyOf({ path, content }: Arrival): Promise<Blob> {
  try {
    return new Blob([await content.arrayBuffer()]);
  } catch {
    throw unreadable(path);
  }
}

async function textOf({ path, content }: Arrival): Promise<string> {
  checkSize(path, content.size, MOST_TEXT_MEGABYTES, "a scenario or a rule");
  const request = { path, encoding: encoding.value.trim() };
  const { bytes, warnings } = await reader.ask("decode", request, new Map([[path, content]]));
  warnings.forEach(inform);
  return new TextDecoder().decode(bytes);
}

function usedFiles(rule: string): string[] {
  return [...rule.matchAll(/^[ \t]*use[ \t]+"([^"]*)"/gm)].map(([, path = ""]) => baseName(path));
}

/** As one text, with the files that it uses. If that fails, the editor will show why. */
async function joined(rule: string, rules: Texts): Promise<string> {
  if (!usedFiles(rule).some((name) => rules.has(name))) return rule.trimEnd();
  // A dropped file has lost its folder, so the folders in a `use` are passed over.
  const flat = (text: string): string => text.replace(/^([ \t]*use[ \t]+")[^"\n]*\//gm, "$1");
  const files: Files = new Map([...rules].map(([name, text]) => [name, flat(text)]));
  files.set(".rule", flat(rule));
  const call = reader.call("rules", { name: [".rule"], source: ["true"] }, files, "table");
  return (await call.catch(() => ({ text: rule }))).text.trimEnd();
}

/** The file that a scenario names as its rule, or those that its own rule uses. */
function wantedFiles(source: ReturnType<typeof ruleOf>): string[] {
  return !source ? [] : "name" in source ? [baseName(source.name)] : usedFiles(source.text);
}

async function ruleFor(
  source: ReturnType<typeof ruleOf>,
  rules: Texts,
): Promise<string | undefined> {
  if (!source || !wantedFiles(source).some((name) => rules.has(name))) return undefined;
  return joined("text" in source ? source.text : (rules.get(baseName(source.name)) ?? ""), rules);
}

/** A rule that nothing names or uses opens as a scenario of its own. */
async function openTexts(scenarios: Texts, rules: Texts): Promise<void> {
  const taken = new Set([...rules.values()].flatMap(usedFiles));
  const awaited = scenarios.size === 0 ? await ruleFor(ruleSource.value, rules) : undefined;
  if (awaited !== undefined) {
    for (const name of wantedFiles(ruleSource.value)) taken.add(name);
    editScenario((text) => withRule(text, awaited));
  }
  const opened: { name: string; scenario: string }[] = [];
  for (const [path, text] of scenarios) {
    const source = ruleOf(parse(text));
    const rule = await ruleFor(source, rules);
    for (const name of wantedFiles(source)) taken.add(name);
    opened.push({ name: stemOf(path), scenario: rule === undefined ? text : withRule(text, rule) });
  }
  // Rules that use each other in a circle are all taken, and must not vanish.
  if (
    opened.length === 0 &&
    awaited === undefined &&
    [...rules.keys()].every((n) => taken.has(n))
  ) {
    taken.clear();
  }
  for (const [name, text] of rules) {
    if (taken.has(name)) continue;
    opened.push({ name: stemOf(name), scenario: scenarioOfRule(await joined(text, rules)) });
  }
  for (const content of [...opened].reverse()) openWork({ ...content, edited: Date.now() });
  if (opened.length > 1)
    inform(`The first of ${opened.length} is open. The rest are under Examples.`);
}

/** The files of a folder are listed together, but for those that are each a choice. */
function groupName(path: string, kind: FileKind): string {
  if (kind === "game") return /^.*?\.rpgdir(?=\/)/i.exec(path)?.[0] ?? path;
  return kind === "battles" || kind === "unused" ? path.replace(/\/.*/, "") : path;
}

function holdFiles(files: (Arrival & { kind: FileKind })[]): void {
  const groups = new Map<string, Held>();
  for (const { path, content, kind } of files) {
    const name = groupName(path, kind);
    const group = groups.get(`${kind} ${name}`) ?? { name, kind, files: new Map<string, Blob>() };
    groups.set(`${kind} ${name}`, group);
    group.files.set(path, content);
  }
  const added = [...groups.values()];
  hold(added);
  pane.value = "files";
  for (const { name, files } of added.filter(({ kind }) => kind === "unused")) {
    inform(
      files.has(name)
        ? `${name} is not used, since its kind is not known. You can set that under Files.`
        : `Of the files in ${name}, ${files.size} had no known kind, and will not be used.`,
    );
  }
  const source = added.find(({ kind }) => ["game", "deck", "battles"].includes(kind));
  const log = added.find(({ kind }) => kind === "log");
  if (log) setOption("fit", "log", [log.name]);
  if (source) setOption("import", "source", [source.name]);
  if (source || log) setView(source ? "import" : "fit");
}

function isHeldKind(kind: Kind): kind is FileKind {
  return kind in FILE_KINDS;
}

/** Rules are found by their names alone, since a dropped file may have lost its folder. */
function clashOf(file: string, other: string): Problem {
  return {
    file,
    message: `${other} has the same name and another text, so no scenario or rule was opened.`,
    hint: "Drop one folder at a time, or rename one of the two.",
  };
}

async function take(arrivals: Arrival[]): Promise<void> {
  const bytes = arrivals.reduce((sum, { content }) => sum + content.size, 0);
  checkSize(arrivals[0]?.path, bytes, MOST_MEGABYTES, "files that come together");
  const scenarios: Texts = new Map();
  const rules: Texts = new Map();
  const rulePaths = new Map<string, string>();
  const others: (Arrival & { kind: FileKind })[] = [];
  let clash: Problem | undefined;
  for (const arrival of arrivals) {
    try {
      const { path } = arrival;
      const content = await copyOf(arrival);
      const kind = await kindOf(path, content, reader);
      if (isHeldKind(kind)) {
        others.push({ path, content, kind });
      } else if (kind === "result") {
        if (pinned.value) inform(`${path} is now pinned, in place of ${pinned.value.label}.`);
        pinned.value = { label: path, result: content };
        setView("compare");
      } else if (kind === "rule") {
        const [name, text] = [baseName(path), await textOf(arrival)];
        if ((rules.get(name) ?? text) !== text) clash = clashOf(path, rulePaths.get(name) ?? name);
        rules.set(name, text);
        rulePaths.set(name, path);
      } else {
        scenarios.set(path, await textOf(arrival));
      }
    } catch (error) {
      complain(...problemsOf(error).map((problem) => ({ file: arrival.path, ...problem })));
    }
  }
  if (clash) complain(clash);
  else if (scenarios.size + rules.size > 0) await openTexts(scenarios, rules);
  if (others.length > 0) holdFiles(others);
}

async function reporting(action: () => Promise<void>): Promise<void> {
  notices.value = [];
  await action().catch((error: unknown) => complain(...problemsOf(error)));
  showResults.value = true;
}

export function takeFiles(arrivals: Arrival[] | Promise<Arrival[]>): Promise<void> {
  return reporting(async () => take(await arrivals));
}

export function takeLink(link: string): Promise<void> {
  return reporting(async () => openWork({ ...(await contentOfLink(link)), edited: Date.now() }));
}

/** Text is named after its kind, so that a pasted log does not replace a pasted deck. */
export function takeText(text: string): Promise<void> {
  if (isLink(text)) return takeLink(text);
  return reporting(async () => {
    const content = new Blob([text]);
    const kind = await kindOf("pasted", content, reader);
    const path = kind === "unused" || kind === "rule" ? "pasted.rule" : `pasted ${kind}`;
    await take([{ path, content }]);
  });
}
