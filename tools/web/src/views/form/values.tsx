// The control for one value of any type: a number, a choice, or a list of values or of records.
import type { JSX } from "preact";

import type { Declaration, ValueType } from "../../engine/protocol";
import { isRecord, typedText, typedValue } from "../../scenario/json";
import { TextInput } from "../parts";

export interface ValueProps {
  label: string;
  type: ValueType;
  value: unknown;
  /** What holds while there is no value. */
  fallback?: unknown;
  placeholder?: string;
  onValue: (value: unknown) => void;
}

/** A longer list is better read as text. */
const MOST_ELEMENTS = 100;

export function choicesOf(type: ValueType): (string | boolean)[] | undefined {
  return type.type === "bool" ? [true, false] : type.choices;
}

export function rangeText({ type, min, max }: ValueType): string {
  if (type !== "int" && type !== "real") return "";
  const kind = type === "int" ? "whole" : "real";
  const [hasMin, hasMax] = [min, max].map(
    (end) => typeof end === "number" && Math.abs(end) < 2 ** 53,
  );
  if (hasMin) return hasMax ? `${kind}, ${min} to ${max}` : `${kind}, from ${min}`;
  return hasMax ? `${kind}, up to ${max}` : kind;
}

export function defaultText({ default: value, default_text }: Declaration): string {
  return (typeof value === "string" ? value : default_text) ?? typedText(value);
}

/** A value that the type allows, for a new element. */
function firstValue(type: ValueType): unknown {
  if (type.type === "list") return [];
  return choicesOf(type)?.[0] ?? Math.min(Math.max(0, type.min ?? 0), type.max ?? Infinity);
}

function Choice({ label, type, value, placeholder, onValue }: ValueProps): JSX.Element {
  const choices = choicesOf(type) ?? [];
  // The scenario may spell it otherwise, as in "yes", or wrongly.
  const all: unknown[] =
    value === undefined || choices.includes(value as string) ? choices : [value, ...choices];
  return (
    <select
      aria-label={label}
      class={value === undefined ? "unset" : ""}
      value={all.indexOf(value)}
      onChange={(event) => onValue(all[Number(event.currentTarget.value)])}
    >
      {placeholder !== undefined && <option value={-1}>{placeholder && `(${placeholder})`}</option>}
      {all.map((choice, at) => (
        <option value={at}>{typedText(choice)}</option>
      ))}
    </select>
  );
}

function Fields({ label, type, value, onValue }: ValueProps): JSX.Element {
  const record = isRecord(value) ? value : {};
  return (
    <div class="record">
      {type.fields?.map((field) => (
        <div key={field.name} class={field.type === "list" ? "whole" : ""} title={rangeText(field)}>
          <span class="name">{field.name}</span>
          <Value
            label={`${label}.${field.name}`}
            type={field}
            value={record[field.name]}
            fallback={field.default}
            placeholder={defaultText(field)}
            onValue={(inner) => onValue({ ...record, [field.name]: inner })}
          />
        </div>
      ))}
    </div>
  );
}

function List({ label, type, value, fallback, placeholder, onValue }: ValueProps): JSX.Element {
  const shown = value ?? fallback;
  const elements: unknown[] = Array.isArray(shown) ? shown : [];
  if (elements.length > MOST_ELEMENTS) {
    return <p class="help">It has {elements.length} elements. Change them under Scenario.</p>;
  }
  const Element = type.of ? Value : Fields;
  const replace = (at: number, ...others: unknown[]): void =>
    onValue([...elements.slice(0, at), ...others, ...elements.slice(at + 1)]);
  const needed = type.fields?.filter((field) => !("default" in field) && !field.default_text) ?? [];
  const fresh = type.of
    ? firstValue(type.of)
    : Object.fromEntries(needed.map((field) => [field.name, firstValue(field)]));
  return (
    <div class="list">
      {shown === undefined && placeholder && <p class="help">{placeholder}</p>}
      {elements.map((element, at) => (
        <div class="element" key={at}>
          <span class="index">{at + 1}</span>
          <Element
            label={`${label}[${at + 1}]`}
            type={type.of ?? type}
            value={element}
            onValue={(inner) => replace(at, inner ?? "")}
          />
          <button
            class="quiet"
            aria-label={`Remove ${label}[${at + 1}]`}
            onClick={() => replace(at)}
          >
            ✕
          </button>
        </div>
      ))}
      <button
        class="small"
        aria-label={`Add to ${label}`}
        onClick={() => replace(elements.length, fresh)}
      >
        Add
      </button>
    </div>
  );
}

export function Value(props: ValueProps): JSX.Element {
  const { label, type, value, placeholder, onValue } = props;
  if (type.type === "list") return <List {...props} />;
  if (choicesOf(type)) return <Choice {...props} />;
  return (
    <TextInput
      aria-label={label}
      value={typedText(value)}
      placeholder={placeholder}
      onText={(typed) => onValue(typed === "" ? undefined : typedValue(typed))}
    />
  );
}
