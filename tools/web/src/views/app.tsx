// The whole page.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { isDragging } from "../state/dropping";
import { jobInSight } from "../state/jobs";
import { pane, PANES, showResults } from "../state/layout";
import { notices } from "../state/notices";
import { workId } from "../state/work";
import { Download, Share } from "./export";
import { Chooser, FilesPane } from "./files_pane";
import { InputsPane } from "./form/inputs_pane";
import { Gallery } from "./gallery";
import { ProblemText, Tabs } from "./parts";
import { titleOfWork } from "./questions";
import { Results } from "./results";
import { RulePane, ScenarioPane } from "./text_panes";

const DIALOGS = { Examples: Gallery, Share, Download };

function Header(): JSX.Element {
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const Open = open && DIALOGS[open];
  const title = titleOfWork();
  useEffect(() => void (document.title = `${title} – truehit`), [title]);
  return (
    <header class="top">
      <span class="brand">truehit</span>
      <h1>{title}</h1>
      <nav class="buttons" aria-label="Work">
        <button class="main" onClick={() => setOpen("Examples")}>
          Examples
        </button>
        <Chooser label="Open" />
        <button onClick={() => setOpen("Share")}>Share</button>
        <button onClick={() => setOpen("Download")}>Download</button>
      </nav>
      {Open && <Open onClose={() => setOpen(undefined)} />}
    </header>
  );
}

function Notices(): JSX.Element {
  return (
    <div class="notices" role="log" aria-label="Notices">
      {notices.value.map((notice) => (
        <div class={`box ${notice.isError ? "bad" : "doubtful"}`}>
          <ProblemText problem={notice} />
          <button
            class="quiet"
            aria-label="Dismiss"
            onClick={() => (notices.value = notices.value.filter((other) => other !== notice))}
          >
            ✕
          </button>
        </div>
      ))}
    </div>
  );
}

const PANE_VIEWS = { inputs: InputsPane, rule: RulePane, scenario: ScenarioPane, files: FilesPane };

/** A pane that has been opened stays in the page, so that an editor keeps what it can undo. */
function Panes(): JSX.Element {
  const [opened] = useState(new Set<string>());
  opened.add(pane.value);
  return (
    <section class="panes" aria-label="Your scenario">
      <Tabs
        label="Scenario"
        names={PANES}
        chosen={pane.value}
        panelId="pane"
        onChoose={(name) => (pane.value = name)}
      />
      {PANES.filter((name) => opened.has(name)).map((name) => {
        const Pane = PANE_VIEWS[name];
        const isChosen = name === pane.value;
        return (
          <div
            key={name}
            class={`panel ${name}`}
            id={isChosen ? "pane" : undefined}
            role="tabpanel"
            hidden={!isChosen}
          >
            <Pane key={name === "inputs" ? workId.value : ""} />
          </div>
        );
      })}
    </section>
  );
}

function SideSwitch(): JSX.Element {
  const { phase } = jobInSight().state.value;
  return (
    <nav class="switch" aria-label="Side">
      <button aria-pressed={!showResults.value} onClick={() => (showResults.value = false)}>
        Edit
      </button>
      <button
        aria-pressed={showResults.value}
        data-phase={phase}
        onClick={() => (showResults.value = true)}
      >
        Results
      </button>
    </nav>
  );
}

export function App(): JSX.Element {
  return (
    <>
      <Header />
      <Notices />
      <main class={showResults.value ? "shows-results" : "shows-panes"}>
        <Panes />
        <Results />
      </main>
      <SideSwitch />
      {isDragging.value && <div class="drop-cover">Drop to open. Nothing leaves your machine.</div>}
    </>
  );
}
