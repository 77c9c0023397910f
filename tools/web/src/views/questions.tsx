// What each view asks above its result, and what it says while it has nothing to work on.
import type { JSX } from "preact";

import { problemsOf } from "../engine/engine";
import { linesOf, valueAt } from "../scenario/json";
import { heldOf, hold, pinned } from "../state/files";
import { chosenImport, chosenLog, possibleImports, STRIKES } from "../state/imports";
import { jobs } from "../state/jobs";
import { vocabulary } from "../state/language";
import { pane } from "../state/layout";
import { stemOf } from "../state/names";
import { complain } from "../state/notices";
import { openWork, scenarioTree, setOption, work, type View } from "../state/work";
import { OptionsForm } from "./options_form";

export interface Question {
  form?: JSX.Element;
  /** Beside the status. */
  action?: JSX.Element;
  whileIdle?: string;
}

export function titleOfWork(): string {
  return linesOf(valueAt(scenarioTree.value, ["name"])) ?? work.value.name;
}

async function pin(): Promise<void> {
  const label = `${titleOfWork()}, as of ${new Date().toLocaleString()}`;
  try {
    pinned.value = { label, result: await jobs.run.write("json") };
  } catch (error) {
    complain(...problemsOf(error));
  }
}

function PinButton(): JSX.Element {
  return (
    <button
      class="small"
      disabled={jobs.run.state.value.phase !== "done"}
      onClick={() => void pin()}
    >
      {pinned.value ? "Pin this instead" : "Pin this result"}
    </button>
  );
}

function Source(props: {
  label: string;
  command: string;
  names: string[];
  chosen: string;
}): JSX.Element {
  const key = props.label.toLowerCase();
  return (
    <div class="option">
      <label for="source">{props.label}</label>
      <select
        id="source"
        value={props.chosen}
        onChange={(event) => setOption(props.command, key, [event.currentTarget.value])}
      >
        {props.names.map((name) => (
          <option value={name}>{name}</option>
        ))}
      </select>
    </div>
  );
}

function fitQuestion(): Question {
  const log = chosenLog();
  if (!log) {
    const how =
      "Drop or paste one: CSV, TSV or JSON Lines, with a column for each input and one for the outcome.";
    return { whileIdle: `${vocabulary.commands.fit?.summary}. ${how}` };
  }
  const names = heldOf("log").map(({ name }) => name);
  const form = (
    <OptionsForm command="fit">
      <Source label="Log" command="fit" names={names} chosen={log.name} />
    </OptionsForm>
  );
  return { form };
}

function compareQuestion(): Question {
  const action = <PinButton />;
  if (!pinned.value) {
    return {
      action,
      whileIdle: "Pin this result, and change something. What moved is then shown here.",
    };
  }
  const form = (
    <>
      <p class="pinned">
        <span>Pinned: {pinned.value.label}</span>
        <button class="small" onClick={() => (pinned.value = undefined)}>
          Unpin
        </button>
      </p>
      <OptionsForm command="diff" isFolded />
    </>
  );
  return { form, action };
}

function openImported(name: string, isLog: boolean, text: string): void {
  pane.value = "inputs";
  if (!isLog) return openWork({ name: stemOf(name), scenario: text, edited: Date.now() });
  hold([{ name: STRIKES, kind: "log", files: new Map([[STRIKES, new Blob([text])]]) }]);
  const where = work.value.options["import kancolle-log"]?.all?.length ? ["left_out="] : [];
  openWork({
    name: "night strikes",
    scenario: '{\n  "rule": "kancolle-night-logged"\n}\n',
    view: "fit",
    options: { fit: { log: [STRIKES], outcome: ["seen"], where } },
  });
}

function importQuestion(): Question {
  const chosen = chosenImport();
  if (!chosen) {
    return {
      whileIdle:
        "Drop an OHRRPGCE game, a KanColle deck with its master data and tables, or battle logs " +
        "of poi or ElectronicObserver. There are made-up ones to try under Files.",
    };
  }
  const { text } = jobs.import.state.value;
  const isLog = chosen.command.endsWith("log");
  const names = possibleImports().map(({ name }) => name);
  return {
    form: (
      <OptionsForm command={chosen.command}>
        <Source label="Source" command="import" names={names} chosen={chosen.name} />
      </OptionsForm>
    ),
    action: (
      <button
        class="small main"
        disabled={!text}
        onClick={() => openImported(chosen.name, isLog, text ?? "")}
      >
        {isLog ? "Fit these strikes" : "Open as a scenario"}
      </button>
    ),
    whileIdle: `This also needs ${chosen.missing.join(", and ")}. Drop what is missing here.`,
  };
}

export const QUESTIONS: Record<View, () => Question> = {
  run: () => ({ form: <OptionsForm command="run" isFolded />, action: <PinButton /> }),
  explain: () => ({ form: <OptionsForm command="explain" /> }),
  solve: () => ({
    form: <OptionsForm command="solve" />,
    whileIdle: `${vocabulary.commands.solve?.summary}. Give the input and the target above.`,
  }),
  fit: fitQuestion,
  compare: compareQuestion,
  import: importQuestion,
};
