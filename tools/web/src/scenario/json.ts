// Reads and changes a scenario's text. A change leaves all but its own value as it was written.
// Whether the text is sound is for the engine to say.
import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  type Node,
  type ParseError,
} from "jsonc-parser";

export type { Node };
export type Path = (string | number)[];

const LINE_WIDTH = 90;

/** With spaces for its comments, of which the parser does not know those that start with #. */
export function withoutComments(text: string): string {
  return text.replace(/"(?:[^"\\\n]+|\\.)*"?|(?:#|\/\/).*|\/\*[^]*?(?:\*\/|$)/g, (found) =>
    found.startsWith('"') ? found : found.replace(/[^\n]/g, " "),
  );
}

/** The top object, unless the syntax is broken. */
export function parse(text: string): Node | undefined {
  const errors: ParseError[] = [];
  try {
    const top = parseTree(withoutComments(text), errors, { allowTrailingComma: true });
    return errors.length === 0 && top?.type === "object" ? top : undefined;
  } catch {
    return undefined; // nested too deeply
  }
}

export function nodeAt(top: Node | undefined, path: Path): Node | undefined {
  return top && findNodeAtLocation(top, path);
}

export function valueAt(top: Node | undefined, path: Path): unknown {
  const node = nodeAt(top, path);
  return node && (getNodeValue(node) as unknown);
}

export function membersOf(object: Node | undefined): [string, Node][] {
  if (object?.type !== "object") return [];
  return (object.children ?? []).flatMap(({ children: [key, value] = [] }): [string, Node][] =>
    key && value ? [[key.value as string, value]] : [],
  );
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A string, or a list of them as lines. */
export function linesOf(value: unknown): string | undefined {
  if (typeof value === "string") return value;
  return Array.isArray(value) && value.every((line) => typeof line === "string")
    ? value.join("\n")
    : undefined;
}

/** A number if that loses nothing of what was typed. The engine also reads "85%" and "1/3". */
export function typedValue(typed: string): number | string {
  const number = Number(typed);
  return Number.isFinite(number) && String(number) === typed ? number : typed;
}

export function typedText(value: unknown): string {
  return value === undefined ? "" : typeof value === "string" ? value : JSON.stringify(value);
}

function oneLine(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(oneLine).join(", ")}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}: ${oneLine(member)}`).join(", ")}}`;
}

function written(value: unknown, indent: string): string {
  const line = oneLine(value);
  if (!Array.isArray(value) || line.length <= LINE_WIDTH) return line;
  return `[\n${value.map((element) => `${indent}  ${oneLine(element)}`).join(",\n")}\n${indent}]`;
}

function lineStart(text: string, offset: number): string {
  return text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(lineStart(text, offset))?.[0] ?? "";
}

function spliced(text: string, from: number, to: number, inserted = ""): string {
  return text.slice(0, from) + inserted + text.slice(to);
}

function withMember(text: string, object: Node, key: string, value: unknown): string {
  const last = object.children?.at(-1);
  const indent = indentAt(text, (last ?? object).offset);
  const member = `${JSON.stringify(key)}: ${written(value, indent)}`;
  if (!last) return spliced(text, object.offset + 1, object.offset + 1, member);
  const end = last.offset + last.length;
  if (lineStart(text, last.offset) !== indent) return spliced(text, end, end, `, ${member}`);
  // The new line follows any comma and comment that end the last member's own.
  const [rest = "", comma] = /^[ \t]*(,)?[ \t]*(?:(?:#|\/\/).*)?(?=\n)/.exec(text.slice(end)) ?? [];
  const hasLaterComma = !comma && /^\s*,/.test(withoutComments(text.slice(end)));
  if (hasLaterComma) return spliced(text, end, end, `,\n${indent}${member}`);
  return spliced(text, end, end + rest.length, `${comma ? "" : ","}${rest}\n${indent}${member}`);
}

/** Makes the objects on the way to it, where they are missing. */
export function withValue(text: string, path: Path, value: unknown): string {
  const top = parse(text);
  const node = nodeAt(top, path);
  if (node) {
    const replacement = written(value, indentAt(text, node.offset));
    return spliced(text, node.offset, node.offset + node.length, replacement);
  }
  const key = path.at(-1);
  if (typeof key !== "string") return text;
  const parent = nodeAt(top, path.slice(0, -1));
  if (parent?.type === "object") return withMember(text, parent, key, value);
  return withValue(text, path.slice(0, -1), { [key]: value });
}

/** Removes a member or an element, and each member around it that this leaves with nothing at all. */
export function withoutValue(text: string, path: Path): string {
  const node = nodeAt(parse(text), path);
  const member = node?.parent?.type === "property" ? node.parent : node;
  const siblings = member?.parent?.children;
  if (!member || !siblings) return text;
  const bare = withoutComments(text);
  const { offset, length } = member.parent ?? member;
  const hasComment = !text.startsWith(bare.slice(offset, offset + length), offset);
  if (siblings.length === 1 && typeof path.at(-2) === "string" && !hasComment) {
    return withoutValue(text, path.slice(0, -1));
  }
  const end = member.offset + member.length;
  const before = siblings[siblings.indexOf(member) - 1];
  const gap = /^\s*,/.exec(bare.slice(end))?.[0].length;
  const comma = gap
    ? end + gap - 1
    : before
      ? bare.indexOf(",", before.offset + before.length)
      : -1;
  // A space stands in for the comma, so that the offsets hold.
  const loose = comma < 0 ? text : spliced(text, comma, comma + 1, " ");
  const from = loose.slice(0, member.offset).trimEnd().length;
  const to = end + (/^[ \t]*/.exec(loose.slice(end))?.[0].length ?? 0);
  const followsComment = loose[from - 1] !== bare[from - 1];
  if (followsComment || (gap && loose[to] !== "\n")) return spliced(loose, member.offset, to);
  return spliced(loose, from, to);
}
