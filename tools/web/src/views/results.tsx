// The side of the page that answers.
import type { JSX } from "preact";

import { isPartial, type JobState } from "../state/job";
import { jobInSight, jobs } from "../state/jobs";
import { setView, VIEWS, work } from "../state/work";
import { OutdatedClaims } from "./form/claims";
import { ProblemText, Prose, Tabs } from "./parts";
import { QUESTIONS } from "./questions";
import { Report } from "./report";
import { Status } from "./status";

/** An importer may name thousands of files. */
const MOST_PROBLEMS = 50;

function Remarks({ problems, outcome }: JobState): JSX.Element {
  const errors = [...(problems ?? []), ...(outcome?.complaints ?? [])];
  const lines = (texts: string[] = []): JSX.Element[] =>
    texts.map((text) => (
      <p>
        <Prose text={text} />
      </p>
    ));
  return (
    <>
      {errors.length > 0 && (
        <div class="box bad" role="alert">
          {errors.slice(0, MOST_PROBLEMS).map((problem) => (
            <ProblemText problem={problem} />
          ))}
          {errors.length > MOST_PROBLEMS && <p>And {errors.length - MOST_PROBLEMS} more.</p>}
        </div>
      )}
      {Boolean(outcome?.warnings.length) && (
        <div class="box doubtful">{lines(outcome?.warnings)}</div>
      )}
      {Boolean(outcome?.notes.length) && <div class="box">{lines(outcome?.notes)}</div>}
    </>
  );
}

export function Results(): JSX.Element {
  const { view } = work.value;
  const { form, action, whileIdle } = QUESTIONS[view]();
  const job = jobInSight();
  const state = job.state.value;
  const html = job === jobs[view] ? state.html : undefined;
  return (
    <section class="results" aria-label="Results">
      <Tabs label="Results" names={VIEWS} chosen={view} panelId="result" onChoose={setView} />
      <div class="panel" id="result" role="tabpanel" aria-label={view} key={view}>
        {form}
        {state.phase !== "idle" && <Status job={job}>{action}</Status>}
        {jobs[view].state.value.phase === "idle" && whileIdle && <p class="empty">{whileIdle}</p>}
        <Remarks {...state} />
        {view === "run" && state.phase === "done" && state.outcome?.passed === false && (
          <OutdatedClaims />
        )}
        {html && (
          <Report html={html} isPartial={isPartial(state)} isStale={state.isStale ?? false} />
        )}
      </div>
    </section>
  );
}
