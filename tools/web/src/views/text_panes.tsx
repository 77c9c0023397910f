// The editors of the rule and of the scenario.
import type { JSX } from "preact";

import { completeRule, completeScenario } from "../editor/completion";
import { Editor } from "../editor/editor";
import { ruleLanguage, scenarioLanguage } from "../editor/languages";
import { marksOf, type Mark } from "../editor/places";
import { INLINE_RULE, withRule } from "../scenario/rule";
import { builtIn, builtInText, ruleSource } from "../state/language";
import { currentProblems } from "../state/marks";
import { editScenario, scenarioPath, scenarioText, workId } from "../state/work";
import { Prose } from "./parts";

function marksIn(file: string, text: string): Mark[] | undefined {
  return currentProblems.value && marksOf(currentProblems.value, file, text);
}

/** A phone has no pointer to hold over a mark, and shows no results beside the editor. */
function FirstMark({ marks, text }: { marks?: Mark[]; text: string }): JSX.Element {
  const mark = marks?.[0];
  const line = mark && text.slice(0, mark.from).split("\n").length;
  return (
    <p class="first-mark" aria-live="polite">
      {mark && <Prose text={`Line ${line}: ${mark.message}`} />}
    </p>
  );
}

export function RulePane(): JSX.Element {
  const source = ruleSource.value;
  if (!source) {
    return <p class="empty">The scenario has no rule that can be read. Mend it under Scenario.</p>;
  }
  const name = "name" in source ? source.name : undefined;
  const known = builtIn.value && [...builtIn.value.rules, ...builtIn.value.parts];
  if (name !== undefined && known?.every((rule) => rule.name !== name)) {
    return (
      <p class="empty">
        The scenario's rule is <code>{name}</code>, which is not built in. Drop that file here.
      </p>
    );
  }
  const loaded = builtInText.value;
  const text = "text" in source ? source.text : loaded?.name === name ? loaded?.text : undefined;
  if (text === undefined) return <p class="empty" />;
  const marks = marksIn(INLINE_RULE, text);
  return (
    <>
      {name && (
        <p class="remark">
          <code>{name}</code> is built in. Change it, and the scenario gets a copy of its own.
        </p>
      )}
      <Editor
        key={workId.value}
        label="Rule"
        {...{ text, marks, language: ruleLanguage, complete: completeRule }}
        onChange={(rule) => editScenario((scenario) => withRule(scenario, rule))}
      />
      <FirstMark marks={marks} text={text} />
    </>
  );
}

export function ScenarioPane(): JSX.Element {
  const text = scenarioText.value;
  const marks = marksIn(scenarioPath.value, text);
  return (
    <>
      <Editor
        key={workId.value}
        label="Scenario"
        {...{ text, marks, language: scenarioLanguage, complete: completeScenario }}
        onChange={(scenario) => editScenario(() => scenario)}
      />
      <FirstMark marks={marks} text={text} />
    </>
  );
}
