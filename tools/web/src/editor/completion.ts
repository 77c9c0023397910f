// Completion, from the engine's vocabulary, the rule's description and the scenario's schema.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { getLocation } from "jsonc-parser";

import schema from "../../../../schemas/scenario.schema.json";
import type { Declaration } from "../engine/protocol";
import { withoutComments, type Path } from "../scenario/json";
import { builtIn, description, vocabulary } from "../state/language";

function ruleNames(...kinds: ("rules" | "parts")[]): Completion[] {
  const rules = kinds.flatMap((kind) => builtIn.value?.[kind] ?? []);
  return rules.map(({ name, summary }) => ({ label: name, info: summary }));
}

function named(members: { name: string; help?: string }[] = []): Completion[] {
  return members.map(({ name, help }) => ({ label: name, info: help || undefined }));
}

function plain(words: string[] = []): Completion[] {
  return words.map((label) => ({ label }));
}

export function completeRule(context: CompletionContext): CompletionResult | null {
  const { state, pos } = context;
  const line = state.sliceDoc(state.doc.lineAt(pos).from, pos);
  const used = /^\s*use\s+"([\w-]*)$/.exec(line)?.[1];
  if (used !== undefined) {
    return { from: pos - used.length, options: ruleNames("parts", "rules") };
  }
  const isInText = /["#]/.test(line.replace(/"(?:[^"\\]|\\.)*"/g, ""));
  const isNewName = /\b(let|var|fn|input|output|for)\s+[\w.]*$/.test(line);
  const word = context.matchBefore(/\b[A-Za-z_][\w.]*/);
  if (isInText || isNewName || (!word && !context.explicit)) return null;

  const inputs = description.value?.inputs;
  const own = [...state.doc.toString().matchAll(/^[^#\n]*?\b(?:let|var|fn|for|input)\s+([\w.]+)/gm)]
    .map(([, name = ""]) => name)
    .filter((name) => !inputs?.some((input) => input.name === name));
  const options = [
    ...named(inputs).map((input) => ({ ...input, detail: "input", boost: 1 })),
    ...plain([...new Set(own)]),
    ...vocabulary.functions.map(({ name, parameters }) => ({
      label: name,
      detail: `(${parameters})`,
    })),
    ...plain([...vocabulary.reserved, ...vocabulary.unreserved, ...vocabulary.types]),
  ];
  return { from: word?.from ?? pos, options, validFor: /^[\w.]*$/ };
}

type Keys = Record<string, { description?: string; enum?: string[] } | object>;

function keysOf(keys: Keys): Completion[] {
  return Object.entries(keys).map(([label, key]) => ({
    label,
    info: "description" in key ? key.description : undefined,
  }));
}

/** `path` starts inside `inputs` or `sweep`, and ends with the key or the value being typed. */
function inputOptions(path: Path, isKey: boolean): Completion[] {
  const inputs = description.value?.inputs ?? [];
  const keys = (isKey ? path.slice(0, -1) : path).filter((step) => typeof step === "string");
  for (let length = keys.length; length > 0; length--) {
    const input = inputs.find(({ name }) => name === keys.slice(0, length).join("."));
    if (!input) continue;
    const fieldsOf = (type?: Declaration): Declaration[] | undefined =>
      type?.fields ?? type?.of?.fields;
    const inner = keys
      .slice(length)
      .reduce<Declaration | undefined>(
        (at, key) => fieldsOf(at)?.find((f) => f.name === key),
        input,
      );
    if (!isKey) return plain(inner?.choices ?? inner?.of?.choices);
    return inner?.type === "list"
      ? named(fieldsOf(inner))
      : keysOf(schema.definitions.range.properties);
  }
  const group = keys.map((key) => `${key}.`).join("");
  const members = isKey ? inputs.filter(({ name }) => name.startsWith(group)) : [];
  return named(members.map((input) => ({ ...input, name: input.name.slice(group.length) })));
}

function scenarioOptions(whole: Path, isKey: boolean): Completion[] {
  const isInCase = whole[0] === "cases" && whole.length > 2;
  const [first, ...rest] = isInCase ? whole.slice(2) : whole;
  if (isKey && rest.length === 0) {
    return keysOf(isInCase ? schema.definitions.case.properties : schema.properties);
  }
  if (first === "inputs" || first === "sweep") return inputOptions(rest, isKey);
  if (first === "rule" && rest.length === 0) return ruleNames("rules");
  if (first !== "claims") return [];
  const claim = schema.definitions.claim.properties;
  const outputs = description.value?.outputs;
  if (isKey) return keysOf(claim);
  if (rest[1] === "value") return plain(outputs?.flatMap(({ choices = [] }) => choices));
  return rest[1] === "of" ? named(outputs) : rest[1] === "expect" ? plain(claim.expect.enum) : [];
}

/** It completes inside a pair of quotes, and adds them where there are none. */
export function completeScenario(context: CompletionContext): CompletionResult | null {
  const word = context.matchBefore(/"?[\w.$-]*/);
  const { path, isAtPropertyKey, previousNode } = getLocation(
    withoutComments(context.state.doc.toString()),
    context.pos,
  );
  const isQuoted = word?.text.startsWith('"') && previousNode?.offset === word.from;
  if (!word || (!isQuoted && !context.explicit)) return null;
  const options = scenarioOptions(path, isAtPropertyKey);
  if (isQuoted) return { from: word.from + 1, options, validFor: /^[\w.$-]*$/ };
  return {
    from: word.from,
    options: options.map((each) => ({ ...each, apply: `"${each.label}"` })),
  };
}
