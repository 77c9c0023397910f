// Where a scenario sets and sweeps its inputs.
import type { Declaration } from "../engine/protocol";
import { membersOf, nodeAt, parse, withoutValue, withValue, type Node, type Path } from "./json";

/** The path of a case, or no path for the top, which holds for every case. */
export type Scope = Path;

export interface Mention {
  path: Path;
  node: Node;
  isSwept: boolean;
}

const REMARKS = ["description", "note", "$schema"];

/** By the input's name. Nested and dotted keys mean the same, and a sweep wins over a value. */
export function mentionsIn(
  top: Node | undefined,
  scope: Scope,
  inputs: Declaration[],
  /** Is given, for each input that moves with a sweep, the name of the swept one. */
  leaders?: Map<string, string>,
): Map<string, Mention> {
  const found = new Map<string, Mention>();
  const collect = (group: Node | undefined, path: Path, prefix: string, isSwept: boolean): void => {
    for (const [key, node] of membersOf(group)) {
      const name = prefix + key;
      const followers = isSwept ? nodeAt(node, ["with"]) : undefined;
      if (followers) {
        found.set(name, { path: [...path, key], node, isSwept });
        for (const [other] of membersOf(followers)) leaders?.set(other, name);
      } else if (node.type === "object" && !nodeAt(node, ["from"])) {
        collect(node, [...path, key], `${name}.`, isSwept);
      } else if (!REMARKS.includes(key) || inputs.some((input) => input.name === name)) {
        found.set(name, { path: [...path, key], node, isSwept });
      }
    }
  };
  for (const key of ["inputs", "sweep"]) {
    collect(nodeAt(top, [...scope, key]), [...scope, key], "", key === "sweep");
  }
  return found;
}

export interface Setting {
  value: unknown;
  isSwept: boolean;
}

/** Sets or sweeps an input, or with no setting leaves it to the top or to its default. */
export function withInput(
  text: string,
  scope: Scope,
  inputs: Declaration[],
  name: string,
  setting?: Setting,
): string {
  const mention = mentionsIn(parse(text), scope, inputs).get(name);
  if (mention && mention.isSwept === setting?.isSwept) {
    return withValue(text, mention.path, setting.value);
  }
  if (mention) {
    const shorter = withoutValue(text, mention.path);
    return shorter === text ? text : withInput(shorter, scope, inputs, name, setting);
  }
  if (!setting) return text;
  return withValue(text, [...scope, setting.isSwept ? "sweep" : "inputs", name], setting.value);
}

const MOST_LISTED_CASES = 2000;

/** Of the first cases. One without a name goes by its number. */
export function caseNames(top: Node | undefined): string[] {
  const cases = nodeAt(top, ["cases"]);
  if (cases?.type !== "array") return [];
  return (cases.children ?? [])
    .slice(0, MOST_LISTED_CASES)
    .map((each, at) => String(nodeAt(each, ["name"])?.value ?? at + 1));
}
