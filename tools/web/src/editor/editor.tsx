// A CodeMirror editor that follows a text which other things change too.
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  type CompletionSource,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  indentOnInput,
  syntaxHighlighting,
  type Language,
} from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, type ChangeSpec, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { highlighting } from "./languages";
import type { Mark } from "./places";

interface Props {
  label: string;
  text: string;
  language: Language;
  complete: CompletionSource;
  /** Without any list, those in the editor stay until the text has been checked. */
  marks?: Mark[];
  onChange: (text: string) => void;
}

const fromOutside = Annotation.define<boolean>();

/** Only the part that differs, so that the cursor and the scrolling stay. */
function changeBetween(before: string, after: string): ChangeSpec {
  const shorter = Math.min(before.length, after.length);
  let from = 0;
  while (from < shorter && before[from] === after[from]) from++;
  let kept = 0;
  while (kept < shorter - from && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { from, to: before.length - kept, insert: after.slice(from, after.length - kept) };
}

/**
 * A phone's keyboard can insert several lines at once. If CodeMirror reads those back from the page,
 * it drops a line break at the edge of the part that it has drawn.
 */
const insertingLines = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view): boolean {
    if (inputType !== "insertText" || !data?.includes("\n")) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input", scrollIntoView: true });
    return true;
  },
});

function extensionsOf({ label, language, complete }: Props): Extension {
  return [
    [lineNumbers(), highlightSpecialChars(), history(), EditorView.lineWrapping, insertingLines],
    [language, syntaxHighlighting(highlighting), indentOnInput(), bracketMatching()],
    [closeBrackets(), autocompletion({ override: [complete], icons: false })],
    // Tab takes a completion, and otherwise leaves the editor.
    keymap.of([{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap, ...defaultKeymap]),
    keymap.of([...historyKeymap, ...searchKeymap, ...lintKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
}

export function Editor(props: Props): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>();
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const listener = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (!docChanged || transactions.some((each) => each.annotation(fromOutside))) return;
      latest.current.onChange(state.doc.toString());
    });
    const extensions = [extensionsOf(props), listener];
    view.current = new EditorView({
      doc: props.text,
      parent: parent.current ?? undefined,
      extensions,
    });
    return (): void => view.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor) return;
    const shown = editor.state.doc.toString();
    if (shown !== props.text) {
      editor.dispatch({
        changes: changeBetween(shown, props.text),
        annotations: fromOutside.of(true),
      });
    }
    const end = editor.state.doc.length;
    const diagnostics = props.marks?.map(({ from, to, message }) => ({
      from: Math.min(from, end),
      to: Math.min(to, end),
      message,
      severity: "error" as const,
    }));
    if (diagnostics) editor.dispatch(setDiagnostics(editor.state, diagnostics));
  }, [props.text, JSON.stringify(props.marks)]);

  return <div class="editor" ref={parent} />;
}
