// Small parts that several views share.
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

import type { Problem } from "../engine/protocol";
import { INLINE_RULE } from "../scenario/rule";
import { labelOf } from "../state/options";

/** The engine puts code between backticks. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`\n]*)`/).map((part, at) => (at % 2 ? <code>{part}</code> : part))}</>;
}

export function ProblemText({ problem }: { problem: Problem }): JSX.Element {
  const { file, line, column, setting, context = [], related = [], excerpt, hint } = problem;
  const place = [
    file,
    line && `line ${line}`,
    column && `column ${column}`,
    setting && labelOf(setting),
  ];
  // The rule has its own editor, so its place in the scenario says nothing.
  const outer = context.filter((line) => file !== INLINE_RULE || !line.endsWith("in rule:"));
  const where = [...outer, place.filter(Boolean).join(", ")].filter(Boolean).join("\n");
  return (
    <div class="problem">
      {where && <p class="where">{where}</p>}
      <p class="message">
        <Prose text={problem.message} />
      </p>
      {excerpt && <pre>{excerpt}</pre>}
      {related.map((other) => (
        <ProblemText problem={other} />
      ))}
      {hint && (
        <p>
          <Prose text={hint} />
        </p>
      )}
    </div>
  );
}

interface TabsProps<Name> {
  label: string;
  names: readonly Name[];
  chosen: Name;
  panelId: string;
  onChoose: (name: Name) => void;
}

export function Tabs<Name extends string>(props: TabsProps<Name>): JSX.Element {
  const { names, chosen, onChoose } = props;
  const onKeyDown = (event: JSX.TargetedKeyboardEvent<HTMLDivElement>): void => {
    const now = names.indexOf(chosen);
    const moves: Record<string, number> = {
      ArrowLeft: now - 1,
      ArrowRight: now + 1,
      Home: 0,
      End: -1,
    };
    const move = moves[event.key];
    if (move === undefined) return;
    event.preventDefault();
    const next = (move + names.length) % names.length;
    onChoose(names[next] ?? chosen);
    event.currentTarget.querySelectorAll("button")[next]?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={props.label} onKeyDown={onKeyDown}>
      {names.map((name) => (
        <button
          key={name}
          role="tab"
          aria-selected={name === chosen}
          aria-controls={props.panelId}
          tabIndex={name === chosen ? 0 : -1}
          onClick={() => onChoose(name)}
        >
          {labelOf(name)}
        </button>
      ))}
    </div>
  );
}

interface DialogProps {
  title: string;
  isWide?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

/** It is open while it is rendered. The browser gives the focus back to what had it. */
export function Dialog({ title, isWide, onClose, children }: DialogProps): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return (): void => dialog?.close();
  }, []);
  return (
    <dialog
      ref={element}
      class={isWide ? "wide" : ""}
      aria-labelledby={id}
      onClose={onClose}
      onMouseDown={(event) => event.target === element.current && onClose()}
    >
      <header>
        <h2 id={id}>{title}</h2>
        <button onClick={onClose}>Close</button>
      </header>
      <div class="body">{children}</div>
    </dialog>
  );
}

type TextProps = Omit<JSX.InputHTMLAttributes<HTMLInputElement>, "onInput"> & {
  onText: (text: string) => void;
};

/** For names and numbers, which a phone must not correct. */
export function TextInput({ onText, ...rest }: TextProps): JSX.Element {
  return (
    <input
      autocomplete="off"
      autocapitalize="off"
      autocorrect="off"
      spellcheck={false}
      {...rest}
      onInput={(event) => onText(event.currentTarget.value)}
    />
  );
}
