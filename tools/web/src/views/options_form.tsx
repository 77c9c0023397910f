// A command's options, with the help and choices that the command line has.
import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";

import type { Argument } from "../engine/protocol";
import { caseNames } from "../scenario/inputs";
import { description } from "../state/language";
import { askedArguments, isForemost, labelOf, typedOptions } from "../state/options";
import { scenarioTree, setOption } from "../state/work";
import { Prose, TextInput } from "./parts";

function suggestions({ key, choices }: Argument): string[] {
  const { inputs = [], outputs = [] } = description.value ?? {};
  if (key === "case") return caseNames(scenarioTree.value);
  if (key === "sort" || key === "outcome") return outputs.map(({ name }) => name);
  if (key === "by") return inputs.map(({ name }) => name);
  if (key === "for" || key === "unknown") {
    return inputs.filter(({ type }) => type === "int" || type === "real").map(({ name }) => name);
  }
  if (key !== "want") return choices;
  return outputs.flatMap(({ name, kind, choices: shares }) =>
    shares
      ? shares.map((share) => `${name}.${share} >= 50%`)
      : `${name} >= ${kind === "rate" ? "90%" : "10"}`,
  );
}

function Option({ command, argument }: { command: string; argument: Argument }): JSX.Element {
  const { key, is_flag, repeats } = argument;
  const id = useId();
  const values = typedOptions(command, key);
  const help = argument.help
    .replace(" in quotes", "")
    .replace(/--([a-z-]+)/g, (_, name: string) => `“${labelOf(name)}”`);
  if (is_flag) {
    const toggle = (): void => setOption(command, key, values[0] === "true" ? [] : ["true"]);
    return (
      <label class="flag" title={help}>
        <input
          type="checkbox"
          checked={values[0] === "true"}
          onChange={toggle}
          aria-describedby={id}
        />
        {labelOf(key)}
        <span class="help" id={id} aria-hidden>
          <Prose text={help} />
        </span>
      </label>
    );
  }
  // A form such as NAME=VALUE is a help, but N is none.
  const form = /\W/.test(argument.form) ? argument.form.toLowerCase() : "";
  // One that can be repeated always ends in an empty field.
  const fields = values.length === 0 || (repeats && values.at(-1)) ? [...values, ""] : values;
  const change = (at: number, typed: string): void => {
    const next = fields.map((value, other) => (other === at ? typed : value));
    while (next.at(-1) === "") next.pop();
    setOption(command, key, next);
  };
  return (
    <div class="option" title={help}>
      <label for={`${id}-0`}>{labelOf(key)}</label>
      {fields.map((value, at) => (
        <TextInput
          key={at}
          id={`${id}-${at}`}
          aria-label={at > 0 ? `${labelOf(key)} ${at + 1}` : undefined}
          aria-describedby={id}
          list={`${id}-list`}
          placeholder={at > 0 ? "Another" : form}
          value={value}
          onText={(typed) => change(at, typed)}
        />
      ))}
      <datalist id={`${id}-list`}>
        {suggestions(argument).map((suggestion) => (
          <option value={suggestion} />
        ))}
      </datalist>
      <span class="help" id={id}>
        <Prose text={help} />
      </span>
    </div>
  );
}

interface Props {
  command: string;
  /** Whether even its foremost options are folded away, since it is seldom given any. */
  isFolded?: boolean;
  children?: ComponentChildren;
}

export function OptionsForm({ command, isFolded, children }: Props): JSX.Element {
  const all = askedArguments(command);
  const foremost = all.filter((argument) => isForemost(command, argument));
  const others = all.filter((argument) => !foremost.includes(argument));
  const folded = isFolded ? [...foremost, ...others] : others;
  const given = folded.filter(({ key }) => typedOptions(command, key).some(Boolean));
  const fieldsOf = (some: Argument[]): JSX.Element[] =>
    some.map((argument) => <Option key={argument.key} {...{ command, argument }} />);
  return (
    <div class="options">
      {!isFolded && (
        <div class="grid">
          {children}
          {fieldsOf(foremost)}
        </div>
      )}
      <details>
        <summary>
          {isFolded ? "Options" : "More options"}
          {given.length > 0 && <b>: {given.map(({ key }) => labelOf(key)).join(", ")}</b>}
        </summary>
        <div class="grid">{fieldsOf(folded)}</div>
      </details>
    </div>
  );
}
