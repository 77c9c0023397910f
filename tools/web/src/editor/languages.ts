// Colours and indentation for a rule and a scenario. A rule's words are those that the engine lists.
import {
  HighlightStyle,
  StreamLanguage,
  type StreamParser,
  type StringStream,
} from "@codemirror/language";
import { tags } from "@lezer/highlight";

import { vocabulary } from "../state/language";

interface State {
  depth: number;
  isInComment: boolean;
}

const STRING = /^"(?:[^"\\]+|\\.)*"?/;
const NUMBER = /^\d+(\.\d+)?([eE][-+]?\d+)?%?/;

function language(
  comment: string,
  token: (stream: StringStream, state: State) => string | null | undefined,
): StreamLanguage<State> {
  const parser: StreamParser<State> = {
    startState: () => ({ depth: 0, isInComment: false }),
    token(stream, state): string | null {
      const kind = stream.eatSpace() ? null : token(stream, state);
      if (kind !== undefined) return kind;
      if (stream.match(/^#.*/)) return "comment";
      if (stream.match(STRING)) return "string";
      if (stream.match(NUMBER)) return "number";
      const symbol = stream.next() ?? "";
      if ("([{".includes(symbol)) state.depth++;
      if (")]}".includes(symbol)) state.depth = Math.max(0, state.depth - 1);
      return null;
    },
    indent: ({ depth }, after, { unit }) =>
      Math.max(0, depth - Number(/^[)\]}]/.test(after))) * unit,
    languageData: { commentTokens: { line: comment }, indentOnInput: /^\s*[)\]}]$/ },
  };
  return StreamLanguage.define(parser);
}

export const ruleLanguage = language("#", (stream) => {
  if (!stream.match(/^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*/)) return undefined;
  const word = stream.current();
  if (vocabulary.reserved.includes(word)) return "keyword";
  const builtIn = vocabulary.functions.find(({ name }) => name === word);
  if (builtIn && stream.peek() === "(") return builtIn.draws ? "atom" : "propertyName";
  if (vocabulary.types.includes(word)) return "typeName";
  // Such a word is a keyword only where a name or a value follows.
  return vocabulary.unreserved.includes(word) && stream.match(/^ +[\w"({-]/, false)
    ? "keyword"
    : null;
});

export const scenarioLanguage = language("//", (stream, state) => {
  if (state.isInComment || stream.match("/*")) {
    state.isInComment = !stream.match(/^.*?\*\//);
    if (state.isInComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(/^"(?:[^"\\]|\\.)*"(?=\s*:)/)) return "propertyName";
  return stream.match(/^(true|false|null)\b/) ? "keyword" : undefined;
});

export const highlighting = HighlightStyle.define([
  { tag: tags.comment, class: "t-comment" },
  { tag: tags.keyword, class: "t-keyword" },
  { tag: tags.typeName, class: "t-keyword" },
  { tag: tags.string, class: "t-string" },
  { tag: tags.number, class: "t-number" },
  { tag: tags.atom, class: "t-draw" },
  { tag: tags.propertyName, class: "t-name" },
]);
