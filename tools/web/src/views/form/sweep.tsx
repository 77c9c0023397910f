// The controls of an input that is swept: a range, a list of numbers, or some of its choices.
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { ValueType } from "../../engine/protocol";
import { isRecord, typedText, typedValue } from "../../scenario/json";
import { TextInput } from "../parts";
import { choicesOf, type ValueProps } from "./values";

const FIRST_STEPS = 20;

/** Every choice, or about twenty round numbers: over a short range, or else up to twice `value`. */
export function firstSweep(type: ValueType, value: unknown): unknown {
  const choices = choicesOf(type);
  if (choices) return choices;
  const [min, max] = [type.min ?? -Infinity, type.max ?? Infinity];
  const now = typeof value === "number" && value !== 0 ? value : Math.max(min, 0) + 10;
  const isShort = max - min <= (type.type === "int" ? 100 : 1);
  const low = isShort ? min : Math.max(min, Math.min(0, 2 * now));
  const high = isShort ? max : Math.min(max, Math.max(0, 2 * now));
  const rough = Math.max(high - low, type.type === "int" ? FIRST_STEPS : 1e-9) / FIRST_STEPS;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step =
    [1, 2, 5, 10].map((each) => each * unit).find((each) => each >= rough * 0.999) ?? unit;
  return { from: low, to: Math.max(low, high), step: Number(step.toPrecision(1)) };
}

function Range({ label, value, onValue }: ValueProps): JSX.Element {
  const range = isRecord(value) ? value : {};
  const change = (key: string, typed: string): void =>
    onValue({ ...range, [key]: typed === "" && key === "step" ? undefined : typedValue(typed) });
  return (
    <>
      {["from", "to", "step"].map((key) => (
        <label key={key}>
          {key}
          <TextInput
            aria-label={`${label} ${key}`}
            value={typedText(range[key])}
            placeholder={key === "step" ? "1" : ""}
            onText={(typed) => change(key, typed)}
          />
        </label>
      ))}
    </>
  );
}

function Numbers({ label, value, onValue }: ValueProps): JSX.Element {
  const [typed, setTyped] = useState("");
  // Where spaces part the values, the comma of 1,500 does not, and the engine then refuses it.
  const valuesOf = (text: string): unknown[] =>
    text
      .split(/[^\s,]\s+[^\s,]/.test(text) ? /,?\s+|,$/ : /[\s,]+/)
      .filter(Boolean)
      .map(typedValue);
  const values: unknown[] = Array.isArray(value) ? value : [value];
  // What was typed stays while it means the same, or a last comma would vanish.
  const isCurrent = JSON.stringify(valuesOf(typed)) === JSON.stringify(values);
  return (
    <label>
      values
      <TextInput
        aria-label={`${label} values`}
        value={isCurrent ? typed : values.map(typedText).join(", ")}
        onText={(text) => {
          setTyped(text);
          onValue(valuesOf(text));
        }}
      />
    </label>
  );
}

function Choices({ label, type, value, onValue }: ValueProps): JSX.Element {
  const chosen: unknown[] = Array.isArray(value) ? value : [];
  const all = [...new Set([...(choicesOf(type) ?? []), ...chosen])];
  const toggle = (choice: unknown): void =>
    onValue(all.filter((each) => chosen.includes(each) !== (each === choice)));
  return (
    <div class="choices" role="group" aria-label={`${label} values`}>
      {all.map((choice) => (
        <label key={choice}>
          <input
            type="checkbox"
            checked={chosen.includes(choice)}
            onChange={() => toggle(choice)}
          />
          {typedText(choice)}
        </label>
      ))}
    </div>
  );
}

export function Sweep(props: ValueProps): JSX.Element {
  const { label, type, value, onValue } = props;
  if (type.type === "list")
    return <p class="help">It is swept. Change its lists under Scenario.</p>;
  if (isRecord(value) && isRecord(value.with)) {
    const others = Object.keys(value.with).join(", ");
    return <p class="help">It is swept together with {others}. Change that under Scenario.</p>;
  }
  if (choicesOf(type)) return <Choices {...props} />;
  const isRange = isRecord(value);
  const values: unknown[] = isRange ? [value.from, value.to] : Array.isArray(value) ? value : [];
  const other = isRange ? values : { from: values[0] ?? 0, to: values.at(-1) ?? 0 };
  return (
    <div class="range">
      {isRange ? <Range {...props} /> : <Numbers {...props} />}
      <button
        class="quiet"
        aria-label={`Sweep ${label} as a ${isRange ? "list" : "range"}`}
        onClick={() => onValue(other)}
      >
        {isRange ? "List" : "Range"}
      </button>
    </div>
  );
}
