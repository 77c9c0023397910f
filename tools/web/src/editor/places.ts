// Where in a text the engine's errors lie.
import type { Problem } from "../engine/protocol";

export interface Mark {
  from: number;
  to: number;
  message: string;
}

/** The engine counts characters, of which JavaScript counts some twice. */
function offsetAfter(text: string, start: number, characters: number): number {
  let offset = start;
  for (let left = characters; left > 0 && offset < text.length && text[offset] !== "\n"; left--) {
    offset += (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
  }
  return offset;
}

/** For those of `problems` that have a place in `file`, whose text is `text`. */
export function marksOf(problems: Problem[], file: string, text: string): Mark[] {
  return problems.flatMap((problem) => {
    const placed = [problem, ...(problem.related ?? [])].find((at) => at.file === file && at.line);
    if (!placed?.line) return [];
    const above = text.split("\n", placed.line - 1);
    const lineStart = Math.min(
      text.length,
      above.reduce((sum, line) => sum + line.length + 1, 0),
    );
    const from = offsetAfter(text, lineStart, (placed.column ?? 1) - 1);
    const to = offsetAfter(text, from, placed.length || 1);
    return [{ from, to, message: `${problem.message} ${problem.hint ?? ""}`.trim() }];
  });
}
