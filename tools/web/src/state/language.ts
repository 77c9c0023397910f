// What the engine says of its language, and of the open scenario as it is typed.
import { computed, effect, signal } from "@preact/signals";

import { Engine, problemsOf } from "../engine/engine";
import type { Files, Problem, RuleDescription, Vocabulary } from "../engine/protocol";
import { ruleOf, type RuleSource } from "../scenario/rule";
import { scenarioPath, scenarioText, scenarioTree, workId } from "./work";

export interface BuiltInRule {
  name: string;
  summary: string;
}

export let vocabulary: Vocabulary;

/** They are listed after the first answer is under way, since that compiles each of them. */
export const builtIn = signal<{ rules: BuiltInRule[]; parts: BuiltInRule[] } | undefined>(
  undefined,
);

/** Its requests are all short, so errors show even while a command is at work. */
const checker = new Engine();

export const ruleSource = computed(() => ruleOf(scenarioTree.value));
export const scenarioFiles = computed(
  (): Files => new Map([[scenarioPath.value, scenarioText.value]]),
);

/** The last rule of this work that had no error, so that the form outlasts a slip. */
export const description = signal<RuleDescription | undefined>(undefined);

/** The text of the built-in rule that the scenario names. */
export const builtInText = signal<{ name: string; text: string } | undefined>(undefined);

/** What is wrong with `scenario`, which may be behind the text in the editor. */
export const checked = signal<{ scenario: string; problems: Problem[] }>({
  scenario: "",
  problems: [],
});

export async function loadVocabulary(): Promise<void> {
  vocabulary = await checker.ask("vocabulary", {});
}

async function listBuiltInRules(): Promise<void> {
  const { text } = await checker.call("rules", {}, new Map(), "json");
  builtIn.value = JSON.parse(text) as typeof builtIn.value;
}

async function describe(source: RuleSource): Promise<void> {
  const id = workId.peek();
  const name = "name" in source ? source.name : "own.rule";
  const files: Files = new Map("text" in source ? [[name, source.text]] : []);
  const described = await checker.call("rules", { name: [name] }, files, "json");
  if (id === workId.peek()) description.value = JSON.parse(described.text) as RuleDescription;
  if ("text" in source) return;
  const { text } = await checker.call("rules", { name: [name], source: ["true"] }, files, "table");
  builtInText.value = { name, text: text.trimEnd() };
}

let describedRule = "";

async function check(): Promise<void> {
  const scenario = scenarioText.peek();
  const source = ruleSource.peek();
  const problems = checker
    .ask("load", { path: scenarioPath.peek() }, scenarioFiles.peek())
    .then((): Problem[] => [], problemsOf);
  const rule = JSON.stringify([workId.peek(), source]);
  const isDescribed = rule === describedRule && description.peek();
  // Loading the scenario has met the same errors, and reports them.
  if (source && !isDescribed) await describe(source).catch(() => undefined);
  describedRule = rule;
  checked.value = { scenario, problems: await problems };
  if (!builtIn.peek()) await listBuiltInRules().catch(() => undefined);
}

/** Checks the scenario after each change, but never twice at once. */
export function watchScenario(): void {
  let isDue = false;
  let queue = Promise.resolve();
  workId.subscribe(() => (description.value = undefined));
  effect(() => {
    void [workId.value, scenarioFiles.value];
    if (isDue) return;
    isDue = true;
    queue = queue.then(() => {
      isDue = false;
      return check();
    });
  });
}
