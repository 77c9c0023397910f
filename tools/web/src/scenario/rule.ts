// A scenario's rule. One of the user's own always stands in the scenario, so that one text is the
// whole of their work.
import { linesOf, valueAt, withValue, type Node } from "./json";

/** What the engine's errors call such a rule. */
export const INLINE_RULE = "inline rule";

export type RuleSource = { text: string } | { name: string };

export function ruleOf(top: Node | undefined): RuleSource | undefined {
  const value = valueAt(top, ["rule"]);
  if (typeof value === "string" && !value.includes("\n")) return { name: value.trim() };
  const text = linesOf(value);
  return text === undefined ? undefined : { text };
}

export function withRule(scenario: string, rule: string): string {
  return withValue(scenario, ["rule"], rule.split("\n"));
}

export function scenarioOfRule(rule: string): string {
  return withRule('{\n  "rule": []\n}\n', rule.trimEnd());
}
