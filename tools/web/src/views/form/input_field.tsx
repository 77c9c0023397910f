// One input of the rule: its help and range, its value or sweep, and what is wrong with that.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";

import type { Mark } from "../../editor/places";
import type { Declaration } from "../../engine/protocol";
import type { Mention, Setting } from "../../scenario/inputs";
import { isRecord, typedText, valueAt } from "../../scenario/json";
import { Prose } from "../parts";
import { firstSweep, Sweep } from "./sweep";
import { defaultText, rangeText, Value } from "./values";

interface Props {
  input: Declaration;
  own?: Mention;
  /** That of the top, while a case is being set. */
  inherited?: Mention;
  /** The swept input that it moves with. */
  leader?: string;
  /** How many cases set it themselves, while the top is being set. */
  overrides: number;
  cases: number;
  marks: Mark[];
  onSetting: (setting?: Setting) => void;
}

/** Over a longer range, a slider could not reach each value. */
const MOST_SLIDER_STEPS = 1000;

function Slider({ input, value, onSetting }: Props & { value: unknown }): JSX.Element | null {
  const { min, max, type } = input;
  if (typeof min !== "number" || typeof max !== "number" || max - min > MOST_SLIDER_STEPS)
    return null;
  const step =
    type === "int" ? 1 : Number((10 ** Math.floor(Math.log10(max - min) - 2)).toPrecision(1));
  const number = typeof value === "string" && value.endsWith("%") ? parseFloat(value) / 100 : value;
  return (
    <input
      type="range"
      aria-label={`${input.name} slider`}
      tabIndex={-1}
      {...{ min, max, step }}
      class={typeof number === "number" ? "" : "unset"}
      value={typeof number === "number" ? number : min}
      onInput={(event) => onSetting({ value: event.currentTarget.valueAsNumber, isSwept: false })}
    />
  );
}

/** The message starts with the value's path, which the field's place makes plain. */
function errorIn({ node }: Mention, marks: Mark[]): string | undefined {
  const mark = marks.find(({ from }) => from >= node.offset && from < node.offset + node.length);
  return mark?.message.replace(/^\S+: /, "");
}

export function InputField(props: Props): JSX.Element {
  const { input, own, inherited, leader, overrides, onSetting } = props;
  const { name } = input;
  const value = own && valueAt(own.node, []);
  const shared = inherited && valueAt(inherited.node, []);
  const fallback = inherited && !inherited.isSwept ? shared : input.default;
  const fromTop = inherited?.isSwept ? "swept" : typedText(shared);
  const placeholder = leader ? `with ${leader}` : fromTop || defaultText(input);
  const isSwept = own?.isSwept ?? false;
  const isUnused = own !== undefined && overrides > 0 && overrides === props.cases;
  const error = own && errorIn(own, props.marks);

  const beforeSweep = useRef<{ value: unknown }>();
  const lastSweep = useRef<unknown>();
  const set = (next: unknown): void =>
    onSetting(next === undefined ? next : { value: next, isSwept: false });
  const toggleSweep = (): void => {
    if (isSwept) {
      lastSweep.current = value;
      const first: unknown = isRecord(value)
        ? value.from
        : Array.isArray(value)
          ? value[0]
          : undefined;
      return set(beforeSweep.current ? beforeSweep.current.value : first);
    }
    beforeSweep.current = { value };
    onSetting({ value: lastSweep.current ?? firstSweep(input, value ?? fallback), isSwept: true });
  };

  const isWhole = isSwept || input.type === "list";
  const control = { label: name, type: input, value, fallback, placeholder };
  return (
    <div class={`field ${error ? "faulty" : ""}`} role="group" aria-label={`Input ${name}`}>
      <div class="about">
        <span class="name">{name.split(/(?<=[._])/).map((part) => [part, <wbr />])}</span>{" "}
        <span class="type">{rangeText(input)}</span>
      </div>
      <div class="setter">
        {!isWhole && <Value {...control} onValue={set} />}
        {input.type !== "list" && !(isSwept && isRecord(value) && value.with) && (
          <button
            class="small"
            aria-label={`Sweep ${name}`}
            aria-pressed={isSwept}
            onClick={toggleSweep}
          >
            Sweep
          </button>
        )}
        {input.type === "list" && own && (
          <button class="small" aria-label={`Reset ${name}`} onClick={() => set(undefined)}>
            Reset
          </button>
        )}
      </div>
      {input.help && (
        <p class="help">
          <Prose text={input.help} />
        </p>
      )}
      {input.default_text && !("default" in input) && input.type !== "list" && (
        <p class="help">
          By default <code>{input.default_text}</code>
        </p>
      )}
      {isSwept && <Sweep {...control} onValue={(swept) => onSetting({ value: swept, isSwept })} />}
      {isWhole && !isSwept && <Value {...control} onValue={set} />}
      {!isWhole && <Slider {...props} value={value ?? fallback} />}
      {isUnused && (
        <p class="error" role="alert">
          No case uses this value, since each sets its own. Choose a case above.
        </p>
      )}
      {overrides > 0 && !isUnused && (
        <p class="help caution">
          {overrides === 1 ? "1 case sets" : `${overrides} cases set`} this otherwise. Choose a case
          above.
        </p>
      )}
      {error && (
        <p class="error" role="alert">
          <Prose text={error} />
        </p>
      )}
    </div>
  );
}
