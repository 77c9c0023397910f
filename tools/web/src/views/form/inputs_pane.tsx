// The form that is made from the rule's inputs. It reads and changes the scenario's text.
import type { ComponentChildren, JSX } from "preact";
import { useMemo, useState } from "preact/hooks";

import schema from "../../../../../schemas/scenario.schema.json";
import { marksOf } from "../../editor/places";
import type { Declaration } from "../../engine/protocol";
import { caseNames, mentionsIn, withInput, type Scope, type Setting } from "../../scenario/inputs";
import { nodeAt, typedValue, withoutValue, withValue, type Path } from "../../scenario/json";
import { description } from "../../state/language";
import { pane } from "../../state/layout";
import { currentProblems } from "../../state/marks";
import { editScenario, scenarioPath, scenarioText, scenarioTree } from "../../state/work";
import { Prose, TextInput } from "../parts";
import { Claims } from "./claims";
import { InputField } from "./input_field";

/** More than this are folded into groups, and can be searched. */
const MOST_UNGROUPED = 12;

/**
 * By the part of a name before its first dot, and whether each starts open. Those that the scenario
 * sets come first, and then those with the largest share of inputs that lack a default.
 */
function groupsOf(inputs: Declaration[], isSet: (name: string) => boolean): Map<string, boolean> {
  const groups = new Map<string, { isSet: boolean; needed: number; size: number }>();
  for (const { name, default_text } of inputs) {
    const group = groups.get(groupOf(name)) ?? { isSet: false, needed: 0, size: 0 };
    groups.set(groupOf(name), {
      isSet: group.isSet || isSet(name),
      needed: group.needed + (default_text ? 0 : 1),
      size: group.size + 1,
    });
  }
  const ranks = [...groups].map(([name, { isSet, needed, size }]) => ({
    name,
    rank: isSet ? 2 : needed / size,
  }));
  ranks.sort((a, b) => b.rank - a.rank);
  return new Map(ranks.map(({ name, rank }, at) => [name, rank === 2 || at === 0]));
}

function groupOf(name: string): string {
  return name.includes(".") ? name.slice(0, name.indexOf(".")) : "General";
}

function Group(props: {
  name: string;
  startsOpen: boolean;
  fields: () => ComponentChildren;
}): JSX.Element {
  const [isOpen, setOpen] = useState(props.startsOpen);
  return (
    <details class="group" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{props.name}</summary>
      {isOpen && props.fields()}
    </details>
  );
}

/** As it is written, since a seed may have more digits than a number holds. */
function countAt(path: Path): string {
  const node = nodeAt(scenarioTree.value, path);
  if (!node) return "";
  return node.type === "string"
    ? String(node.value)
    : scenarioText.value.slice(node.offset, node.offset + node.length);
}

function Count(props: { label: string; path: Path; placeholder: string }): JSX.Element {
  const { path } = props;
  const change = (typed: string): void =>
    editScenario((text) =>
      typed ? withValue(text, path, typedValue(typed)) : withoutValue(text, path),
    );
  return (
    <label>
      {props.label}
      <TextInput value={countAt(path)} placeholder={props.placeholder} onText={change} />
    </label>
  );
}

function Fields({ inputs, scope }: { inputs: Declaration[]; scope: Scope }): JSX.Element {
  const top = scenarioTree.value;
  const [wanted, setWanted] = useState("");
  const leaders = new Map<string, string>();
  const shared = mentionsIn(top, [], inputs, leaders);
  const ofCases = useMemo(
    () => caseNames(top).map((_, at) => mentionsIn(top, ["cases", at], inputs)),
    [top, inputs],
  );
  const isCase = scope.length > 0;
  const own = isCase ? mentionsIn(top, scope, inputs, leaders) : shared;
  // They keep their order while they are being changed.
  const groups = useMemo(
    () => groupsOf(inputs, (name) => [shared, ...ofCases].some((mentions) => mentions.has(name))),
    [inputs],
  );
  const marks = marksOf(currentProblems.value ?? [], scenarioPath.value, scenarioText.value);
  const change = (name: string, setting?: Setting): void =>
    editScenario((text) => withInput(text, scope, inputs, name, setting));
  const fieldsOf = (isShown: (input: Declaration) => boolean): JSX.Element[] =>
    inputs
      .filter(isShown)
      .map((input) => (
        <InputField
          key={[input.name, ...scope].join()}
          {...{ input, marks, own: own.get(input.name) }}
          leader={leaders.get(input.name)}
          inherited={isCase ? shared.get(input.name) : undefined}
          overrides={isCase ? 0 : ofCases.filter((mentions) => mentions.has(input.name)).length}
          cases={ofCases.length}
          onSetting={(setting) => change(input.name, setting)}
        />
      ));
  const strays = [...own.keys()].filter((name) => !inputs.some((input) => input.name === name));
  const isLong = inputs.length > MOST_UNGROUPED;
  const matches = ({ name, help }: Declaration): boolean =>
    !isLong || `${name} ${help}`.toLowerCase().includes(wanted.trim().toLowerCase());
  return (
    <>
      {strays.map((name) => (
        <p key={name} class="stray error">
          <span>
            The rule has no input <code>{name}</code>.
          </span>
          <button class="small" aria-label={`Remove ${name}`} onClick={() => change(name)}>
            Remove
          </button>
        </p>
      ))}
      {isLong && (
        <TextInput
          type="search"
          aria-label="Find an input"
          placeholder="Find an input"
          value={wanted}
          onText={setWanted}
        />
      )}
      {!isLong || wanted.trim()
        ? fieldsOf(matches)
        : [...groups].map(([group, isSet]) => (
            <Group
              key={group}
              name={group}
              startsOpen={isSet}
              fields={() => fieldsOf(({ name }) => groupOf(name) === group)}
            />
          ))}
      {inputs.length === 0 && (
        <p class="remark">
          This rule has no inputs. A line such as <code>input sides: int 2..20 = 6</code> adds one.{" "}
          <button class="small" onClick={() => (pane.value = "rule")}>
            Edit the rule
          </button>
        </p>
      )}
    </>
  );
}

export function InputsPane(): JSX.Element {
  const [chosen, setChosen] = useState(-1);
  const top = scenarioTree.value;
  const rule = description.value;
  if (!top || !rule) {
    const isFaulty = !top || Boolean(currentProblems.value?.length);
    return (
      <p class="empty">
        {isFaulty && "The form is made once the scenario and its rule can be read."}
      </p>
    );
  }
  const cases = caseNames(top);
  const scope = chosen >= 0 && chosen < cases.length ? ["cases", chosen] : [];
  const trials = countAt(["trials"]) || String(schema.definitions.trials.default);
  return (
    <div class="form">
      {rule.help && (
        <p class="help">
          <Prose text={rule.help.split("\n\n")[0] ?? ""} />
        </p>
      )}
      {cases.length > 0 && (
        <label class="scope">
          Set for
          <select
            value={scope[1] ?? -1}
            onChange={(event) => setChosen(Number(event.currentTarget.value))}
          >
            <option value={-1}>Every case</option>
            {cases.map((name, at) => (
              <option value={at}>{name}</option>
            ))}
          </select>
        </label>
      )}
      <Fields inputs={rule.inputs} scope={scope} />
      <Claims scope={scope} />
      <div class="counts">
        <Count label="Trials" path={[...scope, "trials"]} placeholder={trials} />
        <Count label="Seed" path={["seed"]} placeholder={String(schema.properties.seed.default)} />
      </div>
    </div>
  );
}
